"""An encoder's spec: a name, then any options, as in `tfidf,lemmas=true`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from askalike.errors import AskalikeError, unknown_name

_OPTION = re.compile(r",\s*([\w-]+)\s*=\s*([^,/]*)$")
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Spec:
    text: str
    name: str
    options: Mapping[str, str]

    @classmethod
    def parse(cls, text: str) -> "Spec":
        name, options = text.strip(), dict[str, str]()
        while found := _OPTION.search(name):  # from the end, since a path may hold commas
            options.setdefault(found[1].lower().replace("-", "_"), found[2].strip().lower())
            name = name[: found.start()].rstrip()
        return cls(text, name, options)

    def require_options_among(self, known: Iterable[str]) -> None:
        for option in sorted(self.options.keys() - set(known)):
            raise self.error(unknown_name("option", option, known))

    def choice(self, option: str, choices: Iterable[str], default: str) -> str:
        value = self.options.get(option, default)
        if value not in choices:
            raise self.error(unknown_name(option, value, choices))
        return value

    def switch(self, option: str, default: bool) -> bool:
        value = self.options.get(option)
        if value is not None and value not in _SWITCH:
            raise self.error(f"Write {option}=true or {option}=false.")
        return default if value is None else _SWITCH[value]

    def error(self, problem: str) -> AskalikeError:
        return AskalikeError(f'The encoder "{self.text}": {problem}')
