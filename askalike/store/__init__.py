"""What the bot records while it runs, in SQLite or PostgreSQL."""
