"""What a bot knows: examples of intents, and FAQ entries with their answers."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count

from askalike.matching.text import OUT_OF_SCOPE, same_text_key, words

Fields = Mapping[str, Sequence[str]]
RESERVED_LABELS = (OUT_OF_SCOPE, "back", "restart", "session_start", "nlu_fallback")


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


def new_label(text: str, taken: Collection[str]) -> str:
    """Make a name such as `lost_card`, which no other label and no intent of Rasa's has."""
    stem = "_".join(word.replace("'", "") for word in words(text)[:6])[:60] or "topic"
    used = {label.casefold() for label in (*taken, *RESERVED_LABELS)}
    names = chain([stem], (f"{stem}_{number}" for number in count(2)))
    return next(name for name in names if name not in used)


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

    @cached_property
    def label_set(self) -> frozenset[str]:
        return frozenset(self.labels)

    @cached_property
    def by_text(self) -> dict[str, list[Example]]:
        return grouped_by_text(self.examples)

    @cached_property
    def keys(self) -> frozenset[tuple[str, str]]:
        """Each example's `same_text_key` and label."""
        return frozenset((key, e.label) for key, copies in self.by_text.items() for e in copies)

    def after(self, rasa_files: "Catalog") -> "Catalog":
        """Return the tables' catalog joined to that of Rasa's own files."""
        return Catalog(
            (*rasa_files.examples, *self.examples), self.entries, rasa_files.intent_conditions
        )

    def find_entry(self, entry_id: str, questions: Sequence[str] = ()) -> Entry | None:
        """Return today's entry for one that a model knew by this id and these questions.

        The questions decide, since ids get renumbered and reused. The first is the one that
        matched, and is followed to another entry; the others only vouch for the id.
        """
        entry = self.entries.get(entry_id)
        if not questions:
            return entry
        holders = [self._holders(text) for text in questions]
        if entry_id not in holders[0] and len(holders[0]) == 1:
            return self.entries[next(iter(holders[0]))]
        return entry if any(entry_id in ids for ids in holders) else None

    def _holders(self, question: str) -> set[str]:
        copies = self.by_text.get(same_text_key(question), ())
        return {example.label for example in copies if example.label in self.entries}
