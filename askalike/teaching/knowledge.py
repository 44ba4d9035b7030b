"""What a running bot knows: its files as they are now, and what has been taught."""

import logging
import os
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from askalike.catalog import Catalog
from askalike.reading.watcher import Watcher
from askalike.store.changes import (
    Change,
    changes_after,
    customers_words,
    last_change,
    live_changes,
    retire,
)
from askalike.store.database import database_exists, database_url
from askalike.store.settings import setting
from askalike.teaching.difference import Difference

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.3


@dataclass(frozen=True)
class Lessons:
    changes: Sequence[Change] = ()
    revision: int = 0
    customers_words: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Known:
    tables: Catalog
    rasa_files: Catalog
    files: Catalog
    """Those two together."""
    lessons: Lessons

    @cached_property
    def difference(self) -> Difference:
        return Difference.of(self.files, self.lessons.changes)

    @property
    def catalog(self) -> Catalog:
        return self.difference.catalog


def _known(tables: Catalog, rasa_files: Catalog, lessons: Lessons) -> Known:
    return Known(tables, rasa_files, tables.after(rasa_files), lessons)


class Knowledge:
    """A reply looks at the files. Only a thread of its own waits for the database."""

    def __init__(self, paths: Sequence[Path], url: str) -> None:
        self._tables, self._rasa_files = Watcher(paths), Watcher(paths, rasa_files=True)
        self._url, self._polling = url, threading.RLock()
        self._lessons = Lessons()
        self._last_seen: int | None = None
        self._known = _known(self._tables.current(), self._rasa_files.current(), self._lessons)
        self._followers: list[weakref.WeakMethod[Callable[[Known], None]]] = []
        self._thread, self._is_failing = threading.Thread(), False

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
            settled = [
                change for change in known.lessons.changes if change.id in known.difference.settled
            ]
            if fresh := [change.id for change in settled if not change.retired]:
                retire(fresh, self._url)
            elif settled:
                left = [c for c in known.lessons.changes if c.id not in known.difference.settled]
                self._lessons = replace(known.lessons, changes=left)
            return known

    def _latest(self) -> Known:
        known, tables, rasa_files = self._known, self._tables.current(), self._rasa_files.last
        if tables is not known.tables or rasa_files is not known.rasa_files:
            self._known = known = _known(tables, rasa_files, self._lessons)
        elif self._lessons is not known.lessons:
            self._known = known = replace(known, lessons=self._lessons)
        return known

    def _read_changes(self) -> None:
        """A change that another replica has retired stays here until these files hold it too."""
        old, url = self._lessons, self._url
        if not database_exists(url):
            self._last_seen = 0
        elif (revision := int(setting("revision", url))) != old.revision or self._last_seen is None:
            if self._last_seen is None:
                last, changes = last_change(url), live_changes(url)
            else:
                last, held = self._last_seen, {change.id for change in old.changes}
                found = changes_after(min(held, default=last + 1) - 1, url)
                changes = [change for change in found if change.id in held or change.id > last]
            self._lessons = Lessons(changes, revision, customers_words(url))
            self._last_seen = max([last, *(change.id for change in changes)])

    def _poll_quietly(self) -> None:
        try:
            self.poll()
            self._is_failing = False
        except Exception as error:
            if not self._is_failing:
                logger.error("New lessons cannot be read (%s).", type(error).__name__)
            self._is_failing = True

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
