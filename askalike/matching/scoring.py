"""Scoring labels from the examples around a message.

All is worked out from the neighbourhood when the message comes. So an example counts as soon as
it is added, and a label that is switched off leaves no trace in the others' scores.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import sposv

from askalike.matching.index import Index
from askalike.matching.text import words
from askalike.vectors import Floats, Ints, Mask, largest

WEIGHTINGS = ("ridge", "distance", "uniform")
NEIGHBORHOOD = 96
FEW_EXAMPLES = 20
"""With fewer examples a label than this, half the neighbourhood does as well, four times faster."""
KERNEL_SHARPNESS = 1.5
RIDGE = 0.05
PROTOTYPE_WEIGHT = 0.7
OUT_OF_SCOPE_CODE = 0
"""Label 0 is always `out_of_scope`, with or without examples."""

SIGNALS = ("nearest", "prototype", "tightness", "vote", "spelling", "crowd", "length", "labels")


@dataclass(frozen=True)
class Voting:
    k: int = NEIGHBORHOOD
    weighting: str = "ridge"


@dataclass(frozen=True)
class Evidence:
    rows: Ints
    """The nearest examples, nearest first."""
    similarities: Floats
    labels: Ints
    """The labels among them, best first."""
    scores: Floats
    signals: Floats
    """`SIGNALS` for the best in-scope label: how well the message fits it."""
    support: int
    """That label's number of examples."""


def gather_evidence(
    index: Index, texts: Sequence[str], points: Floats, voting: Voting, allowed: Mask
) -> Iterator[Evidence]:
    """Weigh each message against the allowed rows. At least one must be in scope."""
    label_count = np.count_nonzero(index.counts[OUT_OF_SCOPE_CODE + 1 :])
    few = index.counts.sum() < FEW_EXAMPLES * label_count
    size = NEIGHBORHOOD // 2 if few and voting.k == NEIGHBORHOOD else max(voting.k, NEIGHBORHOOD)
    found = index.candidates(points, size, allowed)
    for text, point, rows in zip(texts, points, found, strict=True):
        if not index.labels[rows].any():  # deep among out-of-scope examples: reach past them
            (more,) = index.candidates(point[None], 1, allowed & (index.labels > 0))
            rows = np.concatenate([rows[: size - len(more)], more])
        yield _evidence(index, text, point, rows, voting, label_count)


def _evidence(
    index: Index, text: str, point: Floats, rows: Ints, voting: Voting, label_count: int
) -> Evidence:
    around = index.points.take(rows)
    similarities = around @ point
    order = largest(similarities, len(rows))
    rows, around, similarities = rows[order], around[order], similarities[order]
    labels, firsts, members = np.unique(index.labels[rows], return_index=True, return_inverse=True)
    nearest = similarities[firsts]
    prototypes = index.prototypes.take(index.prototype_rows[labels])
    typicality = prototypes @ point
    # Out-of-scope examples have nothing in common, so their mean says nothing.
    typicality = np.where(labels == OUT_OF_SCOPE_CODE, nearest, typicality)

    voters = voting.k if voting.weighting == "ridge" else NEIGHBORHOOD
    weights = _ridge_weights(around[:voters], similarities[:voters])
    votes = np.bincount(members[:voters], weights, len(labels))
    if voting.weighting == "ridge":
        scores = votes + PROTOTYPE_WEIGHT * typicality
    else:
        scores = _plain_vote(similarities, members, firsts, voting)

    ranked = largest(scores, len(scores))
    best = ranked[labels[ranked] != OUT_OF_SCOPE_CODE][0]
    own = around[members == best]
    spelling = slice(index.space.meaning.stop, None)
    others = nearest[labels != labels[best]]
    signals = [
        nearest[best],
        typicality[best],
        (own @ prototypes[best]).mean(),
        votes[best],
        (own[:, spelling] @ point[spelling]).max() / max(index.space.lexical_weight, 1e-6),
        others.max(initial=0),
        np.log(min(1 + len(words(text)), 40)),
        np.log(min(label_count, 150)),
    ]
    support = int(index.counts[labels[best]])
    return Evidence(rows, similarities, labels[ranked], scores[ranked], np.array(signals), support)


def _ridge_weights(around: Floats, similarities: Floats) -> Floats:
    """Kernel ridge regression on the neighbourhood: near-copies share one vote between them."""
    kernel = np.exp(KERNEL_SHARPNESS * (around @ around.T - 1))
    np.fill_diagonal(kernel, 1 + RIDGE)
    weights: Floats = sposv(kernel, np.exp(KERNEL_SHARPNESS * (similarities - 1)))[1]
    return weights


def _plain_vote(similarities: Floats, members: Ints, firsts: Ints, voting: Voting) -> Floats:
    """The textbook k-NN vote. A label's nearest example breaks ties and ranks the outsiders."""
    weights = np.ones_like(similarities) if voting.weighting == "uniform" else similarities.clip(0)
    weights[voting.k :] = 0
    weights[firsts] = similarities[firsts]
    scores: Floats = np.bincount(members, weights) * 2 / np.sqrt(voting.k)
    return scores
