"""The FAQ as this customer may see it, now."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any

from rasa_sdk import Tracker

from askalike.catalog import Entry
from askalike.conversation.context import conditions_in, context_of, is_switched_on
from askalike.names import DATA_SLOT
from askalike.payloads import entry_payload, intent_payload
from askalike.teaching.knowledge import knowledge_of

logger = logging.getLogger(__name__)


class CustomerFaq:
    def __init__(self, tracker: Tracker) -> None:
        self._catalog = knowledge_of(tracker.slots.get(DATA_SLOT)).current().catalog
        last: dict[str, Any] = next(
            (e for e in reversed(tracker.events) if e["event"] == "bot"), {}
        )
        said = last.get("metadata") or {}
        self._slots = tracker.slots
        self.context = context_of(tracker.slots, tracker.active_loop_name, said)

    def find(self, entry_id: str, questions: Sequence[str] = ()) -> Entry | None:
        entry = self._catalog.find_entry(entry_id, questions)
        if entry is None:
            logger.warning('The FAQ entry "%s" is gone or changed. Run `rasa train`.', entry_id)
            return None
        # Checked here too: a payload, or an edit since training, never meets the classifier.
        is_on = is_switched_on(conditions_in(entry.fields, self._slots), self.context)
        return entry if is_on else None

    def buttons(self, suggestions: Iterable[dict[str, Any]]) -> tuple[list[Any], dict[str, str]]:
        """Return the buttons, and the question that each entry's button stands for."""
        buttons, questions = [], {}
        for suggestion in suggestions:
            if not suggestion.get("is_entry", True):
                payload = intent_payload(suggestion["label"])
                buttons.append({"title": suggestion["title"], "payload": payload})
            elif entry := self.find(suggestion["label"], suggestion.get("questions", ())):
                buttons.append({"title": entry.title, "payload": entry_payload(entry.id)})
                questions[entry.id] = entry.title
        return buttons, questions
