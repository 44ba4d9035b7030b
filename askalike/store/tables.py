"""The tables as they are now. Each change to them needs a file in `migrations/versions`."""

from sqlalchemy import JSON, Boolean, Column, Float, Index, Integer, MetaData, String, Table, Text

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
    Column("time", Float, nullable=False, index=True),
)
"""The few events from which a conversation can carry on."""

feedback = Table(
    "askalike_feedback",
    metadata,
    Column("conversation", String(255), primary_key=True),
    Column("reply", String(64), primary_key=True),
    Column("entry", Text, nullable=False),
    Column("helpful", Boolean, nullable=False),
    Column("time", Float, nullable=False, index=True),
)

settings = Table(
    "askalike_settings",
    metadata,
    Column("name", String(64), primary_key=True),
    Column("value", Text, nullable=False),
)

messages = Table(
    "askalike_messages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("conversation", String(255), nullable=False, index=True),
    Column("time", Float, nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("decision", String(16), nullable=False),
    Column("reply", Text, nullable=False),
    Column("clicked", Text),
    Column("group_id", Integer),
    Index("ix_askalike_messages_group", "group_id", "id"),
    Index("ix_askalike_messages_decision", "decision", "id"),
    sqlite_autoincrement=True,
)
"""Customers' messages, masked. Those in the inbox have a group."""

groups = Table(
    "askalike_groups",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("size", Integer, nullable=False),
    Column("first_time", Float, nullable=False),
    Column("closed_by", Integer),
    Index("ix_askalike_groups_size", "closed_by", "size", "id"),
    sqlite_autoincrement=True,
)
"""The inbox: messages of one meaning, until a change deals with them."""

daily = Table(
    "askalike_daily",
    metadata,
    Column("day", Integer, primary_key=True),
    Column("label", Text, primary_key=True),
    Column("decision", String(16), primary_key=True),
    Column("messages", Integer, nullable=False),
)
"""Counts by UTC day since 1970. They hold nobody's words, and never expire."""

changes = Table(
    "askalike_changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("time", Float, nullable=False),
    Column("label", Text, nullable=False),
    Column("questions", JSON, nullable=False),
    Column("answer", Text),
    Column("previous_answer", Text),
    Column("undoes", Integer, unique=True),
    Column("retired", Boolean, nullable=False, index=True),
)

taught = Table(
    "askalike_taught",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("change", Integer, nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("is_added", Boolean, nullable=False),
    Column("conversation", String(255), index=True),
)
"""The examples that each change adds or removes, and whose words they are."""
