"""The `askalike` command. Each subcommand imports the engine only when it runs."""

import argparse
import io
import logging
import os
import sys
import warnings
from collections.abc import Sequence

from askalike.cli import (
    archive,
    ask,
    check,
    compare,
    discover,
    encoder,
    erase,
    evaluate,
    export,
    handoffs,
    init,
    serve,
    words,
)
from askalike.errors import AskalikeError

COMMANDS = (
    init,
    serve,
    ask,
    evaluate,
    check,
    compare,
    discover,
    encoder,
    words,
    export,
    handoffs,
    archive,
    erase,
)
BAD_INPUT, INTERRUPTED = 2, 130


def new_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "askalike", description="A support bot that answers by example."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(metavar="COMMAND")
    for command in COMMANDS:
        command.register(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    parser = new_parser()
    options = parser.parse_args(arguments)
    if options.version:
        from importlib.metadata import version

        print(f"askalike {version('askalike')}")
        return 0
    if "run" not in options:
        parser.print_help(sys.stderr)
        return BAD_INPUT
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal that lacks a character
        sys.stdout.reconfigure(errors="replace")
    logging.basicConfig(format="%(message)s")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
            return int(options.run(options) or 0)
    except BrokenPipeError:  # `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (AskalikeError, OSError) as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if not type(error).__module__.startswith("sqlalchemy"):  # too slow to import for this
            raise
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
        print(f"The database failed: {cause}. Check ASKALIKE_DATABASE_URL.", file=sys.stderr)
        return BAD_INPUT
