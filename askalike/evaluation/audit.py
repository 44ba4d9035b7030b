"""Examples that deserve a second look."""

from collections.abc import Sequence

from askalike.catalog import Example, grouped_by_text
from askalike.evaluation.outcomes import Outcome

SUSPICIOUS_CONFIDENCE = 0.8


def likely_mislabelled(cross_validated: Sequence[Outcome]) -> list[Outcome]:
    """Return the examples that, once held out, confidently get another label."""
    wrong = [
        outcome
        for outcome in cross_validated
        if not outcome.is_right and outcome.match.confidence >= SUSPICIOUS_CONFIDENCE
    ]
    return sorted(wrong, key=lambda outcome: -outcome.match.confidence)


def duplicates(examples: Sequence[Example]) -> list[list[Example]]:
    """Group the examples that say the same, those under several labels first."""
    repeated = [group for group in grouped_by_text(examples).values() if len(group) > 1]
    return sorted(repeated, key=lambda group: -len({example.label for example in group}))
