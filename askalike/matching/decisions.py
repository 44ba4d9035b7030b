"""From evidence to a decision: answer, clarify or decline."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from askalike.matching.match import Decision, Match, Neighbor, Ranked
from askalike.matching.reversal import TWIN_SIMILARITY, contradicted_side, is_reversed
from askalike.matching.scoring import OUT_OF_SCOPE_CODE, Evidence, gather_evidence
from askalike.matching.snapshot import Snapshot
from askalike.matching.space import LearnedSpace
from askalike.matching.text import MAX_MESSAGE_LENGTH
from askalike.matching.threads import single_threaded
from askalike.matching.topics import Part, with_topics
from askalike.vectors import Floats, Ints, Mask, Vectors, squares

RANKING_LENGTH, NEIGHBORS_SHOWN, MAX_SUGGESTIONS = 10, 5, 3
WORTH_ASKING = 0.25
"""Clarify if the chance that one of the buttons is right reaches this."""
WORTH_A_BUTTON = 0.04
REVERSED_CONFIDENCE = 0.3
CLOSE_CALL = 0.5
FAR, UNRELATED = 0.5, 0.3

REASONS = {
    "exact": "it is a stored example",
    "confident": "it is close to one label's examples",
    "unsure": "no label is likely enough",
    "conflict": "it is stored under several labels",
    "reversed": "it seems to ask for the opposite of the nearest examples",
    "unfamiliar": "no example is close",
    "out_of_scope": "it is like the out-of-scope examples",
    "switched_off": "the label that fits is switched off",
    "several_topics": "it holds several topics",
    "follow_up": "it completes the previous question",
    "suggested": "it restates one of the suggestions",
    "slot_value": "it reads as the value that the form asked for",
    "empty": "it has no known word",
    "too_long": f"it is longer than {MAX_MESSAGE_LENGTH:,} characters",
}


@single_threaded()
def decide(
    snapshot: Snapshot,
    texts: Sequence[str],
    vectors: Vectors | None,
    threshold: float,
    exclude: Collection[Any] = (),
    length: int = RANKING_LENGTH,
    topics: bool = True,
) -> list[Match]:
    allowed = snapshot.rows_without(exclude)
    if exclude and not snapshot.index.labels[allowed].any():
        return [Match(text, "decline", None, 0.0, reason="switched_off") for text in texts]

    index = snapshot.index

    def match(texts: Sequence[str], vectors: Vectors, points: Vectors) -> list[Match]:
        found = gather_evidence(index, _clipped(texts), points, snapshot.voting, allowed)
        rows = (points[at : at + 1] for at in range(len(texts)))
        return list(map(judge, texts, squares(vectors) > 0, rows, found))

    def locate(texts: list[str]) -> list[Part]:
        vectors = snapshot.encoder.encode(texts)
        points = index.space.points(texts, vectors)
        nearest = index.nearest_similarities(texts, points, allowed)

        def match_one(at: int) -> Match:
            return match([texts[at]], vectors[[at]], points[[at]])[0]

        return [
            Part(points[at : at + 1], index.space, nearest[at], partial(match_one, at))
            for at in range(len(texts))
        ]

    def judge(text: str, has_vector: bool, point: Vectors, evidence: Evidence) -> Match:
        too_long = len(text) > MAX_MESSAGE_LENGTH
        if not too_long and (exact := _exact_labels(snapshot, text, allowed)):
            return _stored(snapshot, text, evidence, exact)
        if (opposite := _opposite_label(snapshot, text, evidence)) is not None:
            rest = allowed & (snapshot.index.labels != opposite)
            (evidence,) = gather_evidence(snapshot.index, [text], point, snapshot.voting, rest)
        weighed = _weighed(snapshot, text, evidence, math.inf if too_long else threshold, length)
        if too_long or not has_vector or not evidence.is_readable:
            return replace(_declined(weighed, "too_long" if too_long else "empty"), neighbors=())
        if exclude and _meant_a_hidden_label(snapshot, text, point, allowed):
            return _declined(weighed, "switched_off")
        if weighed.decision != "decline" and _is_off_topic(snapshot, point, weighed):
            return _declined(weighed, "unfamiliar")
        return weighed

    vectors = snapshot.encoder.encode(_clipped(texts)) if vectors is None else vectors
    wholes = match(texts, vectors, index.space.points(_clipped(texts), vectors))
    return with_topics(wholes, locate) if topics else wholes


def _clipped(texts: Sequence[str]) -> list[str]:
    return [text[:MAX_MESSAGE_LENGTH] for text in texts]


def _exact_labels(snapshot: Snapshot, text: str, allowed: Mask) -> list[int]:
    return list(dict.fromkeys(snapshot.index.labels[snapshot.rows_equal(text, allowed)].tolist()))


def _stored(snapshot: Snapshot, text: str, evidence: Evidence, exact: list[int]) -> Match:
    codes = np.array([*exact, *(code for code in evidence.labels if code not in exact)])
    confidences = (np.arange(len(codes)) < len(exact)) / len(exact)
    ranking = _ranking(snapshot, codes, confidences, max(RANKING_LENGTH, len(exact)))
    if len(exact) > 1:
        return _match(snapshot, text, evidence, ranking, "clarify", "conflict")
    if exact == [OUT_OF_SCOPE_CODE]:
        return _match(snapshot, text, evidence, ranking, "decline", "out_of_scope")
    return _match(snapshot, text, evidence, ranking, "answer", "exact")


def _weighed(
    snapshot: Snapshot, text: str, evidence: Evidence, threshold: float, ranking_length: int
) -> Match:
    calibration = snapshot.calibration
    confidences = calibration.in_scope(evidence) * calibration.shares(evidence)
    ranking = _ranking(snapshot, evidence.labels, confidences, ranking_length)
    best = ranking[0]
    if evidence.labels[0] == OUT_OF_SCOPE_CODE:
        return _match(snapshot, text, evidence, ranking, "decline", "out_of_scope")
    if best.confidence >= threshold:
        if not is_reversed(text, _examples_of(snapshot, evidence, evidence.labels[0])):
            return _match(snapshot, text, evidence, ranking, "answer", "confident")
        confidences *= min(1, REVERSED_CONFIDENCE / best.confidence)
        ranking = _ranking(snapshot, evidence.labels, confidences, ranking_length)
        return _match(snapshot, text, evidence, ranking, "clarify", "reversed")
    if sum(ranked.confidence for ranked in ranking[:MAX_SUGGESTIONS]) >= WORTH_ASKING:
        return _match(snapshot, text, evidence, ranking, "clarify", "unsure")
    return _match(snapshot, text, evidence, ranking, "decline", "unfamiliar")


def _examples_of(snapshot: Snapshot, evidence: Evidence, label: int) -> list[str]:
    index = snapshot.index
    return [index.texts[row] for row in evidence.rows[index.labels[evidence.rows] == label]]


def _opposite_label(snapshot: Snapshot, text: str, evidence: Evidence) -> int | None:
    pair, index = evidence.labels[:2], snapshot.index
    if len(pair) < 2 or OUT_OF_SCOPE_CODE in pair or np.ptp(evidence.scores[:2]) > CLOSE_CALL:
        return None
    prototypes = index.prototypes.take(index.prototype_rows[pair])
    if index.space.similarities(prototypes[:1], prototypes[1:])[0, 0] < TWIN_SIMILARITY:
        return None
    sides = (_examples_of(snapshot, evidence, label) for label in pair)
    side = contradicted_side(text[:MAX_MESSAGE_LENGTH], *sides)
    return None if side is None else int(pair[side])


def _is_off_topic(snapshot: Snapshot, point: Vectors, match: Match) -> bool:
    """Is it far from the bot's examples, and nearer to the built-in chat and gibberish?"""
    space, nearest = snapshot.index.space, match.neighbors[0].similarity
    if nearest >= FAR:
        return False
    if match.decision == "clarify" and nearest < UNRELATED and isinstance(space, LearnedSpace):
        return True
    return (
        space.has_kernel and space.similarities(snapshot.off_topic, point).max(initial=0) > nearest
    )


