"""Finding several topics in one message."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from askalike.matching.match import Match
from askalike.matching.space import Space
from askalike.vectors import Vectors


@dataclass(frozen=True)
class Part:
    """A text that has been embedded. Most cuts fail on that alone, so it is matched on demand."""

    point: Vectors
    space: Space
    nearest: float
    match: Callable[[], Match]


Locate = Callable[[list[str]], list[Part]]


_BREAK = re.compile(
    r"(?<![\s,;.?!])[\s,;.?!]+(?:and also|and|also|plus|oh and|by the way|btw|secondly)\b[\s,:]+"
    r"|(?<=[.?!;])\s+|\n+",
    re.IGNORECASE,
)
MAX_BREAKS, MAX_DEPTH = 6, 3
MIN_CONFIDENCE = 0.25
WHOLE_IS_ONE_EXAMPLE = 0.88


def with_topics(matches: Sequence[Match], locate: Locate) -> list[Match]:
    found = _parts(matches, locate, MAX_DEPTH)
    return [_combined(whole, parts) for whole, parts in zip(matches, found, strict=True)]


def _parts(wholes: Sequence[Match], locate: Locate, depth: int) -> list[list[Match]]:
    """Cut each message where that explains it best, then try its halves the same way."""
    cuts = [(at, halves) for at, whole in enumerate(wholes) for halves in _cuts(whole)]
    if not cuts or not depth:
        return [[whole] for whole in wholes]
    parts = locate([text for _, pair in cuts for text in pair])
    best: dict[int, tuple[float, list[Match]]] = {}
    for (at, _), first, second in zip(cuts, parts[::2], parts[1::2], strict=True):
        gain, halves = _gain(wholes[at], first, second)
        if gain > best.get(at, (0.0,))[0]:
            best[at] = gain, halves
    deeper = iter(_parts([h for _, pair in best.values() for h in pair], locate, depth - 1))
    split = {at: [*next(deeper), *next(deeper)] for at in best}
    return [split.get(at, [whole]) for at, whole in enumerate(wholes)]


def _cuts(whole: Match) -> Iterator[tuple[str, str]]:
    if whole.confidence and whole.reason != "exact" and _nearest(whole) < WHOLE_IS_ONE_EXAMPLE:
        for found in list(_BREAK.finditer(whole.text))[:MAX_BREAKS]:
            halves = whole.text[: found.start()], whole.text[found.end() :]
            if all(len(half.split()) >= 2 for half in halves):
                yield halves


def _gain(whole: Match, first: Part, second: Part) -> tuple[float, list[Match]]:
    """Above zero, cut. Each half must be nearer an example than the whole, and unlike the other.

    The weights are a logistic regression on single and joined validation messages.
    """
    far, near = sorted([first.nearest, second.nearest])
    likeness = float(first.space.similarities(first.point, second.point)[0, 0])
    at_best = 3.2 - 4.4 * likeness + 5.6 * far + 10.3 * near - 17.4 * _nearest(whole)
    if at_best <= 0:
        return 0, []
    halves = [first.match(), second.match()]
    labels, confidence = {half.label for half in halves}, min(half.confidence for half in halves)
    if len(labels) == 1 or confidence < MIN_CONFIDENCE:
        return 0, []
    return at_best - 2.1 * (1 - confidence) - (whole.label not in labels), halves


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
