"""One loaded model, as the console sees it."""

from collections.abc import Mapping
from typing import Any

from askalike.catalog import Catalog
from askalike.console.grouping import Grouper
from askalike.console.past import PastQuestions
from askalike.conversation.interpreter import Interpreter
from askalike.matching.matcher import Matcher
from askalike.matching.text import OUT_OF_SCOPE
from askalike.names import DATA_SLOT
from askalike.teaching.live import LiveModel


class Bot:
    def __init__(self, model: LiveModel, initial_slots: Mapping[str, Any]) -> None:
        self._model, self.initial_slots = model, initial_slots
        self.knowledge = model.follow(initial_slots.get(DATA_SLOT) or (), list(initial_slots))
        snapshot = model.trained.matcher.snapshot_
        self.grouper, self.past = Grouper(snapshot), PastQuestions(snapshot)

    @property
    def interpreter(self) -> Interpreter:
        return self._model.interpreter

    @property
    def matcher(self) -> Matcher:
        return self.interpreter.matcher

    @property
    def catalog(self) -> Catalog:
        return self._model.catalog

    def can_teach(self, label: str) -> bool:
        topic = self.interpreter.topics.get(label)
        return topic is not None and (not topic.is_entry or label in self.catalog.entries)

    def described(self, label: str) -> dict[str, str]:
        topic = self.interpreter.topic(label)
        title = "Out of scope" if label == OUT_OF_SCOPE else topic.title or label
        return {"label": label, "title": title}
