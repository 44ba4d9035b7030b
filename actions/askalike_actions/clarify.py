"""`action_clarify`."""

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

from askalike.names import CLARIFY_ACTION, DECLINE_INTENT, PARSE_KEY
from askalike_actions.decline import decline
from askalike_actions.faq import CustomerFaq
from askalike_actions.replies import Domain, Events, parsed, say, wording


class Clarify(Action):  # type: ignore[misc]
    def name(self) -> str:
        return CLARIFY_ACTION

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Domain
    ) -> Events:
        suggestions = parsed(tracker).get("suggestions", [])
        buttons, offered = CustomerFaq(tracker).buttons(suggestions)
        if not buttons:
            return decline(dispatcher, tracker, domain)
        way_out = wording(domain, "utter_askalike_none_of_these")
        buttons.append({"title": way_out, "payload": f"/{DECLINE_INTENT}"})
        note = {"suggested": [item["label"] for item in suggestions], "offered": offered}
        say(dispatcher, domain, "utter_askalike_clarify", buttons=buttons, **{PARSE_KEY: note})
        return []
