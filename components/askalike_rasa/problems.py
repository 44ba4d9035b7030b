"""Turning the engine's errors into one line of Rasa's output."""

import hashlib
import logging
import os
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.utils.cli import print_error

import askalike
from askalike.errors import AskalikeError, unknown_name


class ConfigError(InvalidConfigException):  # type: ignore[misc]
    """The one kind of error that Rasa's graph lets through, and its CLI prints plainly."""


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except AskalikeError as error:
        if _server_is_starting():
            # Rasa would log a traceback and stay up with no model, silent to every customer.
            print_error(str(error))
            sys.stdout.flush()
            logging.shutdown()
            os._exit(1)
        raise ConfigError(str(error)) from None


def require_known_options(component: str, config: Mapping[str, Any], known: Iterable[str]) -> None:
    for option in config.keys() - set(known):
        raise ConfigError(f"config.yml, {component}: {unknown_name('option', option, known)}")


@cache
def code_fingerprint() -> str:
    """Rasa's training cache sees a component's own source, but not what it imports."""
    digest = hashlib.sha256()
    for package in (Path(askalike.__file__).parent, Path(__file__).parent):
        for path in sorted(package.rglob("*")):
            if path.suffix in (".py", ".json", ".txt"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _server_is_starting() -> bool:
    return any(frame.name == "load_agent_on_start" for frame in traceback.extract_stack())
