"""The message log, the inbox, daily counts, what was taught, and the console's token."""

import secrets
import time

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    # Conversations from before count as active now, so that the upgrade deletes none of them.
    now = str(int(time.time()))
    op.add_column(
        "askalike_recent", sa.Column("time", sa.Float, nullable=False, server_default=now)
    )
    op.create_index("ix_askalike_recent_time", "askalike_recent", ["time"])
    op.create_index("ix_askalike_feedback_time", "askalike_feedback", ["time"])
    op.create_table(
        "askalike_messages",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("conversation", sa.String(255), nullable=False, index=True),
        sa.Column("time", sa.Float, nullable=False, index=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("decision", sa.String(16), nullable=False),
        sa.Column("reply", sa.Text, nullable=False),
        sa.Column("clicked", sa.Text),
        sa.Column("group_id", sa.Integer),
        sa.Index("ix_askalike_messages_group", "group_id", "id"),
        sa.Index("ix_askalike_messages_decision", "decision", "id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "askalike_groups",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("first_time", sa.Float, nullable=False),
        sa.Column("closed_by", sa.Integer),
        sa.Index("ix_askalike_groups_size", "closed_by", "size", "id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "askalike_daily",
        sa.Column("day", sa.Integer, primary_key=True),
        sa.Column("label", sa.Text, primary_key=True),
        sa.Column("decision", sa.String(16), primary_key=True),
        sa.Column("messages", sa.Integer, nullable=False),
    )
    op.create_table(
        "askalike_changes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("time", sa.Float, nullable=False),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("questions", sa.JSON, nullable=False),
        sa.Column("answer", sa.Text),
        sa.Column("previous_answer", sa.Text),
        sa.Column("undoes", sa.Integer, unique=True),
        sa.Column("retired", sa.Boolean, nullable=False, index=True),
    )
    op.create_table(
        "askalike_taught",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("change", sa.Integer, nullable=False, index=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("is_added", sa.Boolean, nullable=False),
        sa.Column("conversation", sa.String(255), index=True),
    )
    values = {"console_token": secrets.token_urlsafe(24), "revision": "0", "grouping": "0"}
    settings = sa.table("askalike_settings", sa.column("name"), sa.column("value"))
    op.bulk_insert(settings, [{"name": name, "value": value} for name, value in values.items()])
