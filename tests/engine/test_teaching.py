"""Teaching, undoing and exporting, through the console's calls on a real database."""

import difflib
import json
import shutil
import sqlite3
import time
from pathlib import Path

import openpyxl
import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from helpers import write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import create_engine, text

from askalike import AskalikeError, Matcher
from askalike.cli import main
from askalike.console.api import CALLS
from askalike.console.bot import Bot
from askalike.console.fields import Fields
from askalike.console.upkeep import Upkeep
from askalike.conversation.interpreter import Interpreter, Topic
from askalike.reading import read_catalog
from askalike.store import conversations, erasure, message_log
from askalike.store.customers import find_conversations
from askalike.store.database import impatiently, open_database
from askalike.store.message_log import DAY, Logged, MessageLog, Reaction, write_batch
from askalike.store.tables import metadata
from askalike.teaching import export, knowledge
from askalike.teaching.live import LiveModel

FAQ = (
    "Our FAQ\r\n\r\nnote;Question;Answer;id\r\n"
    'keep me;How much is delivery?;"It costs £4;\r\nor less.";cost\r\n'
    ";Is postage free?;;cost\r\n;What are the shipping fees?;;cost\r\n"
    "007;I forgot my password;Choose Forgot password.;password"
)
NLU = """version: "3.1"
nlu:
# Keep this comment.
- intent: greet  # and this
  examples: |
    - hello
    - good [morning](time)

- intent: goodbye
  examples:
  - text: bye
    metadata: {mood: calm}
  - text: |
      see you
# The end.
"""
DOG = {"kind": "entry", "question": "May I bring my dog?", "answer": "=Dogs are welcome here."}


