"""A column of dates, however they are spelled."""

import re
import warnings
from collections.abc import Sequence
from datetime import date, datetime, timedelta, timezone

from dateutil import parser

from askalike.errors import AskalikeError

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_NUMBER = re.compile(r"(\d{5}|\d{9,10}|\d{12,13})(\.\d+)?")
EXCEL_EPOCH = date(1899, 12, 30)
CURE = "Write dates as 2024-03-31."


def parse_dates(cells: Sequence[tuple[str, str]]) -> list[date | None]:
    """Read (text, source) pairs. The column as a whole says whether 03/04 is in March."""
    day_first = _is_day_first(cells)
    known: dict[str, date | None] = {"": None}
    for text, source in cells:
        try:
            if text not in known:
                known[text] = _parse(text, day_first)
        except (ValueError, OverflowError, OSError) as error:
            raise AskalikeError(f'{source}: "{text:.40}" is no date. {CURE}') from error
    return [known[text] for text, _ in cells]


def _is_day_first(cells: Sequence[tuple[str, str]]) -> bool:
    found = [(parts, source) for text, source in cells if (parts := _YEAR_LAST.match(text))]
    for parts, _ in found:
        if max(int(parts[1]), int(parts[3])) > 12:
            return int(parts[1]) > 12
    for parts, source in found:
        if parts[2] != "." and int(parts[1]) != int(parts[3]):  # with dots, the day is first
            raise AskalikeError(f'{source}: "{parts[0]}" could be day or month first. {CURE}')
    return True


def _parse(text: str, day_first: bool) -> date:
    if parts := _YEAR_FIRST.match(text):
        return date(*map(int, parts.groups()))
    if parts := _YEAR_LAST.match(text):
        day, month = (parts[1], parts[3]) if day_first else (parts[3], parts[1])
        return date(int(parts[4]) + 2000 * (len(parts[4]) == 2), int(month), int(day))
    if parts := _NUMBER.fullmatch(text):
        number = int(parts[1])
        if len(parts[1]) == 5:
            return EXCEL_EPOCH + timedelta(number)
        seconds = number / 1000 if len(parts[1]) > 10 else number
        return datetime.fromtimestamp(seconds, timezone.utc).date()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about time zones, which do not matter here
        parsed = parser.parse(text[:100], default=datetime.min)
    if parsed.year == datetime.min.year:
        raise ValueError("no year")
    return parsed.date()
