"""The inbox's groups of messages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, func, select
from sqlalchemy.engine import Connection

from askalike.store.database import open_database
from askalike.store.settings import advance
from askalike.store.tables import groups, messages

WAITING = 0
"""The group of a message that has yet to be put into one."""
_OPEN = groups.c.closed_by.is_(None)
_FIRST_TEXT = (
    select(messages.c.text)
    .where(messages.c.group_id == groups.c.id)
    .order_by(messages.c.id)
    .limit(1)
    .scalar_subquery()
    .label("text")
)
_LARGEST_FIRST = groups.c.size.desc(), groups.c.id.desc()


@dataclass(frozen=True)
class Group:
    id: int
    size: int
    latest: list[Any]
    """Rows of `messages`, newest first."""


def largest_groups(offset: int, limit: int, sample: int) -> tuple[list[Group], int]:
    """Return some open groups, and how many there are in all."""
    page = select(groups).where(_OPEN).order_by(*_LARGEST_FIRST).offset(offset).limit(limit)
    with open_database().connect() as connection:
        found = [
            Group(row.id, row.size, _latest(connection, row.id, sample))
            for row in connection.execute(page).all()
        ]
        total = connection.execute(select(func.count()).select_from(groups).where(_OPEN))
        return found, total.scalar_one()


def new_groups(since: float, least_size: int, limit: int) -> list[Any]:
    """Return (size, text) of the largest open groups that began since then."""
    query = select(groups.c.size, _FIRST_TEXT).where(
        _OPEN, groups.c.size >= least_size, groups.c.first_time >= since
    )
    with open_database().connect() as connection:
        return list(connection.execute(query.order_by(*_LARGEST_FIRST).limit(limit)))


def waiting_messages(limit: int) -> list[Any]:
    with open_database().connect() as connection:
        return _latest(connection, WAITING, limit)[::-1]


def first_texts(after: int, limit: int) -> dict[int, str]:
    """Return the first message of the newest and the largest open groups past this id."""
    query = select(groups.c.id, _FIRST_TEXT).where(_OPEN, groups.c.id > after).limit(limit)
    orders = [[groups.c.id.desc()], *([] if after else [_LARGEST_FIRST])]
    with open_database().connect() as connection:
        rows = [row for order in orders for row in connection.execute(query.order_by(*order))]
        return {row.id: row.text for row in rows if row.text}


def open_among(ids: Collection[int]) -> set[int]:
    query = select(groups.c.id).where(_OPEN, groups.c.id.in_(list(ids)))
    with open_database().connect() as connection:
        return set(connection.execute(query).scalars())


def save_groups(seen: int, placed: Sequence[tuple[Any, int]]) -> None:
    """Put each message into its group. A group below zero is a new one."""
    with open_database().begin() as connection:
        advance(connection, "grouping", seen)
        made: dict[int, int] = {}
        for message, group in placed:
            if group < 0 and group not in made:
                new = connection.execute(groups.insert().values(size=0, first_time=message.time))
                made[group] = new.inserted_primary_key[0]
        moves = [
            {"key": message.id, "group_id": made.get(group, group)} for message, group in placed
        ]
        connection.execute(messages.update().where(messages.c.id == bindparam("key")), moves)
        recount(connection, {move["group_id"] for move in moves})


def close_group(connection: Connection, group: int, change: int, leaving: Sequence[int]) -> bool:
    """Return whether it was still open. The messages in `leaving` stay in the inbox."""
    advance(connection, "grouping")
    closing = groups.update().where(_OPEN, groups.c.id == group).values(closed_by=change)
    if not connection.execute(closing).rowcount:
        return False
    own = messages.update().where(messages.c.group_id == group, messages.c.id.in_(leaving))
    connection.execute(own.values(group_id=WAITING))
    recount(connection, [group])
    return True


def reopen_groups(connection: Connection, change: int) -> None:
    connection.execute(groups.update().filter_by(closed_by=change).values(closed_by=None))


def recount(connection: Connection, ids: Collection[int]) -> None:
    size = select(func.count()).where(messages.c.group_id == groups.c.id).scalar_subquery()
    these = groups.c.id.in_(list(ids))
    connection.execute(groups.update().where(these).values(size=size))
    connection.execute(groups.delete().where(these, groups.c.size == 0))


def _latest(connection: Connection, group: int, limit: int) -> list[Any]:
    own = select(messages).filter_by(group_id=group).order_by(messages.c.id.desc())
    return list(connection.execute(own.limit(limit)))
