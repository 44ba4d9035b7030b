"""`SpacyEntities`: places, prices and durations, with or without a trained spaCy pipeline."""

from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.extractors.extractor import EntityExtractorMixin
from rasa.shared.nlu.constants import ENTITIES, TEXT
from rasa.shared.nlu.training_data.message import Message

from askalike.entities import find_entities
from askalike.matching.text import MAX_MESSAGE_LENGTH
from askalike_rasa.problems import plain_errors, require_known_options


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR, is_trainable=False)
class SpacyEntities(GraphComponent, EntityExtractorMixin):  # type: ignore[misc]
    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {"model": "auto"}

    def __init__(self, config: dict[str, Any]) -> None:
        require_known_options(type(self).__name__, config, self.get_default_config())
        self._model = str(config["model"])
        with plain_errors():
            list(find_entities([], self._model))

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "SpacyEntities":
        return cls(config)

    def process(self, messages: list[Message]) -> list[Message]:
        texts = (str(message.get(TEXT) or "")[:MAX_MESSAGE_LENGTH] for message in messages)
        for message, found in zip(messages, find_entities(texts, self._model), strict=True):
            taken = message.get(ENTITIES, [])
            new = [
                {"entity": e.kind, "value": e.text, "start": e.start, "end": e.end}
                for e in found
                if not any(old["start"] < e.end and e.start < old["end"] for old in taken)
            ]
            message.set(ENTITIES, [*taken, *self.add_extractor_name(new)], add_to_output=True)
        return messages
