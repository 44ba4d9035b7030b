"""Taking a typed reply for one of the buttons on offer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from askalike.conversation.contact import is_refusal
from askalike.encoders import Encoder
from askalike.matching.match import Match
from askalike.matching.text import same_text_key, words
from askalike.vectors import Vectors, largest, products, unit

ORDINALS = (
    "first 1st 1 top",
    "second 2nd 2 two",
    "third 3rd 3 three",
    "fourth 4th 4 four",
    "fifth 5th 5 five",
    "sixth 6th 6 six",
)
FILLER = frozenset(
    "the a an my one ones that that's thats this it it's its is was i i'll i'd me mean meant want "
    "take like please pls option number choice no ok okay oh um yes yeah with about for of in "
    "thanks thank you order".split()
)
YES = re.compile(
    r"((yes|yeah|yep|yup|y|sure|ok|okay|correct|right|exactly|indeed|please|thanks|i do|i did"
    r"|that's (it|right|the one)|that one|this one) ?)+"
)
MIN_SIMILARITY, MIN_PARAPHRASE_SIMILARITY, MIN_LEAD = 0.3, 0.55, 0.08
MAX_POINTER_WORDS = 7


@dataclass(frozen=True)
class Choice:
    title: str
    payload: str


@dataclass(frozen=True)
class Offer:
    choices: Sequence[Choice] = ()
    none_of_these: Choice | None = None
    """Only "did you mean" has one. That is a yes-or-no question too."""
    in_form: bool = False
    """There, a bare "2" is the amount that was asked for, and not the second button."""


def pick(match: Match, vector: Vectors, offer: Offer, encoder: Encoder) -> Choice | None:
    """Return the choice that the message means, or None if it is about something else."""
    choices, said = offer.choices, words(match.text)
    for choice in choices:
        if same_text_key(choice.title) == same_text_key(match.text):
            return choice
    if offer.none_of_these and is_refusal(match.text):
        return offer.none_of_these
    if offer.none_of_these and said != ["thanks"] and YES.fullmatch(" ".join(said)):
        return choices[0]
    content = [word for word in said if word not in FILLER]
    titles = [set(words(choice.title)) for choice in choices]
    if not content or {"not", "don't", "isn't", "except"} & set(said):
        return None
    named = [at for at, title in enumerate(titles) if title.issuperset(content)]
    place = _place(content[0], len(choices)) if len(content) == 1 else None
    is_a_value = content[0].isdigit() and (named or (offer.in_form and len(said) == 1))
    if place is not None and not is_a_value:
        return choices[place]
    if named:
        return choices[named[0]] if len(named) == 1 else None
    points = said[0] in ("the", "that") or bool({"one", "mean", "meant"} & set(said[1:]))
    return _by_meaning(match, vector, choices, encoder, points and len(said) <= MAX_POINTER_WORDS)


def _place(word: str, count: int) -> int | None:
    places = {name: at for at, names in enumerate(ORDINALS) for name in names.split()}
    places.update(last=count - 1, bottom=count - 1, latter=count - 1, former=0)
    if count == 3:
        places["middle"] = 1
    return places[word] if places.get(word, count) < count else None


def _by_meaning(
    match: Match, vector: Vectors, choices: Sequence[Choice], encoder: Encoder, points: bool
) -> Choice | None:
    titles = unit(encoder.encode([choice.title for choice in choices]))
    similarities = np.pad(products(titles, unit(vector))[:, 0], (0, 1))
    best, second = largest(similarities, 2)
    # What the bot can answer by itself is a new question, unless it points: "the red one".
    needed = MIN_SIMILARITY if points else MIN_PARAPHRASE_SIMILARITY
    if match.decision == "answer" and not (points and "one" in words(match.text)):
        needed = max(needed, match.neighbors[0].similarity + 0.15)
    clear = similarities[best] >= max(needed, similarities[second] + MIN_LEAD)
    return choices[best] if clear else None
