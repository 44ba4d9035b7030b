"""Pairs of messages that differ only by negation or by word order."""

from dataclasses import dataclass
from statistics import mean

from askalike.matching.matcher import Matcher

# Each is two messages, then another way to say each.
PAIRS = {
    "negation": [
        ("I can log in", "I can not log in", "logging in works", "I am unable to log in"),
        (
            "my card works",
            "my card does not work",
            "the card is working fine",
            "the card isn't working",
        ),
        (
            "I got my refund",
            "I never got my refund",
            "the refund has reached me",
            "the refund hasn't reached me",
        ),
        (
            "I want the newsletter",
            "I do not want the newsletter",
            "please send me the newsletter",
            "please don't send me the newsletter",
        ),
        (
            "the parcel has arrived",
            "the parcel has not arrived",
            "I received the parcel",
            "I never received the parcel",
        ),
        (
            "I recognise this payment",
            "I do not recognise this payment",
            "this payment was mine",
            "this payment wasn't mine",
        ),
    ],
    "word order": [
        (
            "move money from savings to checking",
            "move money from checking to savings",
            "transfer from my savings to my checking account",
            "transfer from my checking to my savings account",
        ),
        (
            "change euros into dollars",
            "change dollars into euros",
            "convert my euros into dollars",
            "convert my dollars into euros",
        ),
        (
            "a flight from Paris to Rome",
            "a flight from Rome to Paris",
            "I need to fly from Paris to Rome",
            "I need to fly from Rome to Paris",
        ),
        (
            "swap the small for a large",
            "swap the large for a small",
            "exchange my small shirt for a large",
            "exchange my large shirt for a small",
        ),
        (
            "switch from monthly to yearly",
            "switch from yearly to monthly",
            "change my plan from monthly to yearly",
            "change my plan from yearly to monthly",
        ),
        (
            "the seller owes the buyer",
            "the buyer owes the seller",
            "the seller must pay the buyer",
            "the buyer must pay the seller",
        ),
    ],
}
TIE = 1e-4


@dataclass(frozen=True)
class Contrast:
    similarity: float
    """Between a pair's two sides, on average. At 1, the method cannot tell them apart."""
    right: float
    """The share of rewordings that lie nearer to their own side. A tie counts as half."""


def contrasts(matcher: Matcher) -> dict[str, Contrast]:
    def score(text: str, own: str, other: str) -> float:
        lead = matcher.similarity(text, own) - matcher.similarity(text, other)
        return 0.5 if abs(lead) < TIE else float(lead > 0)

    return {
        kind: Contrast(
            mean(matcher.similarity(a, b) for a, b, _, _ in pairs),
            mean((score(like_a, a, b) + score(like_b, b, a)) / 2 for a, b, like_a, like_b in pairs),
        )
        for kind, pairs in PAIRS.items()
    }
