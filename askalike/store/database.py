"""Opening the database, at the newest version of its tables."""

import logging
import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import create_engine, event, text
from sqlalchemy.engine import Engine, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.pool import QueuePool

from askalike.errors import AskalikeError

STATE_FOLDER = ".askalike"
MIGRATION_LOCK = 0x61736B61
CONNECTION_OPTIONS: dict[str, dict[str, Any]] = {
    "sqlite": {"check_same_thread": False},
    "postgresql": {"connect_timeout": 3, "tcp_user_timeout": 5000},
}
_WAIT_MS = ContextVar("wait_ms", default=5000)
_OPENING = threading.Lock()


def database_url() -> str:
    url = os.environ.get("ASKALIKE_DATABASE_URL")
    return url or f"sqlite:///{os.getcwd()}/{STATE_FOLDER}/askalike.db"


def is_shared(url: str | None = None) -> bool:
    return not (url or database_url()).startswith("sqlite")


def database_exists(url: str | None = None) -> bool:
    """Reading must not leave a new, empty database behind."""
    return is_shared(url) or Path(make_url(url or database_url()).database or "").is_file()


def flush_to_disk(mode: str = "PASSIVE") -> bool:
    """Make SQLite's commits outlast the machine. TRUNCATE also wipes old rows from its log, unless
    another program is reading. Return whether it could."""
    if is_shared():
        return True
    with impatiently(), open_database().connect() as connection:
        for _ in range(20):  # in short tries, since each keeps customers' turns waiting
            if not connection.execute(text(f"PRAGMA wal_checkpoint({mode})")).scalar():
                return True
            time.sleep(0.1)
    return False


@contextmanager
def impatiently() -> Iterator[None]:
    """Within this, SQLite gives up quickly if another writer has the database."""
    token = _WAIT_MS.set(20)
    try:
        yield
    finally:
        _WAIT_MS.reset(token)


def open_database(url: str | None = None) -> Engine:
    with _OPENING:
        return _open(url or database_url())


@cache
def _open(url: str) -> Engine:
    logging.getLogger("alembic").setLevel(logging.WARNING)  # it chatters even on import
    from alembic import command
    from alembic.config import Config

    try:  # hosts hand out postgres://, and SQLAlchemy's default driver depends on its version
        address = make_url(re.sub("^postgres(ql)?:", "postgresql+psycopg2:", url))
    except (ArgumentError, ValueError):
        address = None
    if address is None or address.get_backend_name() not in CONNECTION_OPTIONS:
        raise AskalikeError(
            "ASKALIKE_DATABASE_URL must look like postgresql://USER@HOST/NAME or sqlite:///FILE."
        )
    is_sqlite = address.get_backend_name() == "sqlite"
    if is_sqlite and address.database:
        Path(address.database).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Errors are logged, and must not carry customers' words.
    engine = create_engine(
        address,
        future=True,
        hide_parameters=True,
        poolclass=QueuePool,
        pool_pre_ping=not is_sqlite,
        connect_args=CONNECTION_OPTIONS[address.get_backend_name()],
    )
    if is_sqlite:
        event.listen(engine, "connect", _tune_sqlite)
        event.listen(engine, "checkout", _set_patience)
    config = Config()
    config.set_main_option("script_location", "askalike.store:migrations")
    with engine.begin() as connection:
        if address.get_backend_name() == "postgresql":  # replicas start at the same moment
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
        elif is_sqlite:  # Python's driver would commit each CREATE, and a crash leave half of them
            connection.execute(text("BEGIN IMMEDIATE"))
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
    return engine


def _tune_sqlite(connection: Any, _: object) -> None:
    """Readers never wait, and a commit survives a crash of the process without waiting for disk."""
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA secure_delete = ON")


def _set_patience(connection: Any, *_: object) -> None:
    connection.execute(f"PRAGMA busy_timeout = {_WAIT_MS.get()}")
