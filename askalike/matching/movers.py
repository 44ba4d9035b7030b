"""Word Mover's Distance (Kusner et al. 2015), as gensim defines it: between unit word vectors."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from askalike.encoders.word_vectors import WordVectorEncoder
from askalike.errors import require_extra
from askalike.imports import import_without_tensorflow
from askalike.matching.measures import PlainSpace, from_distances, spread_of
from askalike.matching.search import Search
from askalike.vectors import Floats, Ints, Mask, Vectors, unit

SCALE = 0.6
"""Each word moves to a near one, so two texts are closer than two random words by about this."""
ROUNDING = 1e-3
"""The bounds come from float32 products, and must never pass the distance itself."""


@dataclass(frozen=True)
class Bag:
    words: list[str]
    vectors: Floats
    shares: Floats

    @classmethod
    def of(cls, text: str, encoder: WordVectorEncoder) -> "Bag":
        words, vectors = encoder.known_words(text)
        counts = Counter(words)
        firsts = [words.index(word) for word in counts]
        return cls(list(counts), unit(vectors[firsts]), np.array([*counts.values()]) / len(words))


def movers_distance(bag: Bag, vectors: Floats, shares: Floats) -> float:
    if not len(bag.shares) or not len(shares):
        return np.inf
    costs = cdist(bag.vectors, vectors)
    solve = import_without_tensorflow("ot").emd
    return float(
        (solve(bag.shares, shares, costs, center_dual=False, check_marginals=False) * costs).sum()
    )


@dataclass(frozen=True)
class MoverSpace(PlainSpace):
    """Neighbours come from the distance itself. A point, the words' mean, serves for the rest."""

    encoder: Any
    has_kernel = False

    def __post_init__(self) -> None:
        require_extra("vectors", "ot", "Word Mover's Distance")

    @classmethod
    def fit(cls, encoder: Any, texts: Sequence[str]) -> "MoverSpace":
        sample = texts[:: max(1, len(texts) // 1000)]
        words = np.vstack([Bag.of(text, encoder).vectors for text in sample])
        return cls("wmd", SCALE * spread_of(words) if len(words) else 1.0, encoder)

    def points(self, texts: Sequence[str], vectors: Vectors) -> Floats:
        bags = (Bag.of(text, self.encoder) for text in texts)
        means = np.array([bag.shares @ bag.vectors for bag in bags], np.float32)
        # Means lie closer together than the distance says; doubled, the two are on one scale.
        return 2 * means.reshape(vectors.shape)

    def to_message(self, text: str, point: Floats, texts: Iterable[str], points: Floats) -> Floats:
        bag, others = Bag.of(text, self.encoder), (Bag.of(other, self.encoder) for other in texts)
        distances = np.array([movers_distance(bag, o.vectors, o.shares) for o in others])
        return from_distances(distances**2, self.spread)

    def search(self, texts: Sequence[str], points: Vectors, approximate: bool = False) -> Search:
        return MoverSearch(self.encoder, texts)


class MoverSearch:
    """Exact, yet it solves few transport problems: a lower bound rules out the rest."""

    def __init__(self, encoder: WordVectorEncoder, texts: Sequence[str]) -> None:
        self._encoder = encoder
        places: dict[str, int] = {}
        words, shares, sizes = [], [], []
        for text in texts:
            bag = Bag.of(text, encoder)
            words += [places.setdefault(word, len(places)) for word in bag.words]
            shares += bag.shares.tolist()
            sizes.append(len(bag.words))
        self._vocabulary = unit(encoder.table.vectors(list(places))[1])
        self._words, self._shares = np.array(words, int), np.array(shares)
        self._ends = np.cumsum([0, *sizes])

    def nearest(
        self, texts: Sequence[str], queries: Vectors, count: int, allowed: Mask
    ) -> Iterator[Ints]:
        rows = np.flatnonzero(allowed)
        for text in texts:
            yield self._nearest(Bag.of(text, self._encoder), count, rows)

    def _nearest(self, bag: Bag, count: int, rows: Ints) -> Ints:
        bounds = self._lower_bounds(bag)
        best: list[tuple[float, int]] = []  # negated, so that the heap's top is the worst
        for row in rows[np.argsort(bounds[rows], kind="stable")].tolist():
            if len(best) == count and bounds[row] >= -best[0][0]:
                break
            span = slice(self._ends[row], self._ends[row + 1])
            distance = movers_distance(bag, self._vocabulary[self._words[span]], self._shares[span])
            (heapq.heappush if len(best) < count else heapq.heappushpop)(best, (-distance, -row))
        return np.array([-row for _, row in sorted(best, reverse=True)], int)

    def _lower_bounds(self, bag: Bag) -> Floats:
        """Move each word of the message to its nearest, then charge each of the example's words
        what it still lacks; and the same the other way. Both are feasible in the dual problem."""
        bounds = np.full(len(self._ends) - 1, np.inf)
        sizes = np.diff(self._ends)
        readable = sizes > 0
        if not bag.words or not readable.any():
            return bounds
        starts, sizes = self._ends[:-1][readable], sizes[readable]
        costs = np.sqrt((2 - 2 * bag.vectors @ self._vocabulary.T).clip(0))
        cheapest = costs.min(axis=0)[self._words]
        forward, backward = np.zeros(len(starts)), np.zeros(len(starts))
        lacking = np.full(len(self._words), np.inf, np.float32)
        for share, row in zip(bag.shares, costs, strict=True):
            own = row[self._words]
            nearest = np.minimum.reduceat(own, starts)
            forward += share * nearest
            backward += share * np.minimum.reduceat(own - cheapest, starts)
            np.minimum(lacking, own - np.repeat(nearest, sizes), out=lacking)
        forward += np.add.reduceat(self._shares * lacking, starts)
        backward += np.add.reduceat(self._shares * cheapest, starts)
        bounds[readable] = np.maximum(forward, backward) - ROUNDING
        return bounds
