import importlib.util
import os

import pytest
from helpers import ROOT
from hypothesis import settings

from askalike import Matcher
from askalike.reading import read_catalog

os.environ["RASA_TELEMETRY_ENABLED"] = "false"
settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

NEEDS = {"bot": "rasa", "server": "rasa", "tuning": "sentence_transformers"}
collect_ignore = [folder for folder, name in NEEDS.items() if not importlib.util.find_spec(name)]


@pytest.fixture(scope="session")
def shop_catalog():
    return read_catalog(ROOT / "data")


@pytest.fixture(scope="session")
def shop(shop_catalog):
    """The example bot's matcher. Tests that edit it must copy it first."""
    examples = [e for e in shop_catalog.examples if e.label != "return_cost_plus"]
    return Matcher().fit([e.text for e in examples], [e.label for e in examples])
