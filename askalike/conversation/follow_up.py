"""Completing a short follow-up ("and to Canada?") from the question before it."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from askalike.matching.match import Match
from askalike.matching.matcher import Matcher

_FOLLOW_UP = re.compile(
    r"\W*(?:(?:ok|okay|thanks|great)\W+)?(?:(?:and |but )?(?:what|how) about|and|or|same)\s+"
    r"(?P<rest>(?!(?:how|what|where|when|why|who|can|do|does|is|are|will|i)\b)\S+(?:\s+\S+){0,3}?)"
    r"[\s?.!]*",
    re.IGNORECASE,
)
MAX_PREVIOUS_WORDS = 16
MIN_SIMILARITY_TO_ENTRY = 0.1


def completed(
    match: Match, previous: str, previous_label: Any, matcher: Matcher, exclude: Collection[Any]
) -> Match:
    """Return the match for the question that the follow-up stands for, if one fits better."""
    found = _FOLLOW_UP.fullmatch(match.text)
    before = previous.rstrip("?.! ").split()
    if not found or match.reason == "exact" or not 1 < len(before) <= MAX_PREVIOUS_WORDS:
        return match
    rest = found["rest"]
    lead = rest.split()[0].lower()
    # "to Canada" takes the place of "to Germany"; a bare "Canada" could replace any words.
    starts = [at for at, word in enumerate(before) if at and word.lower() == lead]
    spans = [(at, len(before)) for at in starts or range(max(2, len(before) - 3), len(before) + 1)]
    spans += [] if starts else [(at, at + 1) for at in range(2, len(before) - 1)]
    questions = [" ".join([*before[:start], rest, *before[end:]]) + "?" for start, end in spans]
    readings = [m for m in matcher.match_many(questions, exclude) if m.decision == "answer"]

    def fit(reading: Match) -> float:
        """How much of the follow-up itself is in the examples that won."""
        own = [n.text for n in reading.neighbors if n.label == reading.label]
        return max((matcher.similarity(rest, text) for text in own), default=0)

    by_label = {m.label: m for m in sorted(readings, key=lambda m: m.confidence)}
    fits = {label: fit(reading) for label, reading in by_label.items()}
    if not fits:
        return match
    best = max(fits, key=fits.__getitem__)
    if best == previous_label:
        # What is left of the old question always finds the old answer, so that needs more.
        repeats = match.decision != "answer" and starts and fits[best] >= MIN_SIMILARITY_TO_ENTRY
        if not repeats:
            return match
    elif match.decision == "answer" and fits[best] < fit(match) - 0.15:
        return match
    return replace(
        by_label[best], text=match.text, reason="follow_up", completed=by_label[best].text
    )
