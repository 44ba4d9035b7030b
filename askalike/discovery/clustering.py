"""Grouping unit vectors."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_matrix
from scipy.spatial.distance import squareform

from askalike.errors import AskalikeError, unknown_name
from askalike.vectors import Floats, Ints, group_sums, unit

ALGORITHMS = ("agglomerative", "kmeans", "hdbscan")
UNASSIGNED = -1
SMOOTHING_STEPS, REFINING_STEPS = 6, 5
NEAR_COPY = 0.8
NEARLY_AS_GOOD = 0.95
"""The silhouette rises slowly for long, so the fewest clusters that come this close are chosen."""


def cluster(points: Floats, count: int | None = None, algorithm: str = "agglomerative") -> Ints:
    """Return each point's cluster. Time and memory grow with the square of their number."""
    require_algorithm(algorithm, count)
    if len(points) < 3 or (count or 0) >= len(points):
        return np.arange(len(points)) * (count != 1)
    # Averaging each point with its neighbours, again and again, draws a topic together.
    links = _neighbour_links(points)
    smooth = lightly = unit(links @ points)
    for _ in range(SMOOTHING_STEPS - 1):
        smooth = unit(links @ smooth)
    if algorithm == "hdbscan":
        return _by_density(smooth)
    if algorithm == "kmeans" and count:
        return _kmeans(smooth, count)
    tree = linkage(squareform(_distances(smooth), checks=False), "ward")

    def cut(clusters: int) -> Ints:
        found: Ints = fcluster(tree, clusters, "maxclust") - 1
        return found

    count = count or _best_count(lightly, _originals(points), cut)
    return _kmeans(smooth, count) if algorithm == "kmeans" else _refined(smooth, cut(count))


def require_algorithm(algorithm: str, count: int | None) -> None:
    if algorithm not in ALGORITHMS:
        raise AskalikeError(unknown_name("algorithm", algorithm, ALGORITHMS))
    if algorithm == "hdbscan" and count:
        raise AskalikeError("HDBSCAN finds the number of clusters itself. Leave out --clusters.")


def largest_group(points: Floats, least_similarity: float) -> Ints:
    """Return the rows of the largest group of near-copies, the most central first."""
    groups = np.zeros(len(points), int)
    if len(points) > 1:
        tree = linkage(squareform(_distances(points) ** 2 / 2, checks=False), "average")
        groups = fcluster(tree, 1 - least_similarity, "distance")
    sizes, overall = np.bincount(groups)[groups], points @ points.mean(axis=0)
    rows = np.flatnonzero(groups == groups[np.lexsort((overall, sizes))[-1]])
    ordered: Ints = rows[np.argsort(-points[rows] @ points[rows].sum(axis=0), kind="stable")]
    return ordered


def _neighbour_links(points: Floats) -> csr_matrix:
    size = len(points)
    count = 1 + min(max(round(math.sqrt(size) / 5), 8), max(size // 8, 1))
    blocks = _product_blocks(points)
    nearest = np.vstack([np.argpartition(-block, count)[:, :count] for block in blocks]).ravel()
    ones, ends = np.ones(len(nearest), np.float32), np.arange(0, len(nearest) + 1, count)
    links = csr_matrix((ones, nearest, ends), (size, size))
    return links + links.T


def _product_blocks(points: Floats) -> Iterator[Floats]:
    return (points[start : start + 1000] @ points.T for start in range(0, len(points), 1000))


def _distances(points: Floats) -> Floats:
    distances: Floats = points @ points.T
    distances *= -2
    distances += 2
    return np.sqrt(distances.clip(0, out=distances), out=distances)


def _originals(points: Floats) -> Ints:
    """Return one row for each set of near-copies: the one that has most of them."""
    near = np.vstack([block >= NEAR_COPY for block in _product_blocks(points)])
    is_copy, originals = np.zeros(len(points), bool), []
    for row in np.argsort(-near.sum(axis=1), kind="stable").tolist():
        if not is_copy[row]:
            originals.append(row)
            is_copy |= near[row]
    return np.array(originals)


def _best_count(points: Floats, originals: Ints, cut: Callable[[int], Ints]) -> int:
    """Near-copies have no say, or each stock phrase would pass for a topic."""
    points = points[originals]
    most = max(2, min(len(points) // 2, round(2.5 * math.sqrt(len(points)))))
    counts = np.unique(np.geomspace(2, most, 40).round().astype(int))
    scores = np.array([_silhouette(points, cut(count)[originals]) for count in counts])
    return int(counts[np.argmax(scores >= min(NEARLY_AS_GOOD * scores.max(), scores.max()))])


def _silhouette(points: Floats, clusters: Ints) -> float:
    """The cosine silhouette from each cluster's sum. scikit-learn's compares every pair."""
    clusters = np.unique(clusters, return_inverse=True)[1]
    sizes, rows = np.bincount(clusters), np.arange(len(points))
    sums = points @ group_sums(points, clusters, len(sizes)).T
    own = (sums[rows, clusters] - 1) / np.maximum(sizes[clusters] - 1, 1)
    sums /= sizes
    sums[rows, clusters] = -1
    rival = sums.max(axis=1)
    scores = (own - rival) / (1 - np.minimum(own, rival)).clip(1e-6)
    return float((scores * (sizes[clusters] > 1)).mean())


def _refined(points: Floats, clusters: Ints) -> Ints:
    """Merging never takes a step back, so let points move to a nearer centre."""
    count = clusters.max() + 1
    for _ in range(REFINING_STEPS):
        moved = (points @ unit(group_sums(points, clusters, count)).T).argmax(axis=1)
        if len(np.unique(moved)) < count:
            break
        clusters = moved
    return clusters


def _kmeans(points: Floats, count: int) -> Ints:
    from sklearn.cluster import KMeans

    found: Ints = KMeans(count, n_init=3, random_state=0).fit_predict(points)
    return found


def _by_density(points: Floats) -> Ints:
    from hdbscan import HDBSCAN

    least = max(2, min(round(math.sqrt(len(points)) / 3.5) + 3, len(points) // 4))
    model = HDBSCAN(least, min_samples=2, metric="precomputed")
    found: Ints = model.fit_predict(_distances(points).astype(float))
    return found
