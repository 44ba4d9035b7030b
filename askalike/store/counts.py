"""Sums over the daily counts and the thumbs."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import case, func, select

from askalike.store.database import open_database
from askalike.store.tables import daily, feedback

_TOTAL = func.sum(daily.c.messages)


def by_day(first_day: int, column: str, among: Sequence[str]) -> list[Any]:
    """Return (value of the column, day, messages)."""
    key = daily.c[column]
    query = select(key, daily.c.day, _TOTAL).where(daily.c.day >= first_day, key.in_(among))
    return _rows(query.group_by(key, daily.c.day))


def by_label(first_day: int, split_day: int) -> list[Any]:
    """Return (label, messages, those from `split_day` on), the most asked first."""
    late = func.sum(case((daily.c.day >= split_day, daily.c.messages), else_=0))
    query = select(daily.c.label, _TOTAL, late).where(daily.c.day >= first_day, daily.c.label != "")
    return _rows(query.group_by(daily.c.label).order_by(_TOTAL.desc(), daily.c.label))


def thumbs(since: float, limit: int) -> list[Any]:
    """Return (entry, up, down), the most disliked first."""
    up, down = (func.sum(case((feedback.c.helpful == way, 1), else_=0)) for way in (True, False))
    query = select(feedback.c.entry, up, down).where(feedback.c.time >= since)
    return _rows(query.group_by(feedback.c.entry).order_by(down.desc(), up.desc()).limit(limit))


def _rows(query: Any) -> list[Any]:
    with open_database().connect() as connection:
        return list(connection.execute(query))
