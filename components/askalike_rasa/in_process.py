"""`InProcessActions`: custom actions inside Rasa's own process, with no port to open or guard.

It is named under `nlg:` in endpoints.yml, the one place where Rasa loads a class for every command
that chats. With an `action_endpoint` there too, actions run on that server as usual.
"""

import asyncio
import importlib.util
import inspect
import json
import logging
from functools import cached_property
from typing import Any

from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.shared.core.domain import Domain
from rasa.utils.endpoints import EndpointConfig
from rasa_sdk.executor import ActionExecutor

from askalike_rasa import patches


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
        if inspect.iscoroutinefunction(self._executor.actions.get(call["next_action"])):
            result = await self._executor.run(call)
        else:  # a synchronous action would hold up every other conversation
            result = await asyncio.to_thread(asyncio.run, self._executor.run(call))
        plain: dict[str, Any] = json.loads(json.dumps(result))
        return plain

    @cached_property
    def _executor(self) -> Any:
        logging.getLogger("rasa_sdk.executor").setLevel(logging.WARNING)
        executor = ActionExecutor()
        executor.register_package("askalike_actions")
        if importlib.util.find_spec(self._package):
            executor.register_package(self._package)
        return executor
