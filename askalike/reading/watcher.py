"""The data files as they are on disk now."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path

from askalike.catalog import Catalog
from askalike.errors import AskalikeError
from askalike.reading.sources import YAML_SUFFIXES, data_files, read_catalog, read_rasa_files

logger = logging.getLogger(__name__)


class Watcher:
    """Reads the tables, or Rasa's files, when they change. A broken edit leaves the last good."""

    def __init__(self, paths: Sequence[Path], rasa_files: bool = False) -> None:
        self._paths, self._rasa_files = paths, rasa_files
        self._lock = threading.Lock()
        self._seen: object = None
        self.last = Catalog()

    def current(self) -> Catalog:
        """While one thread reads a large file, the others go on with what it held before."""
        if self._versions() != self._seen and self._lock.acquire(timeout=0.2):
            try:
                if (versions := self._versions()) != self._seen:
                    self._read()
                    self._seen = versions
            finally:
                self._lock.release()
        return self.last

    def _read(self) -> None:
        try:
            if self._rasa_files:
                self.last = read_rasa_files(self._files())
                return
            catalog = read_catalog(self._paths, tables_only=True)
            if self.last.entries and not catalog.entries:
                where = ", ".join(map(str, self._paths))
                raise AskalikeError(f"There is no FAQ file in {where}. Put it back.")
            self.last = catalog
        except (AskalikeError, OSError) as error:
            outcome = "Still answering from the last good data." if self.last.examples else ""
            logger.error("%s %s", error, outcome)

    def _files(self) -> list[Path]:
        files = data_files([path for path in self._paths if path.exists()])
        return [
            path for path in files if (path.suffix.lower() in YAML_SUFFIXES) == self._rasa_files
        ]

    def _versions(self) -> object:
        try:
            stats = [(path, path.stat()) for path in self._files()]
        except (AskalikeError, OSError) as error:
            return str(error)
        return [(path, s.st_mtime_ns, s.st_ctime_ns, s.st_size, s.st_ino) for path, s in stats]
