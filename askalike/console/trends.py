"""How the bot is doing, from the daily counts."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Any

from askalike.store import counts, inbox
from askalike.store.message_log import DAY

DECISIONS = ("answer", "clarify", "decline")
WEEK, WEEKS_BEFORE, SHOWN = 7, 3, 10
MIN_MESSAGES, MIN_GROWTH, MIN_DEVIATIONS = 5, 1.5, 3


def trends(days: int, title_of: Callable[[str], str]) -> dict[str, Any]:
    today = int(time.time() // DAY)
    first, week = today - days + 1, today - WEEK + 1

    def series(column: str, among: Sequence[str]) -> dict[str, list[int]]:
        found = {value: [0] * days for value in among}
        for value, day, messages in counts.by_day(first, column, among):
            found[value][min(day, today) - first] += int(messages)
        return found

    decisions = series("decision", DECISIONS)
    total = sum(map(sum, decisions.values()))
    topics = series("label", [label for label, _, _ in counts.by_label(first, week)[:SHOWN]])
    return {
        "first_day": first * DAY,
        "messages": total,
        "answered": sum(decisions["answer"]) / total if total else None,
        "decisions": decisions,
        "topics": [{"title": title_of(label), "days": own} for label, own in topics.items()],
        "thumbs": [
            {"title": title_of(entry), "up": int(up), "down": int(down)}
            for entry, up, down in counts.thumbs(first * DAY, SHOWN)
        ],
        "rising": _rising(week, title_of),
        "unanswered": [dict(row._mapping) for row in inbox.new_groups(week * DAY, 3, SHOWN)],
    }


def _rising(week: int, title_of: Callable[[str], str]) -> list[dict[str, Any]]:
    """A topic rises if its share of this week's messages is well above its share before."""
    rows = [
        (label, int(total - late), int(late))
        for label, total, late in counts.by_label(week - WEEK * WEEKS_BEFORE, week)
    ]
    before, now = sum(row[1] for row in rows), sum(row[2] for row in rows)
    found = []
    for label, early, late in rows if before else ():
        expected = early * now / before
        deviations = (late - expected) / math.sqrt(expected + 1)
        if late >= max(MIN_MESSAGES, MIN_GROWTH * expected) and deviations >= MIN_DEVIATIONS:
            found.append((-deviations, label, late, early))
    return [
        {
            "title": title_of(label),
            "this_week": late,
            "weekly_before": round(early / WEEKS_BEFORE, 1),
            "is_new": not early,
        }
        for _, label, late, early in sorted(found)[:SHOWN]
    ]
