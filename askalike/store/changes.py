"""What was taught at run time. Changes are only ever added: an undo is one more."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from sqlalchemy import bindparam, func, select
from sqlalchemy.engine import Connection

from askalike.errors import AskalikeError
from askalike.store.database import flush_to_disk, open_database
from askalike.store.inbox import close_group, reopen_groups
from askalike.store.settings import advance
from askalike.store.tables import changes, taught

ERASURE = "(erased)"
"""The label of a change that takes erased examples out of the files. It holds their digests."""


def digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Taught:
    text: str
    label: str
    is_added: bool = True
    conversation: str | None = None
    """Set if these are a customer's words, so that they can be erased."""


@dataclass(frozen=True)
class Change:
    label: str
    examples: Sequence[Taught] = ()
    questions: Sequence[str] = ()
    """For an entry: questions by which it is found, should its id change."""
    answer: str | None = None
    previous_answer: str | None = None
    """None for an intent, and for the change that makes an entry."""
    undoes: int | None = None
    id: int = 0
    time: float = field(default_factory=time.time)
    retired: bool = False
    """The files have come to hold it."""
    undone: bool = False

    def inverse(self) -> "Change":
        examples = [replace(e, is_added=not e.is_added) for e in reversed(self.examples)]
        before, after = self.previous_answer, self.answer
        if after is None:
            before, after = None, before
        return Change(self.label, examples, self.questions, before, after, undoes=self.id)


def save_change(
    change: Change, revision: int, group: int | None = None, leaving: Sequence[int] = ()
) -> int:
    """Raises `Overtaken` if another change came since `revision`. `group` leaves the inbox."""
    with open_database().begin() as connection:
        advance(connection, "revision", revision)
        number = insert_change(connection, change)
        if change.undoes:
            reopen_groups(connection, change.undoes)
        if group is not None and not close_group(connection, group, number, leaving):
            raise AskalikeError("Someone has dealt with this group already. Reload the inbox.")
    flush_to_disk()
    return number


def insert_change(connection: Connection, change: Change) -> int:
    values = {
        column.name: getattr(change, column.name) for column in changes.c if not column.primary_key
    }
    number: int = connection.execute(changes.insert().values(values)).inserted_primary_key[0]
    if change.examples:
        connection.execute(
            taught.insert(), [{**asdict(e), "change": number} for e in change.examples]
        )
    return number


def live_changes(url: str | None = None) -> list[Change]:
    return _read(select(changes).where(changes.c.retired.is_(False)), url)


def last_change(url: str | None = None) -> int:
    with open_database(url).connect() as connection:
        return connection.execute(select(func.max(changes.c.id))).scalar() or 0


def customers_words(url: str | None = None) -> frozenset[str]:
    """Return every example that came from a customer, exported or not."""
    query = select(taught.c.text).where(taught.c.conversation.is_not(None))
    with open_database(url).connect() as connection:
        return frozenset(connection.execute(query).scalars())


def changes_after(number: int, url: str | None = None) -> list[Change]:
    return _read(select(changes).where(changes.c.id > number), url)


def latest_changes(offset: int, limit: int) -> list[Change]:
    return _read(select(changes).order_by(changes.c.id.desc()).offset(offset).limit(limit))[::-1]


def retire(ids: Collection[int], url: str | None = None) -> None:
    one = changes.update().where(changes.c.id == bindparam("key")).values(retired=True)
    with open_database(url).begin() as connection:
        advance(connection, "revision")
        connection.execute(one, [{"key": number} for number in sorted(ids)])


def _read(query: Any, url: str | None = None) -> list[Change]:
    with open_database(url).connect() as connection:
        rows = sorted(connection.execute(query), key=lambda row: row.id)
        first, last = (rows[0].id, rows[-1].id) if rows else (0, 0)
        examples = defaultdict(list)
        span = select(taught).where(taught.c.change.between(first, last)).order_by(taught.c.id)
        for row in connection.execute(span):
            examples[row.change].append(Taught(row.text, row.label, row.is_added, row.conversation))
        undoing = select(changes.c.undoes).where(changes.c.undoes.between(first, last))
        undone = set(connection.execute(undoing).scalars())
    return [
        Change(**row._mapping, examples=examples[row.id], undone=row.id in undone) for row in rows
    ]
