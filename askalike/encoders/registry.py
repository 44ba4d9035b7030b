"""From an encoder's spec to the loaded encoder, once a process."""

import os
from functools import lru_cache
from pathlib import Path

from askalike.encoders.base import Encoder


def load_encoder(spec: str | os.PathLike[str] | Encoder) -> Encoder:
    """Load the encoder named by a hub name or a folder."""
    if not isinstance(spec, str | os.PathLike):
        return spec
    path = Path(spec).expanduser()
    # A folder that was rewritten in place holds another encoder.
    files = sorted([*path.glob("*.json"), *path.glob("*.onnx"), *path.glob("onnx/*.onnx")])
    return _load(str(spec), tuple((file.resolve(), file.stat().st_mtime_ns) for file in files))


@lru_cache(maxsize=4)
def _load(spec: str, _versions: object) -> Encoder:
    from askalike.encoders.transformer import TransformerEncoder

    return TransformerEncoder(spec)
