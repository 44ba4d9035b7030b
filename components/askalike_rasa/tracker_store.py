"""`RecentTrackerStore`: Rasa's SQL store, at the same cost on turn 500 as on turn 5."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from rasa.core.tracker_store import SQLTrackerStore, TrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import Event
from rasa.shared.core.trackers import DialogueStateTracker
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import sessionmaker

from askalike.store import conversations
from askalike.store.database import impatiently, open_database
from askalike_rasa.recent_events import recent_events

Result = TypeVar("Result")
_event_class = cache(Event.resolve_by_type)  # Rasa searches all its subclasses for each event


class RecentTrackerStore(SQLTrackerStore):  # type: ignore[misc]
    """Keeps the whole history in Rasa's `events` table, and loads only the recent part."""

    def __init__(self, domain: Domain | None = None, event_broker: Any = None, **_: Any) -> None:
        # Not the parent's constructor: that waits for ever for a database that is down.
        TrackerStore.__init__(self, domain, event_broker)
        self.engine = open_database()
        self.sessionmaker = sessionmaker(bind=self.engine)

    async def retrieve(self, sender_id: str) -> DialogueStateTracker | None:
        version, stored = await query(conversations.load_recent, sender_id)
        if not version:
            return None
        events = [_event_class(event["event"])._from_parameters(event) for event in stored]
        tracker = DialogueStateTracker.from_events(sender_id, events, self.domain.slots)
        tracker.askalike_saved = version, len(tracker.events)
        return tracker

    async def save(self, tracker: DialogueStateTracker) -> None:
        version, known = getattr(tracker, "askalike_saved", (0, 0))
        events = list(tracker.events)
        if new := events[known:]:
            plain = ([event.as_dict() for event in some] for some in (new, recent_events(events)))
            await query(conversations.save_turn, tracker.sender_id, version, *plain)
            tracker.askalike_saved = version + 1, len(events)
            if self.event_broker:
                await self._stream_new_events(self.event_broker, new, tracker.sender_id)


async def query(work: Callable[..., Result], *arguments: Any) -> Result:
    """Waiting must not hold up other customers. Unless it is busy, SQLite beats a thread."""
    if open_database().name == "sqlite":
        with suppress(OperationalError), impatiently():
            return work(*arguments)
    return await asyncio.to_thread(work, *arguments)
