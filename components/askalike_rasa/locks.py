"""Holding a conversation's lock for a whole turn."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

LOCK_SECONDS = 15
"""How long a killed replica's lock lasts."""
POLL_SECONDS = 0.01


@asynccontextmanager
async def locked(store: Any, conversation: str) -> AsyncIterator[None]:
    """Rasa never renews a ticket, so a second message would overtake a slow action."""
    async with store.lock(conversation, LOCK_SECONDS, POLL_SECONDS):
        renewing = asyncio.create_task(_keep_renewing(store, conversation))
        try:
            yield
        finally:
            renewing.cancel()


async def _keep_renewing(store: Any, conversation: str) -> None:
    while True:
        await asyncio.sleep(LOCK_SECONDS / 3)
        if lock := store.get_lock(conversation):
            for ticket in lock.tickets:  # those who wait too, or they would lose their place
                ticket.expires = time.time() + LOCK_SECONDS
            store.save_lock(lock)
