"""The space in which messages and examples are compared."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from askalike.matching.lexical import lexical_vectors
from askalike.matching.search import DenseSearch, Search
from askalike.vectors import Floats, Ints, Vectors, group_sums, products, unit

POINTS_AT_ONCE = 4096


@cache
def off_topic_texts() -> tuple[str, ...]:
    """Chat, gibberish and other languages: what a message looks like when nothing is near."""
    return tuple((files(__package__) / "off_topic.txt").read_text("utf-8").splitlines())


def common_direction(off_topic: Floats) -> Floats:
    """Return what an encoder's vectors share whatever the text, from those of the off-topic."""
    vectors = unit(off_topic)
    readable = int(vectors.any(axis=1).sum())
    # A small vocabulary reads few of them, and their mean is then some word's own meaning.
    mean: Floats = vectors.sum(axis=0) / max(readable, len(vectors) * 3 // 4)
    return mean


def centered(vectors: Floats, center: Floats) -> Floats:
    """Remove what all texts share. Encoders differ in that, so this puts them on one scale."""
    known = vectors.any(axis=1, keepdims=True)
    moved: Floats = unit((unit(vectors) - center) * known)
    return moved


class Space(ABC):
    """Points, and how alike they are: 1 for equal points, and about 0 for unrelated ones."""

    has_kernel = True
    """Whether `similarities` is the measure itself, and so can weigh neighbours against another."""

    @abstractmethod
    def points(self, texts: Sequence[str], vectors: Vectors) -> Vectors: ...

    @abstractmethod
    def search(
        self, texts: Sequence[str], points: Vectors, approximate: bool = False
    ) -> Search: ...

    def similarities(self, left: Vectors, right: Vectors) -> Floats:
        """Return (n, m) for (n, d) and (m, d) points."""
        return products(left, right)

    def to_message(
        self, text: str, point: Vectors, texts: Iterable[str], points: Vectors
    ) -> Floats:
        """Return how alike each of the texts is to the message, whose point is (1, d)."""
        return self.similarities(points, point)[:, 0]

    def prototypes(self, points: Vectors, groups: Ints, count: int) -> Vectors:
        return unit(group_sums(points, groups, count))

    def likeness_in_spelling(self, points: Vectors, point: Vectors) -> float:
        return 0.0


@dataclass(frozen=True)
class LearnedSpace(Space):
    """For dense vectors and the cosine. A point is a text's meaning, then its spelling."""

    center: Floats  # (d,)
    transform: Floats  # (d, d)
    idf: Floats
    lexical_weight: float

    def points(self, texts: Sequence[str], vectors: Floats) -> Floats:
        if len(texts) > POINTS_AT_ONCE:  # so that the temporaries stay small beside the result
            points = np.empty((len(texts), self.points([], vectors[:0]).shape[1]), np.float32)
            for start in range(0, len(texts), POINTS_AT_ONCE):
                block = slice(start, start + POINTS_AT_ONCE)
                points[block] = self.points(texts[block], vectors[block])
            return points
        meaning = unit(centered(vectors, self.center) @ self.transform)
        meaning *= (1 - self.lexical_weight) ** 0.5
        spelling = lexical_vectors(texts, self.idf)
        spelling *= self.lexical_weight**0.5
        return np.hstack([meaning, spelling])

    def search(self, texts: Sequence[str], points: Floats, approximate: bool = False) -> Search:
        """Candidates are found by meaning alone."""
        return DenseSearch(points[:, : len(self.transform)], approximate)

    def likeness_in_spelling(self, points: Floats, point: Floats) -> float:
        spelling = slice(len(self.transform), None)
        best = (points[:, spelling] @ point[0, spelling]).max()
        return float(best / max(self.lexical_weight, 1e-6))
