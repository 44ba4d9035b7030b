"""Noticing a message that asks for the opposite of a label's examples.

Encoders put "recover my deleted account" right beside "delete my account". Where the examples
hold both sides the vote tells them apart. Where they hold one, this English check stops a
confident answer to the wrong side.
"""

import re
from collections.abc import Iterable

from askalike.matching.text import folded

_REVERSALS = (
    # Refusing: "I do not want to cancel", "please don't close it".
    re.compile(
        r"\b(do not|don'?t|did not|didn'?t|never|no longer) (want|wish|need|mean|intend)(ed)? to\b"
        r"|(^|\bplease )(do not|don'?t) (?!know|understand|have|see|get|think|like|recogni)"
    ),
    # Undoing: "recover", "undelete", "get it back".
    re.compile(
        r"\b(recover|restor|reactivat|reinstat|reopen|undo|undelet|unblock|unfreez|uncancel|revert"
        r"|retriev)\w*|\b(get|bring)\b.{0,40}\bback\b"
    ),
)
# Undoing only contradicts examples that ask for the deed, and is the usual aim in a complaint.
_DEEDS = re.compile(r"\b(delete|remove|close|cancel|deactivate|disable|block|freeze|erase)\b")
NEGATION = re.compile(r"\b(not|no|never|without|stop)\b|n'?t\b")


def is_reversed(message: str, examples: Iterable[str]) -> bool:
    text = folded(message)
    refusing, undoing = (pattern.search(text) for pattern in _REVERSALS)
    if not refusing and not undoing:
        return False
    known = [folded(example) for example in examples]
    if refusing:
        refused = re.match(r"\W*(\w+)", text[refusing.end() :])
        asks_for_it = refused and any(refused[1] in example.split() for example in known)
        return bool(asks_for_it) and not any(NEGATION.search(example) for example in known)
    asks_for_deed = any(_DEEDS.search(example) for example in known[:1])
    return asks_for_deed and not any(_REVERSALS[1].search(example) for example in known)
