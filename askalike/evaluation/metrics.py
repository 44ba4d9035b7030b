"""The figures that describe a set of outcomes."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from sklearn.metrics import matthews_corrcoef

from askalike.evaluation.outcomes import Outcome
from askalike.matching.text import OUT_OF_SCOPE

BINS = 10
MAX_CONFUSIONS = 10


def summarize(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Shares run from 0 to 1, and are None where there is nothing to count."""
    in_scope = [outcome for outcome in outcomes if outcome.in_scope]
    decisions = Counter(outcome.match.decision for outcome in outcomes)
    acted = [o.match.label if o.answered else OUT_OF_SCOPE for o in outcomes]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about a single class, or very many
        mcc = float(matthews_corrcoef([o.example.label for o in outcomes], acted))
    return {
        "messages": len(outcomes),
        "out_of_scope_messages": len(outcomes) - len(in_scope),
        "accuracy": _share(o.is_right for o in in_scope),
        "answered": decisions["answer"] / len(outcomes),
        "clarified": decisions["clarify"] / len(outcomes),
        "declined": decisions["decline"] / len(outcomes),
        "answers_right": _share(o.is_right for o in outcomes if o.answered),
        "in_scope_answered": _share(o.answered for o in in_scope),
        "in_scope_answered_right": _share(o.answered and o.is_right for o in in_scope),
        "out_of_scope_answered": _share(o.answered for o in outcomes if not o.in_scope),
        "mcc": mcc,
        "calibration_error": calibration_error(outcomes),
        "confusions": confusions(outcomes),
    }


def reliability(outcomes: Sequence[Outcome]) -> list[tuple[float, float, int]]:
    """Return (mean confidence, share right, messages) for each tenth of the confidence scale."""
    bins = defaultdict(list)
    for outcome in outcomes:
        place = min(int(outcome.match.confidence * BINS), BINS - 1)
        bins[place].append((outcome.match.confidence, outcome.is_right))
    means = [(np.mean(pairs, axis=0), len(pairs)) for _, pairs in sorted(bins.items())]
    return [(float(said), float(was), count) for (said, was), count in means]


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    return sum(abs(said - was) * count for said, was, count in reliability(outcomes)) / len(
        outcomes
    )


def accuracy_when_answering(outcomes: Sequence[Outcome], share: float) -> float:
    """Return the share right among the most confident `share` of the messages."""
    surest = sorted(outcomes, key=lambda outcome: -outcome.match.confidence)
    return _share(o.is_right for o in surest[: max(1, round(share * len(surest)))]) or 0.0


def coverage_curve(outcomes: Sequence[Outcome]) -> list[tuple[float, float]]:
    return [(step / 25, accuracy_when_answering(outcomes, step / 25)) for step in range(1, 26)]


def confusions(outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    """The commonest mistakes, each with the stored examples that drew the messages away."""
    mistakes = defaultdict(list)
    for outcome in outcomes:
        if not outcome.is_right and (outcome.in_scope or outcome.answered):
            mistakes[outcome.example.label, outcome.match.label].append(outcome.match)
    worst = sorted(mistakes.items(), key=lambda item: -len(item[1]))[:MAX_CONFUSIONS]
    found = []
    for (label, taken_for), matches in worst:
        nearest = ([n.text for n in match.neighbors if n.label == taken_for] for match in matches)
        blamed = Counter(texts[0] for texts in nearest if texts)
        found.append(
            {
                "label": label,
                "taken_for": taken_for,
                "count": len(matches),
                "messages": [match.text for match in matches[:3]],
                "examples_to_blame": [text for text, _ in blamed.most_common(3)],
            }
        )
    return found


def _share(flags: Iterable[bool]) -> float | None:
    values = list(flags)
    return sum(values) / len(values) if values else None
