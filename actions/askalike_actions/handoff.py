"""`action_handoff`."""

import asyncio
import time
from contextlib import suppress

from rasa_sdk import Action, Tracker
from rasa_sdk.events import ActiveLoop, SlotSet
from rasa_sdk.executor import CollectingDispatcher
from sqlalchemy.exc import SQLAlchemyError

from askalike.conversation.contact import find_contact, is_refusal
from askalike.names import HANDOFF_ACTION, PARSE_KEY
from askalike.store import handoffs
from askalike.store.conversations import spoken_events
from askalike_actions.replies import Domain, Events, previous_notes, say


class Handoff(Action):  # type: ignore[misc]
    def name(self) -> str:
        return HANDOFF_ACTION

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Domain
    ) -> Events:
        text = tracker.latest_message.get("text") or ""
        was_asked = any(note.get("awaits_contact") for note in previous_notes(tracker))
        contact = find_contact(text)
        if was_asked and is_refusal(text):
            say(dispatcher, domain, "utter_askalike_handoff_cancelled")
            return []
        # Unasked, a long number is as likely an order's as a phone's.
        if not contact or not (was_asked or "@" in contact):
            return ask_for_contact(dispatcher, tracker, domain)
        outcome = await asyncio.to_thread(_submit, tracker, contact)
        note = {"awaits_contact": outcome is handoffs.Outcome.FAILED}
        say(dispatcher, domain, f"utter_askalike_handoff_{outcome.value}", **{PARSE_KEY: note})
        return _leave_form(tracker)


def ask_for_contact(dispatcher: CollectingDispatcher, tracker: Tracker, domain: Domain) -> Events:
    """No form: a customer who asks something else instead simply gets an answer."""
    say(dispatcher, domain, "utter_askalike_ask_contact", **{PARSE_KEY: {"awaits_contact": True}})
    return _leave_form(tracker)


def _leave_form(tracker: Tracker) -> Events:
    return [ActiveLoop(None), SlotSet("requested_slot", None)] if tracker.active_loop_name else []


def _submit(tracker: Tracker, contact: str) -> handoffs.Outcome:
    events = tracker.events
    # Under `askalike serve`, a tracker holds only the recent turns.
    with suppress(SQLAlchemyError, OSError):
        if saved := spoken_events(tracker.sender_id):
            events = [*saved, *(e for e in events if e["timestamp"] > saved[-1]["timestamp"])]
    speakers = {"user": "customer", "bot": "bot"}
    transcript = [
        {"from": speakers[e["event"]], "text": (e.get("metadata") or {}).get("shown", e["text"])}
        for e in events
        if e["event"] in speakers
        and e.get("text")
        and not (e.get("metadata") or {}).get("is_external")
    ]
    return handoffs.submit(handoffs.Handoff(tracker.sender_id, time.time(), contact, transcript))
