"""Laying points out on a page."""

import warnings

import numpy as np
from threadpoolctl import threadpool_limits

from askalike.vectors import Floats, Vectors, products


def pca_map(points: Vectors, dimensions: int = 2) -> Floats:
    """Project on the principal components. Through the (n, n) products, so sparse stays sparse."""
    gram = products(points, points).astype(float)
    gram = gram - gram.mean(axis=0) - gram.mean(axis=1, keepdims=True) + gram.mean()
    variances, directions = np.linalg.eigh(gram)
    found = (directions * np.sqrt(variances.clip(0)))[:, ::-1][:, :dimensions]
    return np.pad(found, ((0, 0), (0, dimensions - found.shape[1])))


def tsne_map(similarities: Floats, start: Floats, perplexity: float = 20) -> Floats:
    """Lay out (n, n) similarities, from a PCA map of as many dimensions as are wanted."""
    from sklearn.manifold import TSNE

    if len(start) < 5 or not start.any():
        return start
    layout = TSNE(
        start.shape[1],
        metric="precomputed",
        init=1e-4 * start / start[:, 0].std(),
        perplexity=min(perplexity, (len(start) - 1) / 3),
        learning_rate=20 if len(start) < 200 else 50,
        random_state=0,
    )
    # On so few points, threads only wait for one another.
    with warnings.catch_warnings(), threadpool_limits(1):
        warnings.simplefilter("ignore")
        found: Floats = layout.fit_transform(np.sqrt((1 - similarities).clip(0)))
    return found


def within_frame(places: Floats) -> Floats:
    """Centre the places at 0.5 and fit them between 0 and 1, keeping their proportions."""
    low, high = places.min(axis=0), places.max(axis=0)
    framed: Floats = 0.5 + (places - (low + high) / 2) / max(float((high - low).max()), 1e-9)
    return framed
