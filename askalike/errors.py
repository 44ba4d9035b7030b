"""The one error type that users see."""

import difflib
import importlib.util
from collections.abc import Iterable


class AskalikeError(ValueError):
    """Bad input or set-up. The message names the cause and the cure."""


def require_extra(extra: str, module: str, work: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise AskalikeError(
            f'{work} needs the "{extra}" extra. In a clone of askalike, run '
            f'`pip install ".[{extra}]"` or `make install EXTRAS={extra}`.'
        )


def unknown_name(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is not one of `known`, and suggest the nearest."""
    choices = sorted(known)
    nearest = difflib.get_close_matches(str(name), choices, n=1)
    hint = f'Did you mean "{nearest[0]}"?' if nearest else f"Choose from: {', '.join(choices)}."
    return f'Unknown {kind} "{name}". {hint}'
