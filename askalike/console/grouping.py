"""Putting inbox messages into groups as they arrive, so that the inbox only has to list them."""

from contextlib import suppress

from askalike.console.nearest import Nearest
from askalike.matching.snapshot import Snapshot
from askalike.matching.text import same_text_key
from askalike.store import inbox
from askalike.store.settings import Overtaken, setting

SAME_MEANING = 0.62
"""To a group's first message. On validation data, most of a group then shares one intent."""
MESSAGES_AT_ONCE, GROUPS_IN_MEMORY, CANDIDATES = 100, 3000, 8


class Grouper:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._firsts, self._last_group = Nearest(snapshot), 0

    def group_some(self) -> bool:
        """Return whether any message was waiting. Where replicas race, one's result is dropped."""
        if not inbox.waiting_messages(1):
            return False
        self._learn_new_groups()  # the slow first time must not make `turn` stale
        turn = int(setting("grouping"))
        self._learn_new_groups()
        if not (waiting := inbox.waiting_messages(MESSAGES_AT_ONCE)):
            return False
        points = self._firsts.points([message.text for message in waiting])
        found = self._firsts.find(points, CANDIDATES)
        is_open = inbox.open_among({group for own in found for group, _ in own})
        between = self._firsts.space.similarities(points, points)
        firsts: list[int] = []
        by_text: dict[str, int] = {}  # an unreadable text is like no other, not even its copy
        for at, own in enumerate(found):
            options = [(likeness, group) for group, likeness in own if group in is_open]
            options += [(float(between[at, first]), -1 - first) for first in firsts]
            likeness, group = max(options, default=(0.0, 0))
            key = same_text_key(waiting[at].text)
            if likeness < SAME_MEANING and key not in by_text:
                firsts.append(at)
                group = -1 - at
            by_text.setdefault(key, group)
        with suppress(Overtaken):
            inbox.save_groups(turn, [(m, by_text[same_text_key(m.text)]) for m in waiting])
        return True

    def _learn_new_groups(self) -> None:
        if len(self._firsts) > 4 * GROUPS_IN_MEMORY:
            self._firsts, self._last_group = Nearest(self._snapshot), 0
        new = inbox.first_texts(self._last_group, GROUPS_IN_MEMORY)
        self._firsts.add(new)
        self._last_group = max(new, default=self._last_group)
