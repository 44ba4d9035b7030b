"""Importing large libraries quickly."""

import sys
from importlib import import_module
from typing import Any


def import_without_tensorflow(name: str) -> Any:
    """spaCy and POT load Rasa's TensorFlow and JAX if they find them: seconds, and for nothing."""
    if name in sys.modules:
        return sys.modules[name]
    hidden = [other for other in ("tensorflow", "jax") if other not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        return import_module(name)
    finally:
        for other in hidden:
            del sys.modules[other]
