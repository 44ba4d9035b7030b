"""Deleting customers' data: on request, and when it has been kept long enough."""

import json
import os
import re
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.engine import Connection

from askalike.errors import AskalikeError
from askalike.privacy import EMAIL, PHONE
from askalike.store.database import flush_to_disk, open_database
from askalike.store.inbox import recount
from askalike.store.message_log import DAY
from askalike.store.settings import advance
from askalike.store.tables import events, feedback, handoffs, messages, recent, taught

RETENTION_VARIABLE, DEFAULT_RETENTION_DAYS = "ASKALIKE_RETENTION_DAYS", 90
CONVERSATIONS_AT_ONCE, ROWS_AT_ONCE = 50, 500
"""Small steps, since on SQLite a customer's turn waits for each."""
PHONE_DIGITS = 9
"""The last digits stay the same with or without the country's code."""


def retention_days() -> int:
    value = os.environ.get(RETENTION_VARIABLE) or str(DEFAULT_RETENTION_DAYS)
    if not value.strip().isdecimal():
        raise AskalikeError(f'{RETENTION_VARIABLE} is "{value}". Give days, or 0 to keep all.')
    return int(value)


def delete_some_expired(days: int) -> bool:
    """Return whether there may be more. Events that askalike did not write are left alone."""
    cutoff = time.time() - days * DAY
    idle = select(recent.c.conversation).where(recent.c.time < cutoff).limit(CONVERSATIONS_AT_ONCE)
    old = select(messages.c.id).where(messages.c.time < cutoff).limit(ROWS_AT_ONCE)
    with open_database().begin() as connection:
        conversations = connection.execute(idle).scalars().all()
        ids = connection.execute(old).scalars().all()
        if conversations or ids:
            _delete_messages(connection, messages.c.id.in_(ids))
            _delete_conversations(connection, conversations)
        else:
            for table in (feedback, handoffs):
                connection.execute(table.delete().where(table.c.time < cutoff))
    return bool(conversations or ids)


def erase(conversations: Sequence[str]) -> None:
    """Delete all that is stored of these conversations, and the examples taught from them."""
    with open_database().begin() as connection:
        advance(connection, "revision")
        for conversation in filter(None, conversations):
            _delete_conversations(connection, [conversation])
            # By text, since a later change may have moved the example to another label.
            own = select(taught.c.text).filter_by(conversation=conversation)
            texts = connection.execute(own).scalars().all()
            connection.execute(taught.delete().where(taught.c.text.in_(texts)))
    flush_to_disk("TRUNCATE")


def taught_from(conversations: Sequence[str]) -> list[str]:
    query = select(taught.c.text).where(taught.c.conversation.in_(conversations)).distinct()
    with open_database().connect() as connection:
        return sorted(connection.execute(query).scalars())


def find_conversations(who: str) -> list[str]:
    """`who` is a conversation's id, an email address, a phone number, or SLOT=VALUE."""
    found: set[str] = set()
    with open_database().connect() as connection:
        owners = (events.c.sender_id, *(t.c.conversation for t in (messages, handoffs, taught)))
        for column in owners if who else ():
            found.update(connection.execute(select(column).where(column == who).limit(1)).scalars())
        if found or not (EMAIL.fullmatch(who) or PHONE.fullmatch(who) or "=" in who):
            return sorted(found)
        for row in connection.execute(select(handoffs.c.conversation, handoffs.c.contact)):
            if _names(who, row.contact):
                found.add(row.conversation)
        said = select(events.c.sender_id, events.c.data).where(
            events.c.type_name.in_(["user", "slot"])
        )
        for row in connection.execution_options(stream_results=True).execute(said):
            if _is_about(who, json.loads(row.data)):
                found.add(row.sender_id)
    return sorted(found)


def _is_about(who: str, event: dict[str, Any]) -> bool:
    if event["event"] == "slot" and who == f"{event['name']}={event['value']}":
        return True
    return _names(who, str(event.get("text") or event.get("value") or ""))


def _names(who: str, text: str) -> bool:
    if EMAIL.fullmatch(who):
        return "@" in text and who.casefold() in map(str.casefold, EMAIL.findall(text))
    return bool(PHONE.fullmatch(who)) and _digits(who) in map(_digits, PHONE.findall(text))


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number)[-PHONE_DIGITS:]


def _delete_conversations(connection: Connection, conversations: Sequence[str]) -> None:
    _delete_messages(connection, messages.c.conversation.in_(conversations))
    for table in (recent, feedback, handoffs):
        connection.execute(table.delete().where(table.c.conversation.in_(conversations)))
    connection.execute(events.delete().where(events.c.sender_id.in_(conversations)))


def _delete_messages(connection: Connection, which: Any) -> None:
    advance(connection, "grouping")
    touched = set(connection.execute(select(messages.c.group_id).where(which)).scalars())
    connection.execute(messages.delete().where(which))
    recount(connection, touched - {None})
