"""The web server. `rasa run` would own `/`, hide a store's failure, and block while it loads."""

import asyncio
import gc
import os
import socket
import sys
from pathlib import Path
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from rasa.shared.utils.io import read_yaml_file
from redis import RedisError
from sanic import Sanic, response
from sqlalchemy.exc import SQLAlchemyError

from askalike.console.api import Tokens, is_bearer_of
from askalike.console.upkeep import Upkeep
from askalike.errors import AskalikeError
from askalike.store.settings import setting
from askalike.web.pages import demo_page
from askalike.web.settings import MAX_BODY_BYTES
from askalike_rasa.channel import WidgetChannel
from askalike_rasa.server.agents import Agents
from askalike_rasa.server.console import console_routes

CHANNEL_KEY = "askalike_rasa.WidgetChannel"


def serve(listener: socket.socket, address: str) -> None:
    sys.path.insert(0, os.getcwd())  # for the project's own actions and components
    credentials = read_yaml_file("credentials.yml") if Path("credentials.yml").exists() else None
    channel = WidgetChannel.from_credentials((credentials or {}).get(CHANNEL_KEY))
    agents = Agents()
    if problem := _failing_store(agents):
        raise AskalikeError(f"{problem} cannot be reached. Start it, or correct its URL.")
    app = Sanic("askalike", configure_logging=False)
    tokens, upkeep = Tokens(), Upkeep(lambda: app.ctx.agent.askalike_bot)
    app.ctx.agent = agents.load_latest()
    if app.ctx.agent is None:
        raise AskalikeError("There is no model in models/. Run `rasa train`.")
    app.config.update(
        REQUEST_MAX_SIZE=MAX_BODY_BYTES,
        PROXIES_COUNT=channel.settings.proxies or None,
        FALLBACK_ERROR_FORMAT="json",
        GRACEFUL_SHUTDOWN_TIMEOUT=5,
    )
    app.blueprint(channel.blueprint(), url_prefix=f"/webhooks/{channel.name()}")
    app.blueprint(console_routes(tokens))

    async def demo(request: Any) -> Any:
        return response.html(demo_page(f"{request.scheme}://{request.host}"))

    async def health(_: Any) -> Any:
        problem = await asyncio.to_thread(_failing_store, agents)
        body = {"status": f"{problem} is down" if problem else "ok"}
        return response.json({**body, "model": app.ctx.agent.model_name}, 503 if problem else 200)

    async def started(*_: Any) -> None:
        app.ctx.follower = asyncio.create_task(agents.follow(app))
        upkeep.start()
        print(f"Chat at {address} (Ctrl-C stops)\nConsole at {tokens.link(address)}", flush=True)

    async def stopping(*_: Any) -> None:
        app.ctx.follower.cancel()

    async def stopped(*_: Any) -> None:
        channel.log.flush()

    for path, handler in (("/", demo), ("/healthz", health), ("/metrics", _metrics)):
        app.add_route(handler, path)
    app.register_listener(started, "after_server_start")
    app.register_listener(stopping, "before_server_stop")
    app.register_listener(stopped, "after_server_stop")
    gc.freeze()  # or each full collection walks all of TensorFlow, and stalls a customer
    app.run(sock=listener, access_log=False, motd=False, backlog=512)


async def _metrics(request: Any) -> Any:
    token = os.environ.get("ASKALIKE_METRICS_TOKEN")
    if not token or not is_bearer_of(token, request.headers.get("Authorization", "")):
        return response.empty(401 if token else 404)
    return response.raw(generate_latest(), content_type=CONTENT_TYPE_LATEST)


def _failing_store(agents: Agents) -> str | None:
    try:
        setting("revision")
        agents.locks.get_lock("health")
    except SQLAlchemyError:
        return "The database (ASKALIKE_DATABASE_URL)"
    except RedisError:
        return "Redis (ASKALIKE_REDIS_URL)"
    return None
