"""Imitating unseen messages with the training data alone."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from askalike.matching.calibration import Kind, Trial, odds
from askalike.matching.index import Examples, Index
from askalike.matching.scoring import OUT_OF_SCOPE_CODE, Voting, gather_evidence
from askalike.matching.space import Space
from askalike.vectors import Ints, Mask, Vectors, squares

FOLDS = 5
MAX_HELD_OUT = 1000
MAX_EXAMPLES = 20_000


def cross_validate(
    examples: Examples,
    unseen: Mask,
    fit_space: Callable[[Examples], Space],
    voting: Voting,
    off_topic: tuple[Sequence[str], Vectors],
) -> list[Trial]:
    """Hold out examples to imitate new phrasings, and whole labels to imitate near misses.

    Only `unseen` rows are held out: an encoder tuned on an example finds it too easy.
    """
    folds = _folds(examples, unseen)
    in_sample = _sample_of_labels(examples.labels)
    trials: list[Trial] = []
    budget = MAX_HELD_OUT
    label_count = len(np.setdiff1d(examples.labels, [OUT_OF_SCOPE_CODE]))
    groups = int(np.clip(label_count, FOLDS, 2 * FOLDS))
    for fold in range(FOLDS):
        # The transform must not see a hidden label either: it would push it out of the way.
        hidden = (examples.labels % groups == fold) & (examples.labels != OUT_OF_SCOPE_CODE)
        hidden &= label_count > 1
        random = np.random.default_rng(fold)
        held = random.permutation(np.flatnonzero((folds == fold) & in_sample & ~hidden))[:budget]
        if not len(held):
            continue
        budget -= len(held)
        missed = random.permutation(np.flatnonzero((folds >= 0) & hidden))[: 10 + len(held) // 2]
        kept = examples.take(np.setdiff1d(np.flatnonzero(in_sample & ~hidden), held))
        index = Index.build(fit_space(kept), kept, approximate=False)
        if not trials:
            trials += try_messages(index, *off_topic, voting, Kind.OFF_TOPIC)
        for kind, rows in ((Kind.PARAPHRASE, held), (Kind.NEAR_MISS, missed)):
            some = examples.take(rows)
            trials += try_messages(index, some.texts, some.vectors, voting, kind, some.labels)
    return weighted(trials, label_count)


def try_messages(
    index: Index,
    texts: Sequence[str],
    vectors: Vectors,
    voting: Voting,
    kind: Kind,
    labels: Ints | None = None,
) -> list[Trial]:
    found = gather_evidence(index, texts, index.space.points(texts, vectors), voting, index.alive)
    right = np.full(len(texts), -1) if labels is None or kind is not Kind.PARAPHRASE else labels
    return [Trial(kind, evidence, int(label)) for evidence, label in zip(found, right, strict=True)]


def weighted(trials: Sequence[Trial], label_count: int) -> list[Trial]:
    """Weigh the kinds of trial as often as they come in real traffic."""
    counts = Counter(trial.kind for trial in trials)
    scale = counts[Kind.PARAPHRASE]
    each = {kind: odds(kind, label_count) * scale / count for kind, count in counts.items()}
    return [replace(trial, weight=each[trial.kind]) for trial in trials]


def _folds(examples: Examples, unseen: Mask) -> Ints:
    """Deal each label's examples over the folds. Rows that must stay get -1."""
    real = ~examples.is_name & (examples.labels != OUT_OF_SCOPE_CODE)
    has_twin = np.bincount(examples.labels, real)[examples.labels] > 1
    rows = np.flatnonzero(real & has_twin & unseen & (squares(examples.vectors) > 0))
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
