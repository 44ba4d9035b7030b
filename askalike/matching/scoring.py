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
from askalike.vectors import Floats, Ints, Mask, Vectors, is_sparse, largest, products

WEIGHTINGS = ("ridge", "distance", "uniform")
NEIGHBORHOOD = 96
FEW_EXAMPLES = 20
"""With fewer examples a label than this, half the neighbourhood does as well, four times faster."""
COSTLY_NEIGHBORHOOD = 8
"""For a measure that solves a problem for each pair."""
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
    is_readable: bool
    """Whether the message has a word that the encoder knows."""


def gather_evidence(
    index: Index, texts: Sequence[str], points: Vectors, voting: Voting, allowed: Mask
) -> Iterator[Evidence]:
    """Weigh each message against the allowed rows. At least one must be in scope."""
    label_count = np.count_nonzero(index.counts[OUT_OF_SCOPE_CODE + 1 :])
    few = index.counts.sum() < FEW_EXAMPLES * label_count
    size = NEIGHBORHOOD // 2 if few and voting.k == NEIGHBORHOOD else max(voting.k, NEIGHBORHOOD)
    size = size if index.space.has_kernel else max(voting.k, COSTLY_NEIGHBORHOOD)
    for at, rows in enumerate(index.candidates(texts, points, size, allowed)):
        text, point = texts[at], points[at : at + 1]
        if not index.labels[rows].any():  # deep among out-of-scope examples: reach past them
            (more,) = index.candidates([text], point, 1, allowed & (index.labels > 0))
            rows = np.concatenate([rows[: size - len(more)], more])
        yield _evidence(index, text, point, rows, voting, label_count)


def _evidence(
    index: Index, text: str, point: Vectors, rows: Ints, voting: Voting, label_count: int
) -> Evidence:
    space, around = index.space, index.points.take(rows)
    similarities = index.similarities(text, point, rows, around)
    order = largest(similarities, len(rows))
    rows, around, similarities = rows[order], around[order], similarities[order]
    labels, firsts, members = np.unique(index.labels[rows], return_index=True, return_inverse=True)
    nearest = similarities[firsts]
    prototypes = index.prototypes.take(index.prototype_rows[labels])
    typicality = space.similarities(prototypes, point)[:, 0]
    # Out-of-scope examples have nothing in common, so their mean says nothing.
    typicality = np.where(labels == OUT_OF_SCOPE_CODE, nearest, typicality)

    voters = voting.k if voting.weighting == "ridge" else NEIGHBORHOOD
    weights = similarities[:voters] / len(rows)
    if space.has_kernel:
        between = around[:voters]
        weights = _ridge_weights(space.similarities(between, between), similarities[:voters])
    votes = np.bincount(members[:voters], weights, len(labels))
    if voting.weighting == "ridge":
        scores = votes + PROTOTYPE_WEIGHT * typicality
    else:
        scores = _plain_vote(similarities, members, firsts, voting)

    ranked = largest(scores, len(scores))
    best = ranked[labels[ranked] != OUT_OF_SCOPE_CODE][0]
    own = around[members == best]
    others = nearest[labels != labels[best]]
    signals = [
        nearest[best],
        typicality[best],
        space.similarities(own, prototypes[best : best + 1]).mean(),
        votes[best],
        space.likeness_in_spelling(own, point),
        others.max(initial=0),
        np.log(min(1 + len(words(text)), 40)),
        np.log(min(label_count, 150)),
    ]
    support = int(index.counts[labels[best]])
    # A sparse encoder has a column for any word, so only the examples can tell which are known.
    readable = not is_sparse(point) or bool(products(around, point).any())
    return Evidence(
        rows, similarities, labels[ranked], scores[ranked], np.array(signals), support, readable
    )


def _ridge_weights(between: Floats, similarities: Floats) -> Floats:
    """Kernel ridge regression on the neighbourhood: near-copies share one vote between them."""
    kernel = np.exp(KERNEL_SHARPNESS * (between - 1))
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
