import copy
import json
import warnings

import numpy as np
import pytest
from helpers import BANK, LABELS, TEXTS, write
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from askalike import AskalikeError, Matcher, Transform
from askalike.encoders import DEFAULT_ENCODER, load_encoder
from askalike.matching import archive, index, search
from askalike.matching.lifted import lifted_loss
from askalike.matching.snapshot import ConflictWarning
from askalike.matching.text import label_names

QUERIES = ["has my card been sent?", "need another pin", "dollar to euro rate", "tell me a story"]


@pytest.fixture
def bank():
    return Matcher().fit(TEXTS, LABELS)


def test_paraphrases_get_their_label_and_its_neighbors(bank):
    for query, label in zip(QUERIES, BANK, strict=False):
        match = bank.match(query)
        assert (match.decision, match.label) == ("answer", label)
        assert match.neighbors[0].text in BANK[label]
        assert match.ranking[0].confidence == match.confidence


def test_it_is_a_scikit_learn_classifier(bank):
    probabilities = bank.predict_proba([*QUERIES, ""])
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert list(bank.classes_[probabilities.argmax(axis=1)]) == list(bank.predict([*QUERIES, ""]))
    grid = {"k": np.array([1, 3]), "weighting": ["ridge", "distance", "uniform"]}
    found = GridSearchCV(Matcher(), grid, cv=3, error_score="raise").fit(np.array(TEXTS), LABELS)
    assert found.best_score_ == 1
    with pytest.raises(NotFittedError):
        Matcher().predict(["hi"])


def test_labels_can_be_numbers(tmp_path):
    Matcher().fit(TEXTS, np.repeat([7, 8, 9], 3)).save(tmp_path / "m")
    assert Matcher.load(tmp_path / "m").predict(QUERIES[:3]).tolist() == [7, 8, 9]


@given(
    st.dictionaries(
        st.text(min_size=1, max_size=20).filter(str.strip),
        st.sampled_from("abc"),
        min_size=1,
        max_size=8,
    )
)
def test_a_stored_example_always_gets_its_own_label(examples):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConflictWarning)
        matcher = Matcher().fit(examples, examples.values())
    assert list(matcher.predict(examples)) == list(examples.values())
    assert {match.decision for match in matcher.match_many(examples)} == {"answer"}


@given(st.lists(st.text(max_size=30) | st.sampled_from(QUERIES), min_size=2, max_size=6))
def test_a_message_gets_the_same_decision_alone_and_in_a_batch(shop, texts):
    for together, alone in zip(shop.match_many(texts), map(shop.match, texts), strict=True):
        assert together.decision == alone.decision
        assert together.confidence == pytest.approx(alone.confidence, abs=1e-3)
        assert 0 <= alone.confidence <= 1


def test_one_text_under_two_labels_is_reported_and_clarified():
    with pytest.warns(ConflictWarning, match="card_arrival.*change_pin"):
        matcher = Matcher().fit([*TEXTS, "Where is my card?"], [*LABELS, "change_pin"])
    match = matcher.match("WHERE IS MY CARD")
    assert (match.decision, match.suggestions) == ("clarify", ("card_arrival", "change_pin"))
    assert matcher.match("WHERE IS MY CARD", exclude=["card_arrival"]).decision == "answer"


def test_one_label_with_one_example():
    matcher = Matcher().fit(["How do I reset my password?"], ["q1"])
    assert matcher.match("how can I reset the password").decision == "answer"
    assert matcher.match("what's the tallest mountain").decision == "decline"


def test_ten_examples_hold_their_own_beside_a_thousand():
    many = [f"please send {n} dollars to account {n * 7}" for n in range(1000)]
    few = [
        f"please send me the {month} statement"
        for month in "jan feb mar apr may jun jul aug sep oct".split()
    ]
    matcher = Matcher().fit(many + few, ["a"] * 1000 + ["b"] * 10)
    assert list(matcher.predict(["send my december statement", "send 5 dollars"])) == ["b", "a"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "   ",
        "🎉🎉",
        "???",
        "qwpoeiru zmxn",
        "kkkkkkkkkk",
        "Wer hat die Glühbirne erfunden?",
        "Me gustan los gatos negros",
        "我想去北京旅游",
        "who wrote moby dick",
        "my uncle grows tomatoes",
    ],
)
def test_nonsense_and_other_subjects_are_declined(shop, bank, text):
    assert shop.match(text).decision == bank.match(text).decision == "decline"


def test_a_message_past_the_limit_is_refused(bank):
    assert bank.match("where is my card " * 117).decision != "decline"
    match = bank.match("where is my card " * 100_000)
    assert (match.decision, match.reason, match.confidence) == ("decline", "too_long", 0)


def test_out_of_scope_examples_teach_what_to_decline(bank):
    assert bank.match("where is my birthday card").decision == "answer"
    bank.add(["where's the birthday card", "send a birthday card"], "out_of_scope")
    match = bank.match("where is my birthday card")
    assert (match.decision, match.label) == ("decline", "card_arrival")
    assert bank.predict(["send a birthday card"])[0] == "out_of_scope"


