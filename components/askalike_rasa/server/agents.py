"""Loading models, at the start and whenever a newer one appears."""

import asyncio
import logging
import os
from pathlib import Path
from typing import Any

from rasa.core.agent import Agent
from rasa.core.brokers.broker import EventBroker
from rasa.core.lock_store import InMemoryLockStore, RedisLockStore
from rasa.core.utils import AvailableEndpoints
from rasa.shared.data import TrainingType
from rasa.utils.endpoints import EndpointConfig
from redis import Redis

from askalike.errors import AskalikeError
from askalike.models import latest_model
from askalike_rasa.server.console import bot_of
from askalike_rasa.tracker_store import RecentTrackerStore

logger = logging.getLogger(__name__)

POLL_SECONDS = 1
REDIS_SECONDS = 2


class Agents:
    def __init__(self) -> None:
        self._endpoints = AvailableEndpoints.read_endpoints("endpoints.yml")
        for unused in ("tracker_store", "lock_store"):
            if getattr(self._endpoints, unused):
                raise AskalikeError(
                    f"endpoints.yml has a {unused}, but `askalike serve` brings its own. "
                    "Remove it, and set ASKALIKE_DATABASE_URL and ASKALIKE_REDIS_URL instead."
                )
        self.locks = _lock_store()
        self._broker = None
        self._tried: object = None

    def load_latest(self) -> Any:
        """Return an agent for the newest model, or None if that file has been tried."""
        model = latest_model(Path())
        version = model and (model, model.stat().st_mtime_ns, model.stat().st_size)
        if version == self._tried:
            return None
        self._tried = version
        nlg = self._endpoints.nlg or EndpointConfig(type="askalike_rasa.InProcessActions")
        store = RecentTrackerStore(event_broker=self._broker)
        try:
            agent = Agent(
                generator=nlg, lock_store=self.locks, action_endpoint=self._endpoints.action
            )
        except (Exception, SystemExit) as error:  # the SDK exits on an ImportError
            raise AskalikeError(
                f"The actions cannot be imported ({error!r}). Correct them."
            ) from error
        # Set afterwards: the constructor would wrap it in a fail-safe that falls back to memory.
        agent.tracker_store = store
        try:
            agent.load_model(model)
        except Exception as error:
            cause = str(error.__cause__ or error).rstrip(".")
            raise AskalikeError(f"{model} cannot be loaded: {cause}. Run `rasa train`.") from error
        if agent.processor.model_metadata.training_type in (TrainingType.NLU, TrainingType.CORE):
            raise AskalikeError(f"{model} is only half a bot, NLU or stories. Run `rasa train`.")
        agent.askalike_bot = bot_of(agent)  # it learns what was taught before it serves anyone
        return agent

    async def follow(self, app: Any) -> None:
        """Turns under way finish on the agent that they started with."""
        self._broker = await EventBroker.create(self._endpoints.event_broker)
        app.ctx.agent.tracker_store.event_broker = self._broker
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                if agent := await asyncio.to_thread(self.load_latest):
                    app.ctx.agent = agent
                    print(f"Now serving {agent.model_name}", flush=True)
            except Exception as error:
                logger.error("%s Still serving the model before it.", error)


def _lock_store() -> Any:
    if not (url := os.environ.get("ASKALIKE_REDIS_URL")):
        return InMemoryLockStore()
    if not url.startswith(("redis://", "rediss://", "unix://")):
        raise AskalikeError("ASKALIKE_REDIS_URL is no Redis URL. Write it as redis://HOST:PORT.")
    locks = RedisLockStore()
    locks.red = Redis.from_url(
        url, socket_timeout=REDIS_SECONDS, socket_connect_timeout=REDIS_SECONDS
    )
    return locks
