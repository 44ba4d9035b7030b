"""Editing rows of a user's table, and leaving every other row as it was."""

import codecs
import csv
import io
import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from askalike.reading.grids import separator_of
from askalike.reading.tables import Row, Table
from askalike.reading.text import encoding_of
from askalike.writing.cells import csv_text


@dataclass
class Edits:
    """By a row's place: its new cells (None deletes it), and the rows to put below it."""

    table: Table
    changed: dict[str, list[str] | None] = field(default_factory=dict)
    below: dict[str, list[list[str]]] = field(default_factory=lambda: defaultdict(list))

    def cells(self, row: Row) -> list[str]:
        return self.changed.get(row.place) or list(row.cells)


def can_add_rows(path: Path) -> bool:
    return path.suffix.lower() in _EDITORS


def edited(path: Path, edits: list[Edits]) -> bytes:
    return _EDITORS.get(path.suffix.lower(), _with_cells_replaced)(path, edits)


def rewritten(path: Path, change: Callable[[str], str]) -> bytes:
    """Keep the file's encoding if it can hold the new text, and its byte order mark."""
    encoding = encoding_of(path)
    text = change(path.read_bytes().decode(encoding))
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        return codecs.BOM_UTF8 + text.encode()


def line_end_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\r" if "\r" in text and "\n" not in text else "\n"


def _edited_csv(path: Path, edits: list[Edits]) -> bytes:
    (own,) = edits

    def change(text: str) -> str:
        lines, end = io.StringIO(text, newline="").readlines(), line_end_of(text)
        lines[-1] += "" if lines[-1].endswith(("\n", "\r")) else end
        plain = [lines[0].removeprefix("\ufeff"), *lines[1:]]
        separator = separator_of(plain[:1000])
        reader = csv.reader(plain, delimiter=separator, skipinitialspace=True)
        parts, start = [], 0
        for number, stored in enumerate(reader, 1):
            place = f"row {number}"
            if place not in own.changed:
                parts += lines[start : reader.line_num]
            new = filter(None, [own.changed.get(place), *own.below.get(place, ())])
            parts += [csv_text([[*c, *[""] * (len(stored) - len(c))]], separator, end) for c in new]
            start = reader.line_num
        return "".join(parts)

    return rewritten(path, change)


def _edited_workbook(path: Path, edits: list[Edits]) -> bytes:
    """New rows go last, and deleted ones are emptied: moving rows would break formulas."""
    import openpyxl

    book = openpyxl.load_workbook(path, rich_text=True)

    def locate(place: str) -> tuple[object, int]:
        title, _, number = place.removeprefix('sheet "').rpartition('", row ')
        return book[title], int(number)

    def put(sheet: object, number: int, cells: list[str], old: list[str]) -> None:
        for column, (new, was) in enumerate(zip(cells, old, strict=True), 1):
            if new != was:
                cell = sheet.cell(number, column)  # type: ignore[attr-defined]
                cell.value = new or None
                cell.data_type = "s"  # even if it starts with =

    for own in edits:
        rows, blank = {row.place: row for row in own.table.rows}, [""] * len(own.table.headers)
        sheet, last = locate(list(rows)[-1])
        for place, cells in own.changed.items():
            put(*locate(place), cells or blank, rows[place].cells)
        for number, cells in enumerate((c for some in own.below.values() for c in some), last + 1):
            put(sheet, number, cells, blank)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def _with_cells_replaced(path: Path, edits: list[Edits]) -> bytes:
    """JSON and Markdown have no rows to edit, but an answer can be swapped where it stands."""
    swaps = {
        old: new
        for own in edits
        for row in own.table.rows
        for old, new in zip(row.cells, own.changed.get(row.place) or row.cells, strict=True)
        if old != new
    }

    def change(text: str) -> str:
        for old, new in swaps.items():
            if path.suffix.lower() == ".md":
                end = line_end_of(text)
                text = text.replace(end + old.replace("\n", end), end + new.replace("\n", end))
            else:
                spellings = {json.dumps(old, ensure_ascii=plain): plain for plain in (True, False)}
                for spelled, plain in spellings.items():
                    text = text.replace(spelled, json.dumps(new, ensure_ascii=plain))
        return text

    return rewritten(path, change)


_EDITORS = {".csv": _edited_csv, ".tsv": _edited_csv, ".xlsx": _edited_workbook}
