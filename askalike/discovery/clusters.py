"""Clusters as they are saved: enough to place a new message, and none of the old ones."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_matrix

from askalike.discovery.clustering import UNASSIGNED, cluster
from askalike.encoders import Encoder
from askalike.errors import AskalikeError
from askalike.matching.archive import encoder_header, read_archive, restored_encoder, write_archive
from askalike.matching.lexical import fit_idf
from askalike.matching.space import LearnedSpace
from askalike.progress import blocks
from askalike.vectors import Floats, Ints, group_sums, is_sparse, squares, unit

MAX_CLUSTERED = 8000
"""More messages than this are clustered by a sample, and the rest join the nearest cluster."""
MAX_CLUSTERS = 2000
LEXICAL_WEIGHT = 0.15
FOLDED_WIDTH, MIN_KNOWN = 768, 0.1
MIN_SIZE = 3
OUTLIER = 0.25
"""A message is left out if it fits its cluster less than this share of the usual fit."""
TEXTS_AT_ONCE = 4096


@dataclass(frozen=True)
class Placed:
    """For each text: its cluster or `UNASSIGNED`, and how near it is to each of the nearest."""

    clusters: Ints
    nearby: Ints
    """(n, 3) clusters, the text's own first."""
    closeness: Floats
    residues: Floats
    """(n, 3): where the text lies within its cluster, along three fixed directions."""

    @property
    def fits(self) -> Floats:
        return self.closeness[:, 0]


@dataclass(frozen=True)
class Clusters:
    encoder: Encoder
    space: LearnedSpace
    centers: Floats
    least_fit: float
    names: Sequence[str] = ()

    def points(self, texts: Sequence[str]) -> Floats:
        vectors = _dense(self.encoder, texts)
        points: Floats = self.space.points(texts, vectors) * vectors.any(axis=1, keepdims=True)
        return points

    def place(self, texts: Sequence[str]) -> Placed:
        parts = [self._placed(self.points(some)) for some in _in_blocks(texts)]
        return _joined(parts)

    def save(self, path: str | os.PathLike[str]) -> None:
        header = {
            **encoder_header(self.encoder),
            "least_fit": self.least_fit,
            "names": list(self.names),
        }
        arrays = {"center": self.space.center, "idf": self.space.idf, "centers": self.centers}
        write_archive(path, "set of clusters", header, arrays)

    @classmethod
    def load(cls, path: str | os.PathLike[str], encoder: str | None = None) -> "Clusters":
        header, arrays = read_archive(path, "set of clusters")
        loaded = restored_encoder(header, encoder, str(path))
        space = _space(arrays["center"], arrays["idf"])
        return cls(loaded, space, arrays["centers"], header["least_fit"], header["names"])

    def _placed(self, points: Floats, known: Ints | None = None) -> Placed:
        similarities, rows = points @ self.centers.T, np.arange(len(points))
        own = similarities.argmax(axis=1) if known is None else known.clip(0)
        fits = similarities[rows, own]
        ranked = similarities.copy()
        ranked[rows, own] = np.inf
        nearby = np.argsort(-ranked, axis=1)[:, :3]
        fitting = (fits >= self.least_fit) & points.any(axis=1)
        clusters = np.where(fitting, own, UNASSIGNED) if known is None else known
        directions = np.random.default_rng(0).normal(size=(points.shape[1], 3)).astype(np.float32)
        residues = points @ directions - fits[:, None] * (self.centers @ directions)[own]
        return Placed(clusters, nearby, np.take_along_axis(similarities, nearby, 1), residues)


