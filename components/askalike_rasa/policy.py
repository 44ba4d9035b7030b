"""`NeighborPolicy`: the next action of the nearest story."""

import logging
from typing import Any

from rasa.core.constants import DEFAULT_POLICY_PRIORITY, POLICY_PRIORITY
from rasa.core.policies.policy import Policy, PolicyPrediction
from rasa.engine.graph import ExecutionContext
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.constants import ACTION_UNLIKELY_INTENT_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted
from rasa.shared.core.generator import TrackerWithCachedStates
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.utils.io import dump_obj_as_json_to_file, read_json_file

from askalike.conversation.stories import State, Story, StoryMemory
from askalike_rasa import patches
from askalike_rasa.problems import code_fingerprint, require_known_options

logger = logging.getLogger(__name__)

STORIES_FILE = "stories.json"


@DefaultV1Recipe.register(
    DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True
)
class NeighborPolicy(Policy):  # type: ignore[misc]
    _memory = StoryMemory([])

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {POLICY_PRIORITY: DEFAULT_POLICY_PRIORITY}

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        return code_fingerprint()

    def train(
        self, training_trackers: list[TrackerWithCachedStates], domain: Domain, **kwargs: Any
    ) -> Resource:
        require_known_options(type(self).__name__, self.config, self.get_default_config())
        # Rasa's augmentation glues stories together at random; the alignment has no need of it.
        written = (t for t in training_trackers if not t.is_rule_tracker and not t.is_augmented)
        stories = [_story(tracker, domain) for tracker in written]
        with self._model_storage.write_to(self._resource) as folder:
            dump_obj_as_json_to_file(folder / STORIES_FILE, [s.to_dict() for s in stories])
        self._memory = StoryMemory(stories)
        return self._resource

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "NeighborPolicy":
        patches.reply_on_default_fallback()
        policy = cls(config, model_storage, resource, execution_context)
        with model_storage.read_from(resource) as folder:
            stored = read_json_file(folder / STORIES_FILE)
        policy._memory = StoryMemory(map(Story.from_dict, stored))
        return policy

    def predict_action_probabilities(
        self,
        tracker: DialogueStateTracker,
        domain: Domain,
        rule_only_data: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> PolicyPrediction:
        states = self._prediction_states(tracker, domain, rule_only_data=rule_only_data)
        found = self._memory.predict([_state(state) for state in states])
        probabilities = self._default_predictions(domain)
        if found.action is None:
            return self._prediction(probabilities)
        probabilities[domain.index_for_action(found.action)] = found.confidence
        logger.debug(
            '%s (%.2f) follows the story "%s".', found.action, found.confidence, found.story
        )
        named = {"story": found.story} if found.story else None
        return self._prediction(probabilities, action_metadata=named, diagnostic_data=named)


def _story(tracker: TrackerWithCachedStates, domain: Domain) -> Story:
    actions = [str(e) for e in tracker.applied_events() if isinstance(e, ActionExecuted)]
    states = [_state(state) for state in tracker.past_states(domain)]
    unlikely = ACTION_UNLIKELY_INTENT_NAME
    kept = [state for state in states if state.last_action != unlikely]
    steps = zip(kept, (action for action in actions if action != unlikely), strict=False)
    return Story(tracker.sender_id, list(steps))


def _state(state: dict[str, dict[str, Any]]) -> State:
    user, before = state.get("user", {}), state.get("prev_action", {})
    slots = state.get("slots", {}).items()
    return State(
        intent=user.get("intent", ""),
        last_action=before.get("action_name") or before.get("action_text", ""),
        entities=frozenset(user.get("entities", ())),
        slots=frozenset(f"{name}={_plain(features)}" for name, features in slots),
        form=state.get("active_loop", {}).get("name") or "",
    )


def _plain(features: Any) -> str:
    return features if isinstance(features, str) else ",".join(f"{x:g}" for x in features)
