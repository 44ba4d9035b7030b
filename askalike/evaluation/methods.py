"""The ways to embed and compare text that `askalike compare` tries."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from askalike.encoders import DEFAULT_ENCODER
from askalike.encoders.registry import SPARSE_NAMES, names_word_vectors
from askalike.encoders.spec import Spec
from askalike.encoders.word_table import WORDS_FILE
from askalike.entities import installed_pipeline

HOW_TO_GET = {
    "pretrained word vectors": "Run `python -m spacy download en_core_web_md`, or give a word2vec, "
    "GloVe or fastText file with --encoder. That adds three poolings, Euclidean distance and WMD.",
    "your own word vectors": "Run `askalike encoder train ARCHIVE --out DIR`, then add "
    "--encoder DIR.",
    "a tuned or larger transformer": "Run `askalike encoder tune --out DIR` or `askalike encoder "
    "export MODEL --out DIR`, then add --encoder DIR. Measure a tuned one with --test.",
}


@dataclass(frozen=True)
class Method:
    encoder: str
    measure: str = "cosine"

    def __str__(self) -> str:
        return self.encoder if self.measure == "cosine" else f"{self.encoder} ({self.measure})"

    def config(self) -> str:
        measure = "" if self.measure == "cosine" else f"    measure: {self.measure}\n"
        return (
            "pipeline:\n"
            "  - name: askalike_rasa.SentenceFeaturizer\n"
            f"    encoder: {json.dumps(self.encoder, ensure_ascii=False)}\n"
            f"  - name: askalike_rasa.NeighborClassifier\n{measure}"
        )


def available_methods(more: Sequence[str] = ()) -> tuple[list[Method], dict[str, str]]:
    """Return the methods to try, and how to get the others."""
    pipeline = installed_pipeline(with_vectors=True)
    methods = [Method(name) for name in (DEFAULT_ENCODER, *SPARSE_NAMES)]
    methods += [Method("bow", "euclidean"), Method("onehot", "jaccard")]
    missing = dict(HOW_TO_GET)
    for text in dict.fromkeys([*filter(None, [pipeline]), *more]):
        spec = Spec.parse(text)
        if names_word_vectors(spec.name):
            is_own = (Path(spec.name) / WORDS_FILE).is_file()
            missing.pop(f"{'your own' if is_own else 'pretrained'} word vectors", None)
            methods += _with_word_vectors(spec)
        elif Method(text) not in methods:
            if spec.name not in SPARSE_NAMES:
                missing.pop("a tuned or larger transformer", None)
            methods.append(Method(text))
    return methods, missing


def _with_word_vectors(spec: Spec) -> list[Method]:
    chosen = "pooling" in spec.options
    pooled = [spec.text if chosen else f"{spec.text},pooling={p}" for p in ("tfidf", "sif", "mean")]
    # Stop words cost the transport most of its time, and say little.
    moved = spec.text if "stop_words" in spec.options else f"{spec.text},stop_words=true"
    return [
        *map(Method, dict.fromkeys(pooled)),
        Method(pooled[0], "euclidean"),
        Method(moved, "wmd"),
    ]
