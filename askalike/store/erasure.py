"""Deleting customers' data: on request, and when it has been kept long enough."""

import os
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.engine import Connection

from askalike.errors import AskalikeError
from askalike.matching.text import same_text_key
from askalike.store.changes import ERASURE, Change, Taught, digest, insert_change
from askalike.store.database import flush_to_disk, open_database
from askalike.store.inbox import recount
from askalike.store.message_log import DAY
from askalike.store.settings import advance
from askalike.store.tables import changes, events, feedback, handoffs, messages, recent, taught

RETENTION_VARIABLE, DEFAULT_RETENTION_DAYS = "ASKALIKE_RETENTION_DAYS", 90
CONVERSATIONS_AT_ONCE, ROWS_AT_ONCE = 50, 500
"""Small steps, since on SQLite a customer's turn waits for each."""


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


def erase(conversations: Sequence[str]) -> list[str]:
    """Delete all that is stored of these conversations. Return what is left for a person to do."""
    said, examples = set[str](), set[str]()
    with open_database().begin() as connection:
        advance(connection, "revision")
        for conversation in filter(None, conversations):
            for table, texts in ((messages, said), (taught, examples)):
                own = select(table.c.text).filter_by(conversation=conversation)
                texts.update(connection.execute(own).scalars())
            _delete_conversations(connection, [conversation])
        notes = _forget_examples(connection, examples) + _entries_named(connection, said)
    if not flush_to_disk("TRUNCATE"):
        notes.append(
            "Another program is reading the database. Its -wal file keeps old copies meanwhile."
        )
    return notes


def _forget_examples(connection: Connection, texts: set[str]) -> list[str]:
    if not texts:
        return []
    # By text, since a later change may have moved the example to another label.
    connection.execute(taught.delete().where(taught.c.text.in_(texts)))
    hashed = [Taught(digest(same_text_key(text)), "", is_added=False) for text in sorted(texts)]
    insert_change(connection, Change(ERASURE, hashed))
    return ["If its examples were exported, run `askalike export` to take them out of the files."]


def _entries_named(connection: Connection, said: set[str]) -> list[str]:
    keys = set(map(same_text_key, said))
    made = select(changes).where(changes.c.answer.is_not(None), changes.c.previous_answer.is_(None))
    return [
        f'The entry "{row.label}" was made with this customer\'s words as its question. Reword it.'
        for row in connection.execute(made)
        if same_text_key(row.questions[0]) in keys
    ]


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
