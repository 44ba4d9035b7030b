"""The widget in Chromium, embedded in an unfriendly page from another origin."""

import gzip
import re
import uuid

import pytest
import requests
from axe_playwright_python.sync_playwright import Axe
from helpers import wait_for, write
from playwright.sync_api import expect
from servers import keep_screenshot, signed

PAGE = """<!doctype html><html lang="en" {html}><title>Shop</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>html {{ font-size: 40px }} * {{ color: #700 !important; letter-spacing: 4px;
font-family: serif !important }}
button, div, askalike-chat {{ display: none !important }}</style>
<main><h1>A shop</h1></main>
<script>window.askalikeOptions = {options}</script>
<script src="{url}/webhooks/askalike/widget.js" {script} async></script>"""


@pytest.fixture
def visit(browser, site, server, request):
    contexts = []

    def open_page(html="", script="", options="{}", page=None, **device):
        name = f"{uuid.uuid4().hex}.html"
        write(
            site.folder / name,
            PAGE.format(html=html, script=script, options=options, url=server.url).encode(
                "utf-8-sig"
            ),
        )
        if page is None:
            contexts.append(browser.new_context(**device))
            page = contexts[-1].new_page()
        page.goto(f"{site.origin}/{name}")
        return page

    yield open_page
    for context in contexts:
        keep_screenshot(context.pages[0], request.node.name)
        context.close()


def ask(page, text, expected=None):
    page.get_by_role("textbox").fill(text)
    page.keyboard.press("Enter")
    if expected:
        expect(page.locator(".bot").last).to_contain_text(expected)


def test_it_is_small(server):
    assert (
        len(gzip.compress(requests.get(f"{server.url}/webhooks/askalike/widget.js").content))
        < 20_000
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_whole_chat_by_keyboard_with_no_accessibility_violation(visit, scheme):
    page = visit(color_scheme=scheme)
    launcher = page.get_by_role("button", name="Open the chat")
    expect(launcher).to_be_visible()
    assert Axe().run(page).response["violations"] == []
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("textbox")).to_be_focused()
    page.get_by_role("button", name="How do I return an item?").press("Enter")
    expect(page.get_by_role("listitem")).to_have_count(3)
    page.get_by_role("button", name="Helpful", exact=True).press("Enter")
    expect(page.get_by_role("button", name="Helpful", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )
    ask(page, "which countries do you deliver to?", "Do you ship to Europe?")
    assert Axe().run(page).response["violations"] == []
    for name, value in (
        ("font-size", "15px"),
        ("letter-spacing", "normal"),
        ("font-family", re.compile("system-ui")),
    ):
        expect(page.locator(".bubble").first).to_have_css(name, value)
    page.keyboard.press("Escape")
    expect(launcher).to_be_focused()
    page.keyboard.press("Enter")


def test_markup_never_runs(visit):
    page = visit(script="data-open")
    ask(page, "<img src=x onerror=window.hacked=1>")
    ask(page, "Show me some markup", "<script>")
    answer = page.locator(".bot").last
    expect(answer.locator("strong")).to_have_text("bold")
    expect(answer.locator("a")).to_have_count(0)
    expect(page.locator(".log img")).to_have_attribute("alt", "map")
    assert page.evaluate("window.hacked") is None


def test_on_a_phone_right_to_left_with_other_words_and_colour(visit):
    options = '{strings: {greeting: "مرحباً! كيف أساعدك؟", placeholder: "اكتب سؤالك", send: "أرسل"}}'
    script = 'data-open data-title="مساعدة" data-color="gold"'
    page = visit('dir="rtl"', script, options, viewport={"width": 375, "height": 667})
    expect(page.get_by_role("dialog", name="مساعدة")).to_contain_text("كيف أساعدك")
    ask(page, "what is larkspur plus", "£19")
    wait_for(
        lambda: (
            page.get_by_role("dialog").bounding_box()
            == {"x": 0, "y": 0, "width": 375, "height": 667}
        )
    )
    assert page.get_by_role("button", name="أرسل").bounding_box()["x"] < 50
    assert Axe().run(page).response["violations"] == []


def test_a_person_and_starting_over(visit):
    page = visit(script="data-open")
    page.get_by_role("button", name="Talk to a person").click()
    expect(page.locator(".bot").last).to_contain_text("email address or phone")
    page.get_by_role("button", name="Start over").click()
    page.reload()
    expect(page.locator(".message")).to_have_count(1)


def test_a_log_out_ends_the_conversation(visit):
    page = visit(script=f'data-open data-context="{signed(plan="plus")}"')
    ask(page, "do I pay for returns?", "always free")
    visit(script="data-open", page=page)
    ask(page, "do I pay for returns?", "£2.50")
    expect(page.locator(".customer")).to_have_count(1)


def test_a_reply_lost_on_the_way_back_is_not_doubled(visit):
    page = visit(script="data-open")
    ask(page, "hi", "welcome")
    page.route("**/messages", lambda route: (route.fetch(), route.abort()))
    ask(page, "how much is postage")
    expect(page.get_by_role("alert")).to_contain_text("connection is lost")
    page.unroute_all(behavior="wait")
    expect(page.locator(".bot").last).to_contain_text("£3.95")
    expect(page.get_by_role("alert")).to_have_text("")
    page.reload()
    expect(page.locator(".customer .bubble")).to_have_text(["hi", "how much is postage"])


def test_the_conversation_survives_a_reload_and_a_restart(visit, server):
    page = visit(script="data-open")
    ask(page, "where is my order?", "order number")
    server.stop()
    try:
        ask(page, "LK-10234")
        expect(page.get_by_role("button", name="Try again")).to_be_visible()
        page.goto("about:blank")
    finally:
        server.__enter__()
    page.go_back()
    expect(page.get_by_role("log")).to_contain_text("due tomorrow")
    expect(page.locator(".customer .bubble")).to_have_text(["where is my order?", "LK-10234"])


def test_the_demo_page(browser, server):
    page = browser.new_page()
    page.goto(server.url)
    ask(page, "how much is postage", "£3.95")
    assert Axe().run(page).response["violations"] == []
