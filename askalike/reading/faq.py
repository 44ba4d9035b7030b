"""Entries from `question,answer` tables."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from askalike.catalog import Catalog, Entry, Example
from askalike.errors import AskalikeError, unknown_name
from askalike.matching.text import OUT_OF_SCOPE, same_text_key, words
from askalike.reading.columns import column_key
from askalike.reading.examples import standard_label
from askalike.reading.tables import Table

DERIVED_ID = re.compile(r"(.*-)?q[0-9a-f]{7}0")


@dataclass(frozen=True)
class FaqRow:
    id: str
    question: str
    answer: str
    fields: tuple[tuple[str, str], ...]
    follow_ups: tuple[str, ...]
    source: str


def faq_layout(table: Table) -> Table:
    """In a FAQ, "intent" may name the ids and "text" the questions."""
    keys = [column_key(header) for header in table.headers]
    roles = dict(table.roles)
    if "intent" in keys:
        roles.setdefault("id", keys.index("intent"))
    roles.setdefault("question", roles.get("text", -1))
    return replace(table, roles=roles)


def faq_rows(table: Table) -> Iterator[FaqRow]:
    table, keys = faq_layout(table), [column_key(header) for header in table.headers]
    used = {table.roles.get(role) for role in ("id", "question", "answer", "follow_ups")}
    # QnA Maker writes line breaks as a backslash and an n.
    line_break = "\\n" if "qnaid" in keys else "\n"
    for row in table.rows:
        yield FaqRow(
            id=standard_label(table.cell(row, "id")),
            question=table.cell(row, "question"),
            answer=table.cell(row, "answer").replace(line_break, "\n"),
            fields=tuple((keys[at], v) for at, v in enumerate(row.cells) if v and at not in used),
            follow_ups=split_values(table.cell(row, "follow_ups")),
            source=table.source(row),
        )


def split_values(cell: str) -> tuple[str, ...]:
    return tuple(value.strip() for value in re.split("[|,;\n]", cell) if value.strip())


def build_entries(rows: Sequence[FaqRow]) -> tuple[dict[str, Entry], list[Example]]:
    rows = _with_ids(_with_ids_spelled_alike(rows))
    groups = defaultdict(list)
    for row in rows:
        if row.id != OUT_OF_SCOPE:
            groups[row.id].append(row)
    for row in rows:
        for target in row.follow_ups:
            if target not in groups:
                raise AskalikeError(f"{row.source}: {unknown_name('follow-up', target, groups)}")
    entries = {entry_id: _entry(group) for entry_id, group in groups.items()}
    return entries, [Example(row.question, row.id, row.source) for row in rows]


def derived_id(question: str, distinction: str = "") -> str:
    """A readable id that depends on the question and never on the row."""
    digest = hashlib.sha256((same_text_key(question) + distinction).encode()).hexdigest()
    # Letters mixed with digits mark the id as no name to learn from.
    return "-".join([*(word.replace("'", "") for word in words(question)[:6]), f"q{digest[:7]}0"])


def binds_rows(answer: str) -> bool:
    """Without ids, rows with one answer are paraphrases, unless it is as short as "Yes."."""
    return len(answer.split()) >= 4


def has_derived_ids(catalog: Catalog) -> bool:
    return any(entry.id == derived_id(entry.title) for entry in catalog.entries.values())


def _with_ids_spelled_alike(rows: Sequence[FaqRow]) -> list[FaqRow]:
    """A paraphrase with no answer of its own belongs to "pay" even if its id is typed "Pay"."""
    answered = {row.id for row in rows if row.answer}
    spellings = {same_text_key(entry_id): entry_id for entry_id in sorted(answered)}
    return [
        row if row.id in answered else replace(row, id=spellings.get(same_text_key(row.id), row.id))
        for row in rows
    ]


def _with_ids(rows: Sequence[FaqRow]) -> list[FaqRow]:
    variants = Counter(key for key, _ in {(same_text_key(r.question), r.fields) for r in rows})
    by_answer: dict[object, str] = {}
    named = []
    for row in rows:
        entry_id = row.id
        if not entry_id:
            twinned = variants[same_text_key(row.question)] > 1
            entry_id = derived_id(row.question, repr(sorted(row.fields)) if twinned else "")
            if binds_rows(row.answer):
                entry_id = by_answer.setdefault((row.answer, row.fields), entry_id)
        named.append(replace(row, id=entry_id))
    return named


def _entry(rows: list[FaqRow]) -> Entry:
    first = rows[0]
    answered = [row for row in rows if row.answer]
    if not answered:
        raise AskalikeError(
            f'{first.source}: "{first.question:.80}" has no answer. '
            'Fill in the "answer" column or delete the row.'
        )
    for row in answered:
        if row.answer != answered[0].answer:
            raise AskalikeError(
                f'{row.source}: "{row.question:.80}" belongs to the same entry as '
                f"{answered[0].source}, but has another answer. Keep one answer, or give the two "
                'rows different values in an "id" column.'
            )
    fields = defaultdict(list)
    for name, value in dict.fromkeys(pair for row in rows for pair in row.fields):
        fields[name].append(value)
    return Entry(
        id=first.id,
        questions=tuple(dict.fromkeys(row.question for row in rows)),
        answer=answered[0].answer,
        fields=dict(fields),
        follow_ups=tuple(dict.fromkeys(target for row in rows for target in row.follow_ups)),
        source=first.source,
    )
