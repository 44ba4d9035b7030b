"""Examples from a `text,intent` table."""

from collections.abc import Iterator

from askalike.catalog import Example
from askalike.errors import AskalikeError
from askalike.matching.text import MAX_MESSAGE_LENGTH, OUT_OF_SCOPE, same_text_key
from askalike.reading.columns import column_key
from askalike.reading.tables import Table


def table_examples(table: Table, *label_roles: str) -> Iterator[Example]:
    spellings: dict[str, str] = {}  # "Refund" in one row and "refund" in the next are one label
    for row in table.rows:
        text, label = table.cell(row, "text", "question"), table.cell(row, *label_roles)
        if not label:
            raise AskalikeError(
                f'{table.source(row)}: "{text:.80}" has no {label_roles[0]}. '
                f'Fill in the "{label_roles[0]}" column or delete the row.'
            )
        label = spellings.setdefault(same_text_key(label), standard_label(label))
        yield Example(text, label, table.source(row))


def standard_label(label: str) -> str:
    is_out_of_scope = len(label) == len(OUT_OF_SCOPE) and column_key(label) == OUT_OF_SCOPE
    return OUT_OF_SCOPE if is_out_of_scope else label


def require_text(example: Example) -> None:
    if not example.text:
        raise AskalikeError(f"{example.source}: the text is empty. Fill it in or delete the row.")
    if len(example.text) > MAX_MESSAGE_LENGTH:
        raise AskalikeError(
            f'{example.source}: "{example.text:.40}..." has {len(example.text):,} characters. '
            f"Shorten it to {MAX_MESSAGE_LENGTH:,}, or look for a quote that is never closed."
        )
