"""Keeping linear algebra on one thread.

The matrices here are small. BLAS threads gain nothing on them, and on a busy machine they wait
for one another so badly that a match takes twenty times as long.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limits = ExitStack()
_users = 0


@contextmanager
def single_threaded() -> Iterator[None]:
    """The limit is the whole process's, so the last caller to leave lifts it."""
    global _users
    with _lock:
        if not _users:
            _limits.enter_context(_blas().limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401 (it brings a second BLAS, which must be found too)

    return ThreadpoolController().select(user_api="blas")
