"""`InProcessActions`: custom actions inside Rasa's own process, with no port to open or guard.

It is named under `nlg:` in endpoints.yml, the one place where Rasa loads a class for every command
that chats. With an `action_endpoint` there too, actions run on that server as usual.
"""

import asyncio
import importlib.util
import inspect
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from typing import Any

from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.shared.core.domain import Domain
from rasa.utils.endpoints import EndpointConfig
from rasa_sdk.executor import ActionExecutor
from rasa_sdk.forms import ValidationAction
from sanic.response import json_dumps

from askalike_rasa import patches

_THREADS = ThreadPoolExecutor(32, "action")
"""Their own, so that slow actions cannot hold up the stores, the console or the health check."""


class InProcessActions(TemplatedNaturalLanguageGenerator):  # type: ignore[misc]
    def __init__(self, endpoint_config: EndpointConfig, domain: Domain) -> None:
        super().__init__(domain.responses)
        self._package = endpoint_config.kwargs.get("actions", "actions")
        patches.run_actions_in_process()
        patches.keep_answers_whole()
        patches.reply_on_default_fallback()
        _ = self._executor  # an action that cannot be imported stops the start

    async def run_action(self, call: dict[str, Any]) -> dict[str, Any]:
        # The trip through JSON gives actions the same private, plain data as an action server.
        call = {**json.loads(json.dumps({**call, "domain": None})), "domain": call.get("domain")}
        work = self._executor.run(call)
        if _may_block(self._executor.actions.get(call["next_action"])):
            work = asyncio.get_running_loop().run_in_executor(_THREADS, asyncio.run, work)
        plain: dict[str, Any] = json.loads(json_dumps(await work))  # as the SDK's server would
        return plain

    @cached_property
    def _executor(self) -> Any:
        logging.getLogger("rasa_sdk.executor").setLevel(logging.WARNING)
        executor = ActionExecutor()
        executor.register_package("askalike_actions")
        if importlib.util.find_spec(self._package):
            executor.register_package(self._package)
        return executor


@cache
def _may_block(run: Any) -> bool:
    """A form's validator is a coroutine, but calls the builder's plain methods."""
    methods, action = [run], getattr(run, "__self__", None)
    if isinstance(action, ValidationAction):
        own = (name for name in dir(action) if name.startswith(("validate_", "extract_")))
        methods += [getattr(action, name) for name in own]
    return not all(map(inspect.iscoroutinefunction, methods))
