"""`SentenceFeaturizer`: one vector for each message."""

from typing import Any

import numpy as np
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.featurizers.dense_featurizer.dense_featurizer import DenseFeaturizer
from rasa.shared.nlu.constants import TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData
from rasa.shared.utils.io import dump_obj_as_json_to_file, read_json_file

from askalike.encoders import DEFAULT_ENCODER, encode_examples, load_encoder
from askalike.errors import AskalikeError
from askalike.matching.archive import describe_encoder, require_encoder
from askalike.matching.text import MAX_MESSAGE_LENGTH
from askalike.vectors import Floats, Vectors, is_sparse
from askalike_rasa.problems import code_fingerprint, plain_errors, require_known_options

ENCODER_KEY = "askalike_encoder"
"""On each message: the encoder's spec and hash, and the origin of its features."""
STORED = "encoder.json"


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_FEATURIZER, is_trainable=True)
class SentenceFeaturizer(DenseFeaturizer, GraphComponent):  # type: ignore[misc]
    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {**DenseFeaturizer.get_default_config(), "encoder": DEFAULT_ENCODER}

    def __init__(
        self, config: dict[str, Any], storage: ModelStorage, resource: Resource, name: str
    ) -> None:
        super().__init__(name, config)
        self._storage, self._resource = storage, resource
        with plain_errors():
            self._encoder = load_encoder(str(config["encoder"]))

    @classmethod
    def validate_config(cls, config: dict[str, Any]) -> None:
        require_known_options(cls.__name__, config, cls.get_default_config())

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "SentenceFeaturizer":
        return cls(config, model_storage, resource, execution_context.node_name)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "SentenceFeaturizer":
        featurizer = cls.create(config, model_storage, resource, execution_context)
        with model_storage.read_from(resource) as folder, plain_errors():
            stored = read_json_file(folder / STORED)
            require_encoder(stored, featurizer._encoder, "This model")
        featurizer._encoder = featurizer._encoder.with_state(stored.get("state", {}))
        return featurizer

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        if "output" in config:  # a step served from Rasa's cache has that in place of its config
            return code_fingerprint()
        try:
            encoder = load_encoder(str(config.get("encoder", DEFAULT_ENCODER)))
        except AskalikeError:  # here it would be a traceback; the constructor reports it plainly
            return code_fingerprint()
        return code_fingerprint() + encoder.fingerprint

    def train(self, training_data: TrainingData) -> Resource:
        """The encoder's weights are not stored: they would make every training slow."""
        encoder = self._encoder.fitted(_texts(training_data.nlu_examples))
        stored = {**describe_encoder(encoder), "state": encoder.state}
        with self._storage.write_to(self._resource) as folder:
            dump_obj_as_json_to_file(folder / STORED, stored)
        return self._resource

    def process_training_data(self, training_data: TrainingData) -> TrainingData:
        messages = [message for message in training_data.training_examples if message.get(TEXT)]
        self._attach(messages, encode_examples(self._encoder, _texts(messages)))
        return training_data

    def process(self, messages: list[Message]) -> list[Message]:
        self._attach(messages, self._encoder.encode(_texts(messages)))
        return messages

    def _attach(self, messages: list[Message], vectors: Vectors) -> None:
        # The classifier fits its own state, on label names too, so such vectors are not for it.
        origin = None if self._encoder.state else self._identifier
        record = {**describe_encoder(self._encoder), "origin": origin}
        if is_sparse(vectors):  # other components have no use for terms that no example has
            vectors = vectors[:, : len(self._encoder.state.get("terms", ()))]
        for at, message in enumerate(messages):
            row = vectors[at : at + 1]
            self.add_features_to_message(
                None, row.tocoo() if is_sparse(row) else row, TEXT, message
            )
            message.set(ENCODER_KEY, record)


def sentence_vectors(messages: list[Message]) -> Floats | None:
    """Return the (n, d) vectors, or None if the classifier must make its own."""
    if origin := messages[0].get(ENCODER_KEY)["origin"]:
        return np.array(
            [
                f.features[0]
                for m in messages
                for f in m.features
                if f.origin == origin and f.attribute == TEXT
            ]
        )
    return None


def _texts(messages: list[Message]) -> list[str]:
    return [str(message.get(TEXT) or "")[:MAX_MESSAGE_LENGTH] for message in messages]
