"""The few places where Rasa 3.6.21, its last release, has no hook for what customers need."""

import logging
from functools import cache
from itertools import takewhile
from typing import Any

from rasa.core.actions.action import (
    ActionDefaultFallback,
    ActionExecutionRejection,
    RemoteAction,
    create_bot_utterance,
)
from rasa.core.channels.channel import CollectingOutputChannel
from rasa.shared.core.events import BotUttered, SlotSet, deserialise_events
from rasa_sdk.interfaces import ActionExecutionRejection as SdkRejection

from askalike.names import MESSAGES, PARSE_KEY

logger = logging.getLogger(__name__)


@cache
def run_actions_in_process() -> None:
    """Run a custom action here if there is no action server, and apologise if it fails."""
    stock = RemoteAction.run

    async def run(self: Any, output_channel: Any, nlg: Any, tracker: Any, domain: Any) -> Any:
        if not hasattr(nlg, "run_action"):
            return await stock(self, output_channel, nlg, tracker, domain)
        try:
            if self.action_endpoint:
                return await stock(self, output_channel, nlg, tracker, domain)
            result = await nlg.run_action(self._action_call_format(tracker, domain))
            replies = await self._utter_responses(result["responses"], output_channel, nlg, tracker)
            return [*replies, *deserialise_events(result["events"])]
        except SdkRejection as rejection:
            raise ActionExecutionRejection(self.name(), rejection.message) from None
        except ActionExecutionRejection:
            raise
        except Exception as error:
            logger.error("%s failed: %s", self.name(), error, exc_info=not self.action_endpoint)
            apology = await _say("utter_askalike_failure", output_channel, nlg, tracker)
            # A form must not go on with a value that its validation never checked.
            # Rasa puts the values to check last in the tracker that it hands over.
            last = takewhile(lambda event: isinstance(event, SlotSet), reversed(tracker.events))
            unchecked = last if self.name().startswith("validate_") else ()
            return [apology, *(SlotSet(event.key, None) for event in unchecked)]

    RemoteAction.run = run


@cache
def keep_answers_whole() -> None:
    """Rasa cuts a text into several messages at each blank line."""
    stock = CollectingOutputChannel.send_text_message

    async def send_text_message(self: Any, recipient_id: str, text: str, **kwargs: Any) -> None:
        if "entry" in kwargs.get(PARSE_KEY, ()):
            await self._persist_message(self._message(recipient_id, text=text))
        else:
            await stock(self, recipient_id, text, **kwargs)

    CollectingOutputChannel.send_text_message = send_text_message


@cache
def reply_on_default_fallback() -> None:
    """With no `utter_default` in the domain, Rasa's fallback says nothing."""
    stock = ActionDefaultFallback.run

    async def run(self: Any, output_channel: Any, nlg: Any, tracker: Any, domain: Any) -> Any:
        events = await stock(self, output_channel, nlg, tracker, domain)
        if any(isinstance(event, BotUttered) for event in events):
            return events
        return [await _say("utter_default", output_channel, nlg, tracker), *events]

    ActionDefaultFallback.run = run


async def _say(response: str, output_channel: Any, nlg: Any, tracker: Any) -> Any:
    draft = await nlg.generate(response, tracker, output_channel.name())
    return create_bot_utterance(draft or {"text": MESSAGES[response]})
