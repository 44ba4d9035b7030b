"""Linear maps that bring paraphrases together."""

import numpy as np

from askalike.vectors import Floats, Ints, group_means

SHRINKAGE = 6.0


def whitening(vectors: Floats, labels: Ints) -> Floats:
    """Return the (d, d) map that damps the directions in which paraphrases differ."""
    residuals = vectors - group_means(vectors, labels, labels.max() + 1)[labels]
    variances, directions = np.linalg.eigh(residuals.T @ residuals)
    if variances.sum() < 1e-6:  # one example a label
        return np.eye(vectors.shape[1], dtype=np.float32)
    # A handful of paraphrases shows little of how others differ, so they move the map less.
    paraphrases = len(labels) - len(np.unique(labels))
    floor = SHRINKAGE * variances.mean() * max(1.0, vectors.shape[1] / (2 * paraphrases))
    damping = np.sqrt(floor / (np.maximum(variances, 0) + floor))
    matrix: Floats = ((directions * damping) @ directions.T).astype(np.float32)
    return matrix
