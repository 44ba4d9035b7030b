"""What a finished turn leaves in the message log."""

from collections.abc import Sequence
from typing import Any

from rasa.shared.core.events import BotUttered

from askalike.names import DECLINE_INTENT, ENTRY_ENTITY, FAQ_INTENT, PARSE_KEY
from askalike.payloads import entry_id
from askalike.store.message_log import Logged, Reaction

UNLOGGED_REASONS = ("slot_value", "too_long")


def log_items(
    conversation: str, text: str, message: Any, before: Sequence[Any], after: Sequence[Any]
) -> list[Logged | Reaction]:
    """`before` holds the events since the message before this one, and `after` this turn's."""
    details, items = message.parse_data.get(PARSE_KEY), list[Logged | Reaction]()
    suggested = [label for note in _notes(before) for label in note.get("suggested", ())]
    chosen = details["label"] if details and details["reason"] == "suggested" else _pressed(message)
    if suggested and (not details or details["reason"] == "suggested") and chosen != DECLINE_INTENT:
        clicked = next((label for label in suggested if label.split("/")[0] == chosen), chosen)
        items.append(Reaction(conversation, message.timestamp - 1e-6, clicked))
    if details and details["reason"] not in UNLOGGED_REASONS and text.strip():
        answers = [
            e.text
            for e in after
            if isinstance(e, BotUttered) and "entry" in e.metadata.get(PARSE_KEY, ())
        ]
        decision = details["decision"]
        asked = any("suggested" in note for note in _notes(after))
        if (details["entries"] and not answers) or (decision == "clarify" and not asked):
            decision = "decline"  # the entry is gone, or there was nothing to suggest
        # Words are kept only where someone can use them. What was taught to be declined is no news.
        is_wanted = bool(answers) or (decision != "answer" and details["reason"] != "out_of_scope")
        label = "" if decision == "decline" else details["label"]
        kept = text if is_wanted else ""
        items.append(
            Logged(conversation, message.timestamp, decision, label, kept, "\n\n".join(answers))
        )
    return items


def _notes(events: Sequence[Any]) -> list[dict[str, Any]]:
    return [e.metadata.get(PARSE_KEY, {}) for e in events if isinstance(e, BotUttered)]


def _pressed(message: Any) -> str:
    entries = [e["value"] for e in message.entities if e["entity"] == ENTRY_ENTITY]
    return (
        entry_id(entries[0])
        if message.intent_name == FAQ_INTENT and entries
        else str(message.intent_name)
    )
