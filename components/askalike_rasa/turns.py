"""One customer's message, from the lock to the saved replies."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from rasa.core.channels.channel import CollectingOutputChannel, UserMessage
from rasa.shared.core.events import BotUttered, SlotSet, UserUttered

from askalike.names import CHANNEL, DATA_SLOT, HANDOFF_INTENT, MESSAGES, PARSE_KEY
from askalike.payloads import RETRIEVAL_PREFIX
from askalike.store.message_log import MessageLog
from askalike.web.pages import as_html
from askalike.web.tokens import Conversation
from askalike_rasa.locks import locked
from askalike_rasa.refusals import log_failure
from askalike_rasa.turn_log import log_items

INVISIBLE = "\u2060"


@dataclass(frozen=True)
class Incoming:
    id: str
    text: str
    payload: str | None


async def take_turn(
    agent: Any, conversation: Conversation, incoming: Incoming, log: MessageLog
) -> tuple[list[dict[str, Any]], str]:
    """Return the replies and the decision. It returns only once they are saved."""
    processor = agent.processor
    async with locked(agent.lock_store, conversation.id):
        tracker = await processor.get_tracker(conversation.id)
        if (earlier := _replies_to(incoming.id, tracker.events)) is not None:
            return earlier, "resent"
        message = _user_message(conversation, incoming, tracker.events)
        await processor._update_tracker_session(tracker, message.output_channel)
        for name, value in conversation.context.items():
            if name in tracker.slots and name != DATA_SLOT and tracker.get_slot(name) != value:
                tracker.update(SlotSet(name, value))
        before = _since_last_message(tracker.events)
        await processor._handle_message_with_tracker(message, tracker)
        parsed = tracker.latest_message
        decision = parsed.parse_data.get(PARSE_KEY, {}).get("decision", "button")
        tracker = await processor.run_action_extract_slots(message.output_channel, tracker)
        await processor._run_prediction_loop(message.output_channel, tracker)
        if not _replies_to(incoming.id, tracker.events) and not tracker.is_paused():
            tracker.update(BotUttered(MESSAGES["utter_default"]))
        await processor.save_tracker(tracker)
        try:
            after = _since_last_message(tracker.events)
            for item in log_items(conversation.id, incoming.text, parsed, before, after):
                log.add(item)
        except Exception as error:
            log_failure(error)
        return _replies_to(incoming.id, tracker.events) or [], decision


def shown_messages(events: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield what the customer saw, and nothing else that the tracker holds."""
    for event in events:
        if event["event"] == "bot":
            yield {"from": "bot", **_reply(event)}
        elif event["event"] == "user" and event.get("input_channel") == CHANNEL:
            if event["metadata"].get("is_external"):  # a reminder, to which Rasa gives our channel
                continue
            text = event["metadata"].get("shown", event["text"])
            yield {"from": "customer", "id": event["message_id"], "text": text}


def reply_id(event: dict[str, Any]) -> str:
    return repr(event["timestamp"])


def _user_message(conversation: Conversation, incoming: Incoming, events: Sequence[Any]) -> Any:
    this_turn = reversed(_since_last_message(events))
    buttons = (
        b for e in this_turn if isinstance(e, BotUttered) for b in e.data.get("buttons") or ()
    )
    offered = {button.get("payload"): button.get("title") for button in buttons}
    offered.setdefault(f"/{HANDOFF_INTENT}", None)
    text = shown = incoming.text
    if (pressed := incoming.payload or incoming.text) in offered:
        text, shown = pressed, offered[pressed] or incoming.text
    elif text.lstrip().startswith(("/", RETRIEVAL_PREFIX)):
        text = INVISIBLE + text  # or Rasa would take it for a command
    return UserMessage(
        text,
        CollectingOutputChannel(),
        conversation.id,
        input_channel=CHANNEL,
        message_id=incoming.id,
        metadata={} if shown == text else {"shown": shown},
    )


def _replies_to(message_id: str, events: Sequence[Any]) -> list[dict[str, Any]] | None:
    replies = []
    for event in reversed(events):
        if isinstance(event, BotUttered):
            replies.append(event)
        elif _is_customers(event):
            if event.message_id == message_id:
                return [_reply(reply.as_dict()) for reply in reversed(replies)]
            replies = []
    return None


def _since_last_message(events: Sequence[Any]) -> list[Any]:
    return list(takewhile(lambda event: not _is_customers(event), reversed(events)))[::-1]


def _is_customers(event: Any) -> bool:
    is_ours = isinstance(event, UserUttered) and event.input_channel == CHANNEL
    return is_ours and not event.metadata.get("is_external")


def _reply(event: dict[str, Any]) -> dict[str, Any]:
    data, text = event.get("data") or {}, event.get("text") or ""
    buttons = [{key: b.get(key) for key in ("title", "payload")} for b in data.get("buttons") or ()]
    picture = f"\n\n![](<{data['image']}>)" if data.get("image") else ""
    reply = {"text": text, "html": as_html(text + picture), "buttons": buttons}
    if "entry" in (event.get("metadata") or {}).get(PARSE_KEY, ()):
        reply["feedback"] = {"id": reply_id(event)}
    return {**reply, "custom": data["custom"]} if data.get("custom") else reply
