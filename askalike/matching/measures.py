"""The textbook measures, on an encoder's vectors as they are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from askalike.encoders import Encoder
from askalike.errors import AskalikeError, unknown_name
from askalike.matching.search import PRODUCTS_AT_ONCE, Search
from askalike.matching.space import Space
from askalike.vectors import (
    Floats,
    Ints,
    Mask,
    Vectors,
    group_means,
    is_sparse,
    largest,
    products,
    squares,
    unit,
)

MEASURES = ("cosine", "euclidean", "jaccard", "wmd")


def require_measure(measure: str, encoder: Encoder) -> None:
    if measure not in MEASURES:
        raise AskalikeError(unknown_name("measure", measure, MEASURES))
    if measure == "jaccard" and not is_sparse(encoder.encode([])):
        raise AskalikeError("Jaccard compares sets of words. Use it with the encoder onehot.")
    if measure == "wmd" and encoder.family != "vectors":
        raise AskalikeError(
            "Word Mover's Distance needs word vectors. Use it with an encoder such as "
            "en_core_web_md, or a word2vec, GloVe or fastText file."
        )


def spread_of(vectors: Vectors) -> float:
    """Return half the mean squared distance between two of the rows."""
    mean = np.asarray(vectors.mean(axis=0)).ravel()
    total = float(squares(vectors).mean())
    return max(total - float(mean @ mean), 1e-3 * total, 1e-12)


def from_distances(squared: Floats, spread: float) -> Floats:
    """Turn squared distances into similarities. A typical pair gets 0.14, whatever the scale."""
    similarities: Floats = np.exp(-squared.clip(0) / spread)
    return similarities


@dataclass(frozen=True)
class PlainSpace(Space):
    measure: str
    spread: float

    def points(self, texts: Sequence[str], vectors: Vectors) -> Vectors:
        if self.measure == "jaccard":
            return vectors.sign()
        return unit(vectors) if self.measure == "cosine" else vectors

    def similarities(self, left: Vectors, right: Vectors) -> Floats:
        if self.measure == "cosine":
            return products(left, right)
        return self.from_products(products(left, right), squares(left), squares(right))

    def from_products(self, dots: Floats, left_squares: Floats, right_squares: Floats) -> Floats:
        if self.measure == "cosine":
            return dots
        both = left_squares[:, None] + right_squares
        if self.measure == "jaccard":
            shared: Floats = dots / (both - dots).clip(1e-12)
            return shared
        # An unreadable text sits at the origin, which is no reason to be near a short message.
        readable = np.outer(left_squares > 0, right_squares > 0)
        near: Floats = from_distances(both - 2 * dots, self.spread) * readable
        return near

    def prototypes(self, points: Vectors, groups: Ints, count: int) -> Vectors:
        means = group_means(points, groups, count)
        return unit(means) if self.measure == "cosine" else means

    def search(self, texts: Sequence[str], points: Vectors, approximate: bool = False) -> Search:
        return PlainSearch(self, points)


class PlainSearch:
    def __init__(self, space: PlainSpace, points: Vectors) -> None:
        self._space, self._squares = space, squares(points)
        self._by_term = points.T.tocsr() if is_sparse(points) else points.T

    def nearest(
        self, texts: Sequence[str], queries: Vectors, count: int, allowed: Mask
    ) -> Iterator[Ints]:
        kept = np.flatnonzero(allowed)
        step = max(1, PRODUCTS_AT_ONCE // max(len(allowed), 1))
        for start in range(0, len(texts), step):
            block = queries[start : start + step]
            dots = block @ self._by_term
            dots = dots.toarray() if is_sparse(dots) else dots
            for similarities in self._space.from_products(dots, squares(block), self._squares):
                yield kept[largest(similarities[kept], count)]
