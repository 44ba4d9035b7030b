"""The channel's options, from credentials.yml."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from askalike.errors import AskalikeError, unknown_name

MAX_BODY_BYTES = 32_768
WIDGET_OPTIONS = ("color", "theme", "dir", "lang", "suggestions", "strings")


@dataclass(frozen=True)
class ChannelSettings:
    allowed_origins: Sequence[str] = ()
    messages_per_minute: int = 60
    """For one conversation."""
    requests_per_minute: int = 6000
    """For one network address, which a whole office may share."""
    proxies: int = 0
    """How many proxies of yours add to X-Forwarded-For."""
    widget: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_options(cls, options: Mapping[str, Any] | None) -> "ChannelSettings":
        given = {name: value for name, value in (options or {}).items() if value is not None}
        defaults = {option.name: getattr(cls(), option.name) for option in fields(cls)}
        for name, value in given.items():
            if name not in defaults:
                raise AskalikeError(f"credentials.yml: {unknown_name('option', name, defaults)}")
            kind = list if name == "allowed_origins" else type(defaults[name])
            if not isinstance(value, kind):
                wanted = {list: "a list", int: "a whole number", dict: "a mapping"}[kind]
                raise AskalikeError(f"credentials.yml: {name} is {value!r}. Make it {wanted}.")
        for name in given.get("widget", {}).keys() - set(WIDGET_OPTIONS):
            problem = unknown_name("widget option", name, WIDGET_OPTIONS)
            raise AskalikeError(f"credentials.yml: {problem}")
        return cls(**given)

    def allows(self, origin: str, host: str) -> bool:
        listed = {str(allowed).rstrip("/").lower() for allowed in self.allowed_origins}
        return "*" in listed or origin.lower() in listed or origin.partition("://")[2] == host
