"""Checking what callers hand to a `Matcher`."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

from askalike.errors import AskalikeError
from askalike.matching.text import MAX_MESSAGE_LENGTH


def as_texts(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise AskalikeError(f'Expected a list of texts, but got one text. Write ["{texts[:40]}"].')
    if hasattr(texts, "ndim"):  # a table iterates over its column names
        table = np.asarray(texts, dtype=object)
        texts = table[:, 0] if table.shape[1:] == (1,) else table
    checked = list(texts)
    for number, text in enumerate(checked):
        if not isinstance(text, str):
            raise AskalikeError(f"Text {number} is {text!r:.60}. Give one string for each text.")
    return [text.encode(errors="replace").decode() for text in checked]


def as_examples(texts: Iterable[str], labels: Iterable[Any]) -> list[tuple[str, Any]]:
    texts = as_texts(texts)
    labels = [label.item() if isinstance(label, np.generic) else label for label in labels]
    if len(texts) != len(labels):
        raise AskalikeError(f"Got {len(texts)} texts and {len(labels)} labels. Give one for each.")
    for number, (text, label) in enumerate(zip(texts, labels, strict=True)):
        if not text.strip() or len(text) > MAX_MESSAGE_LENGTH:
            raise AskalikeError(
                f'Example {number}, of "{label}", has {len(text.strip())} characters. '
                f"Give it between 1 and {MAX_MESSAGE_LENGTH:,}, or leave it out."
            )
        if not isinstance(label, str | int | float) or label != label:
            raise AskalikeError(f'"{text:.60}" has the label {label!r}. Use a string or a number.')
    return list(zip(texts, labels, strict=True))


def number_between(name: str, value: Any, low: float, high: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        limits = f"of {low} or more" if high == math.inf else f"from {low} to {high}"
        raise AskalikeError(f"{name} is {value!r}. Set it to a number {limits}.")
    return float(value)
