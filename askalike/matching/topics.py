"""Finding several topics in one message."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from askalike.matching.match import Match
from askalike.vectors import Floats

MatchParts = Callable[[list[str]], tuple[list[Match], Floats]]
"""Returns the matches and points of some texts."""

_BREAK = re.compile(
    r"(?<![\s,;.?!])[\s,;.?!]+(?:and also|and|also|plus|oh and|by the way|btw|secondly)\b[\s,:]+"
    r"|(?<=[.?!;])\s+|\n+",
    re.IGNORECASE,
)
MAX_BREAKS, MAX_DEPTH = 6, 3
MIN_CONFIDENCE = 0.25
WHOLE_IS_ONE_EXAMPLE = 0.88


def with_topics(matches: Sequence[Match], match_parts: MatchParts) -> list[Match]:
    found = _parts(matches, match_parts, MAX_DEPTH)
    return [_combined(whole, parts) for whole, parts in zip(matches, found, strict=True)]


def _parts(wholes: Sequence[Match], match_parts: MatchParts, depth: int) -> list[list[Match]]:
    """Cut each message where that explains it best, then try its halves the same way."""
    cuts = [(at, halves) for at, whole in enumerate(wholes) for halves in _cuts(whole)]
    if not cuts or not depth:
        return [[whole] for whole in wholes]
    halves, points = match_parts([text for _, pair in cuts for text in pair])
    best: dict[int, tuple[float, list[Match]]] = {}
    for number, (at, _) in enumerate(cuts):
        pair = slice(2 * number, 2 * number + 2)
        gain = _gain(wholes[at], halves[pair], float(points[pair].prod(axis=0).sum()))
        if gain > best.get(at, (0.0,))[0]:
            best[at] = gain, halves[pair]
    deeper = iter(_parts([h for _, pair in best.values() for h in pair], match_parts, depth - 1))
    split = {at: [*next(deeper), *next(deeper)] for at in best}
    return [split.get(at, [whole]) for at, whole in enumerate(wholes)]


def _cuts(whole: Match) -> Iterator[tuple[str, str]]:
    if whole.confidence and whole.reason != "exact" and _nearest(whole) < WHOLE_IS_ONE_EXAMPLE:
        for found in list(_BREAK.finditer(whole.text))[:MAX_BREAKS]:
            halves = whole.text[: found.start()], whole.text[found.end() :]
            if all(len(half.split()) >= 2 for half in halves):
                yield halves


def _gain(whole: Match, halves: Sequence[Match], likeness: float) -> float:
    """Above zero, cut. Each half must be nearer an example than the whole, and unlike the other.

    The weights are a logistic regression on single and joined validation messages.
    """
    labels, confidence = {half.label for half in halves}, min(half.confidence for half in halves)
    if len(labels) == 1 or confidence < MIN_CONFIDENCE:
        return 0
    far, near = sorted(map(_nearest, halves))
    gain = 1.2 + 2.1 * confidence - 4.4 * likeness + 5.6 * far + 10.3 * near
    return gain - 17.4 * _nearest(whole) - (whole.label not in labels)


def _nearest(match: Match) -> float:
    return match.neighbors[0].similarity


def _combined(whole: Match, parts: list[Match]) -> Match:
    if len(parts) == 1:
        return whole
    surest = {part.label: part for part in sorted(parts, key=lambda part: part.confidence)}
    parts = [surest[label] for label in dict.fromkeys(part.label for part in parts)]
    answered = [part for part in parts if part.decision == "answer"]
    main = min(answered or parts, key=lambda part: part.label != whole.label)
    return replace(
        main,
        text=whole.text,
        decision="answer" if answered else "clarify",
        reason="several_topics",
        also=tuple(part.label for part in parts if part is not main),
        topics=tuple(part.label for part in answered),
        suggestions=tuple(part.label for part in parts if part.decision != "answer"),
    )
