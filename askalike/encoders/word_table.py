"""A table of word vectors, and the folder that it is saved as."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from askalike.encoders.folder import read_json
from askalike.errors import AskalikeError, require_extra
from askalike.files import atomic_write
from askalike.vectors import Floats, Ints, largest, squares, unit

WORDS_FILE = "words.json"
FORMAT_VERSION = 1
MIN_KNOWN_GRAMS = 0.3
"""A misspelling keeps many of its word's n-grams. Gibberish has hardly any."""


@dataclass(frozen=True, eq=False)
class Subwords:
    """fastText's vectors for runs of characters."""

    rows: Ints
    """Each hash bucket's row in `matrix`, or -1 if training never saw it."""
    matrix: Floats
    lengths: Sequence[int]

    def vector(self, word: str) -> Floats | None:
        require_extra("vectors", "gensim", "Using fastText's subwords")
        from gensim.models.fasttext import ft_ngram_hashes

        rows = self.rows[ft_ngram_hashes(word, *self.lengths, len(self.rows))]
        is_known = len(rows) and (rows >= 0).mean() >= MIN_KNOWN_GRAMS
        return self.matrix[rows[rows >= 0]].mean(axis=0) if is_known else None


@dataclass(frozen=True, eq=False)
class WordTable:
    rows: Mapping[str, int]
    """Each word's row in `matrix`, commonest first. In spaCy's tables, words share rows."""
    matrix: Floats
    subwords: Subwords | None = None

    def vectors(self, words: Sequence[str]) -> tuple[list[str], Floats]:
        """Return the words that have a vector, and their (n, d) vectors."""
        found = [(word, vector) for word in words if (vector := self.vector(word)) is not None]
        matrix = np.array([vector for _, vector in found], np.float32)
        return [word for word, _ in found], matrix.reshape(len(found), self.matrix.shape[1])

    def vector(self, word: str) -> Floats | None:
        for spelling in (word, word.lower(), word.title()):
            if (row := self.rows.get(spelling)) is not None and self.matrix[row].any():
                vector: Floats = self.matrix[row]
                return vector
        return self.subwords.vector(word) if self.subwords else None

    def nearest(
        self, plus: Sequence[str], minus: Sequence[str] = (), count: int = 10
    ) -> list[tuple[str, float]]:
        """Return the words nearest to the sum of `plus` less `minus`, with their cosines."""
        target = unit(self.required(plus)).sum(axis=0) - unit(self.required(minus)).sum(axis=0)
        cosines = self.matrix @ unit(target) / np.sqrt(squares(self.matrix)).clip(1e-12)
        seen = {word.lower() for word in (*plus, *minus)}
        own_rows = {self.rows.get(word) for word in (*plus, *minus, *seen)}
        found = []
        for row in largest(cosines, 4 * (count + len(seen))).tolist():
            word = self._names.get(row, "")
            if word and word.lower() not in seen and row not in own_rows:
                seen.add(word.lower())
                found.append((word, float(cosines[row])))
        return found[:count]

    def required(self, words: Sequence[str]) -> Floats:
        known, vectors = self.vectors(words)
        for word in (word for word in words if word not in known):
            raise AskalikeError(f'These vectors do not know "{word}". Check it, or leave it out.')
        return vectors

    def save(self, folder: Path) -> None:
        """The words go last: a folder that has them is complete."""
        arrays, lengths = {"vectors": self.matrix}, None
        if self.subwords:
            arrays |= {"buckets": self.subwords.rows, "subwords": self.subwords.matrix}
            lengths = list(self.subwords.lengths)
        for name, array in arrays.items():
            with atomic_write(folder / f"{name}.npy") as file:
                np.save(file, array)
        about = {"format": FORMAT_VERSION, "gram_lengths": lengths, "rows": self.rows}
        with atomic_write(folder / WORDS_FILE) as file:
            file.write(json.dumps(about).encode())

    @classmethod
    def load(cls, folder: Path) -> "WordTable":
        about = read_json(folder / WORDS_FILE)
        try:
            newer = about["format"] > FORMAT_VERSION
            lengths = about["gram_lengths"]
            matrix, subwords = _mapped(folder, "vectors"), None
            if lengths:
                subwords = Subwords(
                    _mapped(folder, "buckets"), _mapped(folder, "subwords"), lengths
                )
        except (OSError, ValueError, EOFError, KeyError, TypeError) as error:
            raise AskalikeError(f"{folder} is damaged ({error}). Make it again.") from error
        if newer:
            raise AskalikeError(f"{folder} was saved by a newer askalike. Upgrade askalike.")
        return cls(about["rows"], matrix, subwords)

    @cached_property
    def _names(self) -> dict[int, str]:
        return {row: word for word, row in reversed(list(self.rows.items()))}


def _mapped(folder: Path, name: str) -> Floats:
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))
