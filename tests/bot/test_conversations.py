import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from helpers import succeed
from rasa.shared.core.events import ActionExecuted

from askalike.store.handoffs import saved_handoffs

LOUNGE = "how can I enter the lounge for members?"


def test_the_same_words_get_each_customers_own_answer(new_chat):
    guest, member = new_chat(), new_chat()
    member.set_slot("plan", "plus")
    assert "£2.50" in guest("do I pay for returns?")
    assert "always free" in member("do I pay for returns?")
    assert "4711" in member(LOUNGE)


def test_a_switched_off_entry_appears_nowhere(chat):
    assert "don't know" in chat(LOUNGE)
    assert "lounge" not in json.dumps(chat.tracker.latest_message.parse_data["askalike"])
    assert "4711" not in chat('/askalike_faq{"faq_entry": "lounge"}')
    chat("What is Larkspur Plus?")
    assert "return_cost_plus" not in str(chat.buttons)


def test_an_intent_can_depend_on_the_last_response(chat):
    assert chat("really?") != "Really."
    assert chat("are you a bot?", "really?") == "Really."


def test_follow_ups_by_button_and_in_words(chat):
    chat("Which countries do you deliver to?")
    assert "every EU country" in chat(chat.buttons["Do you ship to Europe?"])
    assert "£14.95" in chat("do you ship to Italy?", "and to Canada?")


def test_several_topics_are_each_answered(chat):
    chat("do you take paypal, and is there a size chart?")
    assert [reply["text"][:4] for reply in chat.replies] == ["Visa", "Each"]
    said = chat("where is my order, and how do I return it?")
    assert "three steps" in said
    assert said.endswith("ordered with?")


def test_the_order_flow_with_candidates_and_detours(chat):
    assert "order number" in chat("where's my package?")
    said = chat("do you take paypal?")
    assert said.startswith("Visa") and said.endswith("ordered with?")
    chat("sam@example.com")
    assert list(chat.buttons) == ["Blue rain jacket", "Leather hiking boots", "Two-person tent"]
    assert "chase it up" in chat("the tent one")
    assert "email address or phone" in chat("how much is postage", "are you a bot?", "yes please")
    (step,) = [
        e
        for e in chat.tracker.events
        if isinstance(e, ActionExecuted) and e.action_name == "action_handoff"
    ]
    assert step.metadata["story"] == "Order late, and a person chases it"


def test_an_order_can_be_named_at_once_or_given_up(chat):
    assert "due tomorrow" in chat("what's happening with my order LK-10234?")
    assert "All right" in chat("track my order", "never mind")
    assert "can't find" in chat("track my order", "LK-99999")
    assert "delivered yesterday" in chat("yes", "lk20417")


def test_a_question_in_a_form_is_answered_and_values_are_kept(chat):
    chat("I'd like to make a complaint")
    assert chat("how much is postage?").endswith("£6.95.\nYour name?")
    assert chat.tracker.get_slot("name") is None
    values = {
        "name": "Bill Price",
        "address": "returns@delivery.example",
        "complaint": "My item arrived damaged",
    }
    chat(*values.values())
    assert {slot: chat.tracker.get_slot(slot) for slot in values} == values


@pytest.fixture
def webhook(monkeypatch, tmp_path):
    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            server.received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.status)
            self.end_headers()

    server = HTTPServer(("127.0.0.1", 0), Hook)
    server.received, server.status = [], 200
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("ASKALIKE_HANDOFF_WEBHOOK", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("ASKALIKE_DATABASE_URL", f"sqlite:///{tmp_path}/handoffs.db")
    yield server
    server.shutdown()


def test_two_declines_lead_to_a_person(chat, webhook):
    assert "email address or phone" in chat("who wrote emma?", "why do cats purr?")
    assert "passed on" in chat("it's 020 7946 0999")
    (request,) = webhook.received
    assert request["contact"] == "020 7946 0999"
    assert request["transcript"][0] == {"from": "customer", "text": "who wrote emma?"}


def test_a_failed_handoff_is_told_and_kept(chat, webhook):
    webhook.status = 500
    assert "saved your request" in chat("track my order", "let me talk to a human", "a@example.com")
    assert [(done, request.contact) for _, done, request in saved_handoffs()] == [
        (False, "a@example.com")
    ]
    webhook.status = 200
    assert "Delivered 1 of 1" in succeed("askalike", "handoffs", "--resend").stdout


def test_a_customer_need_not_leave_details(chat):
    assert "No problem" in chat("agent", "no thanks")
    assert "£3.95" in chat("agent", "how much is postage")
