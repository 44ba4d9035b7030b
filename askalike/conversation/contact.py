"""Replies to "how can we reach you?": contact details, or a refusal."""

import re

from askalike.matching.text import words
from askalike.privacy import EMAIL, PHONE

NO = re.compile(
    r"((no|nope|nah|neither|none|not really|not (that|those|these|quite)|something else"
    r"|wrong|one|of (them|these|those|the above)|thanks|thank you|sorry|never mind|nevermind"
    r"|not now|that's not (it|what i meant)) ?)+"
)


def is_refusal(text: str) -> bool:
    said = " ".join(words(text))
    return said not in ("one", "thanks", "thank you", "sorry") and bool(NO.fullmatch(said))


def find_contact(text: str) -> str | None:
    found = EMAIL.search(text) or PHONE.search(text)
    return found[0] if found else None