def find_clusters(
    texts: Sequence[str], copies: Ints, encoder: Encoder, count: int | None, algorithm: str
) -> tuple[Clusters, Placed]:
    """Return the clusters, largest first. `copies` says how often each text was sent."""
    if (count or 0) > min(len(texts), MAX_CLUSTERS):
        raise AskalikeError(
            f"{len(texts):,} different messages cannot make {count:,} clusters. Ask for "
            f"{min(len(texts), MAX_CLUSTERS):,} at most."
        )
    order = np.random.default_rng(0).permutation(len(texts))
    is_common = copies >= max(MIN_SIZE, copies.sum() / 1000)
    if len(texts) > MAX_CLUSTERED:  # the sample must not miss them
        order = order[np.argsort(~is_common[order], kind="stable")]
    sample, rest = ([texts[row] for row in rows] for rows in np.split(order, [MAX_CLUSTERED]))
    encoder = encoder.fitted(sample)
    vectors = _dense(encoder, sample)
    readable = vectors.any(axis=1)
    if not readable.any():
        raise AskalikeError(
            f'"{encoder.spec}" can read none of these messages. Try --encoder tfidf.'
        )
    # A few messages may all be of one topic, which their mean would then cancel.
    center = unit(vectors[readable]).sum(axis=0) / (int(readable.sum()) + 20)
    space = _space(center, fit_idf(sample))
    points = space.points(sample, vectors) * readable[:, None]
    found = np.full(len(sample), UNASSIGNED)
    found[readable] = cluster(points[readable], count, algorithm)
    found, least_fit = _without_outliers(points, found, keep_all=bool(count))
    if not count:  # a message that many send word for word is a topic, even if none is like it
        lone = np.flatnonzero((found == UNASSIGNED) & readable & is_common[order[: len(sample)]])
        found[lone] = found.max() + 1 + np.arange(len(lone))
    if (found == UNASSIGNED).all():
        raise AskalikeError("No messages are alike enough to form a topic. Give more of them.")
    kept = found != UNASSIGNED
    centers = unit(group_sums(points[kept], found[kept], found.max() + 1))
    clusters = Clusters(encoder, space, centers, least_fit)
    placed = _joined([clusters._placed(points, found), *([clusters.place(rest)] if rest else [])])
    back = np.argsort(order)
    placed = Placed(*(column[back] for column in vars(placed).values()))
    return _largest_first(clusters, placed, copies)


def _largest_first(clusters: Clusters, placed: Placed, copies: Ints) -> tuple[Clusters, Placed]:
    kept = placed.clusters != UNASSIGNED
    sizes = np.bincount(placed.clusters[kept], copies[kept], len(clusters.centers))
    order = np.argsort(-sizes, kind="stable")
    renumbered = np.append(np.argsort(order), UNASSIGNED)
    placed = replace(placed, clusters=renumbered[placed.clusters], nearby=renumbered[placed.nearby])
    return replace(clusters, centers=clusters.centers[order]), placed


def _without_outliers(points: Floats, found: Ints, keep_all: bool) -> tuple[Ints, float]:
    """A message's fit is to the others in its cluster, or a lone one would fit perfectly."""
    kept = found != UNASSIGNED
    if not kept.any():
        return found, 0.0
    others = group_sums(points[kept], found[kept], found.max() + 1)[found] - points
    fits = np.einsum("ij,ij->i", unit(others), points)
    least_fit = max(OUTLIER * float(np.median(fits[kept])), 0.0)
    inliers = kept & (fits >= least_fit)
    sizes = np.bincount(found[inliers], minlength=found.max() + 1)[found]
    if keep_all:  # as many clusters as were asked for
        inliers |= kept & (sizes == 0)
    else:
        inliers &= sizes >= min(MIN_SIZE, max(2, len(points) // 10))
    renumbered = np.full(len(found), UNASSIGNED)
    renumbered[inliers] = np.unique(found[inliers], return_inverse=True)[1]
    return renumbered, least_fit


def _space(center: Floats, idf: Floats) -> LearnedSpace:
    return LearnedSpace(center, np.eye(len(center), dtype=np.float32), idf, LEXICAL_WEIGHT)


def _dense(encoder: Encoder, texts: Sequence[str]) -> Floats:
    """Not through the disk cache: these are customers' words. Sparse rows are folded by hashing."""
    vectors = encoder.encode(texts)
    if is_sparse(vectors):
        known = unit(vectors)[:, : len(encoder.state["terms"])]
        vectors = known.multiply((squares(known) >= MIN_KNOWN)[:, None]).tocsr()
        columns, signs = np.divmod(
            np.random.RandomState(0).randint(2 * FOLDED_WIDTH, size=vectors.shape[1]), 2
        )
        parts = (2 * signs - 1).astype(np.float32), columns, np.arange(len(columns) + 1)
        vectors = (vectors @ csr_matrix(parts, (len(columns), FOLDED_WIDTH))).toarray()
    dense: Floats = vectors
    return dense


def _in_blocks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    return (texts[block] for block in blocks(len(texts), TEXTS_AT_ONCE, "Assigning"))


def _joined(parts: Sequence[Placed]) -> Placed:
    return Placed(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))
