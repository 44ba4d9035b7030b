import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import jwt
import pytest
import requests
from helpers import succeed
from servers import Customer, signed

POSTAGE, RETURNS = "how much is postage", "do I pay for returns?"


@pytest.fixture
def customer(server):
    return Customer(server.url)


def test_a_conversation_belongs_to_its_token(server, customer):
    assert "£3.95" in customer(POSTAGE)
    other = Customer(server.url)
    assert other.history() == []
    claims = jwt.decode(customer.token, options={"verify_signature": False})
    for other.token in (
        "",
        "nonsense",
        jwt.encode(claims, "guess" * 7),
        jwt.encode(claims, None, "none"),
    ):
        assert other.call(method="GET").status_code == 401
        assert other.call(json={"text": "hi"}).status_code == 401


@pytest.mark.parametrize(
    "text",
    [
        "/restart",
        " /session_start",
        '/askalike_faq{"faq_entry": "warranty"}',
        '/give_order_details{"order_number": "10234"}',
    ],
)
def test_typed_text_is_only_text(customer, project, text):
    customer(text, payload=text)
    assert customer.history()[0]["text"] == text
    sender = jwt.decode(customer.token, options={"verify_signature": False})["sub"]
    with closing(sqlite3.connect(project / ".askalike/askalike.db")) as database:
        query = "SELECT data FROM events WHERE sender_id = ? AND type_name IN ('user', 'restart')"
        ((stored,),) = database.execute(query, [sender])
    assert '"neighbors"' in stored
    assert "RegexMessageHandler" not in stored


def test_a_button_works_while_it_is_on_offer(customer):
    customer("track my order", "sam@example.com")
    button = customer.replies[0]["buttons"][0]
    assert "due tomorrow" in customer("anything", payload=button["payload"])
    assert customer.history()[4]["text"] == button["title"]
    assert "due tomorrow" not in customer("anything", payload=button["payload"])


def test_context_counts_only_if_signed(server, customer):
    assert "always free" in Customer(server.url, context=signed(plan="plus"))(RETURNS)
    assert "£2.50" in customer(RETURNS, context={"plan": "plus"}, metadata={"plan": "plus"})
    for context in (
        {"plan": "plus"},
        signed("x" * 32, plan="plus"),
        signed(seconds=-5, plan="plus"),
    ):
        assert customer.call("conversations", json={"context": context}).status_code == 401


def test_a_resent_message_is_answered_again_and_stored_once(customer):
    with ThreadPoolExecutor(4) as threads:
        answers = set(threads.map(lambda _: customer(POSTAGE, id="once"), range(4)))
    assert len(answers) == 1
    assert [message["from"] for message in customer.history()] == ["customer", "bot"]


def test_limits_have_their_status_codes(customer):
    refused = customer.call(json={"text": "x" * 2001})
    assert refused.status_code == 413
    assert "too long" in refused.json()["replies"][0]["text"]
    assert customer.call(json={"text": "hi", "more": "x" * 40_000}).status_code == 413
    for body in ("[1]", "{", '{"text": 5}', "{}", "[" * 20_000):
        assert customer.call(data=body).status_code == 400
    assert "couldn't read" in customer("")
    assert "£3.95" in customer(f"{POSTAGE} \ud83d\0")
    last = next(r for _ in range(130) if not (r := customer.call(method="GET")).ok)
    assert last.status_code == 429
    assert 0 < int(last.headers["Retry-After"]) <= 61


def test_only_listed_origins_may_embed(customer, site):
    allowed = customer.call(method="OPTIONS", headers={"Origin": site.origin})
    assert allowed.headers["Access-Control-Allow-Origin"] == site.origin
    refused = customer.call(json={"text": "hi"}, headers={"Origin": "https://other.example"})
    assert refused.status_code == 403
    assert "Access-Control-Allow-Origin" not in refused.headers


def test_nothing_else_is_open_and_no_text_is_logged(server, customer):
    customer("my secret word is rhubarb")
    assert "rhubarb" not in server.output
    for path in ("webhooks/rest/webhook", "model/parse", "conversations/x/tracker", "webhook"):
        assert requests.post(f"{server.url}/{path}", json={}).status_code == 404
    assert requests.get(f"{server.url}/metrics").status_code == 401
    page = requests.get(f"{server.url}/metrics", headers={"Authorization": "Bearer metrics"}).text
    assert "askalike_decisions_total{" in page
    assert "askalike_turn_seconds_bucket" in page


def test_feedback_is_kept_for_ones_own_answers(server, customer):
    customer(POSTAGE)
    vote = {"id": customer.replies[0]["feedback"]["id"], "helpful": False}
    assert Customer(server.url).call("feedback", json=vote).status_code == 400
    assert customer.call("feedback", json=vote).ok
    assert customer.history()[1]["feedback"] == vote


def test_slots_forms_stories_and_transcripts_outlast_many_turns(server, project):
    customer = Customer(server.url, context=signed(plan="plus"))
    assert customer("track my order", *[POSTAGE] * 15).endswith("ordered with?")
    assert "chase it up" in customer("LK-10555")
    assert "always free" in customer(*[RETURNS] * 20)
    assert "email address or phone" in customer("yes please")
    assert "passed on" in customer("long@example.com")
    listed = succeed("askalike", "handoffs", "--json", cwd=project).stdout.splitlines()[0]
    assert (listed.count(POSTAGE), listed.count(RETURNS), listed.count("long@")) == (15, 20, 2)
