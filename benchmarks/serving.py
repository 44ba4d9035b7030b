"""`askalike serve` beside stock Rasa, on the example shop's FAQ, both on SQLite.

The stock bot is Rasa's default pipeline and policies, with the FAQ as a retrieval intent. Its
models train for few epochs, which changes their accuracy but not their speed. The customers run on
the same cores as the servers.
"""

import asyncio
import os
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import aiohttp
import numpy as np
from common import print_row, read
from rasa_runs import UNLIMITED, dump, measure, nlu_blocks, running, write_config

from askalike.project import create_project
from askalike.reading import read_catalog

QUESTIONS = [
    text for text, kind in read(Path(__file__).parent, "form_inputs") if kind == "question"
]
STOCK_PIPELINE = [
    *(
        {"name": n}
        for n in ("WhitespaceTokenizer", "RegexFeaturizer", "LexicalSyntacticFeaturizer")
    ),
    {"name": "CountVectorsFeaturizer"},
    {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4},
    {"name": "DIETClassifier", "epochs": 4},
    {"name": "ResponseSelector", "epochs": 2},
]
STOCK_POLICIES = [
    {"name": "MemoizationPolicy"},
    {"name": "RulePolicy"},
    {"name": "TEDPolicy", "max_history": 5, "epochs": 2},
]
ACTION = """
from rasa_sdk import Action

class Answer(Action):
    def name(self):
        return "action_faq"

    async def run(self, dispatcher, tracker, domain):
        chosen = tracker.latest_message["response_selector"]["default"]["response"]
        dispatcher.utter_message(text=chosen["responses"][0]["text"])
        return []
"""


def stock_bot(folder, catalog, action):
    rows = [(e.text, f"faq/{e.label}") for e in catalog.examples if e.label in catalog.entries]
    rows += [(e.text, "greet") for e in catalog.examples if e.label == "greet"]
    responses = {f"utter_faq/{key}": [{"text": e.answer}] for key, e in catalog.entries.items()}
    steps = [[{"intent": "faq"}, {"action": action}], [{"intent": "greet"}, {"action": "utter_hi"}]]
    write_config(folder, pipeline=STOCK_PIPELINE, policies=STOCK_POLICIES)
    responses["utter_hi"] = [{"text": "Hi"}]
    dump(
        folder / "domain.yml",
        version="3.1",
        intents=["faq", "greet"],
        actions=["action_faq"],
        responses=responses,
    )
    rules = [{"rule": str(n), "steps": some} for n, some in enumerate(steps)]
    stories = [{"story": "s", "steps": steps[1] + steps[0]}]
    dump(folder / "data/all.yml", version="3.1", nlu=nlu_blocks(rows), rules=rules, stories=stories)
    dump(folder / "credentials.yml", rest=None)
    (folder / "actions.py").write_text(ACTION)
    measure("rasa", "train", cwd=folder)


async def converse(session, url, ours, turns, number):
    """Return each turn's milliseconds."""
    headers, times = {}, []
    if ours:
        async with session.post(f"{url}/webhooks/askalike/conversations") as response:
            headers["Authorization"] = f"Bearer {(await response.json())['token']}"
    path, sender = "askalike/messages" if ours else "rest/webhook", os.urandom(8).hex()

    async def say(text):
        body = {"text": text} if ours else {"sender": sender, "message": text}
        start = time.perf_counter()
        async with session.post(f"{url}/webhooks/{path}", json=body, headers=headers) as response:
            replies = await response.json()
        assert response.ok and replies, replies
        times.append(1000 * (time.perf_counter() - start))

    if turns == "overlapping":
        await asyncio.gather(*map(say, QUESTIONS[:3]))
    for turn in range(0 if turns == "overlapping" else turns):
        await say(QUESTIONS[(5 * number + turn) % len(QUESTIONS)])
    return times


def customers(server, ours, count, at_once, turns):
    async def everyone():
        places = asyncio.Semaphore(at_once)

        async def one(number):
            async with places:
                return await converse(session, server.url, ours, turns, number)

        async with aiohttp.ClientSession() as session:
            return np.array(await asyncio.gather(*map(one, range(count))))

    return asyncio.run(everyone())


def report(name, server, ours):
    customers(server, ours, 20, 1, 5)
    alone = customers(server, ours, 60, 1, 5)
    start = time.perf_counter()
    rate = customers(server, ours, 100, 50, 5).size / (time.perf_counter() - start)
    overlapping = customers(server, ours, 1, 1, "overlapping").max()
    print_row(name, rate, *np.percentile(alone, [50, 99]), overlapping)
    return np.median(alone[:, 4])


def resident_mb(server):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)])) // 1024


def main():
    print_row("bot", "turns/s, 50 customers", "p50, ms", "p99, ms", "last of 3 overlapping, ms")
    with tempfile.TemporaryDirectory() as scratch:
        shop = Path(scratch) / "shop"
        create_project(shop)
        dump(shop / "credentials.yml", **UNLIMITED)
        for action in ("utter_faq", "action_faq"):
            folder = Path(scratch) / action
            stock_bot(folder, read_catalog(shop / "data"), action)
            with ExitStack() as stack:
                actions = stack.enter_context(running(folder, "rasa", "run", "actions"))
                store = {"type": "SQL", "dialect": "sqlite", "db": "rasa.db"}
                dump(
                    folder / "endpoints.yml",
                    tracker_store=store,
                    action_endpoint={"url": f"{actions.url}/webhook"},
                )
                server = stack.enter_context(running(folder, "rasa", "run", "-i", "127.0.0.1"))
                report(f"stock, {action}", server, ours=False)
        with running(shop, "askalike", "serve") as server:
            fifth = report("askalike", server, ours=True)
            late = np.median(customers(server, True, 1, 1, 520)[0, 480:])
            print(f"turn 5: {fifth:.1f} ms; around turn 500: {late:.1f} ms", flush=True)
            for done in range(5000, 20_001, 5000):
                customers(server, True, 5000, 50, 1)
                print(f"after {done} conversations: {resident_mb(server)} MB", flush=True)


if __name__ == "__main__":
    main()
