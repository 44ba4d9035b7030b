"""Raw messages, with the agents' replies and the dates if the file has them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from askalike.errors import AskalikeError
from askalike.reading.columns import find_roles
from askalike.reading.grids import text_grids
from askalike.reading.sources import YAML_SUFFIXES, read_catalog
from askalike.reading.tables import open_tables
from askalike.reading.text import read_lines

LAYOUT = '"message", and "reply" and "date" if you have them'


@dataclass(frozen=True)
class Message:
    text: str
    reply: str = ""
    date: str = ""
    source: str = ""


def read_archive(path: Path) -> Iterator[Message]:
    """Yield a message for each row, as it is read. Its text may be empty."""
    found = False
    for message in _messages(path):
        found = found or bool(message.text)
        yield message
    if not found:
        raise AskalikeError(f"{path} holds no messages. Add some, under the header {LAYOUT}.")


def _messages(path: Path) -> Iterator[Message]:
    if path.is_dir() or path.suffix.lower() in YAML_SUFFIXES:
        yield from (Message(e.text, source=e.source) for e in read_catalog(path).examples)
        return
    tables = open_tables(path, text_grids if _is_plain_text(path) else None)
    usable = [table for table in tables if table.roles.keys() & {"text", "question"}]
    if not usable:
        raise tables[0].lacks("message", LAYOUT)
    for table in usable:
        for row in table.rows:
            text, reply = table.cell(row, "text", "question"), table.cell(row, "answer")
            yield Message(text, reply, table.cell(row, "date"), table.source(row))


def _is_plain_text(path: Path) -> bool:
    """Excel's "Unicode Text" is a .txt file too, but starts with a header."""
    if path.suffix.lower() != ".txt":
        return False
    cells = re.split("[,;\t]", next(read_lines(path), ""))
    return not find_roles(cells).keys() & {"text", "question"}
