"""Changing what a running bot knows, and writing that back to its files."""
