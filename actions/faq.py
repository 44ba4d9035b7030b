"""Makes `rasa run actions` find askalike's actions. Put your own beside this file."""

import askalike_actions  # noqa: F401
