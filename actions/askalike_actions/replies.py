"""Saying things."""

import json
from collections.abc import Mapping
from typing import Any, TypeAlias

from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher

from askalike.names import MESSAGES, PARSE_KEY

Domain: TypeAlias = Mapping[str, Any]
Events: TypeAlias = list[dict[str, Any]]


def say(dispatcher: CollectingDispatcher, domain: Domain, response: str, **extras: Any) -> None:
    """Use the domain's wording if it has one."""
    if response in (domain or {}).get("responses", {}):
        dispatcher.utter_message(response=response, **extras)
    else:
        dispatcher.utter_message(text=MESSAGES[response], **extras)


def wording(domain: Domain, response: str) -> str:
    variations = (domain or {}).get("responses", {}).get(response)
    return str(variations[0]["text"] if variations else MESSAGES[response])


def offer(
    dispatcher: CollectingDispatcher,
    text: str,
    intent: str,
    entity: str,
    candidates: Mapping[str, str],
) -> None:
    """Offer {value: description} as buttons. Typing "the blue one" works like pressing one."""
    buttons = []
    for value, description in candidates.items():
        # `rasa shell` cuts a payload at parentheses; JSON can spell them otherwise.
        entities = json.dumps({entity: value}).replace("(", r"\u0028").replace(")", r"\u0029")
        buttons.append({"title": description, "payload": f"/{intent}{entities}"})
    dispatcher.utter_message(text=text, buttons=buttons)


def parsed(tracker: Tracker) -> dict[str, Any]:
    """Return what the classifier found. A button's message has none of it."""
    return dict(tracker.latest_message.get(PARSE_KEY) or {})


def previous_notes(tracker: Tracker) -> list[dict[str, Any]]:
    """Return the notes on the bot's messages of the turn before this one."""
    notes, messages = [], 0
    for event in reversed(tracker.events):
        messages += event["event"] == "user"
        if messages > 1 or event["event"] in ("restart", "session_started"):
            break
        if messages and event["event"] == "bot":
            notes.append((event.get("metadata") or {}).get(PARSE_KEY, {}))
    return notes
