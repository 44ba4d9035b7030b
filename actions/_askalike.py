"""Makes `rasa run actions` find askalike's actions. Put your own beside this file.

The underscore loads it first, so that an action of yours replaces one of the same name.
"""

import askalike_actions  # noqa: F401
