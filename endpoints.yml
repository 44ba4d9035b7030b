# Runs the custom actions inside Rasa, so that there is no second server to start.
nlg:
  type: askalike_rasa.InProcessActions

# To use a separate `rasa run actions` instead, add:
# action_endpoint:
#   url: http://127.0.0.1:5055/webhook
