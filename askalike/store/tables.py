"""The tables as they are now. Each change to them needs a file in `migrations/versions`."""

from sqlalchemy import JSON, Boolean, Column, Float, Integer, MetaData, String, Table, Text

metadata = MetaData()

handoffs = Table(
    "askalike_handoffs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("conversation", String(255), nullable=False, index=True),
    Column("time", Float, nullable=False),
    Column("contact", Text, nullable=False),
    Column("transcript", JSON, nullable=False),
    Column("delivered", Boolean, nullable=False),
)

events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("sender_id", String(255), nullable=False, index=True),
    Column("type_name", String(255), nullable=False),
    Column("timestamp", Float),
    Column("intent_name", String(255)),
    Column("action_name", String(255)),
    Column("data", Text),
)
"""Rasa's own table: every event of every conversation."""

recent = Table(
    "askalike_recent",
    metadata,
    Column("conversation", String(255), primary_key=True),
    Column("version", Integer, nullable=False),
    Column("events", Text, nullable=False),
)
"""The few events from which a conversation can carry on."""

feedback = Table(
    "askalike_feedback",
    metadata,
    Column("conversation", String(255), primary_key=True),
    Column("reply", String(64), primary_key=True),
    Column("entry", Text, nullable=False),
    Column("helpful", Boolean, nullable=False),
    Column("time", Float, nullable=False),
)

settings = Table(
    "askalike_settings",
    metadata,
    Column("name", String(64), primary_key=True),
    Column("value", Text, nullable=False),
)
