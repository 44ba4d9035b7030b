"""Requests to talk to a person: kept in the database, and sent to a webhook if there is one."""

import json
import logging
import os
import urllib.request
from dataclasses import asdict, dataclass
from enum import Enum
from http.client import HTTPException

from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from askalike.store.database import open_database
from askalike.store.tables import handoffs

logger = logging.getLogger(__name__)

WEBHOOK_VARIABLE = "ASKALIKE_HANDOFF_WEBHOOK"
WEBHOOK_SECONDS = 5


@dataclass(frozen=True)
class Handoff:
    conversation: str
    time: float
    contact: str
    transcript: list[dict[str, str]]


class Outcome(Enum):
    DONE = "done"
    DELAYED = "delayed"
    FAILED = "failed"


def submit(handoff: Handoff) -> Outcome:
    """Save first, so that a crash during the webhook loses nothing."""
    has_webhook = bool(os.environ.get(WEBHOOK_VARIABLE))
    try:
        with open_database().begin() as connection:
            saved = connection.execute(handoffs.insert().values(**asdict(handoff), delivered=False))
    except (SQLAlchemyError, OSError) as error:
        logger.error("Could not save a handoff request: %s", error)
        return Outcome.DONE if has_webhook and _post(handoff) else Outcome.FAILED
    if has_webhook and not deliver(saved.inserted_primary_key[0], handoff):
        return Outcome.DELAYED
    return Outcome.DONE


def deliver(number: int, handoff: Handoff) -> bool:
    if not _post(handoff):
        return False
    with open_database().begin() as connection:
        connection.execute(handoffs.update().where(handoffs.c.id == number).values(delivered=True))
    return True


def saved_handoffs(limit: int | None = None, offset: int = 0) -> list[tuple[int, bool, Handoff]]:
    """Return (number, delivered, request), newest first."""
    with open_database().connect() as connection:
        newest = select(handoffs).order_by(handoffs.c.id.desc())
        rows = connection.execute(newest.offset(offset).limit(limit))
        return [
            (
                row.id,
                row.delivered,
                Handoff(row.conversation, row.time, row.contact, row.transcript),
            )
            for row in rows
        ]


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect turns the POST into an empty GET, which would pass for a delivery."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _post(handoff: Handoff) -> bool:
    body, headers = json.dumps(asdict(handoff)).encode(), {"Content-Type": "application/json"}
    try:
        request = urllib.request.Request(os.environ[WEBHOOK_VARIABLE], body, headers)
        urllib.request.build_opener(_NoRedirects).open(request, timeout=WEBHOOK_SECONDS).close()
    except (OSError, ValueError, HTTPException) as error:
        logger.error("The handoff webhook failed (%s). Run `askalike handoffs --resend`.", error)
        return False
    return True
