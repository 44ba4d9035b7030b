"""The console's page and its calls, over HTTP."""

import asyncio
import json
from typing import Any

from sanic import Blueprint, response

from askalike.console.api import CALLS, Tokens
from askalike.console.bot import Bot
from askalike.console.fields import Fields
from askalike.errors import AskalikeError
from askalike.web.pages import console_files
from askalike_rasa.classifier import NeighborClassifier
from askalike_rasa.refusals import Refusal, json_body, log_failure

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def bot_of(agent: Any) -> Bot | None:
    """Rasa has no public way to a loaded component."""
    nodes = agent.processor.graph_runner._instantiated_nodes.values()
    slots = {slot.name: slot.initial_value for slot in agent.domain.slots}
    found = (node._component for node in nodes if isinstance(node._component, NeighborClassifier))
    return next((Bot(classifier.model, slots) for classifier in found), None)


def console_routes(tokens: Tokens) -> Any:
    routes, files = Blueprint("console"), console_files()

    async def page(_: Any, name: str = "index.html") -> Any:
        if name not in files:
            return response.empty(404)
        content, kind = files[name]
        return response.text(content, 200, HEADERS, kind)

    async def call(request: Any, name: str) -> Any:
        try:
            body, status = await _answer(request, name, tokens), 200
        except Refusal as refusal:
            body, status = refusal.body, refusal.status
        except AskalikeError as error:
            body, status = {"error": str(error)}, 400
        except Exception as error:
            log_failure(error)
            body, status = {"error": "That failed on the server. See its log, and try again."}, 503
        return response.json(body, status, HEADERS, dumps=json.dumps)

    routes.add_route(page, "/console", name="index")
    routes.add_route(page, "/console/<name>", name="file")
    routes.add_route(call, "/console/api/<name>", ["POST"])
    return routes


async def _answer(request: Any, name: str, tokens: Tokens) -> dict[str, Any]:
    if not tokens.allow(name, request.headers.get("Authorization", "")):
        raise Refusal(401, "Send the token that `askalike serve` printed, as a bearer token.")
    bot = request.app.ctx.agent.askalike_bot
    if name not in CALLS or bot is None:
        raise Refusal(404, "No such call." if bot else "The model has no NeighborClassifier.")
    return await asyncio.to_thread(CALLS[name], bot, Fields(json_body(request)))
