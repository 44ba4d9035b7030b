"""A transform learned once, over any number of bots, for others to reuse."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from askalike.encoders import DEFAULT_ENCODER, Encoder, encode_examples, load_encoder
from askalike.errors import AskalikeError, unknown_name
from askalike.matching.archive import describe_encoder, read_archive, write_archive
from askalike.matching.lifted import lifted
from askalike.matching.space import centered, common_direction, off_topic_texts
from askalike.matching.text import OUT_OF_SCOPE
from askalike.matching.threads import single_threaded
from askalike.matching.transforms import whitening
from askalike.vectors import Floats, Ints, is_sparse

Learner = Callable[[Floats, Ints], Floats]
LEARNERS: dict[str, Learner] = {
    "whitening": whitening,
    "lifted": lifted,
    "none": lambda vectors, _: np.eye(vectors.shape[1], dtype=np.float32),
}


@dataclass(frozen=True, eq=False)
class Transform:
    matrix: Floats
    encoder: dict[str, str]

    @classmethod
    @single_threaded()
    def fit(
        cls,
        domains: Iterable[tuple[Sequence[str], Sequence[Any]]],
        method: str = "lifted",
        encoder: str | os.PathLike[str] | Encoder = DEFAULT_ENCODER,
    ) -> "Transform":
        """Learn from (texts, labels) pairs. Each domain's labels are its own."""
        if method not in LEARNERS:
            raise AskalikeError(unknown_name("transform", method, LEARNERS))
        texts, labels = [], []
        codes: dict[tuple[int, Any], int] = {}
        for number, domain in enumerate(domains):
            for text, label in zip(*domain, strict=True):
                if label != OUT_OF_SCOPE:
                    texts.append(text)
                    labels.append(codes.setdefault((number, label), len(codes)))
        if not texts:
            raise AskalikeError("A transform needs examples. Give at least one domain with some.")
        loaded = load_encoder(encoder).fitted(texts)
        off_topic = encode_examples(loaded, off_topic_texts())
        if is_sparse(off_topic):
            raise AskalikeError(f'"{loaded.spec}" is sparse, and takes no transform. Use another.')
        vectors = centered(encode_examples(loaded, texts), common_direction(off_topic))
        return cls(LEARNERS[method](vectors, np.array(labels)), describe_encoder(loaded))

    def save(self, path: str | os.PathLike[str]) -> None:
        write_archive(path, "transform", {"encoder": self.encoder}, {"matrix": self.matrix})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Transform":
        header, arrays = read_archive(path, "transform")
        return cls(arrays["matrix"], header["encoder"])
