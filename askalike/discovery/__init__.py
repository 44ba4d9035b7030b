"""Finding topics in raw messages."""
