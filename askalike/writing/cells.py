"""Text that must stay text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from askalike.reading.grids import FORMULA

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u200b\ufeff\ufffe\uffff]")


def storable(text: str) -> str:
    """Drop what a database, YAML or a workbook would refuse."""
    return _UNPRINTABLE.sub("", text.replace("\r\n", "\n")).strip()


def csv_text(rows: Iterable[Sequence[str]], separator: str = ",", line_end: str = "\n") -> str:
    """An apostrophe keeps a spreadsheet from running a cell. The reader takes it off again."""
    text = io.StringIO()
    # Quoting each cell that holds any separator keeps it whole under every regional setting.
    for row in rows:
        cells = [f"'{cell}" if FORMULA.match(cell) else cell for cell in row]
        risky = any(re.search(r"[,;\t]\s*[-+=@]", cell) for cell in cells)
        csv.writer(
            text,
            delimiter=separator,
            lineterminator="\n",
            quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL,
        ).writerow(cells)
    return text.getvalue().replace("\n", line_end)


def nlu_example(text: str) -> str:
    """Rasa would read brackets as an entity, `${...}` as a variable, and a slash as a command."""
    plain = " ".join(storable(text).split()).replace("[", "(").replace("]", ")")
    return plain.replace("${", "$ {").lstrip("/ ")
