"""Array types and the row operations that every stage shares."""

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]
Vectors: TypeAlias = Any
"""(n, d) rows: a NumPy array, or a SciPy CSR matrix."""
Item = TypeVar("Item")


def is_sparse(rows: Vectors) -> bool:
    return not isinstance(rows, np.ndarray)


def squares(rows: Vectors) -> Floats:
    """Return each row's squared length."""
    if is_sparse(rows):
        owners = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
        return np.bincount(owners, rows.data**2, rows.shape[0]).astype(np.float32)
    summed: Floats = np.einsum("...i,...i->...", rows, rows)
    return summed


def unit(rows: Vectors) -> Vectors:
    """Scale each row to length 1. Rows of zeros stay zero."""
    lengths = np.maximum(np.sqrt(squares(rows)), 1e-12)
    if is_sparse(rows):
        values = rows.data / np.repeat(lengths, np.diff(rows.indptr))
        return type(rows)((values, rows.indices, rows.indptr), rows.shape)
    return rows / lengths[..., None]


def products(left: Vectors, right: Vectors) -> Floats:
    """Return the (n, m) dot products."""
    if not is_sparse(left):
        found: Floats = left @ right.T
    elif right.shape[0] == 1:
        found = left @ right.toarray().T
    else:
        found = (left @ right.T).toarray()
    return found


def stacked(blocks: Sequence[Vectors]) -> Vectors:
    from scipy.sparse import vstack

    return vstack(blocks, "csr") if is_sparse(blocks[0]) else np.vstack(blocks)


def group_sums(rows: Vectors, groups: Ints, count: int) -> Vectors:
    """Sum the (n, d) rows by group, into (count, d)."""
    from scipy.sparse import csr_matrix

    size = len(groups)
    members = csr_matrix((np.ones(size, np.float32), (groups, np.arange(size))), (count, size))
    return members @ rows


def group_means(rows: Vectors, groups: Ints, count: int) -> Vectors:
    from scipy.sparse import diags

    sizes = np.bincount(groups, minlength=count).clip(1).astype(np.float32)
    return diags(1 / sizes, format="csr") @ group_sums(rows, groups, count)


def largest(values: Floats, count: int) -> Ints:
    """Return the positions of the `count` largest values, largest first."""
    if count >= len(values):
        return np.argsort(-values, kind="stable")
    top = np.sort(np.argpartition(values, -count)[-count:])
    ordered: Ints = top[np.argsort(-values[top], kind="stable")]
    return ordered


def evenly(items: list[Item], count: int) -> list[Item]:
    """Return up to `count` of the items, at equal steps."""
    return items[:: -(-len(items) // count) or 1]
