"""`WidgetChannel`: the HTTP interface that the widget talks to."""

import asyncio
import json
import uuid
from collections.abc import Awaitable, Callable
from functools import cache, partial, wraps
from typing import Any

from rasa.core.channels.channel import InputChannel
from sanic import Blueprint, response

from askalike.matching.text import MAX_MESSAGE_LENGTH
from askalike.names import CHANNEL, MESSAGES, PARSE_KEY
from askalike.store import conversations
from askalike.store.message_log import MessageLog, Reaction
from askalike.store.settings import setting
from askalike.web.pages import widget_script
from askalike.web.rate import RateLimit
from askalike.web.settings import ChannelSettings
from askalike.web.tokens import BadToken, Conversation, signed_context
from askalike_rasa import metrics
from askalike_rasa.problems import plain_errors
from askalike_rasa.refusals import Refusal, json_body, log_failure
from askalike_rasa.tracker_store import RecentTrackerStore, query
from askalike_rasa.turns import Incoming, reply_id, shown_messages, take_turn

TURN_SECONDS = 40
CORS_HEADERS = {
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Max-Age": "7200",
}
_secret = cache(partial(setting, "token_secret"))


class WidgetChannel(InputChannel):  # type: ignore[misc]
    @classmethod
    def name(cls) -> str:
        return CHANNEL

    @classmethod
    def from_credentials(cls, credentials: dict[str, Any] | None) -> "WidgetChannel":
        with plain_errors():
            return cls(ChannelSettings.from_options(credentials))

    def __init__(self, settings: ChannelSettings) -> None:
        self.settings, self.log = settings, MessageLog()
        self._by_conversation = RateLimit(settings.messages_per_minute)
        self._by_address = RateLimit(settings.requests_per_minute)

    def blueprint(self, on_new_message: Any = None) -> Any:
        routes, script = Blueprint(CHANNEL), widget_script(self.settings.widget)
        routes.add_route(self._guarded(self._start), "/conversations", ["POST", "OPTIONS"])
        routes.add_route(self._guarded(self._messages), "/messages", ["GET", "POST", "OPTIONS"])
        routes.add_route(self._guarded(self._feedback), "/feedback", ["POST", "OPTIONS"])

        async def widget(_: Any) -> Any:
            headers = {"Cache-Control": "max-age=300"}
            return response.text(script, 200, headers, "text/javascript; charset=utf-8")

        routes.add_route(widget, "/widget.js")
        return routes

    async def _start(self, request: Any) -> dict[str, Any]:
        signed = json_body(request).get("context")
        conversation = Conversation(context=signed_context(signed) if signed else {})
        return {"token": conversation.token(_secret())}

    async def _messages(self, request: Any) -> dict[str, Any]:
        conversation, agent = self._conversation(request), request.app.ctx.agent
        if request.method == "GET":
            messages = list(shown_messages(await _history(agent, conversation)))
            given = await query(conversations.feedback_of, conversation.id)
            for thumbs in (message["feedback"] for message in messages if "feedback" in message):
                thumbs["helpful"] = given.get(thumbs["id"])
            return {"messages": messages}
        turn = take_turn(agent, conversation, _incoming(request), self.log)
        with metrics.TURN_SECONDS.time():
            # A customer who disconnects must not cut a turn short: its actions may have run.
            replies, decision = await asyncio.shield(asyncio.wait_for(turn, TURN_SECONDS))
        metrics.DECISIONS.labels(decision).inc()
        return {"replies": replies}

    async def _feedback(self, request: Any) -> dict[str, Any]:
        conversation, body = self._conversation(request), json_body(request)
        for event in await _history(request.app.ctx.agent, conversation):
            entry = (event.get("metadata") or {}).get(PARSE_KEY, {}).get("entry")
            if (
                entry
                and reply_id(event) == body.get("id")
                and isinstance(body.get("helpful"), bool)
            ):
                await query(
                    conversations.save_feedback, conversation.id, body["id"], entry, body["helpful"]
                )
                if not body["helpful"]:
                    self.log.add(Reaction(conversation.id, event["timestamp"]))
                metrics.FEEDBACK.labels(str(body["helpful"]).lower()).inc()
                return {}
        raise Refusal(400, 'Send {"id": an answer\'s feedback id, "helpful": true or false}.')

    def _conversation(self, request: Any) -> Conversation:
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        conversation = Conversation.from_token(token, _secret())
        _require_rate(self._by_conversation, conversation.id)
        return conversation

    def _guarded(self, handle: Callable[[Any], Awaitable[dict[str, Any]]]) -> Any:
        @wraps(handle)
        async def guarded(request: Any) -> Any:
            headers = {"Cache-Control": "no-store", "Vary": "Origin"}
            try:
                if origin := request.headers.get("Origin"):
                    if not self.settings.allows(origin, request.host):
                        raise Refusal(403, "Add this site to allowed_origins in credentials.yml.")
                    headers |= {"Access-Control-Allow-Origin": origin, **CORS_HEADERS}
                if request.method == "OPTIONS":
                    return response.empty(headers=headers)
                _require_rate(self._by_address, request.remote_addr or request.ip)
                return response.json(await handle(request), headers=headers, dumps=json.dumps)
            except Exception as error:
                refusal = _as_refusal(error)
                metrics.REFUSALS.labels(refusal.status).inc()
                return response.json(refusal.body, refusal.status, headers | refusal.headers)

        return guarded


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, BadToken):
        return Refusal(401, str(error))
    log_failure(error)
    return Refusal(503, "Not saved. Send it again.", MESSAGES["utter_askalike_failure"], wait=2)


def _require_rate(limit: RateLimit, key: str) -> None:
    if wait := limit.seconds_to_wait(key):
        raise Refusal(429, "Too many requests.", wait=wait)


def _incoming(request: Any) -> Incoming:
    body = json_body(request)
    payload, message_id = body.get("payload") or "", body.get("id") or uuid.uuid4().hex
    text: Any = body.get("text", payload or None)
    if (
        not all(isinstance(part, str) for part in (text, payload, message_id))
        or len(message_id) > 64
    ):
        raise Refusal(400, 'Send {"text": "..."}, with an optional "payload" and a short "id".')
    if len(text) > MAX_MESSAGE_LENGTH:
        why = f"The text is over {MAX_MESSAGE_LENGTH} characters."
        raise Refusal(413, why, MESSAGES["utter_askalike_too_long"])
    return Incoming(message_id, text.encode(errors="replace").decode().replace("\0", ""), payload)


async def _history(agent: Any, conversation: Conversation) -> list[dict[str, Any]]:
    if isinstance(agent.tracker_store, RecentTrackerStore):
        return await query(conversations.spoken_events, conversation.id)
    tracker = await agent.tracker_store.retrieve_full_tracker(conversation.id)
    return [event.as_dict() for event in tracker.events] if tracker else []
