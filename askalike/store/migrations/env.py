"""Alembic's entry point. `open_database` hands it the connection."""

from alembic import context

connection = context.config.attributes["connection"]
context.configure(connection=connection, version_table="askalike_version")
with context.begin_transaction():
    context.run_migrations()
