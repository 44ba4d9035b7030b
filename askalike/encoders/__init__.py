"""Encoders turn texts into vectors."""

import os

from askalike.encoders.base import DEFAULT_ENCODER, Encoder
from askalike.encoders.cache import encode_examples
from askalike.encoders.registry import load_encoder

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # newer onnxruntimes report home by default

__all__ = ["DEFAULT_ENCODER", "Encoder", "encode_examples", "load_encoder"]
