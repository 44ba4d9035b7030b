"""Array types and the row operations that every stage shares."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]


def unit(rows: Floats) -> Floats:
    """Scale each row to length 1. Rows of zeros stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", rows, rows))[..., None]
    scaled: Floats = rows / np.maximum(lengths, 1e-12)
    return scaled


def group_sums(rows: Floats, groups: Ints, count: int) -> Floats:
    """Sum the (n, d) rows by group, into (count, d)."""
    from scipy.sparse import csr_matrix

    size = len(groups)
    members = csr_matrix((np.ones(size, np.float32), (groups, np.arange(size))), (count, size))
    sums: Floats = members @ rows
    return sums


def largest(values: Floats, count: int) -> Ints:
    """Return the positions of the `count` largest values, largest first."""
    if count >= len(values):
        return np.argsort(-values, kind="stable")
    top = np.sort(np.argpartition(values, -count)[-count:])
    ordered: Ints = top[np.argsort(-values[top], kind="stable")]
    return ordered
