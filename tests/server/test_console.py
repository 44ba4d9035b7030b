"""The console over HTTP and in Chromium, and the discovery report."""

import re
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest
import requests
from axe_playwright_python.sync_playwright import Axe
from helpers import succeed, wait_for, write
from playwright.sync_api import expect
from servers import Customer, Server, keep_screenshot

from askalike.console.api import CALLS

ASSIST_TOKEN = "a" * 20
MARKUP = "<img src=x onerror=window.hacked=1>"


@pytest.fixture(scope="module")
def bot(project, tmp_path_factory):
    folder = tmp_path_factory.mktemp("console") / "bot"
    shutil.copytree(project, folder, ignore=shutil.ignore_patterns(".askalike"))
    with Server(folder, ASKALIKE_ASSIST_TOKEN=ASSIST_TOKEN) as server:
        yield server


@pytest.fixture
def page(browser, request):
    page, errors = browser.new_page(viewport={"width": 1100, "height": 900}), []
    page.on("pageerror", errors.append)
    yield page
    keep_screenshot(page, request.node.name)
    assert not errors
    assert not page.evaluate("window.hacked")
    page.close()


def visit(page, bot, tab="Inbox"):
    page.goto(f"{bot.url}/console#token={bot.console_token}")
    page.get_by_role("link", name=tab).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(tab)


def assert_accessible(page):
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def group_with(bot, words, size=1):
    def found():
        groups = bot.console("inbox").json()["groups"]
        return next((g for g in groups if words in str(g["messages"]) and g["size"] >= size), None)

    return wait_for(found, 20)


def test_every_call_needs_the_token_and_a_help_desks_opens_only_assist(bot):
    customer = Customer(bot.url)
    for call in CALLS:
        assert requests.post(f"{bot.url}/console/api/{call}").status_code == 401
        assert bot.console(call, customer.token).status_code == 401
        status = bot.console(call, ASSIST_TOKEN, text="postage?").status_code
        assert status == (200 if call == "assist" else 401)
    assert bot.console("assist", text=7).json() == {"error": 'Send "text" as a string.'}


def test_signing_in(page, bot):
    page.goto(f"{bot.url}/console")
    for token, then in (("wrong ü", "That token is wrong"), (bot.console_token, "Largest group")):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text(then)


def test_the_loop_from_a_declined_message_to_an_answer_by_keyboard(page, bot):
    for text in ("can I bring my dog?", "may I bring my dog along", f"can i bring my dog {MARKUP}"):
        assert "welcome" not in Customer(bot.url)(text)
    Customer(bot.url)("who wrote emma? tell jo@example.com")
    group_with(bot, "dog", 2), group_with(bot, "emma")
    visit(page, bot)
    assert "token" not in page.url
    expect(page.locator("main")).to_contain_text(MARKUP)
    expect(page.locator("main")).to_contain_text("tell <email>")
    keep_screenshot(page, "inbox")
    page.keyboard.press("n")
    page.get_by_label("Question").fill("Are dogs allowed in the shop?")
    page.get_by_label("Answer").fill("Dogs are welcome.")
    assert_accessible(page)
    keep_screenshot(page, "new_entry")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("Added")
    assert Customer(bot.url)("could my dog come along with me?") == "Dogs are welcome."
    page.locator(".group", has_text="emma").press("o")
    expect(page.get_by_role("status")).to_contain_text("Out of scope")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".group", has_text="emma")).to_be_visible()


def test_one_customers_words_stay_out_of_anothers_conversation(bot):
    Customer(bot.url)("what does schlepping a kayak cost")
    group = group_with(bot, "schlepping")
    lesson = {"kind": "examples", "label": "delivery_cost", "messages": group["messages"][0]["ids"]}
    assert bot.console("teach", group=group["id"], **lesson).ok
    assert "£3.95" in Customer(bot.url)("what would schlepping a kayak cost?")
    with closing(sqlite3.connect(bot.project / ".askalike/askalike.db")) as database:
        query = "SELECT DISTINCT sender_id FROM events WHERE data LIKE '%does schlepping%'"
        assert len(database.execute(query).fetchall()) == 1


def test_clicks_and_thumbs_reach_the_inbox(bot):
    customer = Customer(bot.url)
    assert "Did you mean" in customer("got a deal?")
    button = customer.replies[0]["buttons"][0]
    customer(button["title"], payload=button["payload"])
    wait_for(lambda: group_with(bot, "deal")["suggestions"][0]["clicks"] == 1, 20)
    customer("I forgot my password")
    customer.call("feedback", json={**customer.replies[0]["feedback"], "helpful": False})
    assert group_with(bot, "password")["causes"] == {"disliked": 1}


