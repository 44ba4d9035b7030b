"""Writing what was taught back into the data files."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from askalike.catalog import Catalog
from askalike.errors import AskalikeError
from askalike.files import atomic_write
from askalike.reading.faq import split_values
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
        new, left = _as_much_as_works(stored, folder, changes, difference)
        if _contents(paths) == stored:
            for path, content in new.items() if write else ():
                _store(path, content)
            return Export(list(new), difference, left)
    raise AskalikeError("The data files keep changing. Finish editing them, and export again.")


def _as_much_as_works(
    stored: Mapping[Path, bytes], folder: Path, changes: Sequence[Change], before: Difference
) -> tuple[dict[Path, bytes], Difference]:
    """If the whole fails, halve it until only the labels that cannot be written are left out."""
    best, taken = (dict[Path, bytes](), before), list[str]()
    waiting = [before.labels] if before.size else []
    while waiting:
        labels = waiting.pop()
        planned = Plan(before.only({*taken, *labels}), list(stored), folder).contents()
        new = {path: content for path, content in planned.items() if content != stored.get(path)}
        if left := _rehearsed({**stored, **new}, changes, before):
            best, taken = (new, left), [*taken, *labels]
        elif len(labels) > 1:
            waiting += [labels[: len(labels) // 2], labels[len(labels) // 2 :]]
    return best


def _store(path: Path, content: bytes) -> None:
    if content:
        with atomic_write(path) as file:
            file.write(content)
    else:
        path.unlink()


def _contents(paths: Sequence[Path]) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in data_files(paths)}


def _rehearsed(
    contents: Mapping[Path, bytes], changes: Sequence[Change], before: Difference
) -> Difference | None:
    """Read the new files back first: the bot must know exactly what it knew before."""
    with tempfile.TemporaryDirectory() as folder:
        for number, (path, content) in enumerate(contents.items()):
            copy = Path(folder, f"{number:06}", path.name)
            copy.parent.mkdir()
            if content:
                copy.write_bytes(content)
        try:
            after = Difference.of(read_catalog(folder), changes)
        except AskalikeError:
            return None
    return after if _meaning(after.catalog) == _meaning(before.catalog) else None


def _meaning(catalog: Catalog) -> object:
    entries = {
        entry.id: (
            entry.answer,
            {name: set(split_values("|".join(cells))) for name, cells in entry.fields.items()},
            set(entry.follow_ups),
        )
        for entry in catalog.entries.values()
    }
    return catalog.keys, entries, catalog.intent_conditions
