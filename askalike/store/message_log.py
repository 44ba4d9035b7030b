"""Logging messages off the reply's path: a queue, and a thread that writes it in batches."""

import logging
import threading
import time
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import Connection
from sqlalchemy.exc import OperationalError

from askalike.privacy import masked
from askalike.store.database import open_database
from askalike.store.inbox import WAITING
from askalike.store.tables import daily, messages

logger = logging.getLogger(__name__)

DAY = 24 * 3600
MAX_QUEUED, BATCH, PAUSE_SECONDS = 20_000, 500, 0.25
ARCHIVED = "archive"


@dataclass(frozen=True)
class Logged:
    conversation: str
    time: float
    decision: str
    label: str
    text: str = ""
    """Empty for a message that is only counted."""
    reply: str = ""


@dataclass(frozen=True)
class Reaction:
    """To the conversation's last message before `time`: a "did you mean" click, or a thumb down."""

    conversation: str
    time: float
    clicked: str | None = None


class MessageLog:
    """`add` never waits and never fails. If the database stays down, the oldest are dropped."""

    def __init__(self) -> None:
        self._queue: deque[Logged | Reaction] = deque(maxlen=MAX_QUEUED)
        self._writing = threading.Lock()
        self._thread = threading.Thread()

    def add(self, item: Logged | Reaction) -> None:
        self._queue.append(item)
        if not self._thread.is_alive():  # not before: Rasa's server forks
            self._thread = threading.Thread(target=self._keep_writing, daemon=True)
            self._thread.start()

    def flush(self) -> None:
        with self._writing:
            while batch := [self._queue.popleft() for _ in range(min(len(self._queue), BATCH))]:
                try:
                    write_batch(batch)
                except OperationalError:
                    self._queue.extendleft(reversed(batch))
                    return
                except Exception as error:
                    logger.error(
                        "%d messages were not logged: %s", len(batch), type(error).__name__
                    )

    def _keep_writing(self) -> None:
        while True:
            time.sleep(PAUSE_SECONDS)
            self.flush()


def write_batch(items: Sequence[Logged | Reaction]) -> None:
    logged = [item for item in items if isinstance(item, Logged)]
    rows = [_row(item) for item in logged if item.text]
    counts = Counter((int(m.time // DAY), m.label, m.decision) for m in logged)
    with open_database().begin() as connection:
        if rows:
            connection.execute(messages.insert(), rows)
        for item in items:
            if isinstance(item, Reaction):
                _react(connection, item)
        if counts:
            _count(connection, counts)


def replace_archive(pairs: Iterable[tuple[str, str]]) -> None:
    """Store cleaned (message, agent's reply) pairs in place of the earlier ones."""
    rows = [_row(Logged("", time.time(), ARCHIVED, "", *pair)) for pair in pairs]
    with open_database().begin() as connection:
        connection.execute(messages.delete().filter_by(decision=ARCHIVED))
        connection.execute(messages.insert(), rows)


def past_questions(decision: str, after: int, limit: int) -> list[Any]:
    """Return the newest (id, text) rows past this id."""
    query = select(messages.c.id, messages.c.text).where(
        messages.c.decision == decision, messages.c.id > after
    )
    with open_database().connect() as connection:
        return list(connection.execute(query.order_by(messages.c.id.desc()).limit(limit)))


def messages_by_id(ids: Sequence[int]) -> dict[int, Any]:
    with open_database().connect() as connection:
        return {
            row.id: row
            for row in connection.execute(select(messages).where(messages.c.id.in_(ids)))
        }


def _row(item: Logged) -> dict[str, Any]:
    return {
        "conversation": item.conversation,
        "time": item.time,
        "text": masked(item.text),
        "decision": item.decision,
        "reply": item.reply,
        "group_id": WAITING if item.decision in ("clarify", "decline") else None,
    }


def _react(connection: Connection, reaction: Reaction) -> None:
    own = select(messages.c.id, messages.c.time).filter_by(conversation=reaction.conversation)
    earlier = [row.id for row in connection.execute(own) if row.time <= reaction.time]
    latest = messages.update().filter_by(id=max(earlier, default=0))
    if reaction.clicked:
        connection.execute(latest.filter_by(decision="clarify").values(clicked=reaction.clicked))
    else:
        connection.execute(
            latest.filter_by(group_id=None).values(decision="disliked", group_id=WAITING)
        )


def _count(connection: Connection, counts: Counter[tuple[int, str, str]]) -> None:
    insert = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(daily)
    more = {"messages": daily.c.messages + insert.excluded.messages}
    # In one order, so that two replicas cannot deadlock.
    rows = [dict(zip(daily.c.keys(), (*key, n), strict=True)) for key, n in sorted(counts.items())]
    connection.execute(
        insert.on_conflict_do_update(index_elements=list(daily.primary_key), set_=more), rows
    )
