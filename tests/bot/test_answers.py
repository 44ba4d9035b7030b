import asyncio
import csv

import pytest
from helpers import free_port
from rasa.utils.endpoints import EndpointConfig

POSTAGE, UNSURE = "how much is postage", "got a deal?"


def rewrite(path, change):
    with path.open(newline="") as file:
        header, *rows = csv.reader(file)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *change(rows)])


def test_an_answer_arrives_whole_and_literal(chat, literal):
    chat("could you engrave a flask for me?")
    assert [reply["text"] for reply in chat.replies] == [literal]
    assert chat('/askalike_faq{"faq_entry": "engraving%20%28new%29"}') == literal


def test_an_edited_answer_shows_at_once_and_a_broken_edit_changes_nothing(chat, faq, caplog):
    faq.write_text(faq.read_text().replace("£3.95", "£4.20"))
    assert "£4.20" in chat(POSTAGE)
    faq.write_text(faq.read_text() + "oops,No answer?\n")
    assert "£4.20" in chat(POSTAGE)
    assert '"No answer?" has no answer' in caplog.text
    faq.unlink()
    assert "£4.20" in chat(POSTAGE)
    assert "no FAQ file" in caplog.text


def test_reordered_or_renamed_rows_never_fetch_another_answer(chat, faq):
    swap = {"delivery_cost": "warranty", "warranty": "delivery_cost"}
    rewrite(faq, lambda rows: [[swap.get(row[0], row[0]), *row[1:]] for row in reversed(rows)])
    assert "£3.95" in chat(POSTAGE)
    rewrite(faq, lambda rows: [row for row in rows if row[0] != "warranty"])
    assert "can't look up" in chat(POSTAGE)


def test_a_button_keeps_its_meaning_when_ids_change(chat, faq):
    chat(UNSURE)
    payload = chat.buttons["How do I use a discount code?"]
    swap = {"discount_code": "warranty", "warranty": "discount_code"}
    rewrite(faq, lambda rows: [[swap.get(row[0], row[0]), *row[1:]] for row in rows])
    assert "Add a code" in chat(payload)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("the second", "15% off"),
        ("yes", "Add a code"),
        ("the student one", "15% off"),
        ("I meant for people at university", "15% off"),
        ("neither", "don't know"),
        ("how do I reset my password", "Forgot password"),
    ],
)
def test_a_typed_reply_to_did_you_mean_works_like_a_button(chat, reply, expected):
    assert "Did you mean" in chat(UNSURE)
    assert list(chat.buttons)[:2] == [
        "How do I use a discount code?",
        "Do you offer a student discount?",
    ]
    assert expected in chat(reply)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "couldn't read"),
        ("🙂", "couldn't read"),
        ("postage " * 300, "too long"),
        ("who wrote emma?", "don't know"),
        ("/askalike_faq", "can't look up"),
        ("engage the hyperdrive", "went wrong"),
        ("calibrate the sextant", "lost the thread"),
    ],
    ids=lambda value: value[:20],
)
def test_a_customer_never_gets_silence(chat, text, expected):
    assert expected in chat(text)
    assert "£3.95" in chat(POSTAGE)


def test_an_unreachable_action_server_gets_an_apology(chat, agent, monkeypatch):
    nobody = EndpointConfig(f"http://127.0.0.1:{free_port()}/webhook")
    monkeypatch.setattr(agent.processor, "action_endpoint", nobody)
    assert "went wrong" in chat(POSTAGE)


def test_the_parse_shows_neighbors_and_entities(agent):
    parsed = asyncio.run(agent.parse_message("can LK-10234 get to Spain in 3 days for £5?"))
    assert len(parsed["askalike"]["neighbors"]) == 5
    assert {(e["entity"], e["value"]) for e in parsed["entities"]} >= {
        ("order_number", "LK-10234"),
        ("place", "Spain"),
        ("duration", "3 days"),
        ("price", "£5"),
    }


def test_retrieval_intents_keep_working(chat):
    assert chat("what's the name of your mascot?") == "Bramble."
    assert chat("askalike:chitchat/founder") == "Two climbers."
