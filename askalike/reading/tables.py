"""A table with its header found and its columns named by role."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from askalike.errors import AskalikeError
from askalike.reading.columns import column_key, find_roles
from askalike.reading.grids import HEADER_SEARCH_ROWS, READERS, Grid, Reader, csv_grids
from askalike.reading.text import MAX_ROWS


@dataclass(frozen=True)
class Row:
    place: str
    cells: list[str]


@dataclass(frozen=True)
class Table:
    path: Path
    headers: list[str]
    roles: dict[str, int]
    rows: Iterable[Row]

    def cell(self, row: Row, *roles: str) -> str:
        """Return the row's value in the first of these roles that the table has."""
        return next((row.cells[self.roles[role]] for role in roles if role in self.roles), "")

    def source(self, row: Row) -> str:
        return f"{self.path}, {row.place}"

    def lacks(self, column: str, layouts: str) -> AskalikeError:
        found = ", ".join(f'"{header:.40}"' for header in self.headers[:8] if header)
        content = f"it has {found}" if found else "it is empty"
        return AskalikeError(
            f'{self.path} has no "{column}" column ({content})'
            f". Start the table with the header {layouts}."
        )


def read_tables(path: Path) -> list[Table]:
    return [replace(table, rows=list(table.rows)) for table in open_tables(path)]


def open_tables(path: Path, reader: Reader | None = None) -> list[Table]:
    """Return the file's tables that have a known column, or else its first. Their rows stream."""
    reader = reader or READERS.get(path.suffix.lower(), csv_grids)
    tables = [_table(path, grid) for grid in reader(path)]
    return [table for table in tables if table.roles] or tables[:1] or [Table(path, [], {}, [])]


def _table(path: Path, grid: Grid) -> Table:
    filled = _filled_rows(path, grid)
    top = list(islice(filled, HEADER_SEARCH_ROWS))
    if not top:
        return Table(path, [], {}, [])
    start = max(range(len(top)), key=lambda at: len(find_roles(top[at].cells)))
    headers = top[start].cells
    roles = find_roles(headers)
    if not roles:
        return Table(path, headers, roles, [])
    keys = [column_key(header) for header in headers]
    for key in (keys[column] for column in roles.values()):
        if keys.count(key) > 1:
            raise AskalikeError(f'{path} has two "{key}" columns. Rename or delete one.')
    table = Table(path, headers, roles, [])
    return replace(table, rows=_body(table, chain(top[start + 1 :], filled)))


def _body(table: Table, rows: Iterable[Row]) -> Iterator[Row]:
    headers = table.headers
    for row in rows:
        if len(row.cells) > len(headers):
            raise AskalikeError(
                f'{table.source(row)}: "{row.cells[-1]:.40}" stands under no column. If a cell '
                "contains the separator, put that cell in double quotes; else name the column."
            )
        if row.cells != headers:  # a repeated header, from files joined end to end
            row.cells.extend([""] * (len(headers) - len(row.cells)))
            yield row


def _filled_rows(path: Path, grid: Grid) -> Iterator[Row]:
    count = 0
    for place, raw in grid:
        cells = [cell.strip().strip("\ufeff\u200b") for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            count += 1
            if count > MAX_ROWS + 1:
                raise AskalikeError(f"{path} has more than {MAX_ROWS:,} rows. Split it.")
            yield Row(place, cells)
