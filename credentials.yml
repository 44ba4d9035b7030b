# Rasa's REST channel, for `rasa run`. It has no authentication: keep it on 127.0.0.1.
rest:
