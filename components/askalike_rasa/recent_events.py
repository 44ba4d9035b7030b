"""Shrinking a conversation to the events that can still change what the bot does."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from rasa.shared.core import events as rasa_events
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.events import ActionExecuted, ActiveLoop, AllSlotsReset, SlotSet
from rasa.shared.core.trackers import DialogueStateTracker

from askalike.conversation.stories import STORY_TURNS

WHOLE_TURNS = 3
"""Kept untouched: rules, rewinds, buttons and resent messages look this far back."""
_PAUSE = (rasa_events.ConversationPaused, rasa_events.ConversationResumed)


def recent_events(events: Sequence[Any]) -> list[Any]:
    """Keep the last few turns, the last story turns before them, and the state left by the rest.

    Turns that a rule handled, FAQ answers among them, are invisible to the other policies. So they
    go first, and no number of them pushes a story out of memory.
    """
    turns = list(_turns(events))
    if len(turns) <= WHOLE_TURNS:
        return list(events)
    past = DialogueStateTracker("", [])
    past.events = deque(event for turn in turns[:-WHOLE_TURNS] for event in turn)
    older = list(_turns(past.applied_events()))
    wanted = [at for at, turn in enumerate(older) if _is_story_turn(turn)][-STORY_TURNS:]
    kept: list[Any] = []
    state: dict[object, Any] = {}
    for at, turn in enumerate(older):
        # Policies need the opening state, and rewinds can make the last turn current again.
        if at in wanted or at in (0, len(older) - 1):
            kept += [*state.values(), *turn]
            state = {}
        else:
            for event in turn:
                _note_state(state, event)
    return [*kept, *state.values(), *(e for turn in turns[-WHOLE_TURNS:] for e in turn)]


def _turns(events: Sequence[Any]) -> Iterator[list[Any]]:
    turn: list[Any] = []
    for event in events:
        turn.append(event)
        if isinstance(event, ActionExecuted) and event.action_name == ACTION_LISTEN_NAME:
            yield turn
            turn = []
    if turn:
        yield turn


def _is_story_turn(turn: list[Any]) -> bool:
    return any(isinstance(event, ActionExecuted) and not event.hide_rule_turn for event in turn)


def _note_state(state: dict[object, Any], event: Any) -> None:
    if isinstance(event, SlotSet):
        key: object = event.key
    elif isinstance(event, (ActiveLoop, AllSlotsReset, *_PAUSE)):
        key = type(event)
    else:
        return
    state.pop(key, None)  # so that the order of events holds
    state[key] = event
