"""From an encoder's spec to the loaded encoder, once a process."""

import os
import re
from functools import lru_cache
from pathlib import Path

from askalike.encoders.base import Encoder
from askalike.encoders.spec import Spec

SPARSE_NAMES = ("tfidf", "tfidf-chars", "tfidf-words", "bow", "onehot")
WORD_VECTORS_NAME = re.compile(r"spacy:.*|[a-z]{2,3}_core_\w+|.*\.(txt|vec|bin|gz)", re.IGNORECASE)
WORD_VECTORS_FOLDER = ("words.json", "vocab/vectors", "*/vocab/vectors")


def load_encoder(spec: str | os.PathLike[str] | Encoder) -> Encoder:
    """Load the encoder named by a hub name, a folder, a file of word vectors or a method."""
    if not isinstance(spec, str | os.PathLike):
        return spec
    path = Path(Spec.parse(str(spec)).name).expanduser()
    # What was rewritten in place is another encoder.
    files = [*path.glob("*.json"), *path.glob("*.onnx"), *path.glob("onnx/*.onnx")]
    files = [path] if path.is_file() else sorted(files)
    return _load(str(spec), tuple((file.resolve(), file.stat().st_mtime_ns) for file in files))


@lru_cache(maxsize=4)
def _load(text: str, _versions: object) -> Encoder:
    spec = Spec.parse(text)
    if spec.name.lower() in SPARSE_NAMES:
        from askalike.encoders.sparse import SparseEncoder

        return SparseEncoder(spec)
    if names_word_vectors(spec.name):
        from askalike.encoders.word_vectors import WordVectorEncoder

        return WordVectorEncoder(spec)
    from askalike.encoders.transformer import TransformerEncoder

    return TransformerEncoder(text)


def names_word_vectors(name: str) -> bool:
    path = Path(name).expanduser()
    if path.is_dir():
        return any(any(path.glob(pattern)) for pattern in WORD_VECTORS_FOLDER)
    return path.is_file() or bool(WORD_VECTORS_NAME.fullmatch(name))
