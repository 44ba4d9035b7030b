"""Saving and loading a snapshot."""

import os
from dataclasses import asdict
from typing import Any

from askalike.encoders import Encoder, load_encoder
from askalike.matching.archive import describe_encoder, read_archive, require_encoder, write_archive
from askalike.matching.calibration import Calibration
from askalike.matching.index import Examples, Index
from askalike.matching.scoring import Voting
from askalike.matching.snapshot import Snapshot
from askalike.matching.space import Space


def save_snapshot(
    path: str | os.PathLike[str], snapshot: Snapshot, settings: dict[str, Any]
) -> None:
    examples, space = snapshot.index.examples(), snapshot.index.space
    header = {
        "settings": settings,
        "encoder": describe_encoder(snapshot.encoder),
        "voting": asdict(snapshot.voting),
        "calibration": snapshot.calibration.to_dict(),
        "lexical_weight": space.lexical_weight,
        "labels": list(snapshot.labels),
        "described": sorted(snapshot.described),
        "texts": examples.texts,
    }
    arrays = {
        "labels": examples.labels,
        "is_name": examples.is_name,
        "vectors": examples.vectors,
        "center": space.center,
        "transform": space.transform,
        "idf": space.idf,
    }
    write_archive(path, "matcher", header, arrays)


def load_snapshot(
    path: str | os.PathLike[str], encoder: str | os.PathLike[str] | Encoder | None
) -> tuple[Snapshot, dict[str, Any]]:
    header, arrays = read_archive(path, "matcher")
    loaded = load_encoder(encoder or header["encoder"]["spec"])
    require_encoder(header["encoder"], loaded, "This model")
    space = Space(arrays["center"], arrays["transform"], arrays["idf"], header["lexical_weight"])
    examples = Examples(header["texts"], arrays["labels"], arrays["is_name"], arrays["vectors"])
    snapshot = Snapshot.of(
        loaded,
        Index.build(space, examples),
        Voting(**header["voting"]),
        Calibration.from_dict(header["calibration"]),
        header["labels"],
        header["described"],
    )
    return snapshot, header["settings"]