def _meant_a_hidden_label(snapshot: Snapshot, text: str, point: Vectors, allowed: Mask) -> bool:
    """Would a switched-off label have won clearly, with no twin to stand in for it?

    Twins share an example: they are one question, answered differently for different customers.
    """
    index = snapshot.index
    (evidence,) = gather_evidence(index, [text], point, snapshot.voting, index.alive)
    hidden = evidence.rows[~allowed[evidence.rows]]
    twinned = [row for row in hidden if allowed[snapshot.rows_like(index.texts[row])].any()]
    lone = np.setdiff1d(index.labels[hidden], index.labels[twinned])
    share = snapshot.calibration.shares(evidence)[np.isin(evidence.labels, lone)].sum()
    return bool(share * snapshot.calibration.in_scope(evidence) > 0.5)


def _ranking(
    snapshot: Snapshot, codes: Ints, confidences: Floats, length: int
) -> tuple[Ranked, ...]:
    in_scope = np.flatnonzero(codes != OUT_OF_SCOPE_CODE)[:length]
    pairs = zip(codes[in_scope].tolist(), confidences[in_scope].tolist(), strict=True)
    return tuple(Ranked(snapshot.labels[code], confidence) for code, confidence in pairs)


def _match(
    snapshot: Snapshot,
    text: str,
    evidence: Evidence,
    ranking: tuple[Ranked, ...],
    decision: Decision,
    reason: str,
) -> Match:
    best = ranking[0]
    likely = [r.label for r in ranking[1:MAX_SUGGESTIONS] if r.confidence >= WORTH_A_BUTTON]
    suggestions = (best.label, *likely) if decision == "clarify" else ()
    neighbors = _neighbors(snapshot, evidence, snapshot.codes[best.label])
    return Match(
        text, decision, best.label, best.confidence, ranking, neighbors, reason, suggestions
    )


def _declined(match: Match, reason: str) -> Match:
    ranking = tuple(Ranked(ranked.label, 0.0) for ranked in match.ranking)
    return Match(match.text, "decline", match.label, 0.0, ranking, match.neighbors, reason)


def _neighbors(snapshot: Snapshot, evidence: Evidence, best: int) -> tuple[Neighbor, ...]:
    """The nearest examples, always with one of the best label's. Names stand in for none."""
    index, rows = snapshot.index, evidence.rows
    codes = index.labels[rows]
    visible = np.flatnonzero(~index.is_name[rows] | (index.counts[codes] == 1))
    shown = visible[:NEIGHBORS_SHOWN].tolist()
    if best not in codes[shown]:
        own = [*visible[codes[visible] == best], *np.flatnonzero(codes == best)]
        shown[NEIGHBORS_SHOWN - 1 :] = own[:1]
        shown.sort()
    return tuple(
        Neighbor(
            index.texts[rows[at]],
            snapshot.labels[codes[at]],
            min(round(float(evidence.similarities[at]), 4), 1.0),
        )
        for at in shown
    )
