"""What the console shows and does, apart from any web framework."""
