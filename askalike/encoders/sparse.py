"""One-hot, bag-of-words and TF-IDF encoders. They need no download."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from askalike.encoders.base import Encoder
from askalike.encoders.preprocessing import OPTIONS, Preprocessor
from askalike.encoders.spec import Spec
from askalike.vectors import Vectors, unit

SPARE_COLUMNS = 1 << 16
"""Terms that the examples lack are hashed into these, so a word taught later counts at once."""
_character_grams = CountVectorizer(
    analyzer="char_wb", ngram_range=(2, 5), lowercase=False
).build_analyzer()


@dataclass(frozen=True)
class Method:
    words: bool = True
    characters: bool = False
    weights: str = "tfidf"


METHODS = {
    "onehot": Method(weights="presence"),
    "bow": Method(weights="counts"),
    "tfidf": Method(characters=True),
    "tfidf-words": Method(),
    "tfidf-chars": Method(words=False, characters=True),
}


class SparseEncoder(Encoder):
    def __init__(self, spec: Spec) -> None:
        spec.require_options_among(OPTIONS)
        self._method = method = METHODS[spec.name.lower()]
        self._preprocessor = Preprocessor.from_spec(spec)
        self.spec, self.fingerprint = spec.text, f"{spec.name.lower()}|{self._preprocessor}"
        self.family = "characters" if method.characters else "words"
        self._columns: dict[str, int] = {}
        self._idf = np.ones(SPARE_COLUMNS, np.float32)

    def fitted(self, texts: Sequence[str]) -> "SparseEncoder":
        counted = [self._terms(text) for text in texts]
        terms = sorted({term for groups in counted for group in groups for term in group})
        plain = self.with_state({"terms": terms, "idf": [1.0] * (len(terms) + 1)})
        if self._method.weights != "tfidf":
            return plain
        idf = TfidfTransformer().fit(plain._matrix(counted)).idf_
        return self.with_state({"terms": terms, "idf": idf[: len(terms) + 1].tolist()})

    def with_state(self, state: Mapping[str, Any]) -> "SparseEncoder":
        """The last of `idf` is for every term that the examples lack."""
        other = super().with_state(state)
        if state:
            other._columns = {term: column for column, term in enumerate(state["terms"])}
            other._idf = np.pad(np.array(state["idf"], np.float32), (0, SPARE_COLUMNS - 1), "edge")
        return other

    def encode(self, texts: Sequence[str]) -> Vectors:
        matrix = self._matrix([self._terms(text) for text in texts])
        return unit(matrix) if self._method.weights == "tfidf" else matrix

    def _terms(self, text: str) -> list[Counter[str]]:
        """Count the words, then the runs of characters. A mark keeps the two apart."""
        words, groups = self._preprocessor.words(text), []
        if self._method.words:
            groups.append(Counter(f"\t{word}" for word in words))
        if self._method.characters:
            groups.append(Counter(_character_grams(" ".join(words))))
        return groups

    def _matrix(self, counted: Sequence[Sequence[Counter[str]]]) -> Vectors:
        known, spare = self._columns, len(self._columns)
        columns, values, ends = [np.zeros(0, np.int32)], [np.zeros(0, np.float32)], [0]
        for groups in counted:
            for group in filter(None, groups):
                places = [
                    known[term] if term in known else spare + crc32(term.encode()) % SPARE_COLUMNS
                    for term in group
                ]
                columns.append(np.array(places, np.int32))
                values.append(self._weighted(group, columns[-1]))
            ends.append(ends[-1] + sum(map(len, groups)))
        shape = len(counted), spare + SPARE_COLUMNS
        matrix = csr_matrix((np.concatenate(values), np.concatenate(columns), ends), shape)
        matrix.sum_duplicates()
        return matrix

    def _weighted(self, group: Counter[str], columns: Vectors) -> Vectors:
        counts = np.fromiter(group.values(), np.float32, len(group))
        if self._method.weights == "tfidf":  # words and characters then weigh the same
            return unit(counts * self._idf[columns])
        return counts.clip(max=1) if self._method.weights == "presence" else counts
