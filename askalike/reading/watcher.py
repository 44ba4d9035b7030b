"""The tables as they are on disk now."""

import logging
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from askalike.catalog import Catalog
from askalike.errors import AskalikeError
from askalike.reading.sources import YAML_SUFFIXES, data_files, read_catalog

logger = logging.getLogger(__name__)


class FaqWatcher:
    """Reads the tables again when they change. A broken edit leaves the last good ones."""

    def __init__(self, paths: Sequence[str | Path]) -> None:
        self._paths = paths
        self._lock = threading.Lock()
        self._seen: object = None
        self._catalog: Catalog | None = None

    def current(self) -> Catalog | None:
        """Return the FAQ, or None if it has never been readable. The cause is logged."""
        with self._lock:
            if (versions := self._versions()) != self._seen:
                self._seen = versions
                self._read()
            return self._catalog

    def _read(self) -> None:
        try:
            catalog = read_catalog(self._paths, tables_only=True)
            if not catalog.entries:
                where = ", ".join(map(str, self._paths))
                raise AskalikeError(f"There is no FAQ file in {where}. Put it back.")
        except AskalikeError as error:
            outcome = "Still answering from the last good FAQ." if self._catalog else ""
            logger.error("%s %s", error, outcome)
        else:
            self._catalog = catalog

    def _versions(self) -> object:
        try:
            tables = [p for p in data_files(self._paths) if p.suffix.lower() not in YAML_SUFFIXES]
            stats = [(path, path.stat()) for path in tables]
        except (AskalikeError, OSError) as error:
            return str(error)
        return [(path, s.st_mtime_ns, s.st_ctime_ns, s.st_size, s.st_ino) for path, s in stats]


@cache
def watcher_of(paths: tuple[Path, ...]) -> FaqWatcher:
    return FaqWatcher(paths)
