"""The stored examples, laid out for look-up. An index never changes; edits return another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from askalike.matching.rows import Rows
from askalike.matching.search import Search
from askalike.matching.space import Space
from askalike.matching.threads import single_threaded
from askalike.vectors import Floats, Ints, Mask, group_sums, unit

MAX_RECENT_ROWS = 4000
POINTS_AT_ONCE = 4096


@dataclass(frozen=True)
class Examples:
    """Parallel columns. Labels are codes from 0; a name is a label spelled out as an example."""

    texts: Sequence[str]
    labels: Ints
    is_name: Mask
    vectors: Floats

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
    """Each label's mean direction, at `prototype_rows[label]`."""
    prototype_rows: Ints
    counts: Ints
    """Each label's number of living rows."""

    @classmethod
    @single_threaded()
    def build(cls, space: Space, examples: Examples, approximate: bool = True) -> "Index":
        points = _points(space, examples)
        counts = np.bincount(examples.labels)
        return cls(
            space=space,
            texts=tuple(examples.texts),
            labels=examples.labels,
            is_name=examples.is_name,
            alive=np.ones(len(points), bool),
            vectors=Rows.of(examples.vectors),
            points=Rows.of(points),
            search=Search(points[:, space.meaning], approximate),
            prototypes=Rows.of(unit(group_sums(points, examples.labels, len(counts)))),
            prototype_rows=np.arange(len(counts)),
            counts=counts,
        )

    def examples(self) -> Examples:
        rows = np.flatnonzero(self.alive)
        texts = [self.texts[row] for row in rows]
        return Examples(texts, self.labels[rows], self.is_name[rows], self.vectors.take(rows))

    def candidates(self, queries: Floats, count: int, allowed: Mask) -> Iterator[Ints]:
        """Yield for each query the allowed rows that are nearest in meaning, `count` or more."""
        columns, split = self.space.meaning, len(self.points.base)
        found = self.search.nearest(queries[:, columns], count, allowed[:split])
        if not len(self.points.recent):
            return found
        recent = Search(self.points.recent[:, columns])
        late = recent.nearest(queries[:, columns], count, allowed[split:])
        return (np.concatenate([old, new + split]) for old, new in zip(found, late, strict=True))

    def nearest_similarities(self, queries: Floats, allowed: Mask) -> list[float]:
        found = zip(self.candidates(queries, 5, allowed), queries, strict=True)
        return [float((self.points.take(rows) @ query).max()) for rows, query in found]

    @single_threaded()
    def with_examples(self, new: Examples) -> "Index":
        grown = replace(
            self,
            texts=(*self.texts, *new.texts),
            labels=np.concatenate([self.labels, new.labels]),
            is_name=np.concatenate([self.is_name, new.is_name]),
            alive=np.concatenate([self.alive, np.ones(len(new.texts), bool)]),
            vectors=self.vectors.extended(new.vectors),
            points=self.points.extended(_points(self.space, new)),
        )
        return grown._with_prototypes_of(np.unique(new.labels))

    def without_rows(self, rows: Sequence[int]) -> "Index":
        alive = self.alive.copy()
        alive[list(rows)] = False
        return replace(self, alive=alive)._with_prototypes_of(np.unique(self.labels[list(rows)]))

    @property
    def is_fragmented(self) -> bool:
        return max(len(self.points.recent), len(self.prototypes.recent)) > MAX_RECENT_ROWS

    def _with_prototypes_of(self, changed: Ints) -> "Index":
        counts = np.bincount(self.labels[self.alive], minlength=self.labels.max() + 1)
        rows = np.flatnonzero(np.isin(self.labels, changed) & self.alive)
        groups = np.searchsorted(changed, self.labels[rows])
        fresh = unit(group_sums(self.points.take(rows), groups, len(changed)))
        places = np.pad(self.prototype_rows, (0, len(counts) - len(self.prototype_rows)))
        places[changed] = len(self.prototypes) + np.arange(len(changed))
        prototypes = self.prototypes.extended(fresh)
        return replace(self, prototypes=prototypes, prototype_rows=places, counts=counts)


def _points(space: Space, examples: Examples) -> Floats:
    """Work in blocks, so that the temporaries stay small beside the result."""
    width = space.points([], examples.vectors[:0]).shape[1]
    points = np.empty((len(examples.texts), width), np.float32)
    for start in range(0, len(points), POINTS_AT_ONCE):
        block = slice(start, start + POINTS_AT_ONCE)
        points[block] = space.points(examples.texts[block], examples.vectors[block])
    return points
