"""A matrix that grows without being copied."""

from dataclasses import dataclass

import numpy as np

from askalike.vectors import Floats, Ints


@dataclass(frozen=True)
class Rows:
    """A large block that snapshots share, and a small one for what was added since."""

    base: Floats
    recent: Floats

    @classmethod
    def of(cls, base: Floats) -> "Rows":
        return cls(base, base[:0])

    def __len__(self) -> int:
        return len(self.base) + len(self.recent)

    def extended(self, rows: Floats) -> "Rows":
        return Rows(self.base, np.vstack([self.recent, rows]))

    def take(self, rows: Ints) -> Floats:
        taken: Floats = self.base.take(rows, axis=0, mode="clip")
        if len(self.recent):
            late = rows >= len(self.base)
            taken[late] = self.recent[rows[late] - len(self.base)]
        return taken
