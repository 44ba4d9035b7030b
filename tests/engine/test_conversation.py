import pytest
from hypothesis import given
from hypothesis import strategies as st

from askalike.conversation.choices import Choice, Offer, pick
from askalike.conversation.contact import find_contact, is_refusal
from askalike.conversation.context import conditions_in, is_switched_on
from askalike.conversation.follow_up import completed
from askalike.conversation.stories import LISTEN, State, Story, StoryMemory
from askalike.entities import find_entities


@pytest.mark.parametrize(
    ("cell", "value", "on"),
    [
        ("Pro", "pro", True),
        ("pro|team", "team", True),
        ("pro", "free", False),
        ("pro", None, False),
        ("*", "x", True),
        ("*", None, False),
        ("!free", "pro", True),
        ("!free", "free", False),
        ("!free", None, False),
        ("yes", True, True),
        ("yes", False, False),
        ("2", 2.0, True),
        ("de", ["fr", "de"], True),
    ],
)
def test_conditions(cell, value, on):
    conditions = conditions_in({"plan": [cell], "notes": ["ignored"]}, ["Plan"])
    assert is_switched_on(conditions, {"Plan": value}) is on


ORDERS = ["Blue rain jacket", "Red rain jacket", "Leather hiking boots", "Two-person tent"]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("the blue jacket one", 0),
        ("red", 1),
        ("the second", 1),
        ("number 3", 2),
        ("the last one please", 3),
        ("the shoes", 2),
        ("the one for camping", 3),
        ("the jacket", None),
        ("not the blue one", None),
        ("9", None),
        ("yes", None),
        ("how should I wash the blue jacket?", None),
        ("do you take paypal", None),
        ("pizza", None),
        ("will there be rain in the hills", None),
    ],
)
def test_a_typed_reply_picks_a_candidate(shop, text, place):
    encoder, offer = shop.snapshot_.encoder, Offer([Choice(title, "/x") for title in ORDERS])
    choice = pick(shop.match(text), encoder.encode([text]), offer, encoder)
    assert (ORDERS.index(choice.title) if choice else None) == place


@pytest.mark.parametrize(
    ("previous", "text", "label"),
    [
        ("Do you ship to Germany?", "and to Canada?", "shipping_north_america"),
        ("Do you ship to Canada?", "what about France?", "shipping_europe"),
        ("Do you ship to Germany?", "and to Poland?", "shipping_europe"),
        ("How long does delivery take?", "and a refund?", "refund_time"),
        ("Do you ship to Germany?", "and how do I reset my password?", "reset_password"),
        ("Do you ship to Germany?", "what about student discounts?", "student_discount"),
        ("Do you ship to Germany?", "and penguins?", None),
        ("How do I reset my password?", "what about the moon?", None),
    ],
)
def test_a_follow_up_uses_the_previous_question_only_when_that_helps(shop, previous, text, label):
    match = completed(shop.match(text), previous, shop.match(previous).label, shop, ())
    assert (match.label if match.decision == "answer" else None) == label


def test_in_a_form_a_bare_number_is_a_value(shop):
    encoder, choices = shop.snapshot_.encoder, [Choice(title, "/x") for title in ORDERS]
    said = shop.match("2"), encoder.encode(["2"])
    assert pick(*said, Offer(choices), encoder) is choices[1]
    assert pick(*said, Offer(choices, in_form=True), encoder) is None


def test_a_refusal_is_recognised_however_often_it_is_repeated():
    assert is_refusal("no, not that one. " * 100)
    assert not is_refusal("not that one " * 150 + "but this")


def test_contact_details():
    assert find_contact("it's a.b+c@mail.example.org.") == "a.b+c@mail.example.org"
    assert find_contact("call +44 (0)20 7946 0123 please") == "+44 (0)20 7946 0123"
    assert find_contact("order LK-10234") is None


def test_prices_and_durations_need_no_trained_pipeline():
    (found,) = find_entities(["£12.50 or 20 euros, in three working days"], "blank")
    assert [(e.kind, e.text) for e in found] == [
        ("price", "£12.50"),
        ("price", "20 euros"),
        ("duration", "three working days"),
    ]


def story(*turns):
    """Each turn is "intent action action..."."""
    steps = [(State("", ""), LISTEN)]
    for intent, *actions in map(str.split, turns):
        states = [State(intent, action) for action in (LISTEN, *actions)]
        steps += zip(states, [*actions, LISTEN], strict=True)
    return Story(" / ".join(turns), steps)


MEMORY = StoryMemory(
    [
        story("pay ask_pay", "affirm do_pay"),
        story("pay ask_pay", "deny drop"),
        story("close ask_close", "affirm do_close", "thank welcome"),
        story("joke tell_joke"),
    ]
)


def next_action(*turns):
    found = MEMORY.predict([state for state, _ in story(*turns).steps])
    return found.action if found.confidence > 0.3 else None


@pytest.mark.parametrize(
    ("turns", "action"),
    [
        (["pay ask_pay", "joke tell_joke", "faq answer", "faq answer", "affirm"], "do_pay"),
        (["pay ask_pay", "close ask_close", "affirm"], "do_close"),
        (["close ask_close", "affirm do_close", "pay ask_pay", "affirm"], "do_pay"),
        (["pay ask_pay", "deny drop", "thank"], "welcome"),
        (["pay ask_pay", "affirm do_pay", "affirm"], None),
        (["pay ask_pay", "deny drop", "affirm"], None),
        (["affirm"], None),
        (["unheard_of"], None),
    ],
)
def test_the_nearest_story_decides(turns, action):
    assert next_action(*turns) == action


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=14), min_size=1, max_size=6))
def test_every_training_story_is_reproduced(scripts):
    stories = [story(*(f"{i} do_{''.join(s[: n + 1])}" for n, i in enumerate(s))) for s in scripts]
    memory = StoryMemory(Story.from_dict(told.to_dict()) for told in stories)
    for told in stories:
        states, actions = zip(*told.steps, strict=True)
        assert tuple(memory.predict(states[: n + 1]).action for n in range(len(states))) == actions
