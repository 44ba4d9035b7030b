"""Values that all replicas share: secrets, and counters that put their writes in order."""

from sqlalchemy import BigInteger, Text, select
from sqlalchemy.engine import Connection

from askalike.store.database import open_database
from askalike.store.tables import settings


class Overtaken(Exception):
    """Another process saved first."""


def setting(name: str, url: str | None = None) -> str:
    """Secrets are made once, with the tables. So they are in no file of the project."""
    with open_database(url).connect() as connection:
        return str(connection.execute(select(settings.c.value).filter_by(name=name)).scalar_one())


def advance(connection: Connection, counter: str, seen: int | None = None) -> None:
    """Count one write, unless another came since `seen`. Others then wait for this transaction."""
    step = settings.update().filter_by(name=counter)
    if seen is not None:
        step = step.filter_by(value=str(seen))
    following = (settings.c.value.cast(BigInteger) + 1).cast(Text)
    if not connection.execute(step.values(value=following)).rowcount:
        raise Overtaken(counter)
