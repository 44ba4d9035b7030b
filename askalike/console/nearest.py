"""Customers' messages by meaning, in memory. It holds their ids and points, but not their text."""

from collections.abc import Sequence

import numpy as np

from askalike.matching.snapshot import Snapshot
from askalike.matching.threads import single_threaded
from askalike.vectors import Floats, Vectors, largest, stacked

TEXTS_AT_ONCE = 15
"""So few are embedded on one core, which leaves the others to the customers."""
BLOCK_ROWS = 1000


class Nearest:
    def __init__(self, snapshot: Snapshot) -> None:
        self._encoder, self.space = snapshot.encoder, snapshot.index.space
        self._stored: tuple[list[int], list[Vectors]] = [], []

    def __len__(self) -> int:
        return len(self._stored[0])

    @single_threaded()
    def points(self, texts: Sequence[str]) -> Vectors:
        parts = [
            texts[start : start + TEXTS_AT_ONCE] for start in range(0, len(texts), TEXTS_AT_ONCE)
        ]
        return stacked([self.space.points(part, self._encoder.encode(part)) for part in parts])

    def add(self, texts: dict[int, str]) -> None:
        if texts:
            ids, blocks = self._stored
            new = self.points(list(texts.values()))
            if blocks and blocks[-1].shape[0] < BLOCK_ROWS:
                blocks, new = blocks[:-1], stacked([blocks[-1], new])
            self._stored = [*ids, *texts], [*blocks, new]

    @single_threaded()
    def find(self, points: Vectors, count: int) -> list[list[tuple[int, float]]]:
        """Return (id, similarity) pairs for each point, nearest first."""
        ids, blocks = self._stored
        table: Floats = np.zeros((0, points.shape[0]))
        table = np.vstack([table, *(self.space.similarities(block, points) for block in blocks)])
        return [[(ids[at], float(own[at])) for at in largest(own, count)] for own in table.T]
