"""Writing a reading into a Rasa message."""

from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote

from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.nlu.constants import ENTITIES, INTENT, INTENT_RANKING_KEY, TEXT
from rasa.shared.nlu.training_data.message import Message

from askalike.conversation.interpreter import Interpreter, Reading
from askalike.matching.match import Match
from askalike.matching.text import OUT_OF_SCOPE
from askalike.names import CLARIFY_INTENT, DECLINE_INTENT, ENTRY_ENTITY, FAQ_INTENT, PARSE_KEY
from askalike.payloads import RETRIEVAL_PREFIX, entry_value

EXTRACTOR = "NeighborClassifier"


@dataclass(frozen=True)
class ParseWriter:
    can_clarify: bool
    """Without the importer's intent and rule, an unsure message is `nlu_fallback` too."""
    keep_out_of_scope_intent: bool

    def write(self, message: Message, reading: Reading, interpreter: Interpreter) -> None:
        match = reading.match
        payload = reading.choice.payload if reading.choice else match.text
        if payload.startswith(RETRIEVAL_PREFIX):
            label = unquote(payload.removeprefix(RETRIEVAL_PREFIX))
            if label in interpreter.topics and not interpreter.topic(label).is_entry:
                match = Match(match.text, "answer", label, 1.0, reason="suggested")
        elif reading.choice:
            _write_payload(message, payload)
            return
        topics = (match.topics or (match.label,)) if match.decision == "answer" else ()
        entries = [label for label in topics if interpreter.topic(label).is_entry]
        tasks = [label for label in topics if label not in entries]
        if entries and not self.can_clarify:
            tasks = []
        if tasks and not entries:
            chosen = match.label if match.label in tasks and not self.can_clarify else tasks[0]
            match = replace(match, label=chosen)
        ranking = self._ranking(match, interpreter, bool(entries))
        found = [_entity(entry_value(label)) for label in entries]
        details = {
            "decision": match.decision,
            "reason": match.reason,
            "label": match.label,
            "confidence": match.confidence,
            "neighbors": [dict(vars(neighbor)) for neighbor in interpreter.public_neighbors(match)],
            "entries": [_described(label, match, interpreter) for label in entries],
            "suggestions": [_described(label, match, interpreter) for label in match.suggestions],
            "then": next((task for task in tasks if entries and "/" not in task), None),
            "completed": match.completed,
        }
        message.set(INTENT, ranking[0], add_to_output=True)
        message.set(INTENT_RANKING_KEY, ranking, add_to_output=True)
        message.set(ENTITIES, [*message.get(ENTITIES, []), *found], add_to_output=True)
        message.set(PARSE_KEY, details, add_to_output=True)
        if match.label and "/" in match.label and not interpreter.topic(match.label).is_entry:
            message.set("response_selector", _selected_response(match), add_to_output=True)

    def _ranking(self, match: Match, interpreter: Interpreter, faq: bool) -> list[dict[str, Any]]:
        def intent_of(label: str) -> str:
            return FAQ_INTENT if interpreter.topic(label).is_entry else label.split("/")[0]

        ranked: dict[str, float] = {}
        if match.decision == "answer":
            ranked[FAQ_INTENT if faq else intent_of(match.label)] = match.confidence
        elif match.decision == "clarify" and self.can_clarify:
            ranked[CLARIFY_INTENT] = 1 - match.confidence
        elif not (match.reason == "out_of_scope" and self.keep_out_of_scope_intent):
            ranked[DECLINE_INTENT] = 1 - match.confidence
        # `rasa test nlu` undoes a fallback by taking the second entry.
        if match.reason == "out_of_scope":
            ranked[OUT_OF_SCOPE] = 1 - match.confidence
        for candidate in match.ranking:
            ranked.setdefault(intent_of(candidate.label), candidate.confidence)
        return [{"name": name, "confidence": confidence} for name, confidence in ranked.items()]


def _described(label: str, match: Match, interpreter: Interpreter) -> dict[str, Any]:
    """An entry goes with its questions, by which the action can tell that it is still the same."""
    topic = interpreter.topic(label)
    nearest = interpreter.example_for(label, match)
    return {
        "label": label,
        "is_entry": topic.is_entry,
        "title": topic.title or nearest[:1].upper() + nearest[1:],
        "questions": [nearest, topic.title] if topic.is_entry else [],
    }


def _write_payload(message: Message, payload: str) -> None:
    pressed = YAMLStoryReader.unpack_regex_message(Message({TEXT: payload}), None, EXTRACTOR)
    whole = {"start": 0, "end": len(message.get(TEXT))}
    entities = [{**entity, **whole} for entity in pressed.get(ENTITIES, [])]
    message.set(INTENT, pressed.get(INTENT, {"name": DECLINE_INTENT, "confidence": 1.0}), True)
    message.set(INTENT_RANKING_KEY, [message.get(INTENT)], add_to_output=True)
    message.set(ENTITIES, entities, add_to_output=True)


def _entity(value: str) -> dict[str, Any]:
    place = {"start": 0, "end": 0}  # it has no span, and must not overlap a real entity's
    return {"entity": ENTRY_ENTITY, "value": value, **place, "extractor": EXTRACTOR}


def _selected_response(match: Match) -> dict[str, Any]:
    """What a `ResponseSelector` would write, for `utter_faq` and its like to read."""
    intent = match.label.split("/")[0]
    response = {
        "intent_response_key": match.label,
        "utter_action": f"utter_{match.label}",
        "confidence": match.confidence,
    }
    return {"all_retrieval_intents": [intent], intent: {"response": response, "ranking": []}}
