"""The console's calls by name, and who may make them."""

import hmac
import os
from collections.abc import Callable
from typing import Any

from askalike.console import edits, views
from askalike.console.bot import Bot
from askalike.console.fields import Fields
from askalike.errors import AskalikeError
from askalike.store.settings import setting

TOKEN_VARIABLE, ASSIST_TOKEN_VARIABLE = "ASKALIKE_CONSOLE_TOKEN", "ASKALIKE_ASSIST_TOKEN"
MIN_TOKEN_LENGTH = 16
CALLS: dict[str, Callable[[Bot, Fields], dict[str, Any]]] = {
    "inbox": views.show_inbox,
    "handoffs": views.show_handoffs,
    "labels": views.show_labels,
    "label": views.show_label,
    "changes": views.show_changes,
    "try": views.try_message,
    "assist": views.assist,
    "trends": views.show_trends,
    "preview": edits.preview,
    "teach": edits.teach,
    "undo": edits.undo,
    "erase": edits.erase,
}


class Tokens:
    """A help desk's token opens agent assist and nothing else."""

    def __init__(self) -> None:
        self._chosen, self._assist = map(_from_environment, (TOKEN_VARIABLE, ASSIST_TOKEN_VARIABLE))
        self._console = self._chosen or setting("console_token")

    def link(self, address: str) -> str:
        """After the #, a token reaches no server's log. One that you chose is not printed."""
        if self._chosen:
            return f"{address}/console (the token is in {TOKEN_VARIABLE})"
        return f"{address}/console#token={self._console}"

    def allow(self, call: str, authorization: str) -> bool:
        tokens = [self._console, *([self._assist] if call == "assist" and self._assist else [])]
        return any(is_bearer_of(token, authorization) for token in tokens)


def is_bearer_of(token: str, authorization: str) -> bool:
    return hmac.compare_digest(authorization.encode(errors="replace"), f"Bearer {token}".encode())


def _from_environment(variable: str) -> str:
    token = os.environ.get(variable, "").strip()
    if token and (len(token) < MIN_TOKEN_LENGTH or not token.isascii()):
        raise AskalikeError(f"{variable} needs {MIN_TOKEN_LENGTH} or more ASCII characters.")
    return token
