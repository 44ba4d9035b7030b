"""Each file format as rows of cells. A new format is a function and a line in `READERS`."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from askalike.errors import AskalikeError
from askalike.reading.columns import column_key, find_roles
from askalike.reading.text import (
    MAX_FILE_BYTES,
    open_bytes,
    read_lines,
    read_text,
    require_size,
    too_deep,
)

Grid = Iterator[tuple[str, list[str]]]
"""Rows, each with its place in the file: ("row 3", cells)."""
Reader = Callable[[Path], Iterator[Grid]]

HEADER_SEARCH_ROWS, MAX_COLUMNS = 30, 1000
SEPARATORS, NO_SEPARATOR = ",;\t|", "\x1f"
FORMULA = re.compile(r"'*\s*[-+=@]")
"""A cell that a spreadsheet would run, unless an apostrophe goes before it."""


def csv_grids(path: Path) -> Iterator[Grid]:
    lines = read_lines(path)
    top = list(islice(lines, 1000))
    yield _csv_rows(path, chain(top, lines), separator_of(top))


def separator_of(top: list[str]) -> str:
    """Return the separator under which the first lines hold the best header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))

    def roles_found(separator: str) -> int:
        rows = filter(any, csv.reader(top, delimiter=separator, skipinitialspace=True))
        return max((len(find_roles(row)) for row in islice(rows, HEADER_SEARCH_ROWS)), default=0)

    separator = max(SEPARATORS, key=roles_found)
    # A lone column has no separator, so its commas need no quotes.
    is_lone = roles_found(separator) == 1 and any(
        find_roles([line]) and separator not in line for line in top[:HEADER_SEARCH_ROWS]
    )
    return NO_SEPARATOR if is_lone else separator


def _csv_rows(path: Path, lines: Iterable[str], separator: str) -> Grid:
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(rows, 1):
            yield f"row {number}", [_unescaped(cell) for cell in cells]
    except csv.Error as error:
        raise AskalikeError(
            f"{path}, row {number + 1}: a quotation mark is out of place ({error}). "
            'Put the whole cell in quotes, and write each quote inside it twice: "".'
        ) from error


def _unescaped(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def excel_grids(path: Path) -> Iterator[Grid]:
    import openpyxl

    with open_bytes(path) as file:
        content = io.BytesIO(file.read())
    try:
        require_size(path, sum(part.file_size for part in zipfile.ZipFile(content).infolist()))
        book = openpyxl.load_workbook(content, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        raise AskalikeError(f"{path} is not an Excel workbook. Save it as .xlsx again.") from error
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs write a wrong size, which would cut rows off
            yield (
                (f'sheet "{sheet.title}", row {number}', [_excel_text(cell) for cell in cells])
                for number, cells in enumerate(sheet.iter_rows(), 1)
            )


def _excel_text(cell: Any) -> str:
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return "" if cell.value is None else str(cell.value).replace("_x000D_", "")


def json_grids(path: Path) -> Iterator[Grid]:
    found = _parse_json(path, read_text(path), 0)
    if isinstance(found, dict):  # {"faqs": [...]}, or Rasa's {"rasa_nlu_data": {...}}
        found = found.get("rasa_nlu_data", found)
        values = list(found.values()) if isinstance(found, dict) else []
    else:
        values = [found]
    for items in values:
        if isinstance(items, list) and items:
            yield _records(partial(_numbered, items))


def _numbered(items: list[Any]) -> Iterator[tuple[str, Any]]:
    return ((f"item {number}", item) for number, item in enumerate(items, 1))


def json_lines_grids(path: Path) -> Iterator[Grid]:
    def items() -> Iterator[tuple[str, Any]]:
        for number, line in enumerate(read_lines(path)):
            if line.strip():
                yield f"line {number + 1}", _parse_json(path, line.rstrip(), number)

    yield _records(items)


def text_grids(path: Path) -> Iterator[Grid]:
    """One message a line."""
    lines = ((f"line {number}", [line]) for number, line in enumerate(read_lines(path), 1))
    yield chain([("line 1", ["text"])], lines)


def _parse_json(path: Path, text: str, lines_before: int) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        line = lines_before + error.lineno
        raise AskalikeError(f"{path}, line {line}: {error.msg}. Correct the JSON.") from error
    except RecursionError as error:
        raise too_deep(path) from error


def _records(items: Callable[[], Iterable[tuple[str, Any]]]) -> Grid:
    """Read twice, first for the keys. A list of questions in one record becomes several rows."""

    def records() -> Iterator[tuple[str, dict[str, Any]]]:
        for place, item in items():
            named = item if isinstance(item, dict) else {"text": item}
            yield place, {column_key(key): value for key, value in named.items()}

    keys = list(dict.fromkeys(key for _, record in records() for key in record))
    if len(keys) > MAX_COLUMNS:  # notes, surely: keep the keys that have a role
        keys = [keys[column] for column in find_roles(keys).values()]
    roles = find_roles(keys)
    asked = roles.get("question", roles.get("text"))
    yield "the keys", keys
    for place, record in records():
        values = [record.get(key) for key in keys]
        cells = [_json_text(value) for value in values]
        if asked is not None and isinstance(questions := values[asked], list) and questions:
            for question in questions:
                yield place, [*cells[:asked], _json_text(question), *cells[asked + 1 :]]
        else:
            yield place, cells


def _json_text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "|".join(value)
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def markdown_grids(path: Path) -> Iterator[Grid]:
    from askalike.reading.markdown import markdown_rows

    yield markdown_rows(read_text(path))


READERS: dict[str, Reader] = {
    ".csv": csv_grids,
    ".tsv": csv_grids,
    ".xlsx": excel_grids,
    ".json": json_grids,
    ".jsonl": json_lines_grids,
    ".ndjson": json_lines_grids,
    ".md": markdown_grids,
}
