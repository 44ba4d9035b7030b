"""Reading from a tracker where the conversation stands."""

from itertools import takewhile

from rasa.shared.core.constants import REQUESTED_SLOT
from rasa.shared.core.events import BotUttered, Restarted, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from askalike.conversation.choices import Choice, Offer
from askalike.conversation.context import context_of
from askalike.conversation.interpreter import Situation
from askalike.names import PARSE_KEY
from askalike.payloads import RETRIEVAL_PREFIX


def situation_of(tracker: DialogueStateTracker | None) -> Situation:
    if tracker is None or not tracker.events:
        return Situation()
    since = takewhile(
        lambda e: not isinstance(e, UserUttered | Restarted), reversed(tracker.events)
    )
    replies = [event for event in since if isinstance(event, BotUttered)]
    notes = {k: v for reply in replies for k, v in reply.metadata.get(PARSE_KEY, {}).items()}
    last = replies[0].metadata if replies else {}
    context = context_of(tracker.current_slot_values(), tracker.active_loop_name, last)
    parsed = tracker.latest_message.parse_data.get(PARSE_KEY, {})
    asked = parsed.get("completed") or (tracker.latest_message.text if parsed else None)
    previous = (asked or notes["question"], notes["entry"]) if "entry" in notes else None
    return Situation(
        context=context,
        requested_slot=tracker.get_slot(REQUESTED_SLOT) if tracker.active_loop_name else None,
        offer=_offer(
            next((reply for reply in replies if reply.data.get("buttons")), None),
            bool(tracker.active_loop_name),
        ),
        suggested=notes.get("suggested", ()),
        previous_question=previous,
        awaits_contact=bool(notes.get("awaits_contact")),
    )


def _offer(reply: BotUttered | None, in_form: bool) -> Offer:
    if reply is None:
        return Offer()
    buttons = [
        b
        for b in reply.data["buttons"]
        if str(b.get("payload")).startswith(("/", RETRIEVAL_PREFIX))
    ]
    choices = [Choice(str(button.get("title", "")), button["payload"]) for button in buttons]
    if "suggested" in reply.metadata.get(PARSE_KEY, {}):
        return Offer(choices[:-1], none_of_these=choices[-1])
    return Offer(choices, in_form=in_form)
