"""A text's vector as the weighted mean of its words' vectors."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from askalike.encoders.base import Encoder
from askalike.encoders.preprocessing import OPTIONS, Preprocessor
from askalike.encoders.spec import Spec
from askalike.encoders.word_files import load_word_table
from askalike.vectors import Floats, unit

POOLINGS = ("mean", "tfidf", "sif")
SIF_SMOOTHING = 0.001


class WordVectorEncoder(Encoder):
    family = "vectors"

    def __init__(self, spec: Spec) -> None:
        spec.require_options_among([*OPTIONS, "pooling", "unit_words"])
        self._pooling = spec.choice("pooling", POOLINGS, "tfidf")
        self._unit_words = spec.switch("unit_words", True)
        self.table, content = load_word_table(spec.name)
        # Vector files spell "café" with its accent.
        self._preprocessor = Preprocessor.from_spec(spec, ascii=False)
        self.spec = spec.text
        self.fingerprint = f"{content}|{self._pooling}|{self._unit_words}|{self._preprocessor}"
        self._component: Floats | None = None

    def known_words(self, text: str) -> tuple[list[str], Floats]:
        return self.table.vectors(self._preprocessor.words(text))

    def encode(self, texts: Sequence[str]) -> Floats:
        weights, unseen = self.state.get("weights", {}), self.state.get("unseen", 1.0)
        vectors = np.zeros((len(texts), self.table.matrix.shape[1]), np.float32)
        for row, text in enumerate(texts):
            words, own = self.known_words(text)
            if words:
                own = unit(own) if self._unit_words else own
                shares = np.array([weights.get(word, unseen) for word in words], np.float32)
                vectors[row] = (
                    shares @ own / (len(words) if self._pooling == "sif" else shares.sum())
                )
                if self._component is not None:
                    vectors[row] -= (vectors[row] @ self._component) * self._component
        return vectors

    def fitted(self, texts: Sequence[str]) -> "WordVectorEncoder":
        if self._pooling == "mean":
            return self
        documents = [self._preprocessor.words(text) for text in texts]
        if self._pooling == "tfidf":
            counts = Counter(word for words in documents for word in set(words))
            unseen = math.log(1 + len(texts)) + 1
            idf = {word: unseen - math.log(1 + count) for word, count in sorted(counts.items())}
            return self.with_state({"weights": idf, "unseen": unseen})
        counts = Counter(word for words in documents for word in words)
        total = counts.total()
        weights = {w: SIF_SMOOTHING / (SIF_SMOOTHING + n / total) for w, n in counts.items()}
        # A word that the examples lack is at most as common as their rarest.
        state = {"weights": weights, "unseen": max(weights.values(), default=1.0)}
        means = self.with_state(state).encode(texts).astype(float)
        strengths, directions = np.linalg.eigh(means.T @ means)
        # With a single direction among the examples, removing it would leave nothing.
        removable = strengths[:-1].sum() > 1e-6 * strengths[-1]
        return self.with_state({**state, "component": directions[:, -1].tolist() * int(removable)})

    def with_state(self, state: Mapping[str, Any]) -> "WordVectorEncoder":
        other = super().with_state(state)
        component = other.state.get("component")
        other._component = np.array(component, np.float32) if component else None
        return other
