"""From what a builder asks for to a change that can be saved."""

from collections.abc import Collection, Sequence

from askalike.catalog import Catalog, Entry, new_label
from askalike.errors import AskalikeError, unknown_name
from askalike.matching.text import MAX_MESSAGE_LENGTH, OUT_OF_SCOPE, same_text_key
from askalike.reading.faq import derived_id, has_derived_ids
from askalike.store.changes import ERASURE, Change, Taught
from askalike.writing.cells import nlu_example, storable

MAX_ANSWER_LENGTH, MAX_EXAMPLES = 10_000, 200
Said = tuple[str, str | None]
"""A text, and the conversation that it came from."""


def add_examples(
    catalog: Catalog, intents: Collection[str], label: str, said: Sequence[Said]
) -> Change:
    """A text that another label has moves to this one."""
    entry = catalog.entries.get(label)
    if entry is None and label not in (*intents, OUT_OF_SCOPE):
        raise AskalikeError(unknown_name("label", label, [*intents, *catalog.entries][:200]))
    if entry is None:
        said = [(nlu_example(text), conversation) for text, conversation in said]
    return _change(label, entry, _moved(catalog, label, said))


def add_entry(
    catalog: Catalog, intents: Collection[str], question: str, answer: str, said: Sequence[Said]
) -> Change:
    question = _checked(question)
    taken = {*intents, *catalog.label_set}
    label = derived_id(question) if has_derived_ids(catalog) else new_label(question, taken)
    if label in taken:
        raise AskalikeError(f'"{question}" is an entry already. Change its answer instead.')
    examples = _moved(catalog, label, [(question, None), *said])
    return Change(label, examples, [question], _checked(answer, "answer", MAX_ANSWER_LENGTH))


def change_answer(catalog: Catalog, label: str, answer: str, replacing: str | None) -> Change:
    entry = catalog.entries.get(label)
    if entry is None:
        raise AskalikeError(f'There is no entry "{label}". Reload the page.')
    if replacing is not None and replacing != entry.answer:
        raise AskalikeError("This answer has changed since you opened it. Open the entry again.")
    return _change(label, entry, [], _checked(answer, "answer", MAX_ANSWER_LENGTH))


def remove_example(catalog: Catalog, label: str, text: str) -> Change:
    if (same_text_key(text), label) not in catalog.keys:
        raise AskalikeError(f'"{text:.80}" is not in the data files under "{label}".')
    return _change(label, catalog.entries.get(label), _removals(catalog, [(text, label)]))


def undoing(catalog: Catalog, later: Sequence[Change], number: int) -> Change:
    """`later` holds the change with this number, and all after it."""
    if not later or later[0].id != number or later[0].undone or later[0].undoes:
        raise AskalikeError("That change has been undone already. Reload the page.")
    change = later[0]
    keys = {same_text_key(example.text) for example in change.examples}
    makes_entry = change.answer is not None and change.previous_answer is None
    for other in (other for other in later[1:] if not other.undone and not other.undoes):
        both_answer = other.answer is not None and change.answer is not None
        builds_on_it = other.label == change.label and (makes_entry or both_answer)
        if builds_on_it or keys & {same_text_key(example.text) for example in other.examples}:
            raise AskalikeError(f'A later change to "{other.label}" builds on it. Undo that first.')
    if change.label == ERASURE:
        raise AskalikeError("An erasure cannot be undone.")
    entry = catalog.find_entry(change.label, change.questions) if change.answer else None
    grown = entry and makes_entry and {same_text_key(text) for text in entry.questions} - keys
    if entry and (entry.answer != change.answer or grown):
        raise AskalikeError(f'"{entry.id}" has since been edited in its file. Change it there.')
    return change.inverse()


def _change(
    label: str, entry: Entry | None, examples: Sequence[Taught], answer: str | None = None
) -> Change:
    if entry is None:
        return Change(label, examples)
    return Change(label, examples, [entry.title], answer, entry.answer)


def _moved(catalog: Catalog, label: str, said: Sequence[Said]) -> list[Taught]:
    if len(said) > MAX_EXAMPLES:
        raise AskalikeError(f"Teach up to {MAX_EXAMPLES} examples at a time, or edit the file.")
    new: dict[str, Taught] = {}
    for text, conversation in said:
        text = _checked(text)
        new.setdefault(same_text_key(text), Taught(text, label, True, conversation))
    # An entry for some customers only may share its question with the one for all.
    others = [
        (example.text, example.label)
        for key in new
        for example in catalog.by_text.get(key, ())
        if example.label != label and (key, label) not in catalog.keys
    ]
    added = [example for key, example in new.items() if (key, label) not in catalog.keys]
    return [*_removals(catalog, others), *added]


def _removals(catalog: Catalog, pairs: Sequence[tuple[str, str]]) -> list[Taught]:
    for text, label in pairs:
        entry = catalog.entries.get(label)
        if entry and same_text_key(entry.title) == same_text_key(text):
            raise AskalikeError(
                f'"{text:.80}" is the first question of "{label}", by which it is known. '
                "Edit or delete that entry in its file."
            )
        if label != OUT_OF_SCOPE and catalog.labels.count(label) <= sum(
            p[1] == label for p in pairs
        ):
            raise AskalikeError(f'"{label}" would have no example left. Add another one first.')
    return [Taught(text, label, is_added=False) for text, label in dict.fromkeys(pairs)]


def _checked(text: str, what: str = "example", limit: int = MAX_MESSAGE_LENGTH) -> str:
    text = storable(text) if what == "answer" else " ".join(storable(text).split())
    if not 0 < len(text) <= limit:
        raise AskalikeError(f"An {what} needs between 1 and {limit:,} characters.")
    return text
