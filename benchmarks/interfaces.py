"""Each feature through each interface, on a small, a usual and a ten times usual FAQ.

An entry is ten of CLINC150's training messages. Commands run with the examples' vectors cached,
except the first `ask`.
"""

import os
import tempfile
from collections import defaultdict
from pathlib import Path

import pexpect
from common import arguments, columns, median_ms, print_row, read, seconds, write_csv
from rasa_runs import BIN, UNLIMITED, ask, console, dump, free_port, measure, running

from askalike import Matcher

ENTRIES = (15, 150, 1500)


def faq_rows(data, entries):
    rows = sorted(read(data, "clinc150/train"), key=lambda row: row[1])
    tens = sorted(range(0, len(rows), 10), key=lambda start: start % 100)[:entries]
    return [(f"q{n}", text, f"Answer {n}.") for n in tens for text, _ in rows[n : n + 10]]


def in_python(rows, asked):
    matcher = Matcher()
    yield (
        "Python: `fit`, s",
        seconds(lambda: matcher.fit([r[1] for r in rows], [r[0] for r in rows], warn=False)),
    )
    yield "Python: `match`, ms", median_ms(matcher.match, asked)
    yield "Python: `add`, ms", median_ms(lambda text: matcher.add(text, "q0"), asked[:20])


def on_the_command_line(bot):
    for name, *command in (
        ("`--help`", "--help"),
        ("`ask`, the first time", "ask", "hello"),
        ("`ask`", "ask", "hello"),
        ("`ask --encoder tfidf`", "ask", "--encoder", "tfidf", "hello"),
        ("`evaluate`", "evaluate"),
        ("`check`", "check"),
        ("`compare`", "compare"),
        ("`discover`", "discover", "../messages.csv"),
        ("`encoder train`", "encoder", "train", "../messages.csv", "--out", "own"),
        ("`words`", "words", "bank", "--encoder", "own"),
    ):
        yield f"{name}, s", measure("askalike", *command, cwd=bot)[0]


def in_rasa(bot, rows):
    yield "`rasa train`, s", measure("rasa", "train", cwd=bot)[0]
    os.environ["PROMPT_TOOLKIT_NO_CPR"] = "1"  # or it waits a second for a real terminal
    command = ["shell", "-i", "127.0.0.1", "-p", free_port()]
    with pexpect.spawn(str(BIN / "rasa"), command, cwd=bot, encoding="utf-8", timeout=120) as shell:
        yield "`rasa shell`: start, s", seconds(lambda: shell.expect("Your input"))
        shell.delaybeforesend = None

        def reply(text):
            shell.sendline(text)
            shell.expect(r"Answer \d+\.")

        yield "`rasa shell`: a reply, ms", median_ms(reply, [row[1] for row in rows[:150:10]])


def over_http(bot, asked):
    dump(bot / "credentials.yml", **UNLIMITED)
    with running(bot, "askalike", "serve") as server:
        yield "`serve`: start, s", seconds(lambda: ask(server, "hi"))
        yield "HTTP: a new conversation and a reply, ms", median_ms(lambda t: ask(server, t), asked)
        lesson = {"kind": "examples", "label": "q0"}
        for call in ("preview", "teach"):
            send = lambda text, call=call: console(server, call, **lesson, examples=[f"{text} now"])  # noqa: E731
            yield f"Console: {call}, ms", median_ms(send, asked[:15])
        for call in ("inbox", "labels", "trends", "assist"):
            send = lambda text, call=call: console(server, call, text=text)  # noqa: E731
            yield f"Console: {call}, ms", median_ms(send, asked[:15])
    yield "`export`, s", measure("askalike", "export", cwd=bot)[0]


def main():
    data = arguments(__doc__.splitlines()[0]).parse_args().data
    asked, table = columns(read(data, "clinc150/valid"))[0][::31], defaultdict(list)
    for entries in ENTRIES:
        with tempfile.TemporaryDirectory() as scratch:
            folder, rows = Path(scratch), faq_rows(data, entries)
            os.environ["ASKALIKE_CACHE"] = str(folder / "cache")
            shop = Path(__file__).parents[1] / "data"
            measure("askalike", "ask", "--data", shop, "hi", cwd=folder)  # quantises the encoder
            write_csv(folder / "faq.csv", ["id", "question", "answer"], rows)
            write_csv(folder / "messages.csv", ["message"], ([row[1]] for row in rows))
            table["`init`, s"].append(
                measure("askalike", "init", "bot", "--faq", "faq.csv", cwd=folder)[0]
            )
            bot = folder / "bot"
            for part in (
                on_the_command_line(bot),
                in_rasa(bot, rows),
                over_http(bot, asked),
                in_python(rows, asked),
            ):
                for name, figure in part:
                    table[name].append(figure)
    print_row("work", *(f"{entries:,} entries" for entries in ENTRIES))
    for name, figures in table.items():
        print_row(
            name,
            *(f"{figure:.{0 if figure > 20 else 1 if figure > 0.5 else 2}f}" for figure in figures),
        )


if __name__ == "__main__":
    main()
