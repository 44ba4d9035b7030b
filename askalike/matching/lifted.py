"""A linear map trained with the lifted structure loss (Song et al. 2016, "Deep Metric Learning
via Lifted Structured Feature Embedding")."""

import numpy as np

from askalike.matching.transforms import whitening
from askalike.vectors import Floats, Ints

MARGIN = 1.0
SCALE = 12.0
"""Unit vectors lie at most 2 apart, too little for the loss's soft maximum to pick out rivals."""
LABELS_PER_BATCH, EXAMPLES_PER_LABEL = 64, 4
STEPS, LEARNING_RATE = 10, 2.5e-3
"""Few steps are enough: more of them fit the examples and not their paraphrases."""
ENOUGH_PARAPHRASES = 300


def lifted_loss(matrix: Floats, vectors: Floats, labels: Ints) -> tuple[float, Floats]:
    """Return the loss of a batch under the (d, d) map, and its gradient."""
    mapped = vectors @ matrix
    lengths = np.linalg.norm(mapped, axis=1, keepdims=True) + 1e-12
    points = mapped / lengths
    distances = np.sqrt(np.maximum(2 - 2 * points @ points.T, 1e-6))
    same = labels[:, None] == labels
    pairs = same & ~np.eye(len(labels), dtype=bool)
    if same.all() or not pairs.any():
        return 0.0, np.zeros_like(matrix)
    threats = np.exp(MARGIN - SCALE * distances) * ~same
    pair_threats = threats.sum(axis=1)[:, None] + threats.sum(axis=1)
    violations = np.maximum(np.log(pair_threats) + SCALE * distances, 0) * pairs
    slopes = violations / pairs.sum()
    loss = (violations * slopes).sum() / 2

    by_distance = SCALE * (slopes - 2 * (slopes / pair_threats).sum(axis=1)[:, None] * threats)
    by_product = -by_distance / distances
    by_point = (by_product + by_product.T) @ points
    by_mapped = (by_point - points * (by_point * points).sum(axis=1, keepdims=True)) / lengths
    return float(loss), vectors.T @ by_mapped


def lifted(vectors: Floats, labels: Ints) -> Floats:
    """Return the (d, d) map, trained by Adam from the whitening."""
    start = whitening(vectors, labels)
    # Adam's steps are as long for three examples as for three thousand, so shorten them.
    rate = LEARNING_RATE * min(1, (len(labels) - len(np.unique(labels))) / ENOUGH_PARAPHRASES)
    if not rate:
        return start
    order = np.argsort(labels, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    random = np.random.default_rng(0)
    matrix, mean, square = start.copy(), np.zeros_like(start), np.zeros_like(start)
    for step in range(1, STEPS + 1):
        chosen = random.permutation(len(groups))[:LABELS_PER_BATCH]
        batch = np.concatenate([random.permutation(groups[g])[:EXAMPLES_PER_LABEL] for g in chosen])
        _, gradient = lifted_loss(matrix, vectors[batch], labels[batch])
        mean += 0.1 * (gradient - mean)
        square += 0.001 * (gradient**2 - square)
        size = np.sqrt(square / (1 - 0.999**step)) + 1e-8
        matrix -= rate * mean / (1 - 0.9**step) / size
    return matrix
