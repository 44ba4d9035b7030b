"""Where each message goes on the report's maps."""

from typing import Any

import numpy as np

from askalike.discovery.topics import Discovery
from askalike.maps import pca_map, tsne_map, within_frame
from askalike.vectors import Floats, evenly

MAX_DOTS, MAX_TEXT = 5000, 200
PULL = 8.0
"""How much more a nearer cluster draws a message than a farther one."""


def map_data(found: Discovery) -> dict[str, Any]:
    """Lay out the clusters' centres, then each message among its nearest: linear in messages."""
    rows = evenly(list(range(len(found.texts))), MAX_DOTS)
    centers, placed = found.clusters.centers, found.placed
    closeness = placed.closeness[rows]
    pulls = np.exp(PULL * (closeness - closeness[:, :1]).clip(max=0))
    pulls /= pulls.sum(axis=1, keepdims=True)

    def places(dimensions: int) -> Floats:
        start = pca_map(centers, dimensions)
        layout = within_frame(tsne_map(centers @ centers.T, start, perplexity=8))
        room = 0.12 / len(centers) ** (1 / dimensions)
        between = (pulls[..., None] * layout[placed.nearby[rows]]).sum(axis=1)
        return within_frame(between + room * placed.residues[rows, :dimensions])

    numbers = np.hstack([places(2), places(3)]).round(3).tolist()
    dots = [
        [int(placed.clusters[row]), found.texts[row][:MAX_TEXT], *place]
        for row, place in zip(rows, numbers, strict=True)
    ]
    return {"names": list(found.clusters.names), "dots": dots}
