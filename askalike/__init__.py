"""A support bot that answers by example."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from askalike.errors import AskalikeError
    from askalike.matching.match import Match, Neighbor
    from askalike.matching.matcher import Matcher
    from askalike.matching.shared_transform import Transform

__all__ = ["AskalikeError", "Match", "Matcher", "Neighbor", "Transform"]

# Imported on first use, so that `askalike --help` and the actions do not wait for scikit-learn.
_HOMES = {
    "AskalikeError": "errors",
    "Match": "matching.match",
    "Matcher": "matching.matcher",
    "Neighbor": "matching.match",
    "Transform": "matching.shared_transform",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
