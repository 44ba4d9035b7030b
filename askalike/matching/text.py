"""Small judgements about texts and label names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

OUT_OF_SCOPE = "out_of_scope"
MAX_MESSAGE_LENGTH = 2000

_WORD = re.compile(r"\w+(?:'\w+)?")


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'")


def words(text: str) -> list[str]:
    return _WORD.findall(folded(text))


def same_text_key(text: str) -> str:
    """Texts are the same if they differ only in case, spacing and closing punctuation."""
    spaced = " ".join(folded(text).split())
    return spaced.rstrip(" .!?") or spaced


def label_names(labels: Iterable[Any]) -> dict[Any, str]:
    """Spell out the labels that mean something: `card_arrival`, but not `q17` or `faq_3`."""
    names = {}
    for label in labels:
        if isinstance(label, str) and label != OUT_OF_SCOPE:
            parts = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label))
            has_word = any(part.isalpha() and len(part) > 2 for part in parts)
            if has_word and all(part.isalpha() or part.isdigit() for part in parts):
                names[label] = " ".join(parts).lower()
    stems = {label: re.sub(r"\d+|\b\w\b", "", name).strip() for label, name in names.items()}
    uses = Counter(stems.values())
    return {label: name for label, name in names.items() if uses[stems[label]] == 1}
