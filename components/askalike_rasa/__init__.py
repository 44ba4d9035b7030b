"""askalike's Rasa components. Trained models store their module paths: do not move them."""

from importlib import import_module
from typing import Any

# Imported on first use: the graph components bring TensorFlow with them.
_HOMES = {
    "FaqImporter": "importer",
    "InProcessActions": "in_process",
    "NeighborClassifier": "classifier",
    "NeighborPolicy": "policy",
    "RecentTrackerStore": "tracker_store",
    "SentenceFeaturizer": "featurizer",
    "SpacyEntities": "entities",
    "WidgetChannel": "channel",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name[:1].isupper():
        # On an AttributeError, Rasa would only warn, and train without the FAQ.
        from askalike.errors import unknown_name
        from askalike_rasa.problems import ConfigError

        raise ConfigError(unknown_name("askalike_rasa component", name, _HOMES))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
