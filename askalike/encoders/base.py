"""What every encoder offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, TypeVar

from askalike.vectors import Vectors

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
Self = TypeVar("Self", bound="Encoder")


class Encoder(ABC):
    """An encoder never changes: fitting it returns another."""

    spec: str
    """What the user wrote to name it."""

    fingerprint: str
    """A hash of all that decides its vectors, besides `state`."""

    family = "transformer"
    """Encoders of a family put similarities on one scale, and so share a calibration prior."""

    cache_name = ""
    """Where its vectors may be cached; empty if they may not."""

    tuning: Mapping[str, Any] = {}
    """What `askalike encoder tune` recorded; empty for an encoder that has seen no examples."""

    state: Mapping[str, Any] = {}
    """What it learned from the examples, as JSON values."""

    @abstractmethod
    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return (n, d) rows. A text that it cannot read gets a row of zeros."""

    def fitted(self: Self, texts: Sequence[str]) -> Self:
        """Return the encoder with a state learned from these examples, if it needs one."""
        return self

    def with_state(self: Self, state: Mapping[str, Any]) -> Self:
        if not state:
            return self
        other = copy(self)
        other.state = state
        return other

    def __deepcopy__(self: Self, _: object) -> Self:
        """scikit-learn's `clone` would copy the weights."""
        return self
