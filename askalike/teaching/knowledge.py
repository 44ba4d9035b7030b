"""What a running bot knows: its files as they are now, and what has been taught."""

import logging
import os
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from sqlalchemy.exc import SQLAlchemyError

from askalike.catalog import Catalog
from askalike.reading.watcher import Watcher
from askalike.store.changes import Change, changes_after, last_retired, retire
from askalike.store.database import database_exists, database_url
from askalike.store.settings import setting
from askalike.teaching.difference import Difference

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.3


@dataclass(frozen=True, eq=False)
class Known:
    tables: Catalog
    rasa_files: Catalog
    changes: Sequence[Change]
    revision: int

    @cached_property
    def difference(self) -> Difference:
        return Difference.of(self.tables.after(self.rasa_files), self.changes)

    @cached_property
    def catalog(self) -> Catalog:
        return self.difference.catalog()


class Knowledge:
    """A reply looks at the files. Only a thread of its own waits for the database."""

    def __init__(self, paths: Sequence[Path], url: str) -> None:
        self._tables, self._rasa_files = Watcher(paths), Watcher(paths, rasa_files=True)
        self._url, self._polling = url, threading.RLock()
        self._taught: tuple[Sequence[Change], int] = ((), 0)
        self._settled: int | None = None
        """These files hold the changes up to here. Another replica's may hold more."""
        self._known = Known(self._tables.current(), self._rasa_files.current(), *self._taught)
        self._followers: list[weakref.WeakMethod[Callable[[Known], None]]] = []
        self._thread = threading.Thread()

    def current(self) -> Known:
        if not self._thread.is_alive():  # not before: an action server forks
            self._thread = threading.Thread(target=self._keep_polling, daemon=True)
            self._thread.start()
            self._poll_quietly()
        return self._latest()

    def follow(self, update: Callable[[Known], None]) -> None:
        """Call this method now, and after each poll for as long as its object lives."""
        self.current()
        with self._polling:
            update(self._latest())
            self._followers.append(weakref.WeakMethod(update))

    def poll(self) -> Known:
        with self._polling:
            try:
                self._read_changes()
            finally:
                self._rasa_files.current()
                known = self._latest()
                self._followers = [follower for follower in self._followers if follower()]
                for follower in self._followers:
                    if update := follower():
                        update(known)
            settled = known.difference.settled
            if any(change.id <= settled and not change.retired for change in known.changes):
                retire(settled, self._url)
            elif settled:
                self._settled = settled
                self._taught = [c for c in known.changes if c.id > settled], known.revision
            return known

    def _latest(self) -> Known:
        known = self._known
        parts = self._tables.current(), self._rasa_files.last, *self._taught
        seen = known.tables, known.rasa_files, known.changes
        if parts[3] != known.revision or any(a is not b for a, b in zip(parts, seen, strict=False)):
            self._known = known = Known(*parts)
        return known

    def _read_changes(self) -> None:
        if not database_exists(self._url):
            self._settled = 0
        elif (revision := int(setting("revision", self._url))) != self._taught[
            1
        ] or self._settled is None:
            if self._settled is None:
                self._settled = last_retired(self._url)
            self._taught = changes_after(self._settled, self._url), revision

    def _poll_quietly(self) -> None:
        try:
            self.poll()
        except (SQLAlchemyError, OSError):
            logger.debug("Answering from what was taught before.", exc_info=True)

    def _keep_polling(self) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            self._poll_quietly()


def knowledge_of(trained_on: Sequence[str] | None) -> Knowledge:
    """Return the process's one `Knowledge` of these files, or of those in ASKALIKE_DATA."""
    chosen = os.environ.get("ASKALIKE_DATA")
    paths = chosen.split(os.pathsep) if chosen else trained_on or ["data"]
    return _knowledge(tuple(Path(path).absolute() for path in paths), database_url())


_knowledge = cache(Knowledge)
