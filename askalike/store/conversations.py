"""Conversations, as Rasa's events in their JSON form."""

import json
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, select

from askalike.store.database import open_database
from askalike.store.settings import Overtaken
from askalike.store.tables import events, feedback, recent

Event = dict[str, Any]
MAX_MESSAGES_SHOWN = 400

_THIS = recent.c.conversation == bindparam("key")
_READ_RECENT = select(recent.c.version, recent.c.events).where(_THIS)
_UPDATE_RECENT = recent.update().where(_THIS, recent.c.version == bindparam("seen"))


def load_recent(conversation: str) -> tuple[int, list[Event]]:
    with open_database().connect() as connection:
        row = connection.execute(_READ_RECENT, {"key": conversation}).first()
    return (row.version, json.loads(row.events)) if row else (0, [])


def save_turn(conversation: str, seen: int, new: Sequence[Event], kept: Sequence[Event]) -> None:
    """Append to the history and replace the recent events, both or neither."""
    latest = {"version": seen + 1, "events": json.dumps(kept), "time": time.time()}
    with open_database().begin() as connection:
        if not seen:
            connection.execute(recent.insert(), {"conversation": conversation, **latest})
        else:
            where = {"key": conversation, "seen": seen}
            if not connection.execute(_UPDATE_RECENT, {**where, **latest}).rowcount:
                raise Overtaken(conversation)
        connection.execute(events.insert(), [_row(conversation, event) for event in new])


def spoken_events(conversation: str) -> list[Event]:
    """Return the latest messages of both sides, oldest first."""
    query = select(events.c.data).where(
        events.c.sender_id == conversation, events.c.type_name.in_(["user", "bot"])
    )
    with open_database().connect() as connection:
        rows = connection.execute(query.order_by(events.c.id.desc()).limit(MAX_MESSAGES_SHOWN))
        return [json.loads(row.data) for row in rows][::-1]


def save_feedback(conversation: str, reply: str, entry: str, helpful: bool) -> None:
    key = {"conversation": conversation, "reply": reply}
    with open_database().begin() as connection:
        connection.execute(feedback.delete().filter_by(**key))
        connection.execute(
            feedback.insert().values(**key, entry=entry, helpful=helpful, time=time.time())
        )


def feedback_of(conversation: str) -> dict[str, bool]:
    with open_database().connect() as connection:
        rows = connection.execute(select(feedback).filter_by(conversation=conversation))
        return {row.reply: row.helpful for row in rows}


def _row(conversation: str, event: Event) -> dict[str, Any]:
    return {
        "sender_id": conversation,
        "type_name": event["event"],
        "timestamp": event.get("timestamp"),
        "intent_name": event.get("parse_data", {}).get("intent", {}).get("name"),
        "action_name": event.get("name"),
        "data": json.dumps(event),
    }
