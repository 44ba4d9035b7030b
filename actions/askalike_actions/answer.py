"""`action_answer_faq`."""

from pathlib import Path

from rasa_sdk import Action, Tracker
from rasa_sdk.events import ActionExecuted, UserUttered
from rasa_sdk.executor import CollectingDispatcher

from askalike.conversation.context import LAST_RESPONSE
from askalike.names import ANSWER_ACTION, ENTRY_ENTITY, PARSE_KEY
from askalike.payloads import entry_id
from askalike.teaching.knowledge import knowledge_of
from askalike_actions.faq import CustomerFaq
from askalike_actions.replies import Domain, Events, parsed, say


class AnswerFaq(Action):  # type: ignore[misc]
    def __init__(self) -> None:
        # Read it at the start, so that there is a good FAQ to keep if the first edit is broken.
        if any(Path("data").glob("*faq*")):
            knowledge_of(None)

    def name(self) -> str:
        return ANSWER_ACTION

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Domain
    ) -> Events:
        faq, details = CustomerFaq(tracker), parsed(tracker)
        asked = {entry["label"]: entry["questions"] for entry in details.get("entries", ())}
        if not asked:
            ids = map(entry_id, tracker.get_latest_entity_values(ENTRY_ENTITY))
            asked = {pressed: _question_on_button(tracker, pressed) for pressed in ids}
        entries = [faq.find(*pair) for pair in asked.items()] or [None]
        for entry in entries:
            if entry is None:
                say(dispatcher, domain, "utter_askalike_unavailable")
                continue
            suggestions = []
            if entry is entries[-1] and not details.get("then") and not tracker.active_loop_name:
                follow_ups = [{"label": label} for label in entry.follow_ups if label not in asked]
                suggestions = [*details.get("suggestions", ()), *follow_ups]
            faq.context[LAST_RESPONSE] = entry.id
            buttons, offered = faq.buttons(suggestions)
            note = {"entry": entry.id, "question": entry.title, "offered": offered}
            dispatcher.utter_message(text=entry.answer, buttons=buttons, **{PARSE_KEY: note})
        return _continue_with(details["then"], tracker) if details.get("then") else []


def _question_on_button(tracker: Tracker, pressed: str) -> list[str]:
    """The file may have been renumbered since the button was offered."""
    for event in reversed(tracker.events):
        offered = (event.get("metadata") or {}).get(PARSE_KEY, {}).get("offered", {})
        if event["event"] == "bot" and pressed in offered:
            return [offered[pressed]]
    return []


def _continue_with(intent: str, tracker: Tracker) -> Events:
    """Hand the message's other topic to the policies. It goes last, as it may ask a question."""
    entities = [e for e in tracker.latest_message["entities"] if e["entity"] != ENTRY_ENTITY]
    message = {"intent": {"name": intent, "confidence": 1.0}, "entities": entities}
    return [ActionExecuted("action_listen"), UserUttered(f"/{intent}", message)]
