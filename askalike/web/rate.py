"""Counting requests."""

import time
from collections import Counter


class RateLimit:
    """So many a minute for each key, in this process. Counts are dropped as the minute ends."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._counts: Counter[str] = Counter()
        self._ends = 0.0

    def seconds_to_wait(self, key: str) -> int:
        """Count one request, and return 0 if it may go ahead."""
        now = time.monotonic()
        if now >= self._ends:
            self._counts, self._ends = Counter(), now + 60
        self._counts[key] += 1
        return 0 if self._counts[key] <= self._per_minute else int(self._ends - now) + 1
