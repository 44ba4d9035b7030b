"""Reading users' files. Every command and the Rasa importer come through here."""

from askalike.reading.sources import read_catalog, read_test_examples

__all__ = ["read_catalog", "read_test_examples"]
