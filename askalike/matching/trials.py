"""Imitating unseen messages with the training data alone."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from askalike.matching.calibration import Kind, Trial, odds
from askalike.matching.index import Examples, Index
from askalike.matching.scoring import OUT_OF_SCOPE_CODE, Voting, gather_evidence
from askalike.matching.space import Space
from askalike.vectors import Floats, Ints, Mask

FOLDS = 5
MAX_HELD_OUT = 1000
MAX_EXAMPLES = 20_000
LABEL_GROUPS = 10


def cross_validate(
    examples: Examples,
    unseen: Mask,
    fit_space: Callable[[Examples], Space],
    voting: Voting,
    off_topic: tuple[Sequence[str], Floats],
) -> list[Trial]:
    """Hold out examples to imitate new phrasings, and whole labels to imitate near misses.

    Only `unseen` rows are held out: an encoder tuned on an example finds it too easy.
    """
    folds = _folds(examples, unseen)
    in_sample = _sample_of_labels(examples.labels)
    trials: list[Trial] = []
    budget = MAX_HELD_OUT
    for fold in range(FOLDS):
        held = np.flatnonzero((folds == fold) & in_sample)
        held = np.random.default_rng(fold).permutation(held)[:budget]
        if not len(held):
            continue
        budget -= len(held)
        kept = examples.take(np.setdiff1d(np.flatnonzero(in_sample), held))
        index = Index.build(fit_space(kept), kept, approximate=False)
        if not trials:
            trials += try_messages(index, *off_topic, voting, Kind.OFF_TOPIC)
        trials += _try_held_out(index, examples.take(held), voting)
    return weighted(trials, len(np.unique(examples.labels)))


def try_messages(
    index: Index,
    texts: Sequence[str],
    vectors: Floats,
    voting: Voting,
    kind: Kind,
    labels: Ints | None = None,
) -> list[Trial]:
    allowed = index.alive
    if kind is Kind.NEAR_MISS and labels is not None:
        allowed, labels = allowed & ~np.isin(index.labels, labels), None
    if not index.labels[allowed].any():
        return []
    found = gather_evidence(index, texts, index.space.points(texts, vectors), voting, allowed)
    right = np.full(len(texts), -1) if labels is None else labels
    return [Trial(kind, evidence, int(label)) for evidence, label in zip(found, right, strict=True)]


def weighted(trials: Sequence[Trial], label_count: int) -> list[Trial]:
    """Weigh the kinds of trial as often as they come in real traffic."""
    counts = Counter(trial.kind for trial in trials)
    scale = counts[Kind.PARAPHRASE]
    each = {kind: odds(kind, label_count) * scale / count for kind, count in counts.items()}
    return [replace(trial, weight=each[trial.kind]) for trial in trials]


def _try_held_out(index: Index, held: Examples, voting: Voting) -> Iterator[Trial]:
    yield from try_messages(index, held.texts, held.vectors, voting, Kind.PARAPHRASE, held.labels)
    for group in range(LABEL_GROUPS):
        part = held.take(np.flatnonzero(held.labels % LABEL_GROUPS == group)[::2])
        yield from try_messages(
            index, part.texts, part.vectors, voting, Kind.NEAR_MISS, part.labels
        )


def _folds(examples: Examples, unseen: Mask) -> Ints:
    """Deal each label's examples over the folds. Rows that must stay get -1."""
    real = ~examples.is_name & (examples.labels != OUT_OF_SCOPE_CODE)
    has_twin = np.bincount(examples.labels, real)[examples.labels] > 1
    rows = np.flatnonzero(real & has_twin & unseen & examples.vectors.any(axis=1))
    rows = np.random.default_rng(0).permutation(rows)
    rows = rows[np.argsort(examples.labels[rows], kind="stable")]
    folds = np.full(len(real), -1)
    folds[rows] = np.arange(len(rows)) % FOLDS
    return folds


def _sample_of_labels(labels: Ints) -> Mask:
    """Past `MAX_EXAMPLES`, whole labels are left out, so that the cost stops growing."""
    counts = np.bincount(labels)
    order = np.random.default_rng(0).permutation(len(counts))
    before = np.cumsum(counts[order]) - counts[order]
    return np.isin(labels, order[: max(np.searchsorted(before, MAX_EXAMPLES), 3)])
