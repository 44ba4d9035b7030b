"""Progress bars, on standard error."""

from collections.abc import Iterator
from typing import NoReturn

from tqdm import tqdm


def progress(total: int | None, description: str, unit: str = "texts") -> "tqdm[NoReturn]":
    """Return a bar that shows only on a terminal, and only once the work proves long."""
    return tqdm(total=total, desc=description, unit=f" {unit}", delay=1, leave=False, disable=None)


def blocks(total: int, size: int, description: str, unit: str = "texts") -> Iterator[slice]:
    """Cut `total` items into slices, with a bar if there are several."""
    if total <= size:
        yield slice(0, total)
        return
    with progress(total, description, unit) as bar:
        for start in range(0, total, size):
            yield slice(start, start + size)
            bar.update(min(size, total - start))
