"""The new contents of the files that must change, for them to hold what was taught."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from askalike.catalog import Example
from askalike.matching.text import same_text_key
from askalike.reading.faq import binds_rows, derived_id, faq_layout
from askalike.reading.sources import YAML_SUFFIXES
from askalike.reading.tables import Row, Table, read_tables
from askalike.teaching.difference import Difference
from askalike.writing.cells import csv_text
from askalike.writing.rasa_yaml import edited_nlu
from askalike.writing.tables import Edits, can_add_rows, edited

SPARE_FAQ, SPARE_EXAMPLES = "taught_faq.csv", "taught_examples.csv"
HEADERS = {SPARE_FAQ: ["id", "question", "answer"], SPARE_EXAMPLES: ["text", "intent"]}


class Plan:
    """An example goes below its label's last one. What has no place there goes to a spare table."""

    def __init__(self, difference: Difference, files: Sequence[Path], folder: Path) -> None:
        self._difference, self._folder = difference, folder
        self._yaml = [path for path in files if path.suffix.lower() in YAML_SUFFIXES]
        tables = [t for path in files if path not in self._yaml for t in read_tables(path)]
        self._edits = [Edits(faq_layout(t) if "answer" in t.roles else t) for t in tables]
        self._rows = {e.table.source(row): (e, row) for e in self._edits for row in e.table.rows}
        self._stored: dict[str, list[Example]] = defaultdict(list)
        for example in difference.files.examples:
            self._stored[example.label].append(example)
        self._for_yaml: dict[Path, dict[str, list[str]]] = defaultdict(dict)
        self._spare: dict[str, list[list[str]]] = defaultdict(list)

    def contents(self) -> dict[Path, bytes]:
        """A spare table that has no row left is empty, and should go."""
        difference, added = self._difference, defaultdict(list)
        for (_, label), taught in difference.added.items():
            added[label].append(taught.text)
        for label, answer in difference.answers.items():
            for edits, row in self._rows_of(label):
                if edits.table.cell(row, "answer"):
                    edits.changed[row.place] = _filled(edits.table, row.cells, answer=answer)
        for key, label in difference.removed:
            self._remove(key, label)
        for label, texts in added.items():
            if label in difference.answers and label not in difference.files.entries:
                self._add_entry(label, texts, difference.answers[label])
            else:
                self._add_examples(label, texts)
        return self._written()

    def _rows_of(self, label: str) -> list[tuple[Edits, Row]]:
        return [self._rows[e.source] for e in self._stored[label] if e.source in self._rows]

    def _remove(self, key: str, label: str) -> None:
        for example in self._stored[label]:
            if same_text_key(example.text) != key:
                continue
            if example.source not in self._rows:
                self._for_yaml[self._yaml_of(example)].setdefault(label, [])
                continue
            edits, row = self._rows[example.source]
            if can_add_rows(edits.table.path):
                first = next(other for own, other in self._rows_of(label) if own is edits)
                # It may be the one row that holds the entry's answer, a condition or a note.
                pairs = enumerate(zip(edits.cells(first), edits.cells(row), strict=True))
                single = [edits.table.roles.get(role) for role in ("id", "question", "answer")]
                kept = [
                    a or b if at in single or not a or not b or a == b else f"{a}|{b}"
                    for at, (a, b) in pairs
                ]
                is_staying = edits.changed.get(first.place, True) is not None
                if "answer" in edits.table.roles and is_staying and kept != first.cells:
                    edits.changed[first.place] = kept
                edits.changed[row.place] = None

    def _add_examples(self, label: str, texts: list[str]) -> None:
        in_yaml = [example for example in self._stored[label] if example.source not in self._rows]
        if in_yaml:
            self._for_yaml[self._yaml_of(in_yaml[-1])][label] = texts
            return
        if not self._add_below_last_row(label, texts):
            self._add_spare(SPARE_EXAMPLES, [[text, label] for text in texts])

    def _add_below_last_row(self, label: str, texts: list[str]) -> bool:
        """Return whether the label's first table could take them."""
        rows = self._rows_of(label)
        if not rows or not can_add_rows(rows[0][0].table.path):
            return False
        edits, row = [pair for pair in rows if pair[0] is rows[0][0]][-1]
        table, cells = edits.table, edits.cells(row)
        if "answer" not in table.roles:
            cells = _filled(table, None, intent=label)
        elif table.cell(row, "id"):
            cells = _filled(table, None, id=label)
        elif not binds_rows(cells[table.roles["answer"]]):
            return False
        edits.below[row.place] += [_filled(table, cells, question=text) for text in texts]
        return True

    def _add_entry(self, label: str, texts: list[str], answer: str) -> None:
        faqs = [e for e in self._edits if "answer" in e.table.roles and can_add_rows(e.table.path)]
        answers = [entry.answer for entry in self._difference.catalog.entries.values()]
        needs_id = (
            label != derived_id(texts[0]) or not binds_rows(answer) or answers.count(answer) > 1
        )
        usable = [edits for edits in faqs if "id" in edits.table.roles or not needs_id]
        if not usable:
            self._add_spare(
                SPARE_FAQ, [[label, t, "" if at else answer] for at, t in enumerate(texts)]
            )
            return
        edits = max(usable, key=lambda edits: len(list(edits.table.rows)))
        table, last = edits.table, list(edits.table.rows)[-1]
        for at, text in enumerate(texts):
            own = "" if at and "id" in table.roles else answer
            edits.below[last.place].append(
                _filled(table, None, id=label, question=text, answer=own)
            )

    def _add_spare(self, name: str, rows: list[list[str]]) -> None:
        for edits in self._edits:
            if edits.table.path == self._folder / name:
                cells = (dict(zip(HEADERS[name], row, strict=True)) for row in rows)
                last = list(edits.table.rows)[-1]
                edits.below[last.place] += [_filled(edits.table, None, **own) for own in cells]
                return
        self._spare[name] += rows

    def _yaml_of(self, example: Example) -> Path:
        return next(path for path in self._yaml if example.source.startswith(f"{path}, "))

    def _written(self) -> dict[Path, bytes]:
        by_file = defaultdict(list)
        for edits in self._edits:
            if edits.changed or edits.below:
                by_file[edits.table.path].append(edits)
        contents = {path: edited(path, own) for path, own in by_file.items()}
        for path, (edits, *_) in by_file.items():
            is_emptied = all(edits.changed.get(row.place, True) is None for row in edits.table.rows)
            if path.name in HEADERS and is_emptied and not edits.below:
                contents[path] = b""
        for path, added in self._for_yaml.items():
            contents[path] = edited_nlu(path, added, self._difference.removed)
        for name, rows in self._spare.items():
            contents[self._folder / name] = csv_text([HEADERS[name], *rows]).encode("utf-8-sig")
        return contents


def _filled(table: Table, cells: list[str] | None, **values: str) -> list[str]:
    filled = list(cells or [""] * len(table.headers))
    roles = {"question": table.roles.get("text", -1), **table.roles}
    if "answer" not in roles and "text" in roles:
        roles["question"] = roles["text"]
    for role, value in values.items():
        if role in roles:
            filled[roles[role]] = value
    return filled