def test_a_higher_cost_answers_less(shop):
    texts = ["how much is postage", "can i pay", "is it warm", "my boots leak", "money back"]
    answered = [
        sum(
            m.decision == "answer"
            for m in copy.copy(shop).set_params(wrong_answer_cost=cost).match_many(texts)
        )
        for cost in (0.05, 1, 1000)
    ]
    assert answered[0] > answered[1] > answered[2]


SIDES = {
    "a": ["I want to cancel my plan", "please cancel my subscription", "cancel it"],
    "b": ["I don't want to cancel my plan", "please do not cancel my subscription", "keep it"],
    "c": [
        "move money from savings to checking",
        "transfer $5 from savings to checking",
        "top up my checking from savings",
    ],
    "d": [
        "move money from checking to savings",
        "transfer $5 from checking to savings",
        "put some aside in my savings from checking",
    ],
}


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("I do not want to cancel", "b"),
        ("I do want to cancel", "a"),
        ("don't cancel my membership", "b"),
        ("send 80 from savings to checking", "c"),
        ("send 80 from checking to savings", "d"),
    ],
)
def test_negation_and_word_order_where_the_examples_hold_both_sides(text, label):
    pairs = [(example, name) for name, examples in SIDES.items() for example in examples]
    match = Matcher().fit(*zip(*pairs, strict=True)).match(text)
    assert (match.label, match.decision) == (label, "answer")


@pytest.mark.parametrize(
    "text", ["Recover my deleted account", "I do not want to delete my account"]
)
def test_the_opposite_of_an_entry_is_clarified(text):
    questions = ["How do I delete my account?", "How do I download a video?", "Can I pay by card?"]
    match = Matcher().fit(questions, ["q1", "q2", "q3"]).match(text)
    assert (match.decision, match.label) == ("clarify", "q1")


def test_several_topics_come_in_order(shop):
    match = shop.match(
        "do you take paypal, and how long does shipping take? Also, is there a size chart?"
    )
    assert match.topics == ("payment_methods", "delivery_time", "size_guide")
    assert {match.label, *match.also} == set(match.topics)
    assert shop.match("I opened the box and the jacket was torn").also == ()


def test_a_switched_off_label_leaves_no_trace_and_no_sibling_answers(shop):
    match = shop.match("how can I join your newsletter?", exclude={"newsletter_join"})
    assert (match.decision, match.reason) == ("decline", "switched_off")
    assert "newsletter_join" not in {item.label for item in (*match.ranking, *match.neighbors)}
    assert shop.match("hi", exclude=list(shop.classes_)).label is None


def test_a_label_needs_only_a_name_or_a_description():
    described = {"opening_hours": None, "x1": "get my money back for a purchase"}
    matcher = Matcher().fit([], [], descriptions=described)
    assert list(matcher.predict(["when are you open", "I want a refund"])) == list(described)
    matcher.add(descriptions={"lost_luggage": None})
    assert matcher.match("my suitcase is lost").label == "lost_luggage"


def test_opaque_ids_are_not_learned_as_names():
    names = label_names(["cardArrival", "TOP_UP", "q017", "faq_1", "faq_2", 3, "a9f3e"])
    assert names == {"cardArrival": "card arrival", "TOP_UP": "top up"}


@pytest.mark.parametrize("recent_rows", [4000, 1])
def test_add_and_remove_take_effect_at_once(bank, monkeypatch, recent_rows):
    monkeypatch.setattr(index, "MAX_RECENT_ROWS", recent_rows)
    before, first = copy.copy(bank), bank.match_many(QUERIES)
    bank.add(["close my account", "I want to leave this bank"], "close_account")
    assert bank.match("how do I close the account").label == "close_account"
    assert bank.snapshot_.index.space is before.snapshot_.index.space
    assert "close_account" not in before.classes_
    bank.remove(["close my account", "I want to leave this bank"])
    assert list(bank.classes_) == list(BANK)
    assert [m.confidence for m in bank.match_many(QUERIES)] == pytest.approx(
        [m.confidence for m in first], abs=1e-4
    )
    bank.remove(label="change_pin").remove(label="exchange_rate")
    assert bank.match("reset my pin").decision == "decline"
    with pytest.raises(AskalikeError, match="last label"):
        bank.remove(label="card_arrival")


def test_the_approximate_index_agrees_with_exact_search(shop, monkeypatch):
    monkeypatch.setattr(search, "MAX_EXACT_ROWS", 1000)
    random = np.random.default_rng(0)
    rows = (
        (random.normal(size=(400, 1, 32)) + 0.3 * random.normal(size=(400, 40, 32)))
        .reshape(-1, 32)
        .astype("f")
    )
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    allowed = np.arange(len(rows)) % 3 > 0
    exact, rough = (
        list(search.DenseSearch(rows, flag).nearest([], rows[::80], 5, allowed))
        for flag in (False, True)
    )
    assert np.mean([np.isin(a, b).mean() for a, b in zip(exact, rough, strict=True)]) > 0.99


