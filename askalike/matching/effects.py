"""Which stored examples a change would draw to another label."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from askalike.matching.scoring import gather_evidence
from askalike.matching.snapshot import Snapshot
from askalike.matching.threads import single_threaded

NEAR_EACH, MAX_CHECKED = 20, 80


@dataclass(frozen=True)
class Effect:
    text: str
    label: Any
    becomes: Any


@single_threaded()
def effects(before: Snapshot, after: Snapshot, changed: Sequence[str]) -> list[Effect]:
    """Hold out each example near the changed texts, and see who would claim it before and after."""
    index = before.index
    points = index.space.points(changed, before.encoder.encode(changed))
    near = [
        rows.tolist()
        for rows in index.candidates(changed, points, NEAR_EACH, index.alive & ~index.is_name)
    ]
    by_rank = (rows[rank] for rank in range(2 * NEAR_EACH) for rows in near if rank < len(rows))
    found = []
    for row in list(dict.fromkeys(by_rank))[:MAX_CHECKED]:
        text, label = index.texts[row], before.labels[index.labels[row]]
        if after.holds(text, label) and index.counts[index.labels[row]] > 1:
            point = index.points.take(np.array([row]))
            if _claimant(before, text, point) == label != (now := _claimant(after, text, point)):
                found.append(Effect(text, label, now))
    return found


def _claimant(snapshot: Snapshot, text: str, point: Any) -> Any:
    others = snapshot.index.alive.copy()
    others[snapshot.rows_like(text)] = False
    if not snapshot.index.labels[others].any():
        return None
    (evidence,) = gather_evidence(snapshot.index, [text], point, snapshot.voting, others)
    return snapshot.labels[evidence.labels[0]]
