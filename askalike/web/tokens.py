"""Conversation tokens, which the server signs, and context, which the host site signs."""

import os
import secrets
import time
from dataclasses import dataclass, field
from typing import Any

import jwt

CONTEXT_SECRET_VARIABLE = "ASKALIKE_CONTEXT_SECRET"
DAY = 24 * 3600
LIFETIME, LIFETIME_WITH_CONTEXT = 30 * DAY, DAY


class BadToken(Exception):
    """Missing, forged or expired."""


@dataclass(frozen=True)
class Conversation:
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    context: dict[str, Any] = field(default_factory=dict)

    def token(self, secret: str) -> str:
        expires = int(time.time()) + (LIFETIME_WITH_CONTEXT if self.context else LIFETIME)
        return jwt.encode({"sub": self.id, "context": self.context, "exp": expires}, secret)

    @classmethod
    def from_token(cls, token: str, secret: str) -> "Conversation":
        claims = _verified(token, secret)
        return cls(claims["sub"], claims["context"])


def signed_context(token: object) -> dict[str, Any]:
    secret = os.environ.get(CONTEXT_SECRET_VARIABLE)
    if not secret:
        raise BadToken(f"The server takes no context until {CONTEXT_SECRET_VARIABLE} is set.")
    context = _verified(str(token), secret).get("context")
    if not isinstance(context, dict):
        raise BadToken('The token has no "context" object.')
    return context


def _verified(token: str, secret: str) -> dict[str, Any]:
    try:
        # A site's clock may be a little ahead, and `exp` is the only time that matters here.
        options: Any = {"require": ["exp"], "verify_iat": False}
        return dict(jwt.decode(token, secret, ["HS256"], options=options))
    except (jwt.PyJWTError, UnicodeError) as error:
        raise BadToken(f"The token is not valid: {error}.") from error
