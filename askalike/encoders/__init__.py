"""Encoders turn texts into vectors."""

from askalike.encoders.base import DEFAULT_ENCODER, Encoder
from askalike.encoders.cache import encode_examples
from askalike.encoders.registry import load_encoder

__all__ = ["DEFAULT_ENCODER", "Encoder", "encode_examples", "load_encoder"]
