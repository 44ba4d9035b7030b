"""A fitted model at one moment. Teaching builds the next one and leaves this one alone."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from askalike.encoders import Encoder, encode_examples
from askalike.errors import AskalikeError
from askalike.matching.calibration import Calibration
from askalike.matching.index import Examples, Index
from askalike.matching.scoring import OUT_OF_SCOPE_CODE, Voting
from askalike.matching.space import off_topic_texts
from askalike.matching.text import same_text_key
from askalike.vectors import Mask, Vectors

COVERED = 0.45


class ConflictWarning(UserWarning):
    """One text is stored under several labels."""


@dataclass(frozen=True)
class Conflict:
    """One text under several labels."""

    text: str
    labels: tuple[Any, ...]

    def __str__(self) -> str:
        labels = " and ".join(f'"{label}"' for label in self.labels)
        return (
            f'"{self.text}" is an example of {labels}, so the bot will ask which is meant. '
            "Keep it under one label."
        )


@dataclass(frozen=True)
class Snapshot:
    encoder: Encoder
    index: Index
    voting: Voting
    calibration: Calibration
    codes: Mapping[Any, int]
    labels: Sequence[Any]
    """The label for each code."""
    described: frozenset[int]
    """Labels that were given a description, and so live on without examples."""
    rows_by_text: Mapping[str, tuple[int, ...]]
    off_topic: Vectors
    """The points of the built-in off-topic messages."""

    @classmethod
    def of(
        cls,
        encoder: Encoder,
        index: Index,
        voting: Voting,
        calibration: Calibration,
        labels: Sequence[Any],
        described: Iterable[int],
    ) -> "Snapshot":
        codes = {label: code for code, label in enumerate(labels)}
        by_text = _with_rows({}, index, 0)
        texts = off_topic_texts()
        off_topic = index.space.points(texts, encode_examples(encoder, texts))
        off_topic = _uncovered(texts, off_topic, index)
        return cls(
            encoder,
            index,
            voting,
            calibration,
            codes,
            labels,
            frozenset(described),
            by_text,
            off_topic,
        )

    def living_labels(self) -> list[Any]:
        return [self.labels[code] for code in np.flatnonzero(self.index.counts)]

    def pairs(self) -> list[tuple[str, Any]]:
        """Return every example as (text, label)."""
        index = self.index
        rows = np.flatnonzero(index.alive & ~index.is_name).tolist()
        return [(index.texts[row], self.labels[index.labels[row]]) for row in rows]

    def rows_like(self, text: str) -> list[int]:
        """Return the living examples that say the same as `text`."""
        rows = self.rows_by_text.get(same_text_key(text), ())
        return [row for row in rows if self.index.alive[row]]

    def rows_equal(self, text: str, allowed: Mask | None = None) -> list[int]:
        """Like `rows_like`, but only the verbatim copies if there are any."""
        rows = [row for row in self.rows_like(text) if allowed is None or allowed[row]]
        return [row for row in rows if self.index.texts[row] == text] or rows

    def rows_without(self, labels: Collection[Any]) -> Mask:
        if not labels:
            return self.index.alive
        allowed = np.ones(len(self.labels), bool)
        allowed[[self.codes[label] for label in labels if label in self.codes]] = False
        rows: Mask = self.index.alive & allowed[self.index.labels]
        return rows

    def conflicts(self, among: Iterable[str] | None = None) -> list[Conflict]:
        found = []
        for rows in self.rows_by_text.values() if among is None else map(self.rows_like, among):
            if len(rows) > 1:
                codes = dict.fromkeys(self.index.labels[r] for r in rows if self.index.alive[r])
                if len(codes) > 1:
                    labels = tuple(self.labels[code] for code in codes)
                    found.append(Conflict(self.index.texts[rows[0]], labels))
        return found

    def with_examples(
        self, pairs: Sequence[tuple[str, Any]], names: Mapping[Any, str], described: Iterable[Any]
    ) -> "Snapshot":
        """Add (text, label) pairs and label names. Pairs that are stored already are skipped."""
        pairs = [pair for pair in dict.fromkeys(pairs) if not self.holds(*pair)]
        if not pairs and not names:
            return self
        codes = dict(self.codes)
        texts = [*(text for text, _ in pairs), *names.values()]
        # Not through the disk cache: what is taught may be a customer's words.
        new = coded_examples(pairs, names, codes, self.encoder.encode(texts))
        index = self.index.with_examples(new)
        taught = index.points.recent[-len(texts) :][new.labels != OUT_OF_SCOPE_CODE]
        covered = index.space.similarities(self.off_topic, taught).max(axis=1, initial=0) >= COVERED
        renamed = np.isin(self.index.labels, new.labels[new.is_name]) & self.index.is_name
        if renamed.any():
            index = index.without_rows(np.flatnonzero(renamed).tolist())
        return replace(
            self,
            index=index,
            codes=codes,
            labels=list(codes),
            described=self.described | {codes[label] for label in described},
            off_topic=self.off_topic[~covered],
            rows_by_text=_with_rows(self.rows_by_text, index, len(self.index.texts)),
        )._tidied()

    def without_rows(self, rows: Sequence[int]) -> "Snapshot":
        if not rows:
            return self
        index = self.index
        touched = set(index.labels[list(rows)].tolist())
        left = index.alive & ~index.is_name
        left[list(rows)] = False
        emptied = touched - set(np.unique(index.labels[left]).tolist()) - self.described
        names = np.flatnonzero(np.isin(index.labels, list(emptied)) & index.is_name)
        index = index.without_rows([*rows, *names])
        if not index.counts[OUT_OF_SCOPE_CODE + 1 :].any():
            raise AskalikeError("That would remove the last label. Add another one first.")
        described = frozenset(code for code in self.described if index.counts[code])
        return replace(self, index=index, described=described)._tidied()

    def holds(self, text: str, label: Any) -> bool:
        stored = ((self.index.texts[row], self.index.labels[row]) for row in self.rows_like(text))
        return (text, self.codes.get(label)) in stored

    def _tidied(self) -> "Snapshot":
        if not self.index.is_fragmented:
            return self
        index = Index.build(self.index.space, self.index.examples())
        return replace(self, index=index, rows_by_text=_with_rows({}, index, 0))


def coded_examples(
    pairs: Sequence[tuple[str, Any]],
    names: Mapping[Any, str],
    codes: dict[Any, int],
    vectors: Vectors,
) -> Examples:
    """Lay out examples, then names, giving new labels the next codes in `codes`."""
    rows = [*pairs, *((name, label) for label, name in names.items())]
    labels = np.array([codes.setdefault(label, len(codes)) for _, label in rows])
    return Examples([text for text, _ in rows], labels, np.arange(len(rows)) >= len(pairs), vectors)


def _with_rows(
    known: Mapping[str, tuple[int, ...]], index: Index, start: int
) -> dict[str, tuple[int, ...]]:
    by_text = dict(known)
    for row in (start + np.flatnonzero(~index.is_name[start:])).tolist():
        key = same_text_key(index.texts[row])
        by_text[key] = (*by_text.get(key, ()), row)
    return by_text


def _uncovered(texts: Sequence[str], off_topic: Vectors, index: Index) -> Vectors:
    """To a cooking bot, recipes are not off topic."""
    in_scope = index.alive & (index.labels != OUT_OF_SCOPE_CODE)
    nearest = index.nearest_similarities(texts, off_topic, in_scope)
    return off_topic[np.array(nearest) < COVERED]
