"""Finding one customer's conversations."""

import json
import re
from collections.abc import Callable, Iterator

from sqlalchemy import select
from sqlalchemy.engine import Connection

from askalike.privacy import EMAIL, LONG_NUMBER
from askalike.store.database import open_database
from askalike.store.tables import events, handoffs, messages, taught

MIN_NATIONAL_DIGITS = 8


def find_conversations(who: str) -> dict[str, str]:
    """`who` is a conversation's id, an email, a phone number, or SLOT=VALUE. Return, for each
    conversation, the line that names it."""
    with open_database().connect() as connection:
        owners = (events.c.sender_id, *(t.c.conversation for t in (messages, handoffs, taught)))
        for column in owners if who else ():
            if connection.execute(select(column).where(column == who).limit(1)).first():
                return {who: ""}
        names = _test_for(who)
        return {key: line for key, line in _lines(connection) if names(line)} if names else {}


def _test_for(who: str) -> Callable[[str], object] | None:
    if EMAIL.fullmatch(who):  # not as the end of a longer address
        return re.compile(
            rf"(?<![\w+-])(?<!\w[.']){re.escape(who)}(?![\w-])(?-i:(?!\.[a-z]))", re.I
        ).search
    if LONG_NUMBER.fullmatch(who):
        own = _digits(who)
        return lambda line: any(_is_same(own, _digits(n)) for n in LONG_NUMBER.findall(line))
    return who.__eq__ if "=" in who else None


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number.replace("(0)", "")).lstrip("0")


def _is_same(wanted: str, found: str) -> bool:
    """Either may have the country's code, and what was typed may run on into another number."""
    if min(len(wanted), len(found)) < MIN_NATIONAL_DIGITS:
        return wanted == found
    return wanted in found[: len(wanted) + 3] or found in (wanted[1:], wanted[2:], wanted[3:])


def _lines(connection: Connection) -> Iterator[tuple[str, str]]:
    yield from connection.execute(select(handoffs.c.conversation, handoffs.c.contact)).all()
    said = select(events.c.sender_id, events.c.data).where(events.c.type_name.in_(["user", "slot"]))
    for conversation, data in connection.execution_options(stream_results=True).execute(said):
        event = json.loads(data)
        is_slot = event["event"] == "slot"
        yield (
            conversation,
            f"{event['name']}={event['value']}" if is_slot else event.get("text") or "",
        )
