"""What every encoder offers."""

from collections.abc import Sequence
from typing import Any, Protocol

from askalike.vectors import Floats

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"


class Encoder(Protocol):
    spec: str
    """What the user wrote to name it."""

    fingerprint: str
    """A hash of all that decides its vectors: weights, vocabulary, pooling and prefix."""

    cache_name: str
    """Where its vectors may be cached; empty if they may not."""

    tuning: dict[str, Any]
    """What `askalike encoder tune` recorded; empty for an encoder that has seen no examples."""

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return (n, d) unit rows. A text with no known word gets a row of zeros."""