class Console:
    def __init__(self):
        catalog = read_catalog("data")
        topics = {label: Topic() for label in catalog.labels}
        topics |= {entry.id: Topic(True, entry.title) for entry in catalog.entries.values()}
        self.model = LiveModel(Interpreter(Matcher().fit(catalog.texts, catalog.labels), topics))
        self.bot = Bot(self.model, {})

    def __call__(self, name, **fields):
        return json.loads(json.dumps(CALLS[name](self.bot, Fields(fields))))

    def add(self, label, *examples):
        return self("teach", kind="examples", label=label, examples=list(examples))["change"]

    def answer(self, message):
        self.bot.knowledge.poll()
        return "".join(self("try", text=message)["answers"])

    def groups(self):
        while Upkeep(lambda: self.bot).step():
            pass
        return self("inbox")["groups"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(knowledge.Knowledge, "_keep_polling", lambda _: time.sleep(30))
    write(tmp_path / "data/nlu.yml", NLU)
    return tmp_path


@pytest.fixture
def console(folder):
    write(folder / "data/faq.csv", FAQ.encode("cp1252"))
    return Console()


def restarted(console):
    knowledge._knowledge.cache_clear()
    console.bot = Bot(LiveModel(console.model.trained), {})
    return console


def log(*texts, conversation="c", decision="decline", when=None, label="", reply=""):
    write_batch(
        [Logged(conversation, when or time.time(), decision, label, t, reply) for t in texts]
    )


def changed_lines(before, after):
    lines = difflib.ndiff(before.splitlines(), after.splitlines())
    return [line for line in lines if line[0] in "+-"]


def test_what_is_taught_is_live_outlasts_a_restart_and_can_be_undone(console):
    made = console("teach", **DOG)
    new = console("teach", kind="answer", label="cost", answer="Free.")["change"]
    example = console.add("password", "the secret word slipped my mind")
    for _ in range(2):
        assert console.answer("can my dog come too?") == DOG["answer"]
        assert console.answer("is delivery free?") == "Free."
        assert "Forgot" in console.answer("the secret word slipped my mind")
        restarted(console)
    for change in (made["change"], new, example):
        console("undo", change=change)
    assert not console.answer("can my dog come too?")
    assert console.bot.catalog == read_catalog("data")
    with pytest.raises(AskalikeError, match="undone already"):
        console("undo", change=new)


def test_a_replica_keeps_a_change_until_its_own_files_have_it(console, folder):
    shutil.copytree("data", "elsewhere")
    other = knowledge.knowledge_of(["elsewhere"])
    made = console("teach", **DOG)
    assert made["label"] in other.poll().catalog.entries
    console("undo", change=made["change"])  # retired before the other has seen the undo
    assert made["label"] not in other.poll().catalog.entries
    console("teach", **DOG)
    main(["export"])
    assert made["label"] in other.poll().catalog.entries


def test_the_preview_shows_what_would_move_and_saves_nothing(console):
    lesson = {"kind": "examples", "label": "password"}
    moved = console("preview", **lesson, examples=["is postage free"])["moved"]
    assert moved == [{"text": "Is postage free?", "label": "cost", "becomes": "password"}]
    drawn = console("preview", **lesson, examples=["what are your shipping fees", "shipping fees?"])
    assert {"text": "What are the shipping fees?", "label": "cost", "becomes": "password"} in drawn[
        "drawn"
    ]
    assert console("preview", **lesson, examples=["lost my login"]) == {"moved": [], "drawn": []}
    assert console("changes")["changes"] == []


@pytest.mark.parametrize(
    ("lesson", "cure"),
    [
        ({"kind": "examples", "label": "cots", "examples": ["x"]}, 'Did you mean "cost"'),
        ({"kind": "examples", "label": "cost", "examples": "x"}, "as a list"),
        (
            {"kind": "examples", "label": "cost", "examples": ["I forgot my password"]},
            "first question",
        ),
        ({"kind": "answer", "label": "cost", "answer": " "}, "needs between"),
        ({"kind": "answer", "label": "cost", "answer": "x", "replacing": "old"}, "has changed"),
    ],
)
def test_a_bad_lesson_names_the_cure(console, lesson, cure):
    with pytest.raises(AskalikeError, match=cure):
        console("teach", **lesson)


def test_an_undo_waits_for_the_changes_built_on_it(console):
    made = console("teach", **DOG)
    console.add(made["label"], "are puppies allowed")
    with pytest.raises(AskalikeError, match="Undo that first"):
        console("undo", change=made["change"])


def test_rows_edited_by_hand_go_live(console, folder):
    faq = folder / "data/faq.csv"
    write(faq, FAQ + "\r\n;Do you sell bicycles?;No bicycles.;bikes")
    assert console.answer("can I buy a bicycle?") == "No bicycles."
    write(faq, FAQ.replace("my password;", "my pass word;").replace(";password", ";login"))
    assert "Forgot" in console.answer("I forgot my password")


def test_taught_examples_follow_their_entry_and_wait_for_a_deleted_one(console, folder):
    console.add("password", "the secret word slipped my mind")
    faq = folder / "data/faq.csv"
    write(faq, FAQ.replace(";cost", ";x").replace(";password", ";cost").replace(";x", ";password"))
    assert "Forgot" in console.answer("the secret word slipped my mind")
    write(faq, FAQ.rpartition("\r\n")[0])
    assert not console.answer("the secret word slipped my mind")
    assert main(["export"]) == 1
    write(faq, FAQ)
    assert "Forgot" in console.answer("the secret word slipped my mind")


def test_export_is_a_small_diff_in_the_files_own_style(console, folder):
    console("teach", **DOG, examples=["@dogs ok?"])
    console("teach", kind="answer", label="password", answer="Ask the café.")
    console.add("cost", "price of a parcel")
    console.add("greet", "see you", "hi [all]")
    console.add("goodbye", "later: #1")
    console("teach", kind="remove", label="cost", text="Is postage free?")
    known = console.bot.catalog
    assert main(["export"]) == 0
    written = (folder / "data/faq.csv").read_bytes().decode("cp1252")
    assert written.count("\n") == written.count("\r\n")
    assert changed_lines(FAQ, written) == [
        "- ;Is postage free?;;cost",
        "+ ;price of a parcel;;cost",
        "- 007;I forgot my password;Choose Forgot password.;password",
        "+ 007;I forgot my password;Ask the café.;password",
        "+ ;May I bring my dog?;'=Dogs are welcome here.;may_i_bring_my_dog",
        "+ ;'@dogs ok?;;may_i_bring_my_dog",
    ]
    assert changed_lines(NLU, (folder / "data/nlu.yml").read_text()) == [
        "+     - see you",
        "+     - hi (all)",
        '+   - text: "later: #1"',
        "-   - text: |",
        "-       see you",
    ]
    assert read_catalog("data").entries == known.entries
    assert main(["export"]) == 0
    assert (folder / "data/faq.csv").read_bytes().decode("cp1252") == written
    assert {change["state"] for change in console("changes")["changes"]} == {"in the files"}


def test_after_export_the_files_rule_and_undo_still_works(console, folder):
    made = console("teach", **DOG)
    console.add("cost", "price of a parcel")
    main(["export"])
    console.bot.knowledge.poll()
    faq = folder / "data/faq.csv"
    write(faq, faq.read_bytes().replace(b";price of a parcel;;cost\r\n", b""))
    console("undo", change=made["change"])
    assert "price of a parcel" not in console.bot.catalog.texts
    assert not console.answer("May I bring my dog?")
    main(["export"])
    assert faq.read_bytes().decode("cp1252") == FAQ + "\r\n"


def test_export_never_loses_an_edit_made_meanwhile(console, folder, monkeypatch, capsys):
    faq, rehearse = folder / "data/faq.csv", export._rehearsed
    console("teach", kind="answer", label="password", answer="Taught.")
    console.add("cost", "price of a parcel")
    write(faq, FAQ.replace("Choose Forgot password.", "By hand."))

    def edit_just_then(*arguments):
        if "bikes" not in faq.read_text():
            write(faq, faq.read_bytes() + b"\r\n;Bikes?;No.;bikes")
        return rehearse(*arguments)

    monkeypatch.setattr(export, "_rehearsed", edit_just_then)
    assert main(["export"]) == 0
    entries = read_catalog("data").entries
    assert (entries["password"].answer, entries["bikes"].answer) == ("By hand.", "No.")
    assert "price of a parcel" in entries["cost"].questions
    assert "edited later" in capsys.readouterr().err


def test_a_change_that_is_stuck_holds_up_no_other(console, folder):
    faq = folder / "data/faq.csv"
    console.add("password", "the secret word slipped my mind")
    without = FAQ.rpartition("\r\n")[0]
    write(faq, without)
    console.bot.knowledge.poll()
    console.add("cost", "price of a parcel")
    assert main(["export", "--data", "data"]) == 1
    assert "price of a parcel" in faq.read_text()
    write(faq, without)
    assert "price of a parcel" not in restarted(console).bot.catalog.texts


def test_export_writes_what_it_can_and_names_the_rest(folder, capsys):
    write(folder / "data/faq.md", "## Open?\n\nYes.\n\n## Parking?\n\nYes.\n")
    console = Console()
    opening, parking = console.bot.catalog.entries
    console("teach", kind="answer", label=opening, answer="No.")
    added = console.add(parking, "room for my car\u200b")
    assert main(["export"]) == 1
    assert f'change the answer of "{opening}"' in capsys.readouterr().err
    assert "room for my car" in read_catalog("data").entries[parking].questions
    console("undo", change=added)
    main(["export"])
    assert not (folder / "data/taught_examples.csv").exists()


def test_removing_a_row_keeps_its_answer_and_conditions(folder):
    rows = "id,question,answer,plan\nvip,Lounge?,,plus\nvip,Door code?,4711,pro\n"
    write(folder / "data/faq.csv", rows)
    Console()("teach", kind="remove", label="vip", text="Door code?")
    assert main(["export"]) == 0
    assert (folder / "data/faq.csv").read_text().splitlines()[1:] == ["vip,Lounge?,4711,plus|pro"]


def test_without_ids_a_lesson_follows_a_reworded_question(folder):
    faq = write(folder / "data/faq.csv", "question,answer\nHow much is it?,It costs four pounds.\n")
    console = Console()
    console("teach", kind="answer", label=next(iter(console.bot.catalog.entries)), answer="Free.")
    write(faq, faq.read_text().replace("How much is it", "What does it cost"))
    assert console.answer("What does it cost?") == "Free."


def test_an_undo_does_not_throw_away_an_edit_of_the_file(console, folder):
    made, faq = console("teach", **DOG), folder / "data/faq.csv"
    main(["export"])
    write(faq, faq.read_bytes().replace(b"are welcome", b"must wait"))
    with pytest.raises(AskalikeError, match="edited in its file"):
        console("undo", change=made["change"])


def workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


PAIRS = [["How much is delivery?", "It costs four pounds."], ["Are you open?", "Yes."]]
FORMATS = {
    "faq.csv": lambda path: write(path, "question,answer\n" + "\n".join(map(",".join, PAIRS))),
    "faq.tsv": lambda path: write(
        path, ("Q\tA\n" + "\n".join(map("\t".join, PAIRS))).encode("utf-16")
    ),
    "faq.xlsx": lambda path: workbook(path, [["question", "answer"], *PAIRS]),
    "faq.json": lambda path: write(path, json.dumps([{"q": q, "a": a} for q, a in PAIRS])),
    "faq.md": lambda path: write(path, "".join(f"## {q}\n\n{a}\n\n" for q, a in PAIRS)),
}


@pytest.mark.parametrize("name", FORMATS)
def test_export_works_for_every_format_without_ids(folder, name):
    FORMATS[name](folder / "data" / name)
    console = Console()
    cost, opening = console.bot.catalog.entries
    for turn in ("first", "second"):
        console(
            "teach",
            kind="entry",
            question=f"The {turn} question?",
            answer=f"=The {turn} answer it is.",
        )
        console("teach", kind="answer", label=cost, answer=f"It is free, the {turn} time 🎉")
        console.add(cost, f"price of a {turn} parcel")
        console.add(opening, f"open on the {turn}?")
        console.add("out_of_scope", f"{turn} pizza")
        known = console.bot.catalog
        assert main(["export"]) == 0
        assert read_catalog("data").entries == known.entries
        assert read_catalog("data").keys == known.keys


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(
    question=st.text(min_size=1, max_size=12),
    answer=st.text(min_size=1, max_size=12),
    label=st.sampled_from(["cost", "greet", "goodbye"]),
)
def test_any_text_comes_back_from_the_files_as_it_was_taught(console, question, answer, label):
    try:
        console.add(label, question)
        console("teach", kind="answer", label="password", answer=answer)
    except AskalikeError:
        return
    known = console.bot.catalog
    assert main(["export"]) == 0
    assert (read_catalog("data").keys, read_catalog("data").entries) == (known.keys, known.entries)


def test_the_inbox_groups_by_meaning_and_masks(console):
    log(
        "can I bring my dog",
        "may my dog come along?",
        "Can I bring my dog?",
        "do you sell bicycles",
    )
    log("can I bring my dog? call 07700 900123 or jo@example.com")
    dogs, bikes = console.groups()
    assert (dogs["size"], bikes["size"]) == (4, 1)
    assert "call <phone> or <email>" in str(dogs)
    stored = b"".join(path.read_bytes() for path in Path(".askalike").iterdir())
    assert b"900123" not in stored
    kept, left = dogs["messages"][0]["ids"], dogs["messages"][-1]["ids"]
    made = console("teach", **DOG, group=dogs["id"], messages=kept[:1], leaving=left)
    assert [group["size"] for group in console.groups()] == [1, 1]
    assert console.bot.interpreter.private == {dogs["messages"][0]["text"]}
    with pytest.raises(AskalikeError, match="dealt with"):
        console("teach", kind="dismiss", group=dogs["id"])
    console("undo", change=made["change"])
    assert console.groups()[0]["size"] == 3


def test_a_click_suggests_and_a_thumb_down_reports_but_neither_teaches(console):
    log("any charge?", decision="clarify", when=100 + time.time())
    log("my parcel is wet", conversation="d", decision="answer", label="cost", reply="£4")
    write_batch([Reaction("c", 200 + time.time(), "password"), Reaction("d", time.time())])
    groups = {group["messages"][0]["text"]: group for group in console.groups()}
    assert groups["any charge?"]["suggestions"][0] == {
        **console.bot.described("password"),
        "clicks": 1,
    }
    assert groups["my parcel is wet"]["causes"] == {"disliked": 1}
    assert console.bot.catalog == read_catalog("data")


def test_assist_ranks_replies_and_finds_past_answers(console, folder):
    write(
        folder / "old.csv",
        "message,reply\n@shop what does shipping cost,Hi Jo! Four pounds.\nlost key,Sorry.\n",
    )
    assert main(["archive", "old.csv"]) == 0
    log("cost of shipping?", decision="answer", label="cost", reply="It was £3.")
    found = console("assist", text="how much do you charge for shipping?")
    assert found["replies"][0]["id"] == "cost"
    assert {(past["by"], past["answer"]) for past in found["similar"]} == {
        ("agent", "Four pounds."),
        ("bot", "It was £3."),
    }
    console("erase", conversation="c")
    assert len(console("assist", text="how much do you charge for shipping?")["similar"]) == 1


def test_trends_count_and_notice_what_rises(console):
    now = time.time()
    for days in range(28):
        log(*[""] * 10, decision="answer", label="cost", when=now - days * DAY)
    log(*[""] * 17, decision="answer", label="password")
    log(*["do you sell bicycles"] * 3)
    conversations.save_feedback("c", "1", "cost", False)
    console.groups()
    found = console("trends", days=28)
    assert (found["messages"], found["answered"]) == (300, 0.99)
    assert found["topics"][0] == {"title": "How much is delivery?", "days": [10] * 28}
    assert [(t["title"], t["is_new"]) for t in found["rising"]] == [("I forgot my password", True)]
    assert found["unanswered"] == [{"size": 3, "text": "do you sell bicycles"}]
    assert found["thumbs"] == [{"title": "How much is delivery?", "up": 0, "down": 1}]


def say(conversation, words):
    event = {"event": "user", "text": words, "timestamp": time.time()}
    conversations.save_turn(conversation, 0, [event], [event])
    log(words, conversation=conversation)


@pytest.mark.parametrize("who", ["ada", "ADA@example.com", "+44 7700 900123"])
def test_erasing_leaves_no_byte_of_one_customer_and_all_of_another(console, who):
    say("ada", "zeppelin insurance? ada@example.com 07700 900123")
    say("bob", "canada@example.com sells kayaks")
    group = next(group for group in console.groups() if "zeppelin" in str(group))
    console("teach", kind="examples", label="cost", messages=group["messages"][0]["ids"])
    console.add("password", group["messages"][0]["text"])
    assert main(["erase", who]) == 2
    assert main(["erase", who, "--yes"]) == 0
    stored = b"".join(path.read_bytes() for path in Path(".askalike").iterdir())
    assert b"zeppelin" not in stored
    assert b"kayaks" in stored
    assert "zeppelin" not in str(console.bot.knowledge.poll().catalog) + str(
        console.bot.matcher.snapshot_.pairs()
    )
    assert len(console.groups()) == 1


def test_erasing_reaches_exported_examples_and_names_an_entry(console, folder, capsys):
    say("ada", "zeppelin insurance?")
    log("Ada Byron wants a kayak", conversation="ada")
    picked = {g["messages"][0]["text"]: g["messages"][0]["ids"] for g in console.groups()}
    console("teach", kind="examples", label="cost", messages=picked["zeppelin insurance?"])
    console("teach", kind="entry", question="Ada Byron wants a kayak", answer="In May.")
    main(["export"])
    console.bot.knowledge.poll()
    assert "zeppelin insurance?" in restarted(console).bot.interpreter.private
    assert "ada_byron_wants_a_kayak" in str(console("erase", conversation="ada")["notes"])
    assert "zeppelin insurance?" not in console.bot.catalog.texts
    assert main(["export"]) == 0
    assert b"zeppelin" not in (folder / "data/faq.csv").read_bytes()


@pytest.mark.parametrize(
    ("who", "theirs", "a_strangers"),
    [
        ("07700 900123", ["tel07700/900123 2 times", "+44 (0)7700 900123"], ["order 5700900123"]),
        ("jo@x.com", ["'jo@x.com'", "is...JO@x.com.Thanks"], ["mo.jo@x.com", "jo@x.com.au"]),
    ],
)
def test_a_customer_is_found_however_they_typed_it(folder, who, theirs, a_strangers):
    for words in (*theirs, *a_strangers):
        say(f"c {words}", words)
    assert sorted(find_conversations(who).values()) == sorted(theirs)


def test_idle_conversations_expire_but_not_another_programs_events(console, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda now=time.time(): now - 91 * DAY)  # noqa: B008
        say("old", "where is my zeppelin")
    say("new", "do you sell kayaks")
    with open_database().begin() as connection:
        connection.execute(
            text("INSERT INTO events (sender_id, type_name, timestamp) VALUES ('theirs', 'x', 1)")
        )
    assert [group["messages"][0]["text"] for group in console.groups()] == ["do you sell kayaks"]
    assert [list(find_conversations(name)) for name in ("old", "new", "theirs")] == [
        [],
        ["new"],
        ["theirs"],
    ]


def test_the_log_outlasts_a_locked_database(console, monkeypatch):
    monkeypatch.setattr(message_log.MessageLog, "_keep_writing", lambda _: None)
    open_database()
    other, queue = sqlite3.connect(".askalike/askalike.db"), MessageLog()
    other.execute("BEGIN IMMEDIATE")
    queue.add(Logged("c", time.time(), "decline", "", "do you sell kayaks"))
    with impatiently():
        queue.flush()
    other.close()
    queue.flush()
    assert len(console.groups()) == 1


def test_an_older_database_migrates_whole_to_todays_tables(folder):
    (folder / ".askalike").mkdir()
    config = Config()
    config.set_main_option("script_location", "askalike.store:migrations")
    with create_engine("sqlite:///.askalike/askalike.db").begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "2")
        connection.execute(
            text("""INSERT INTO askalike_recent VALUES ('c', 4, '[{"event": "x"}]')""")
        )
    assert not erasure.delete_some_expired(90)
    assert conversations.load_recent("c") == (4, [{"event": "x"}])
    with open_database().connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "askalike_version"})
        assert [d for d in compare_metadata(context, metadata) if "sqlite_seq" not in str(d)] == []
