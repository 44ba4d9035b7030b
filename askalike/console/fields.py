"""A request's fields, checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from askalike.errors import AskalikeError
from askalike.matching.text import MAX_MESSAGE_LENGTH
from askalike.writing.cells import storable

MAX_ITEMS, MAX_NUMBER = 1000, 2**31 - 1


@dataclass(frozen=True)
class Fields:
    values: Mapping[str, Any]

    def text(self, name: str, default: str | None = None) -> str:
        return storable(self._checked(name, self.values.get(name, default), str, "a string"))

    def message(self) -> str:
        """An agent may paste a whole mail, of which the start says most."""
        return self.text("text")[:MAX_MESSAGE_LENGTH]

    def number(self, name: str, default: int | None = None) -> int:
        return int(self._checked(name, self.values.get(name, default), int, "a whole number"))

    def mapping(self, name: str) -> dict[str, Any]:
        return dict(self._checked(name, self.values.get(name) or {}, dict, "an object"))

    def texts(self, name: str) -> list[str]:
        return self._list(name, str, "strings")

    def numbers(self, name: str) -> list[int]:
        return self._list(name, int, "whole numbers")

    def _list(self, name: str, kind: type, plural: str) -> list[Any]:
        wanted = f"a list of up to {MAX_ITEMS:,} {plural}"
        items = self._checked(name, self.values.get(name, []), list, wanted)
        return [self._checked(name, item, kind, wanted) for item in items]

    def _checked(self, name: str, value: Any, kind: type, wanted: str) -> Any:
        fits = type(value) is kind
        if fits and kind is int:
            fits = 0 <= value <= MAX_NUMBER
        if not fits or (kind is list and len(value) > MAX_ITEMS):
            raise AskalikeError(f'Send "{name}" as {wanted}.')
        return value
