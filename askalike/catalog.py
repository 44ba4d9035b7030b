"""What a bot knows: examples of intents, and FAQ entries with their answers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from askalike.matching.text import same_text_key

Fields = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Example:
    text: str
    label: str
    source: str = field(default="", compare=False)
    """Where it was written, for messages: "data/faq.csv, row 14"."""


def grouped_by_text(examples: Sequence[Example]) -> dict[str, list[Example]]:
    """Group the examples that say the same, under their `same_text_key`."""
    copies = defaultdict(list)
    for example in examples:
        copies[same_text_key(example.text)].append(example)
    return dict(copies)


@dataclass(frozen=True)
class Entry:
    id: str
    questions: tuple[str, ...]
    answer: str
    fields: Fields = field(default_factory=dict)
    """What its rows hold in the table's other columns."""
    follow_ups: tuple[str, ...] = ()
    source: str = field(default="", compare=False)

    @property
    def title(self) -> str:
        return self.questions[0]


@dataclass(frozen=True)
class Catalog:
    examples: tuple[Example, ...] = ()
    """Every example, the entries' questions too."""
    entries: Mapping[str, Entry] = field(default_factory=dict)
    intent_conditions: Mapping[str, Fields] = field(default_factory=dict)

    @property
    def texts(self) -> list[str]:
        return [example.text for example in self.examples]

    @property
    def labels(self) -> list[str]:
        return [example.label for example in self.examples]

    def find_entry(self, entry_id: str, questions: Sequence[str] = ()) -> Entry | None:
        """Return today's entry for one that a model knew by this id and these questions.

        The questions decide, since ids get renumbered and reused. The first is the one that
        matched, and is followed to another entry; the others only vouch for the id.
        """
        entry = self.entries.get(entry_id)
        if not questions:
            return entry
        holders = [self._ids_by_question.get(same_text_key(text), set()) for text in questions]
        if entry_id not in holders[0] and len(holders[0]) == 1:
            return self.entries[next(iter(holders[0]))]
        return entry if any(entry_id in ids for ids in holders) else None

    @cached_property
    def _ids_by_question(self) -> dict[str, set[str]]:
        ids = defaultdict(set)
        for entry in self.entries.values():
            for question in entry.questions:
                ids[same_text_key(question)].add(entry.id)
        return dict(ids)
