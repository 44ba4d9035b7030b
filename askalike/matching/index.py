"""The stored examples, laid out for look-up. An index never changes; edits return another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from askalike.matching.rows import Rows
from askalike.matching.search import Search
from askalike.matching.space import Space
from askalike.matching.threads import single_threaded
from askalike.vectors import Floats, Ints, Mask, Vectors

MAX_RECENT_ROWS = 4000


@dataclass(frozen=True)
class Examples:
    """Parallel columns. Labels are codes from 0; a name is a label spelled out as an example."""

    texts: Sequence[str]
    labels: Ints
    is_name: Mask
    vectors: Vectors

    def take(self, rows: Ints) -> "Examples":
        texts = [self.texts[row] for row in rows]
        return Examples(texts, self.labels[rows], self.is_name[rows], self.vectors[rows])


@dataclass(frozen=True)
class Index:
    space: Space
    texts: tuple[str, ...]
    labels: Ints
    is_name: Mask
    alive: Mask
    vectors: Rows
    points: Rows
    search: Search
    prototypes: Rows
    """Each label's mean, at `prototype_rows[label]`."""
    prototype_rows: Ints
    counts: Ints
    """Each label's number of living rows."""
    recent_search: Search | None = None

    @classmethod
    @single_threaded()
    def build(cls, space: Space, examples: Examples, approximate: bool = True) -> "Index":
        points = space.points(examples.texts, examples.vectors)
        counts = np.bincount(examples.labels)
        return cls(
            space=space,
            texts=tuple(examples.texts),
            labels=examples.labels,
            is_name=examples.is_name,
            alive=np.ones(len(examples.texts), bool),
            vectors=Rows.of(examples.vectors),
            points=Rows.of(points),
            search=space.search(examples.texts, points, approximate),
            prototypes=Rows.of(space.prototypes(points, examples.labels, len(counts))),
            prototype_rows=np.arange(len(counts)),
            counts=counts,
        )

    def examples(self) -> Examples:
        rows = np.flatnonzero(self.alive)
        texts = [self.texts[row] for row in rows]
        return Examples(texts, self.labels[rows], self.is_name[rows], self.vectors.take(rows))

    def candidates(
        self, texts: Sequence[str], points: Vectors, count: int, allowed: Mask
    ) -> Iterator[Ints]:
        """Yield for each message the nearest allowed rows, `count` or more."""
        split = self.points.base.shape[0]
        found = self.search.nearest(texts, points, count, allowed[:split])
        if self.recent_search is None:
            return found
        late = self.recent_search.nearest(texts, points, count, allowed[split:])
        return (np.concatenate([old, new + split]) for old, new in zip(found, late, strict=True))

    def similarities(self, text: str, point: Vectors, rows: Ints, around: Vectors) -> Floats:
        """Return how alike the message is to the rows, whose points are `around`."""
        return self.space.to_message(text, point, (self.texts[row] for row in rows), around)

    def nearest_similarities(
        self, texts: Sequence[str], points: Vectors, allowed: Mask
    ) -> list[float]:
        found = self.candidates(texts, points, 5 if self.space.has_kernel else 1, allowed)
        return [
            float(self.similarities(text, points[at : at + 1], rows, self.points.take(rows)).max())
            for at, (text, rows) in enumerate(zip(texts, found, strict=True))
        ]

    @single_threaded()
    def with_examples(self, new: Examples) -> "Index":
        texts = (*self.texts, *new.texts)
        points = self.points.extended(self.space.points(new.texts, new.vectors))
        grown = replace(
            self,
            texts=texts,
            labels=np.concatenate([self.labels, new.labels]),
            is_name=np.concatenate([self.is_name, new.is_name]),
            alive=np.concatenate([self.alive, np.ones(len(new.texts), bool)]),
            vectors=self.vectors.extended(new.vectors),
            points=points,
            recent_search=self.space.search(texts[points.base.shape[0] :], points.recent),
        )
        return grown._with_prototypes_of(np.unique(new.labels))

    def without_rows(self, rows: Sequence[int]) -> "Index":
        alive = self.alive.copy()
        alive[list(rows)] = False
        return replace(self, alive=alive)._with_prototypes_of(np.unique(self.labels[list(rows)]))

    @property
    def is_fragmented(self) -> bool:
        return any(
            rows.recent.shape[0] > MAX_RECENT_ROWS for rows in (self.points, self.prototypes)
        )

    def _with_prototypes_of(self, changed: Ints) -> "Index":
        counts = np.bincount(self.labels[self.alive], minlength=self.labels.max() + 1)
        rows = np.flatnonzero(np.isin(self.labels, changed) & self.alive)
        groups = np.searchsorted(changed, self.labels[rows])
        fresh = self.space.prototypes(self.points.take(rows), groups, len(changed))
        places = np.pad(self.prototype_rows, (0, len(counts) - len(self.prototype_rows)))
        places[changed] = len(self.prototypes) + np.arange(len(changed))
        prototypes = self.prototypes.extended(fresh)
        return replace(self, prototypes=prototypes, prototype_rows=places, counts=counts)
