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
