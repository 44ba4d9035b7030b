"""What the taught changes add up to, beside the files. Applying one twice changes nothing."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from askalike.catalog import Catalog, Entry, Example
from askalike.matching.text import same_text_key
from askalike.store.changes import Change, Taught

Key = tuple[str, str]
"""An example's `same_text_key`, and its label."""
SOURCE = "the console"


@dataclass
class Difference:
    files: Catalog
    added: dict[Key, Taught] = field(default_factory=dict)
    removed: set[Key] = field(default_factory=set)
    answers: dict[str, str] = field(default_factory=dict)
    orphans: dict[int, Change] = field(default_factory=dict)
    """Changes to entries that the files no longer have. They wait, in case the entry returns."""
    overruled: dict[str, Change] = field(default_factory=dict)
    """Taught answers that an edit of the file has since replaced."""
    settled: int = 0
    """The files hold every change up to this one."""

    @classmethod
    def of(cls, files: Catalog, changes: Iterable[Change]) -> "Difference":
        difference = cls(files)
        for change in changes:
            difference._apply(change)
            if not difference.size and not difference.orphans:
                difference.settled = change.id
        return difference

    @property
    def size(self) -> int:
        return len(self.added) + len(self.removed) + len(self.answers)

    def catalog(self) -> Catalog:
        files = self.files
        if not self.size:
            return files
        shrunk = {label for _, label in self.removed}
        examples = [
            example
            for example in files.examples
            if example.label not in shrunk
            or (same_text_key(example.text), example.label) not in self.removed
        ]
        examples += [
            Example(taught.text, label, SOURCE) for (_, label), taught in self.added.items()
        ]
        questions = defaultdict(list)
        for example in examples:
            questions[example.label].append(example.text)
        entries = dict(files.entries)
        for label in {*shrunk, *(label for _, label in self.added), *self.answers}:
            if label in entries or label in self.answers:
                entry = entries.pop(label, None) or Entry(label, (), "", source=SOURCE)
                if own := tuple(dict.fromkeys(questions[label])):
                    answer = self.answers.get(label, entry.answer)
                    entries[label] = replace(entry, questions=own, answer=answer)
        return Catalog(tuple(examples), entries, files.intent_conditions)

    def _apply(self, change: Change) -> None:
        if self.orphans.pop(change.undoes or 0, None):
            return
        label = self._label_now(change)
        if label is None:
            if not change.undoes:
                self.orphans[change.id] = change
            return
        for example in change.examples:
            key = (
                same_text_key(example.text),
                label if example.label == change.label else example.label,
            )
            if key in self.files.keys:
                (self.removed.discard if example.is_added else self.removed.add)(key)
            elif not example.is_added:
                self.added.pop(key, None)
            elif key[1] == label or key[1] in self.files.label_set or key[1] in self.answers:
                self.added[key] = example
        stored = entry.answer if (entry := self.files.entries.get(label)) else None
        # Where the answer has been edited by hand since, that edit is the later word.
        if change.answer is not None:
            if self.answers.get(label, stored) == change.previous_answer:
                self.answers[label] = change.answer
            self.overruled[label] = change
            if self.answers.get(label, stored) == change.answer:
                del self.overruled[label]
        is_unmade = (
            stored is None and label in self.answers and all(key[1] != label for key in self.added)
        )
        if is_unmade or self.answers.get(label) == stored:
            self.answers.pop(label, None)

    def _label_now(self, change: Change) -> str | None:
        """Ids get renumbered and reused, so an entry is known by its questions or its answer."""
        if not change.questions:
            return None if change.label in self.files.entries else change.label
        entry = self.files.entries.get(change.label)
        if entry is None and change.label in self.answers:
            return change.label
        is_new = change.previous_answer is None
        if entry is None and is_new:
            twin = self.files.find_entry(change.label, change.questions)
            return twin.id if twin and twin.answer == change.answer else change.label
        if found := self.files.find_entry(change.label, change.questions):
            return found.id
        return (
            entry.id if entry and entry.answer in (change.previous_answer, change.answer) else None
        )
