"""Saving and loading a snapshot."""

import os
from dataclasses import asdict
from typing import Any

from askalike.encoders import Encoder
from askalike.matching.archive import encoder_header, read_archive, restored_encoder, write_archive
from askalike.matching.calibration import Calibration
from askalike.matching.index import Examples, Index
from askalike.matching.measures import PlainSpace
from askalike.matching.scoring import Voting
from askalike.matching.snapshot import Snapshot
from askalike.matching.space import LearnedSpace, Space
from askalike.vectors import Floats, is_sparse


def save_snapshot(
    path: str | os.PathLike[str], snapshot: Snapshot, settings: dict[str, Any]
) -> None:
    examples, space = snapshot.index.examples(), snapshot.index.space
    header: dict[str, Any] = {
        "settings": settings,
        **encoder_header(snapshot.encoder),
        "voting": asdict(snapshot.voting),
        "calibration": snapshot.calibration.to_dict(),
        "labels": list(snapshot.labels),
        "described": sorted(snapshot.described),
        "texts": examples.texts,
    }
    arrays = {"labels": examples.labels, "is_name": examples.is_name}
    if not is_sparse(examples.vectors):  # counting words again is as quick as reading them
        arrays["vectors"] = examples.vectors
    if isinstance(space, LearnedSpace):
        header["lexical_weight"] = space.lexical_weight
        arrays |= {"center": space.center, "transform": space.transform, "idf": space.idf}
    elif isinstance(space, PlainSpace):
        header |= {"measure": space.measure, "spread": space.spread}
    write_archive(path, "matcher", header, arrays)


def load_snapshot(
    path: str | os.PathLike[str], encoder: str | os.PathLike[str] | Encoder | None
) -> tuple[Snapshot, dict[str, Any]]:
    header, arrays = read_archive(path, "matcher")
    loaded = restored_encoder(header, encoder, "This model")
    vectors = arrays["vectors"] if "vectors" in arrays else loaded.encode(header["texts"])
    examples = Examples(header["texts"], arrays["labels"], arrays["is_name"], vectors)
    snapshot = Snapshot.of(
        loaded,
        Index.build(_space(header, arrays, loaded), examples),
        Voting(**header["voting"]),
        Calibration.from_dict(header["calibration"]),
        header["labels"],
        header["described"],
    )
    return snapshot, header["settings"]


def _space(header: dict[str, Any], arrays: dict[str, Floats], encoder: Encoder) -> Space:
    if "transform" in arrays:
        parts = arrays["center"], arrays["transform"], arrays["idf"]
        return LearnedSpace(*parts, header["lexical_weight"])
    if header["measure"] == "wmd":
        from askalike.matching.movers import MoverSpace

        return MoverSpace("wmd", header["spread"], encoder)
    return PlainSpace(header["measure"], header["spread"])
