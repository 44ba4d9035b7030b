"""`action_decline`."""

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

from askalike.names import DECLINE_ACTION, HANDOFF_ACTION, PARSE_KEY
from askalike_actions.handoff import ask_for_contact
from askalike_actions.replies import Domain, Events, parsed, previous_notes, say


class Decline(Action):  # type: ignore[misc]
    def name(self) -> str:
        return DECLINE_ACTION

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Domain
    ) -> Events:
        return decline(dispatcher, tracker, domain)


def decline(dispatcher: CollectingDispatcher, tracker: Tracker, domain: Domain) -> Events:
    reason = parsed(tracker).get("reason")
    if reason in ("empty", "too_long"):
        say(dispatcher, domain, f"utter_askalike_{reason}")
        return []
    again = any(note.get("declined") for note in previous_notes(tracker))
    if again and HANDOFF_ACTION in (domain or {}).get("actions", ()):
        say(dispatcher, domain, "utter_askalike_stuck")
        return ask_for_contact(dispatcher, tracker, domain)
    wanted_a_value = tracker.active_loop_name and reason == "slot_value"
    response = "utter_askalike_retry" if wanted_a_value else "utter_askalike_decline"
    say(dispatcher, domain, response, **{PARSE_KEY: {"declined": True}})
    return []
