"""`askalike erase`."""

import sys

from askalike.cli import options as shared
from askalike.errors import AskalikeError


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "erase", run)
    parser.add_argument("who", help="a conversation's id, an email, a phone number, or SLOT=VALUE")
    parser.add_argument("--yes", action="store_true", help="do not ask first")


def run(options: shared.Options) -> int:
    """delete all that is stored of one customer"""
    from askalike.store import erasure
    from askalike.store.customers import find_conversations
    from askalike.store.database import database_exists

    if not database_exists():
        raise AskalikeError("There is no database here. Run this in the bot's folder.")
    found = find_conversations(options.who.strip())
    if not found:
        shared.note(f'No stored conversation has "{options.who}".')
        return 1
    shared.print_table((conversation, line[:100]) for conversation, line in found.items())
    question = f"Erase {len(found)} conversation(s) for good?"
    if not options.yes and not sys.stdin.isatty():
        raise AskalikeError(f"{question} Add --yes.")
    if not options.yes and input(f"{question} [y/N] ").strip().lower() not in ("y", "yes"):
        return 1
    shared.note("\n".join(["Erased.", *erasure.erase(list(found))]))
    return 0
