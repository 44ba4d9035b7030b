"""`NeighborClassifier`: the intent or FAQ entry of the nearest examples."""

import json
import logging
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.classifiers.classifier import IntentClassifier
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.constants import INTENT, METADATA, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData
from rasa.shared.utils.io import dump_obj_as_json_to_file, read_json_file

from askalike.conversation.context import are_rivals
from askalike.conversation.interpreter import Interpreter, Topic
from askalike.matching.matcher import Matcher
from askalike.names import CLARIFY_INTENT, DATA_SLOT, FAQ_INTENT, PARSE_KEY
from askalike.reading.rasa_yaml import declared_conditions
from askalike.teaching.live import LiveModel
from askalike_rasa.featurizer import ENCODER_KEY, SentenceFeaturizer, sentence_vectors
from askalike_rasa.parse_data import ParseWriter
from askalike_rasa.problems import (
    ConfigError,
    code_fingerprint,
    plain_errors,
    require_known_options,
)
from askalike_rasa.situation import situation_of

logger = logging.getLogger(__name__)

MATCHER_FILE, TOPICS_FILE = "matcher.npz", "topics.json"
MATCHER_OPTIONS = {k: v for k, v in Matcher().get_params().items() if k != "encoder"}


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class NeighborClassifier(GraphComponent, IntentClassifier):  # type: ignore[misc]
    model: LiveModel
    _writer: ParseWriter

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {**MATCHER_OPTIONS, "free_text_slots": None, "keep_out_of_scope_intent": False}

    @classmethod
    def required_components(cls) -> list[type]:
        return [SentenceFeaturizer]

    def __init__(self, config: dict[str, Any], storage: ModelStorage, resource: Resource) -> None:
        require_known_options(type(self).__name__, config, self.get_default_config())
        self._config, self._storage, self._resource = config, storage, resource

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "NeighborClassifier":
        return cls(config, model_storage, resource)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "NeighborClassifier":
        classifier = cls(config, model_storage, resource)
        with model_storage.read_from(resource) as folder, plain_errors():
            matcher = Matcher.load(folder / MATCHER_FILE)
            stored = read_json_file(folder / TOPICS_FILE)
        topics = {label: Topic(**topic) for label, topic in stored["topics"].items()}
        classifier.model = LiveModel(Interpreter(matcher, topics, config["free_text_slots"]))
        classifier._writer = ParseWriter(stored["can_clarify"], config["keep_out_of_scope_intent"])
        return classifier

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        return code_fingerprint() + _saved_transform_version(config.get("transform"))

    def train(self, training_data: TrainingData) -> Resource:
        labelled = [m for m in training_data.intent_examples if m.get(TEXT)]
        messages = [m for m in labelled if m.get(INTENT) != CLARIFY_INTENT]
        if not messages:
            raise ConfigError("There are no examples to learn from. Add NLU data or a FAQ table.")
        labels = [_label(message) for message in messages]
        options = {option: self._config[option] for option in MATCHER_OPTIONS}
        with plain_errors():
            matcher = Matcher(messages[0].get(ENCODER_KEY)["spec"], **options)
            vectors = sentence_vectors(messages)
            matcher.fit(
                [message.get(TEXT) for message in messages], labels, vectors=vectors, warn=False
            )
            topics = {_label(message): _topic(message) for message in reversed(messages)}
        conditions = {label: topic.conditions for label, topic in topics.items()}
        for conflict in matcher.conflicts_:
            if are_rivals(conflict.labels, conditions):
                logger.warning("%s", conflict)
        stored = {
            "topics": {label: asdict(topic) for label, topic in topics.items()},
            "can_clarify": len(labelled) > len(messages),
        }
        with self._storage.write_to(self._resource) as folder:
            matcher.save(folder / MATCHER_FILE)
            dump_obj_as_json_to_file(folder / TOPICS_FILE, stored)
        return self._resource

    def process(self, messages: list[Message], tracker: DialogueStateTracker) -> list[Message]:
        # Only in a conversation: `rasa test` must see the model as it was trained.
        if tracker is not None and tracker.events and tracker.slots.get(DATA_SLOT):
            self.model.follow(tracker.slots[DATA_SLOT].initial_value, list(tracker.slots))
        interpreter, situation = self.model.interpreter, situation_of(tracker)
        for message in messages:
            text = str(message.get(TEXT) or "")
            message.set(TEXT, text)  # Rasa's last step fails on a message without one
            reading = interpreter.read(text, sentence_vectors([message]), situation)
            self._writer.write(message, reading, interpreter)
        return messages


def _label(message: Message) -> str:
    """A FAQ entry's id, or the intent; for a retrieval intent, its full `faq/name`."""
    entry = message.get(PARSE_KEY)
    return str(json.loads(entry)["id"] if entry else message.get_full_intent())


def _topic(message: Message) -> Topic:
    if message.get(INTENT) == FAQ_INTENT and message.get(PARSE_KEY):
        entry = json.loads(message.get(PARSE_KEY))
        return Topic(is_entry=True, title=entry["title"], conditions=entry["conditions"])
    metadata = message.get(METADATA, {}).get("intent")
    metadata = metadata if isinstance(metadata, dict) else {}
    return Topic(
        title=str(metadata.get("title", "")),
        conditions=declared_conditions(metadata),
        is_small_talk=bool(metadata.get("small_talk")),
    )


def _saved_transform_version(transform: Any) -> str:
    path = Path(str(transform))
    return str(path.stat().st_mtime_ns) if path.is_file() else ""