def test_similarity_works_before_and_after_fitting(bank):
    for matcher in (Matcher(), bank):
        assert matcher.similarity("my card", "my card") == pytest.approx(1, abs=1e-4)
        assert matcher.similarity("lost card", "card missing") > matcher.similarity(
            "lost card", "rain"
        )


def test_a_saved_matcher_decides_the_same(bank, tmp_path):
    bank.add("close my account", "close_account").remove("reset my pin").save(tmp_path / "model")
    loaded = Matcher.load(tmp_path / "model")
    assert loaded.get_params() == bank.get_params()
    for new, old in zip(loaded.match_many(QUERIES), bank.match_many(QUERIES), strict=True):
        assert (new.label, new.confidence) == (old.label, pytest.approx(old.confidence, abs=1e-4))


def test_a_failed_save_keeps_the_old_file(bank, tmp_path, monkeypatch):
    path = write(tmp_path / "model", "old")
    monkeypatch.setattr(np, "savez", lambda file, **_: (file.write(b"half"), 1 / 0))
    with pytest.raises(ZeroDivisionError):
        bank.save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_files_that_cannot_be_loaded_say_why(bank, tmp_path, monkeypatch):
    path = tmp_path / "model"
    bank.save(path)
    other = copy.copy(Matcher()).set_params(
        encoder=type("E", (), {"spec": "other", "fingerprint": "1"})()
    )
    with pytest.raises(AskalikeError, match="another encoder"):
        Matcher.load(path, other.encoder)
    with pytest.raises(AskalikeError, match="damaged"):
        Matcher.load(write(tmp_path / "cut", path.read_bytes()[:5000]))
    monkeypatch.setattr(archive, "FORMAT_VERSION", 0)
    with pytest.raises(AskalikeError, match="newer askalike"):
        Matcher.load(path)


def test_the_saved_file_holds_no_pickle(bank, tmp_path):
    bank.save(tmp_path / "model")
    with np.load(tmp_path / "model", allow_pickle=False) as stored:
        assert json.loads(dict(stored)["header"].tobytes())["format"] == 1


@pytest.mark.parametrize(
    ("settings", "texts", "labels", "message"),
    [
        ({}, ["a", "b"], ["x"], "2 texts and 1 labels"),
        ({}, ["a", None], ["x", "y"], "Text 1 is None"),
        ({}, [" "], ["x"], "0 characters"),
        ({}, ["a"], [float("nan")], "the label nan"),
        ({}, [], [], "nothing to answer"),
        ({"weighting": "rige"}, TEXTS, LABELS, 'Did you mean "ridge"'),
        ({"transform": "liftd"}, TEXTS, LABELS, 'Did you mean "lifted"'),
        ({"wrong_answer_cost": -1}, TEXTS, LABELS, "wrong_answer_cost is -1"),
    ],
)
def test_bad_input_is_named(settings, texts, labels, message):
    with pytest.raises(AskalikeError, match=message):
        Matcher(**settings).fit(texts, labels)


def test_given_vectors_give_the_same_model(bank):
    given = Matcher().fit(TEXTS, LABELS, vectors=load_encoder(DEFAULT_ENCODER).encode(TEXTS))
    assert given.match_many(QUERIES) == bank.match_many(QUERIES)


def test_the_lifted_gradient_matches_finite_differences():
    random = np.random.default_rng(0)
    vectors, labels, matrix = (
        random.normal(size=(12, 5)),
        np.arange(12) % 4,
        random.normal(size=(5, 5)),
    )
    loss, gradient = lifted_loss(matrix, vectors, labels)
    steps = 1e-6 * np.eye(25).reshape(25, 5, 5)
    numeric = [
        lifted_loss(matrix + s, vectors, labels)[0] - lifted_loss(matrix - s, vectors, labels)[0]
        for s in steps
    ]
    assert loss > 0
    assert np.allclose(np.array(numeric) / 2e-6, gradient.ravel(), rtol=1e-4, atol=1e-5)


def test_a_transform_serves_intents_that_it_never_saw(shop_catalog, tmp_path):
    other = (["book a flight", "fly me to Rome", "rent a car", "hire a van"], [1, 1, 2, 2])
    shared = Transform.fit([(shop_catalog.texts, shop_catalog.labels), other])
    shared.save(tmp_path / "shared")
    Matcher(transform=tmp_path / "shared").fit(TEXTS, LABELS).save(tmp_path / "model")
    matcher = Matcher.load(tmp_path / "model")
    assert np.array_equal(matcher.transform.matrix, shared.matrix)
    assert list(matcher.predict(QUERIES[:3])) == list(BANK)
