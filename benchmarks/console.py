"""The console in Chromium with a million logged messages, and how soon a lesson is live.

A fifth of the messages are in the inbox, in 20,000 groups of very uneven size. One in ten has a
thumb. Set ASKALIKE_DATABASE_URL to an empty PostgreSQL database to measure that instead of SQLite.
"""

import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from common import arguments, columns, median_ms, print_row, read, seconds
from playwright.sync_api import sync_playwright
from rasa_runs import CONSOLE_TOKEN, UNLIMITED, ask, console, dump, running

from askalike.project import create_project
from askalike.reading import read_catalog
from askalike.store import tables
from askalike.store.database import open_database
from askalike.store.inbox import recount
from askalike.store.message_log import DAY, Logged, write_batch

MESSAGES, GROUPS, DAYS, AT_ONCE = 1_000_000, 20_000, 89, 10_000
PAGES = {"inbox": ".group", "handoffs": "h2", "teach": "li", "history": "h2", "trends": ".stacks"}
SHOWN = """async (content) => {
  while (!document.querySelector(content)) await new Promise(requestAnimationFrame);
  return performance.now();
}"""


def fill(texts):
    random, entries = np.random.default_rng(0), list(read_catalog("data").entries.values())
    start, messages = time.time() - DAYS * DAY, tables.messages
    for first in range(0, MESSAGES, AT_ONCE):
        batch, thumbs = [], []
        for n in range(first, first + AT_ONCE):
            entry, when = entries[n * n % 997 % len(entries)], start + n * DAYS * DAY / MESSAGES
            outcome = ("answer", entry.id) if n % 5 else ("decline", "")
            batch.append(Logged(f"c{n // 4}", when, *outcome, texts[n % len(texts)], entry.answer))
            if n % 10 == 1:
                thumbs.append((f"c{n // 4}", str(n), entry.id, bool(n % 3), when))
        write_batch(batch)
        with open_database().begin() as connection:
            rows = [dict(zip(tables.feedback.c.keys(), row, strict=True)) for row in thumbs]
            connection.execute(tables.feedback.insert(), rows)
    with open_database().begin() as connection:
        began = start + DAYS * DAY * random.random(GROUPS)
        connection.execute(
            tables.groups.insert(), [{"size": 0, "first_time": t} for t in began.tolist()]
        )
        for spread, share in ((1, 4), (50, 3), (GROUPS, 1)):
            some = messages.update().where(messages.c.group_id == 0, messages.c.id / 5 % share == 0)
            connection.execute(some.values(group_id=1 + messages.c.id / 5 % spread))
        recount(connection, range(GROUPS + 1))
        lines = [{"from": "customer", "text": text} for text in texts[:20]]
        request = {"time": time.time(), "contact": "a@example.com", "transcript": lines}
        rows = [{**request, "conversation": f"c{n}", "delivered": True} for n in range(10_000)]
        connection.execute(tables.handoffs.insert(), rows)


def time_pages(server):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{server.url}/console#token={CONSOLE_TOKEN}")
        for name, content in PAGES.items():
            times = []
            for _ in range(7):
                page.goto("about:blank")
                page.goto(f"{server.url}/console#{name}", wait_until="commit")
                times.append(page.evaluate(SHOWN, f"main {content}"))
            print_row(f"{name}, from an empty tab", statistics.median(times), max(times))
            if folder := os.environ.get("ASKALIKE_SCREENSHOTS"):
                page.screenshot(path=f"{folder}/million-{name}.png", full_page=name == "trends")


def time_lessons(teacher, other):
    def until_live(number):
        question, answer = f"Do you stock part {number}?", f"Aisle {number}."
        console(teacher, "teach", kind="entry", question=question, answer=answer)
        while ask(other, question) != answer:
            time.sleep(0.02)

    ask(other, "hi")
    times = [1000 * seconds(lambda n=n: until_live(n)) for n in range(10)]
    print_row(
        "a new entry, until another replica answers with it", statistics.median(times), max(times)
    )


def main():
    data = arguments(__doc__.splitlines()[0]).parse_args().data.resolve()
    texts = [
        t for name in ("banking77/train", "clinc150/train") for t in columns(read(data, name))[0]
    ]
    with tempfile.TemporaryDirectory() as scratch:
        shop = Path(scratch)
        create_project(shop)
        dump(shop / "credentials.yml", **UNLIMITED)
        os.chdir(shop)
        fill(texts)
        print_row("work", "median, ms", "slowest, ms")
        with running(shop, "askalike", "serve") as first:
            ask(first, "hi")
            with running(shop, "askalike", "serve") as second:
                time_lessons(first, second)
            time_pages(first)
            print_row(
                "the first assist", 1000 * seconds(lambda: console(first, "assist", text="hi")), ""
            )
            while not console(first, "assist", text="hi")["complete"]:
                time.sleep(1)
            for call in ("try", "assist"):
                print_row(
                    call, median_ms(lambda t, c=call: console(first, c, text=t), texts[::500]), ""
                )
            lesson = {"kind": "examples", "label": "warranty"}
            preview = median_ms(
                lambda t: console(first, "preview", **lesson, examples=[t]), texts[::2000]
            )
            print_row("preview", preview, "")


if __name__ == "__main__":
    main()
