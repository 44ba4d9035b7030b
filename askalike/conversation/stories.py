"""Choosing the next action from the story points nearest to the conversation.

Candidates are the points where a story had just done the same thing. Each is scored by its
present state, plus an alignment of its earlier turns with the conversation's, in which recent
turns weigh more and detours can be stepped over.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from askalike.vectors import Floats, Ints

LISTEN = "action_listen"
STORY_TURNS, CONVERSATION_TURNS = 8, 16
DECAY = 0.7
DETOUR_COST, NEW_SUBJECT_COST, ANSWERED_COST = 0.04, 0.35, 1.5
SURE, UNSURE, LOST = 0.99, 0.45, 0.1
"""Confidences: below a rule's 1.0, and either side of Rasa's fallback at 0.3."""
NEEDS_A_QUESTION = re.compile(r"affirm|deny|confirm|inform|^yes$|^no$|choose|select")


class State(NamedTuple):
    """What a policy sees before one action."""

    intent: str
    last_action: str
    entities: frozenset[str] = frozenset()
    slots: frozenset[str] = frozenset()
    form: str = ""


@dataclass(frozen=True)
class Story:
    name: str
    steps: Sequence[tuple[State, str]]
    """Each state, with the action that came next."""

    def to_dict(self) -> dict[str, Any]:
        steps = [
            [s.intent, s.last_action, sorted(s.entities), sorted(s.slots), s.form, action]
            for s, action in self.steps
        ]
        return {"name": self.name, "steps": steps}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Story":
        steps = [
            (State(intent, last, frozenset(entities), frozenset(slots), form), action)
            for intent, last, entities, slots, form, action in stored["steps"]
        ]
        return cls(stored["name"], steps)


@dataclass(frozen=True)
class Prediction:
    action: str | None
    confidence: float
    story: str | None = None


class _Point(NamedTuple):
    story: str
    state: State
    action: str
    turns: tuple[State, ...]
    """The last state of each earlier turn, latest first."""


class StoryMemory:
    def __init__(self, stories: Iterable[Story]) -> None:
        self.stories = list(stories)
        self._trie: dict[tuple[int, State], tuple[int, str, str]] = {}
        points: dict[tuple[str, str], dict[object, _Point]] = defaultdict(dict)
        self._openers: set[str] = set()
        self._detours: set[str] = set()
        for story in self.stories:
            node, turns = 0, list[State]()
            for state, action in story.steps:
                entry = (len(self._trie) + 1, action, story.name)
                node = self._trie.setdefault((node, state), entry)[0]
                recent = tuple(turns[: -STORY_TURNS - 1 : -1])
                point = _Point(story.name, state, action, recent)
                points[_key(state)].setdefault(point[1:], point)
                if action == LISTEN and _bot_spoke(state):
                    turns.append(state)
            self._note_detours(turns)
        self._points = {key: list(found.values()) for key, found in points.items()}
        self._intents = {state.intent for story in self.stories for state, _ in story.steps}
        known = (turn for found in self._points.values() for p in found for turn in p.turns)
        self._turns = {turn: number for number, turn in enumerate(dict.fromkeys(known))}
        self._turn_costs = np.array([*map(self._cost_of_skipping, self._turns), 0])
        self._histories = {key: self._numbered(found) for key, found in self._points.items()}

    def predict(self, states: Sequence[State]) -> Prediction:
        if exact := self._follow(states):
            return exact
        now = states[-1]
        points = self._points.get(_key(now))
        if not points:
            spoke = now.last_action != LISTEN
            return Prediction(LISTEN, UNSURE) if spoke else Prediction(None, 0.0)
        past = self._alignment(self._histories[_key(now)], _finished_turns(states))
        fits = {state: _fit(state, now) for state in {point.state for point in points}}
        scores = past + [fits[point.state] for point in points]
        at = int(scores.argmax())
        best = points[at]
        rivals = scores[[point.action != best.action for point in points]]
        if now.last_action == LISTEN and past[at] < 0 and not _holds_anywhere(best, points):
            return Prediction(best.action, LOST, best.story)
        lead = scores[at] - rivals.max(initial=scores[at] - 2)
        confidence = UNSURE + (SURE - UNSURE) * float(np.tanh(lead))
        return Prediction(best.action, confidence, best.story)

    def _follow(self, states: Sequence[State]) -> Prediction | None:
        node, action, story = 0, "", ""
        for state in states:
            if (node, state) not in self._trie:
                return None
            node, action, story = self._trie[node, state]
        return Prediction(action, SURE, story)

    def _note_detours(self, turns: list[State]) -> None:
        self._openers.update(turn.intent for turn in turns[:1])
        if len(turns) == 1:
            self._detours.add(turns[0].intent)
        for before, turn in pairwise(turns):
            if turn.last_action == before.last_action:  # the bot asked again
                self._detours.add(turn.intent)

    def _cost_of_skipping(self, turn: State) -> float:
        """A question that was answered is closed: a second "yes" must not act on it again."""
        if turn.intent not in self._intents:
            return DETOUR_COST
        if NEEDS_A_QUESTION.search(turn.intent):
            return ANSWERED_COST
        if turn.intent in self._detours:
            return DETOUR_COST
        return NEW_SUBJECT_COST if turn.intent in self._openers else ANSWERED_COST

    def _numbered(self, points: list[_Point]) -> Ints:
        """Return (depth, points) turn numbers, with -1 before a story's start."""
        table = np.full((max(len(point.turns) for point in points), len(points)), -1)
        for column, point in enumerate(points):
            table[: len(point.turns), column] = [self._turns[turn] for turn in point.turns]
        return table

    def _alignment(self, histories: Ints, turns: list[State]) -> Floats:
        used, places = np.unique(histories, return_inverse=True)
        known, places = list(self._turns), places.reshape(histories.shape)
        table = np.array([[_likeness(known[n], t) if n >= 0 else 0 for n in used] for t in turns])
        table = table.reshape(len(turns), len(used))
        skipped = np.cumsum([0, *map(self._cost_of_skipping, turns)])[:, None]
        # best[j]: the score of the story's remaining turns against the conversation's from j on.
        best = np.zeros((len(turns) + 1, histories.shape[1]))
        for numbers, columns in zip(histories[::-1], places[::-1], strict=True):
            paired = np.vstack([table[:, columns] + DECAY * best[1:], DECAY * best[-1:] - 0.5])
            paired = np.maximum(paired, best - np.minimum(self._turn_costs[numbers], 0.6))
            reachable = np.maximum.accumulate((paired - skipped)[::-1])[::-1] + skipped
            best = np.where(numbers >= 0, reachable, 0)
        first: Floats = best[0]
        return first


