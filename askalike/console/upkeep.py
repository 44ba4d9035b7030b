"""The work that goes on between requests: grouping, indexing and deleting."""

import logging
import threading
import time
from collections.abc import Callable

from sqlalchemy.exc import OperationalError

from askalike.console.bot import Bot
from askalike.store.erasure import delete_some_expired, retention_days

logger = logging.getLogger(__name__)

IDLE_SECONDS, BUSY_SECONDS, EXPIRY_SECONDS = 0.5, 0.02, 600


class Upkeep:
    def __init__(self, current_bot: Callable[[], Bot | None]) -> None:
        self._current_bot, self._days = current_bot, retention_days()
        self._next_expiry = 0.0

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def step(self) -> bool:
        """Return whether more is waiting."""
        bot = self._current_bot()
        more = [bot.grouper.group_some(), bot.past.learn_some()] if bot else []
        if self._days and time.time() >= self._next_expiry:
            more.append(delete_some_expired(self._days))
            self._next_expiry = time.time() + (0 if more[-1] else EXPIRY_SECONDS)
        return any(more)

    def _run(self) -> None:
        while True:
            try:
                time.sleep(BUSY_SECONDS if self.step() else IDLE_SECONDS)
            except Exception as error:
                if not isinstance(error, OperationalError):  # an outage is in the log already
                    logger.error("The inbox fell behind: %s", type(error).__name__)
                logger.debug("The failure:", exc_info=True)
                time.sleep(5 * IDLE_SECONDS)
