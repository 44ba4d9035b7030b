"""Noticing a message that asks for the opposite of a label's examples.

Encoders put "recover my deleted account" right beside "delete my account". Where the examples
hold both sides, negation and "from ... to" pick between them. Where they hold one, a confident
answer to the wrong side is stopped. The cues are English; other languages rely on the vote.
"""

import re
from collections.abc import Iterable, Sequence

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
NEGATION = re.compile(r"\b(not|no|never|without|stop|cannot|dont|cant|wont|didnt|doesnt)\b|n't\b")
_DIRECTION = re.compile(r"\b(from|to|into) (?:(?:my|the|an?|our) )?(\w+)")
TWIN_SIMILARITY = 0.7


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


def contradicted_side(message: str, first: Sequence[str], second: Sequence[str]) -> int | None:
    """Of two look-alike labels' examples, return which the message contradicts: 0, 1 or None."""
    sides = [[_cues(example) for example in examples] for examples in (first, second)]
    said, votes = _cues(message), set()
    for own, other in ((0, 1), (1, 0)):
        for cue in set().union(*sides[own]) - set().union(*sides[other]):
            if 2 * sum(cue in cues for cues in sides[own]) < len(sides[own]):
                continue
            word = cue.partition(" ")[2]
            if not word:  # negation: its absence tells too
                votes.add(other if cue in said else own)
            elif cue in said and any({f"from {word}", f"to {word}"} & c for c in sides[other]):
                votes.add(other)
    return votes.pop() if len(votes) == 1 else None


def _cues(text: str) -> set[str]:
    text = folded(text)
    directions = {f"{way.removeprefix('in')} {word}" for way, word in _DIRECTION.findall(text)}
    return directions | ({"not"} if NEGATION.search(text) else set())
