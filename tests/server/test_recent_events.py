from hypothesis import given
from hypothesis import strategies as st
from rasa.shared.core import events
from rasa.shared.core.slots import TextSlot
from rasa.shared.core.trackers import DialogueStateTracker

from askalike_rasa.recent_events import recent_events

EFFECTS = st.one_of(
    st.builds(events.SlotSet, st.sampled_from("ab"), st.sampled_from([None, "x", "y"])),
    st.builds(events.ActiveLoop, st.sampled_from([None, "form"])),
    st.builds(events.AllSlotsReset),
)
TURNS = st.tuples(
    st.booleans(), st.lists(EFFECTS, max_size=2), st.sampled_from([False] * 5 + [True])
)


def state(happened):
    tracker = DialogueStateTracker.from_events("x", happened, [TextSlot(name, []) for name in "ab"])
    return tracker.current_slot_values(), tracker.active_loop_name, tracker.latest_message.text


@given(st.lists(TURNS, min_size=14, max_size=25))
def test_the_recent_events_give_the_same_state_as_all(turns):
    whole = [events.ActionExecuted("action_listen")]
    kept = list(whole)
    for number, (by_rule, effects, rewound) in enumerate(turns):
        turn = [
            events.UserUttered(str(number)),
            events.ActionExecuted("act", hide_rule_turn=by_rule),
        ]
        turn += [
            *effects,
            *[events.UserUtteranceReverted()] * rewound,
            events.ActionExecuted("action_listen", hide_rule_turn=by_rule),
        ]
        whole, kept = whole + turn, recent_events(kept + turn)
        assert state(kept) == state(whole)
        assert sum(isinstance(event, events.UserUttered) for event in kept) <= 12
