"""Opening the database, at the newest version of its tables."""

import logging
import os
import threading
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import create_engine, event, text
from sqlalchemy.engine import Engine, make_url
from sqlalchemy.pool import QueuePool

STATE_FOLDER = ".askalike"
MIGRATION_LOCK = 0x61736B61
CONNECTION_OPTIONS: dict[str, dict[str, Any]] = {
    "sqlite": {"check_same_thread": False},
    "postgresql": {"connect_timeout": 3, "tcp_user_timeout": 5000},
}
_OPENING = threading.Lock()


def database_url() -> str:
    url = os.environ.get("ASKALIKE_DATABASE_URL")
    return url or f"sqlite:///{os.getcwd()}/{STATE_FOLDER}/askalike.db"


def is_shared(url: str | None = None) -> bool:
    return not (url or database_url()).startswith("sqlite")


def database_exists(url: str | None = None) -> bool:
    """Reading must not leave a new, empty database behind."""
    return is_shared(url) or Path(make_url(url or database_url()).database or "").is_file()


def flush_to_disk(mode: str = "PASSIVE") -> None:
    """Make SQLite's commits outlast the machine. TRUNCATE also wipes old rows from its log."""
    if not is_shared():
        with open_database().connect() as connection:
            connection.execute(text(f"PRAGMA wal_checkpoint({mode})"))


def open_database(url: str | None = None) -> Engine:
    with _OPENING:
        return _open(url or database_url())


@cache
def _open(url: str) -> Engine:
    logging.getLogger("alembic").setLevel(logging.WARNING)  # it chatters even on import
    from alembic import command
    from alembic.config import Config

    address = make_url(url)
    is_sqlite = address.get_backend_name() == "sqlite"
    if is_sqlite and address.database:
        Path(address.database).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Errors are logged, and must not carry customers' words.
    engine = create_engine(
        url,
        future=True,
        hide_parameters=True,
        poolclass=QueuePool,
        pool_pre_ping=not is_sqlite,
        connect_args=CONNECTION_OPTIONS.get(address.get_backend_name(), {}),
    )
    if is_sqlite:
        event.listen(engine, "connect", _tune_sqlite)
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
