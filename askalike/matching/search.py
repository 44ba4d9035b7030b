"""Finding the rows nearest to a query: exactly, or through faiss where that is too slow."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from askalike.vectors import Floats, Ints, Mask, Vectors, largest

MAX_EXACT_ROWS = 20_000
CELLS, CELLS_PROBED = 512, 160
SPARE = 24
PRODUCTS_AT_ONCE = 4_000_000


class Search(Protocol):
    def nearest(
        self, texts: Sequence[str], queries: Vectors, count: int, allowed: Mask
    ) -> Iterator[Ints]:
        """Yield, for each text and its point, up to `count` of the allowed rows."""


class DenseSearch:
    """By the dot product, over as many of a query's columns as the rows have."""

    def __init__(self, rows: Floats, approximate: bool = False) -> None:
        self._rows = rows
        self._approximate = approximate and len(rows) > MAX_EXACT_ROWS
        if self._approximate:
            _ = self._cells  # now, not during the first customer's message

    def nearest(
        self, texts: Sequence[str], queries: Floats, count: int, allowed: Mask
    ) -> Iterator[Ints]:
        queries = queries[:, : self._rows.shape[1]]
        if self._approximate and np.count_nonzero(allowed) > MAX_EXACT_ROWS // 4:
            yield from self._nearest_by_cell(queries, count, allowed)
            return
        kept = np.flatnonzero(allowed)
        few = len(kept) < len(self._rows) // 4
        rows = self._rows[kept] if few else self._rows
        step = max(1, PRODUCTS_AT_ONCE // max(len(rows), 1))
        for start in range(0, len(queries), step):
            for products in queries[start : start + step] @ rows.T:
                yield kept[largest(products if few else products[kept], count)]

    def _nearest_by_cell(self, queries: Floats, count: int, allowed: Mask) -> Iterator[Ints]:
        import faiss

        bits = np.packbits(allowed, bitorder="little")
        selector = faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))
        options = faiss.SearchParametersIVF(nprobe=CELLS_PROBED, sel=selector)
        for query in queries:  # one by one: a batch could break ties another way
            _, (found,) = self._cells.search(query[None].copy(), count + SPARE, params=options)
            found = found[found >= 0]  # a few too many, since the index holds rounded vectors
            yield found[largest(self._rows[found] @ query, count)]

    @cached_property
    def _cells(self) -> Any:
        import faiss

        size, width = self._rows.shape
        cells = faiss.index_factory(width, f"IVF{CELLS},SQ8", faiss.METRIC_INNER_PRODUCT)
        cells.train(np.ascontiguousarray(self._rows[:: max(1, size // (CELLS * 40))]))
        for start in range(0, size, 10_000):
            cells.add(np.ascontiguousarray(self._rows[start : start + 10_000]))
        return cells