def _key(state: State) -> tuple[str, str]:
    return state.last_action, state.intent if state.last_action == LISTEN else ""


def _bot_spoke(state: State) -> bool:
    """Not the intent: Rasa hides that where a rule began the turn."""
    return state.last_action not in ("", LISTEN)


def _finished_turns(states: Sequence[State]) -> list[State]:
    ends = zip(states[-2::-1], states[:0:-1], strict=True)
    turns = [state for state, after in ends if after.last_action == LISTEN and _bot_spoke(state)]
    return turns[:CONVERSATION_TURNS]


def _likeness(story: State, turn: State) -> float:
    same_words = story.last_action == turn.last_action
    same_intent = story.intent == turn.intent
    details = same_intent and story.entities == turn.entities
    return 0.9 * same_words + 0.45 * same_intent + 0.15 * details - 0.5


def _fit(story: State, now: State) -> float:
    """A story's slot that the conversation lacks outweighs any history; leftovers do not."""
    return (
        1.0 * (story.intent == now.intent)
        - 2.0 * (story.form != now.form)
        + 0.2 * len(story.slots & now.slots)
        - 3.5 * len(story.slots - now.slots)
        + 0.5 * len(story.entities & now.entities)
        - 0.7 * len(story.entities - now.entities)
    )


def _holds_anywhere(best: _Point, points: list[_Point]) -> bool:
    """ "Thanks" gets the same reply wherever it comes. "Yes" means nothing without its question."""
    agreeing = sum(point.action == best.action for point in points)
    return agreeing >= 0.8 * len(points) and not NEEDS_A_QUESTION.search(best.state.intent)
