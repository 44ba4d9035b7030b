"""What the taught changes add up to, beside the files. Applying one twice changes nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property

from askalike.catalog import Catalog, Entry, Example
from askalike.matching.text import same_text_key
from askalike.reading.faq import binds_rows
from askalike.store.changes import ERASURE, Change, Taught, digest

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
    settled: set[int] = field(default_factory=set)
    """The changes that the files hold, with all the others to the same labels up to them."""
    _differing: dict[str, set[Key]] = field(default_factory=lambda: defaultdict(set))

    @classmethod
    def of(cls, files: Catalog, changes: Iterable[Change]) -> "Difference":
        difference, waiting = cls(files), list[tuple[set[str], list[int]]]()
        for change in changes:
            labels, ids = difference._apply(change), [change.id]
            if change.id in difference.orphans:
                continue
            for other_labels, other_ids in (other for other in waiting if other[0] & labels):
                labels, ids = labels | other_labels, other_ids + ids
            waiting = [other for other in waiting if not other[0] & labels]
            if any(difference._differing[x] or x in difference.answers for x in labels):
                waiting.append((labels, ids))
            else:
                difference.settled.update(ids)
        return difference

    @property
    def labels(self) -> list[str]:
        return sorted({*(label for label, keys in self._differing.items() if keys), *self.answers})

    def only(self, labels: Collection[str]) -> "Difference":
        added = {key: taught for key, taught in self.added.items() if key[1] in labels}
        answers = {label: answer for label, answer in self.answers.items() if label in labels}
        return Difference(self.files, added, {k for k in self.removed if k[1] in labels}, answers)

    @property
    def size(self) -> int:
        return len(self.added) + len(self.removed) + len(self.answers)

    @cached_property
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

    def _apply(self, change: Change) -> set[str]:
        """Return the labels that it touches."""
        if undone := self.orphans.pop(change.undoes or 0, None):
            self.settled.add(undone.id)
            return set()
        label = self._label_now(change)
        if label is None:
            if not change.undoes:
                self.orphans[change.id] = change
            return set()
        touched = {label}
        for key, example in self._keyed(change, label):
            if key in self.files.keys:
                (self.removed.discard if example.is_added else self.removed.add)(key)
            elif not example.is_added:
                self.added.pop(key, None)
            elif key[1] == label or key[1] in self.files.label_set or key[1] in self.answers:
                self.added[key] = example
            own = self._differing[key[1]]
            (own.add if key in self.added or key in self.removed else own.discard)(key)
            touched.add(key[1])
        self._apply_answer(change, label)
        return touched

    def _keyed(self, change: Change, label: str) -> Iterator[tuple[Key, Taught]]:
        for example in change.examples:
            if change.label != ERASURE:
                own = label if example.label == change.label else example.label
                yield (same_text_key(example.text), own), example
                continue
            for stored in self._by_digest.get(example.text, ()):
                entry = self.files.entries.get(stored.label)
                if entry is None or entry.title != stored.text:
                    yield (same_text_key(stored.text), stored.label), example

    @cached_property
    def _by_digest(self) -> dict[str, list[Example]]:
        return {digest(key): copies for key, copies in self.files.by_text.items()}

    def _apply_answer(self, change: Change, label: str) -> None:
        stored = entry.answer if (entry := self.files.entries.get(label)) else None
        # Where the answer has been edited by hand since, that edit is the later word.
        if change.answer is not None:
            if self.answers.get(label, stored) == change.previous_answer:
                self.answers[label] = change.answer
            self.overruled[label] = change
            if self.answers.get(label, stored) == change.answer:
                del self.overruled[label]
        is_unmade = stored is None and not self._differing[label]
        if is_unmade or self.answers.get(label) == stored:
            self.answers.pop(label, None)

    def _label_now(self, change: Change) -> str | None:
        """Ids get renumbered and reused, so an entry is known by its question or its answer."""
        entry = self.files.entries.get(change.label)
        if not change.questions:
            return None if entry else change.label
        if entry is None and change.label in self.answers:
            return change.label
        found = self.files.find_entry(change.label, change.questions)
        answers = change.previous_answer, change.answer
        if entry is None and change.previous_answer is None:  # it makes the entry
            return found.id if found and found.answer == change.answer else change.label
        if found:
            return found.id
        if entry and (entry.answer in answers or _is_reworded(change.questions[0], entry.title)):
            return entry.id
        alike = [e for e in self.files.entries.values() if e.answer in answers]
        return alike[0].id if len(alike) == 1 and binds_rows(alike[0].answer) else None


def _is_reworded(old: str, new: str) -> bool:
    return SequenceMatcher(None, same_text_key(old), same_text_key(new)).ratio() >= 0.85
