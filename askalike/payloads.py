"""What the bot's buttons send."""

import json
from urllib.parse import quote, unquote

from askalike.names import ENTRY_ENTITY, FAQ_INTENT

RETRIEVAL_PREFIX = "askalike:"
"""Marks a retrieval intent's button. As `/faq` it would lose which response was meant."""


def entry_value(entry_id: str) -> str:
    """`rasa shell` cuts a payload at parentheses, so ids travel percent-encoded."""
    return quote(entry_id, safe="")


def entry_id(value: object) -> str:
    return unquote(str(value))


def entry_payload(entry_id: str) -> str:
    return f"/{FAQ_INTENT}{json.dumps({ENTRY_ENTITY: entry_value(entry_id)})}"


def intent_payload(intent: str) -> str:
    return RETRIEVAL_PREFIX + quote(intent) if "/" in intent else f"/{intent}"
