"""Writing what was taught back into the data files."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from askalike.catalog import Catalog
from askalike.errors import AskalikeError
from askalike.files import atomic_write
from askalike.reading.sources import data_files, read_catalog
from askalike.store.changes import Change
from askalike.teaching.difference import Difference
from askalike.teaching.plan import Plan

ATTEMPTS = 3


@dataclass(frozen=True)
class Export:
    written: list[Path]
    before: Difference
    left: Difference
    """What the files still lack. It stays live."""


def export(paths: Sequence[Path], changes: Sequence[Change], write: bool = True) -> Export:
    """Plan from the files as they are now, and start again if one changes meanwhile."""
    folder = paths[0] if paths[0].is_dir() else paths[0].parent
    for _ in range(ATTEMPTS):
        stored = _contents(paths)
        difference = Difference.of(read_catalog(paths), changes)
        planned = Plan(difference, list(stored), folder).contents() if difference.size else {}
        new = {path: content for path, content in planned.items() if content != stored.get(path)}
        left = _rehearsed({**stored, **new}, changes, difference) if new else difference
        if _contents(paths) == stored:
            for path, content in new.items() if write else ():
                with atomic_write(path) as file:
                    file.write(content)
            return Export(list(new), difference, left)
    raise AskalikeError("The data files keep changing. Finish editing them, and export again.")


def _contents(paths: Sequence[Path]) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in data_files(paths)}


def _rehearsed(
    contents: Mapping[Path, bytes], changes: Sequence[Change], before: Difference
) -> Difference:
    """Read the new files back first: the bot must know exactly what it knew before."""
    with tempfile.TemporaryDirectory() as folder:
        for number, (path, content) in enumerate(contents.items()):
            copy = Path(folder, f"{number:06}", path.name)
            copy.parent.mkdir()
            copy.write_bytes(content)
        try:
            after = Difference.of(read_catalog(folder), changes)
        except AskalikeError:
            after = None
    if after is None or _meaning(after.catalog()) != _meaning(before.catalog()):
        raise AskalikeError(
            "Nothing was written: in these files, the changes would alter other entries too. "
            'Keep the FAQ as CSV or xlsx with an "id" column, or copy the changes in by hand.'
        )
    return after


def _meaning(catalog: Catalog) -> object:
    entries = {
        entry.id: (
            entry.answer,
            {k: set(v) for k, v in entry.fields.items()},
            set(entry.follow_ups),
        )
        for entry in catalog.entries.values()
    }
    return catalog.keys, entries, catalog.intent_conditions