def test_teaching_shows_what_would_move_before_saving(page, bot):
    visit(page, bot, "Teach")
    page.get_by_label("Find an entry").press_sequentially("warranty")
    page.keyboard.press("Enter")
    page.get_by_label("More examples").fill("shipping times")
    keep_screenshot(page, "editor")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("delivery_time")
    keep_screenshot(page, "effects")
    page.keyboard.press("Escape")
    assert "working days" in Customer(bot.url)("shipping times")
    page.get_by_label("Answer").fill("Ten years.")
    page.get_by_role("button", name="Save answer").click()
    expect(page.get_by_role("status")).to_contain_text("live")
    assert Customer(bot.url)("is there a warranty?") == "Ten years."
    page.get_by_role("link", name="History").click()
    expect(page.locator("section").first).to_contain_text("New answer")
    page.get_by_role("button", name="Undo").first.click()
    expect(page.get_by_role("status")).to_contain_text("Undone")
    assert Customer(bot.url)("is there a warranty?") != "Ten years."


@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 360)])
def test_every_page_is_accessible_and_fits_the_screen(page, bot, scheme, width):
    Customer(bot.url)("how much is postage", MARKUP, "talk to a person", "jo@example.com")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})
    shown = {
        "Inbox": "message",
        "Handoffs": "jo@example.com",
        "Teach": "delivery_time",
        "History": "taught|;",
        "Try it": "Nearest examples",
        "Agent assist": "answered by the bot",
        "Trends": "How much does",
    }
    visit(page, bot)
    for tab, expected in shown.items():
        page.get_by_role("link", name=tab).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(tab)
        if tab in ("Try it", "Agent assist"):
            page.locator("[name=text]").fill("how much is the postage?")
            page.locator("button.main").click()
        expect(page.locator("main")).to_contain_text(re.compile(expected))
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        keep_screenshot(page, f"{tab}-{scheme}")


def test_a_lesson_survives_a_kill_and_after_export_a_training(bot):
    lesson = {"kind": "entry", "question": "Do you sell canoes?", "answer": "Only in May."}
    assert bot.console("teach", **lesson).ok
    bot.stop(signal.SIGKILL)
    wait_for(bot.start().ready)
    assert Customer(bot.url)("can I buy a canoe?") == "Only in May."
    faq = bot.project / "data/faq.csv"
    write(faq, faq.read_text() + "bikes,Do you sell bicycles?,No bicycles.,,\n")
    wait_for(lambda: Customer(bot.url)("can I buy a bicycle?") == "No bicycles.", 20)
    succeed("askalike", "export", cwd=bot.project)
    assert faq.read_text().endswith("do_you_sell_canoes,Do you sell canoes?,Only in May.,,\n")
    write(
        bot.project / "old.txt",
        "".join(
            f"{a} {b}\n"
            for a in ("cancel my", "end the", "stop: my")
            for b in ("gym [pass]", "gym ${PLAN}", "gym card")
        )
        + "".join(f"is {x} cold on Mars?\n" for x in ("it", "night", "winter", "spring")),
    )
    succeed("askalike", "discover", "old.txt", "--clusters", 2, "--out", "drafts", cwd=bot.project)
    for name in ("faq.csv", "nlu.yml"):
        shutil.copy(bot.project / "drafts" / name, bot.project / "data" / f"new_{name}")
    succeed("rasa", "train", cwd=bot.project)
    wait_for(lambda: "Now serving" in bot.output)
    assert Customer(bot.url)("can I buy a canoe?") == "Only in May."
    assert "answer to that yet" in Customer(bot.url)("is it cold on Mars")


def test_the_discovery_map_can_be_turned_and_read(page, tmp_path):
    lines = [f"{MARKUP}</script> {word} parcel" for word in ("late", "lost", "wet", "torn")]
    lines += [
        f"{word} my password &lt;img src=x onerror=window.hacked=1&gt;"
        for word in ("reset", "forgot", "lost")
    ]
    write(tmp_path / "old.txt", "\n".join(lines))
    succeed("askalike", "discover", "old.txt", "--clusters", 2, cwd=tmp_path)
    page.on("request", lambda request: request.url.startswith("file:") or pytest.fail(request.url))
    page.goto((tmp_path / "results/discover/report.html").as_uri())
    assert_accessible(page)
    canvas = page.locator("canvas")
    flat = canvas.screenshot()
    page.get_by_label("3D").check()
    solid = canvas.screenshot()
    canvas.press("ArrowLeft")
    canvas.blur()
    assert len({flat, solid, canvas.screenshot()}) == 3
    canvas.hover(position=page.evaluate("({x: shown[0].x, y: shown[0].y})"))
    expect(page.locator("#pointed")).to_contain_text(re.compile("parcel|password"))
