"""From evidence to probabilities.

    P(answering with a label is right) = P(the message is in scope) * P(that label | in scope)

The first is a logistic model of the signals, the second a softmax of the scores. Both start from
a prior fitted across data sets, and move as far as the bot's own held-out examples justify.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from askalike.matching.scoring import Evidence
from askalike.vectors import Floats

RIVALS = 10
PRIOR_STRENGTH = 100.0
"""How firmly the prior holds, in the units of one trial's log-likelihood."""
OFF_TOPIC_ODDS = 0.1


class Kind(Enum):
    PARAPHRASE = "a held-out example"
    NEAR_MISS = "a held-out example, with its whole label held out"
    OFF_TOPIC = "a message on another subject"


@dataclass(frozen=True)
class Trial:
    """A message whose right outcome is known."""

    kind: Kind
    evidence: Evidence
    label: int = -1
    weight: float = 1.0


def odds(kind: Kind, label_count: int) -> float:
    """How often such a message comes, for each one that is in scope.

    The fewer labels a bot has, the more of its own subject it leaves uncovered.
    """
    if kind is Kind.NEAR_MISS:
        return min(0.7, float((9 / label_count) ** 1.5))
    return OFF_TOPIC_ODDS if kind is Kind.OFF_TOPIC else 1.0


@dataclass(frozen=True)
class Calibration:
    scope: Floats
    sharpness: Floats

    @staticmethod
    @cache
    def prior(family: str = "transformer", measure: str = "cosine") -> "Calibration":
        priors = json.loads((files(__package__) / "prior.json").read_text())
        return Calibration.from_dict(
            priors.get(f"{family} {measure}", priors["transformer cosine"])
        )

    @classmethod
    def from_dict(cls, weights: dict[str, list[float]]) -> "Calibration":
        return cls(np.array(weights["scope"]), np.array(weights["sharpness"]))

    def to_dict(self) -> dict[str, list[float]]:
        return {"scope": self.scope.tolist(), "sharpness": self.sharpness.tolist()}

    def in_scope(self, evidence: Evidence) -> float:
        return float(expit(scope_inputs(evidence) @ self.scope))

    def shares(self, evidence: Evidence) -> Floats:
        """Return P(label | in scope) for `evidence.labels`."""
        sharpness = np.exp(sharpness_inputs(evidence) @ self.sharpness)
        weights = np.exp(sharpness * (evidence.scores - evidence.scores[0]))
        shares: Floats = weights / weights.sum()
        return shares

    def fitted(self, trials: Sequence[Trial], strength: float = PRIOR_STRENGTH) -> "Calibration":
        """Return the likeliest calibration given the trials, with this one as the prior."""
        if not any(trial.kind is Kind.PARAPHRASE for trial in trials):
            return self
        return Calibration(
            _fit_scope(self.scope, trials, strength),
            _fit_sharpness(self.sharpness, trials, strength),
        )


def scope_inputs(evidence: Evidence) -> Floats:
    """The signals, twice: what counts as near depends on how many examples the label has."""
    signals = np.append(evidence.signals, 1)
    sparsity = min(evidence.support, 100) ** -0.5
    return np.concatenate([signals * (1 - sparsity), signals * sparsity])


def sharpness_inputs(evidence: Evidence) -> Floats:
    return np.array([1, evidence.signals[0], 1 / evidence.support])


def _fit_scope(prior: Floats, trials: Sequence[Trial], strength: float) -> Floats:
    inputs = np.array([scope_inputs(trial.evidence) for trial in trials])
    in_scope = np.array([trial.kind is Kind.PARAPHRASE for trial in trials])
    weights = np.array([trial.weight for trial in trials])

    def loss(scope: Floats) -> tuple[float, Floats]:
        logits = inputs @ scope
        losses = np.logaddexp(0, logits) - in_scope * logits
        return weights @ losses, (weights * (expit(logits) - in_scope)) @ inputs

    return _minimize(loss, prior, strength / 100)


def _fit_sharpness(prior: Floats, trials: Sequence[Trial], strength: float) -> Floats:
    usable = [trial for trial in trials if trial.label in trial.evidence.labels[:RIVALS]]
    if not usable:
        return prior
    inputs = np.array([sharpness_inputs(trial.evidence) for trial in usable])
    gaps, right_gaps = np.full((len(usable), RIVALS), -1e3), np.zeros(len(usable))
    for row, trial in enumerate(usable):
        behind = trial.evidence.scores[:RIVALS] - trial.evidence.scores[0]
        gaps[row, : len(behind)] = behind
        right_gaps[row] = behind[trial.evidence.labels[:RIVALS] == trial.label][0]

    def loss(weights: Floats) -> tuple[float, Floats]:
        sharpness = np.exp(inputs @ weights)
        logits = sharpness[:, None] * gaps
        totals = logsumexp(logits, axis=1)
        expected = (np.exp(logits - totals[:, None]) * gaps).sum(axis=1)
        slopes = sharpness * (expected - right_gaps)
        return (totals - sharpness * right_gaps).sum(), slopes @ inputs

    return _minimize(loss, prior, strength)


def _minimize(
    loss: Callable[[Floats], tuple[float, Floats]], prior: Floats, strength: float
) -> Floats:
    def penalized(weights: Floats) -> tuple[float, Floats]:
        value, gradient = loss(weights)
        shift = weights - prior
        return value + strength / 2 * shift @ shift, gradient + strength * shift

    best: Floats = minimize(penalized, prior, jac=True, method="L-BFGS-B").x
    return best
