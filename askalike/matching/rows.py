"""A matrix that grows without being copied."""

from dataclasses import dataclass

import numpy as np

from askalike.vectors import Ints, Vectors, is_sparse, stacked


@dataclass(frozen=True)
class Rows:
    """A large block that snapshots share, and a small one for what was added since."""

    base: Vectors
    recent: Vectors

    @classmethod
    def of(cls, base: Vectors) -> "Rows":
        return cls(base, base[:0])

    def __len__(self) -> int:
        return int(self.base.shape[0] + self.recent.shape[0])

    def extended(self, rows: Vectors) -> "Rows":
        return Rows(self.base, stacked([self.recent, rows]))

    def take(self, rows: Ints) -> Vectors:
        split = self.base.shape[0]
        if not self.recent.shape[0]:
            return self.base[rows]
        late = rows >= split
        if is_sparse(self.base):
            both = stacked([self.base[rows[~late]], self.recent[rows[late] - split]])
            return both[np.argsort(np.argsort(late, kind="stable"))]
        taken = self.base.take(rows, axis=0, mode="clip")
        taken[late] = self.recent[rows[late] - split]
        return taken
