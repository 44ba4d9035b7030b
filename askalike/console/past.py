"""Past questions with the answers that they got: from agents, and from the bot."""

import threading
from collections import deque
from typing import Any

from askalike.console.nearest import Nearest
from askalike.matching.snapshot import Snapshot
from askalike.matching.text import same_text_key
from askalike.store.message_log import ARCHIVED, messages_by_id, past_questions

KEPT_OF_EACH, AT_ONCE = 10_000, 60
SHOWN, LEAST_SIMILARITY = 5, 0.4


class PastQuestions:
    """Embeds nothing until it is first asked: a bot without a help desk should not pay for it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._lock, self._is_used = snapshot, threading.Lock(), False
        self._waiting: deque[tuple[int, str]] = deque()
        self._start_afresh()

    def similar(self, text: str) -> list[dict[str, Any]]:
        if not self._is_used:
            self._is_used = True
            self.learn_some()
        nearest = self._nearest
        (found,) = nearest.find(nearest.points([text]), 6 * SHOWN)
        # Read anew, so that what was erased or disliked meanwhile is not shown.
        rows = messages_by_id([number for number, _ in found])
        shown: dict[tuple[str, str], dict[str, Any]] = {}
        for number, similarity in found:
            row = rows.get(number)
            if row and similarity >= LEAST_SIMILARITY and row.decision in self._last_ids:
                by = "agent" if row.decision == ARCHIVED else "bot"
                item = {"question": row.text, "answer": row.reply, "by": by}
                shown.setdefault(
                    (same_text_key(row.text), row.reply),
                    {**item, "similarity": round(similarity, 4)},
                )
        return list(shown.values())[:SHOWN]

    @property
    def is_complete(self) -> bool:
        return not self._waiting

    def learn_some(self) -> bool:
        """Return whether there is more."""
        with self._lock:
            if self._is_used and not self._waiting:
                self._queue_new()
            some = [self._waiting[at] for at in range(min(AT_ONCE, len(self._waiting)))]
            self._nearest.add(dict(some))
            for _ in some:
                self._waiting.popleft()
            return bool(self._waiting)

    def _queue_new(self) -> None:
        if len(self._nearest) > 3 * KEPT_OF_EACH:
            self._start_afresh()
        for decision, last in self._last_ids.items():
            if rows := past_questions(decision, last, KEPT_OF_EACH):
                self._last_ids[decision] = rows[0].id
                self._waiting.extend({row.text: (row.id, row.text) for row in rows[::-1]}.values())
        self._waiting = deque(sorted(self._waiting, reverse=True))

    def _start_afresh(self) -> None:
        self._nearest, self._last_ids = Nearest(self._snapshot), {ARCHIVED: 0, "answer": 0}
