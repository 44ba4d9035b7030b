"""The space in which messages and examples are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from askalike.encoders import Encoder, encode_examples
from askalike.matching.lexical import lexical_vectors
from askalike.vectors import Floats, unit


@cache
def off_topic_texts() -> tuple[str, ...]:
    """Chat, gibberish and other languages: what a message looks like when nothing is near."""
    return tuple((files(__package__) / "off_topic.txt").read_text("utf-8").splitlines())


def common_direction(encoder: Encoder) -> Floats:
    """Return what the encoder's vectors share, whatever the text."""
    vectors = encode_examples(encoder, off_topic_texts())
    mean: Floats = vectors.sum(axis=0) / max(1, int(vectors.any(axis=1).sum()))
    return mean


def centered(vectors: Floats, center: Floats) -> Floats:
    """Remove what all texts share. Encoders differ in that, so this puts them on one scale."""
    known = vectors.any(axis=1, keepdims=True)
    return unit((vectors - center) * known)


@dataclass(frozen=True)
class Space:
    """A point is a text's meaning, then its spelling; the dot product of two is a similarity."""

    center: Floats  # (d,)
    transform: Floats  # (d, d)
    idf: Floats
    lexical_weight: float

    @property
    def meaning(self) -> slice:
        """The columns that hold the meaning."""
        return slice(self.transform.shape[1])

    def points(self, texts: Sequence[str], vectors: Floats) -> Floats:
        meaning = unit(centered(vectors, self.center) @ self.transform)
        meaning *= (1 - self.lexical_weight) ** 0.5
        spelling = lexical_vectors(texts, self.idf)
        spelling *= self.lexical_weight**0.5
        return np.hstack([meaning, spelling])
