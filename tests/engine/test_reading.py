import csv
import io
import json
import logging

import openpyxl
import pytest
from helpers import write
from hypothesis import given
from hypothesis import strategies as st

from askalike import AskalikeError
from askalike.reading import read_catalog, tables, text
from askalike.reading.archives import read_archive
from askalike.reading.dates import parse_dates
from askalike.reading.watcher import Watcher

ROWS = [
    ["007", "Where is the café?", 'Upstairs, by the "lift".\n\n€0 {x}; ${Y}'],
    ["NA", "null", "no"],
]
EXPECTED = {row[0]: ((row[1],), row[2]) for row in ROWS}
HEADER = ["id", "question", "answer"]


def table(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return buffer.getvalue()


def entries(path):
    return {key: (e.questions, e.answer) for key, e in read_catalog(path).entries.items()}


CLEAN = table([HEADER, *ROWS])
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FORMS = {
    "clean.csv": CLEAN,
    "semicolons.csv": "sep=;\n" + table([HEADER, *ROWS], delimiter=";"),
    "tabs.tsv": table([HEADER, *ROWS], delimiter="\t"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "windows.CSV": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "title.csv": "Our questions, 2026\n\n" + CLEAN,
    "gaps.csv": table([[], ["", *HEADER, ""], [""] * 4, *(["", *row, ""] for row in ROWS), []]),
    "german.csv": table([["ID", " Frage ", "ANTWORT"], *ROWS]),
    "joined.csv": table([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "qna.tsv": "Question\tAnswer\tSource\tQnaId\n"
    + "".join(f"{q}\t{a.replace(chr(10), chr(92) + 'n')}\tEditorial\t{i}\n" for i, q, a in ROWS),
    "list.json": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"faqs": RECORDS}),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name):
    assert entries(write(tmp_path / name, FORMS[name])) == EXPECTED


def test_excel_keeps_leading_zeros_and_its_lock_file_is_ignored(tmp_path):
    book = openpyxl.Workbook()
    for row in (["FAQ"], HEADER, [7, *ROWS[0][1:]], ROWS[1]):
        book.active.append(row)
    book.active["A3"].number_format = "000"
    book.create_sheet("Notes").append(["to do"])
    book.save(tmp_path / "faq.xlsx")
    write(tmp_path / "~$faq.xlsx", b"\0lock")
    assert entries(tmp_path) == EXPECTED


def test_markdown_headings_are_questions(tmp_path):
    content = "# FAQ\nIntro.\n## Paying\n### Can I pay?\n### Cards?\n"
    content += "Yes, by any card.\n#### Note\n```\n# code\n```\n### Hours\n9 to 5\n"
    assert list(entries(write(tmp_path / "faq.md", content)).values()) == [
        (("Can I pay?", "Cards?"), "Yes, by any card.\n#### Note\n```\n# code\n```"),
        (("Hours",), "9 to 5"),
    ]


CELLS = (
    st.text(
        st.characters(exclude_categories=["Cc", "Cs", "Cf"]) | st.sampled_from('\n",;'), min_size=1
    )
    .map(str.strip)
    .filter(bool)
)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_text_comes_back_as_written(tmp_path_factory, pairs, separator):
    rows = [[f"e{n}", *pair] for n, pair in enumerate(pairs)]
    path = write(
        tmp_path_factory.mktemp("t") / "faq.csv", table([HEADER, *rows], delimiter=separator)
    )
    assert entries(path) == {key: ((question,), answer) for key, question, answer in rows}


def test_ids_derive_from_questions_and_not_from_rows(tmp_path):
    rows = [
        ["Do you teach C++?", "Yes."],
        ["Do you teach C#?", "Yes."],
        ["Cost?", "Ten pounds a month."],
        ["Price?", "Ten pounds a month."],
    ]
    first = entries(write(tmp_path / "a.csv", table([HEADER[1:], *rows])))
    assert first == entries(write(tmp_path / "b.csv", table([HEADER[1:], *rows[2:], *rows[1::-1]])))
    assert [questions for questions, _ in first.values()] == [
        ("Do you teach C++?",),
        ("Do you teach C#?",),
        ("Cost?", "Price?"),
    ]


def test_a_label_in_another_case_is_the_same_label(tmp_path):
    write(tmp_path / "faq.csv", "id,question,answer\npay,Cards?,Yes.\nPay,Visa?,\n")
    write(tmp_path / "more.csv", "text,intent\nhi,greet\nhey,GREET\nowls,Out of scope\n")
    assert read_catalog(tmp_path).labels == ["pay", "pay", "greet", "greet", "out_of_scope"]


def test_an_old_model_never_finds_another_entry(tmp_path):
    catalog = read_catalog(
        write(tmp_path / "f.csv", "id,question,answer\n1,Open?,9am\n2,Cost?,£1\n")
    )
    assert catalog.find_entry("1", ["Cost?"]).answer == "£1"
    assert catalog.find_entry("1", ["Parking?"]) is None
    assert catalog.find_entry("1", ["a deleted paraphrase", "Open?"]).answer == "9am"


def test_rasa_yaml_loses_its_annotations_and_nothing_else(tmp_path):
    content = """nlu:
- intent: no
  examples: |
    - to [Rome](city) at [9]{"entity": "time"}
    - null
- intent: faq/hours
  metadata: {when: {plan: [a, b]}}
  examples:
  - text: 007
- synonym: x
  examples: |
    - y
"""
    catalog = read_catalog(write(tmp_path / "nlu.yml", content))
    assert catalog.texts == ["to Rome at 9", "null", "007"]
    assert catalog.labels == ["no", "no", "faq/hours"]
    assert catalog.intent_conditions == {"faq/hours": {"plan": ["a", "b"]}}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("faq.csv", "question,solution\nA?,b\n", 'no "answer" column'),
        ("faq.csv", "question,category\nA?,b\n", 'no "answer" column'),
        ("faq.csv", "", "it is empty"),
        ("faq.csv", "question,answer\n", "has no rows"),
        ("faq.csv", "question,answer\nA?,a\nB?,\n", r'row 3: "B\?" has no answer. Fill'),
        ("faq.csv", "question,answer\n,a\n", "row 2: the text is empty"),
        ("faq.csv", "question,answer\nA?,yes, of course\n", "row 2.*double quotes"),
        ("faq.csv", 'question,answer\nA?,"open\nB?,b\n', "row 2: a quotation mark"),
        ("faq.csv", "id,question,answer\n1,A?,a\n1,B?,b\n", "row 3.*row 2.*another answer"),
        ("faq.csv", "question,answer,Answer\nA?,a,b\n", 'two "answer" columns'),
        ("faq.csv", "id,question,answer,follow_ups\ncost,A?,a,cots\n", 'Did you mean "cost"'),
        ("faq.xlsx", "text", "not an Excel workbook"),
        ("faq.json", '[\n{"question": }]', "line 2"),
        ("faq.json", "[" * 100_000, "nested"),
        ("x.csv", "text,intent\nhello,\n", 'row 2: "hello" has no intent'),
        ("x.yml", "nlu:\n- intent: a\n examples: b", "line 3"),
        ("x.yml", "nlu:\n- intent: a\n  examples: |\n    hello", "no list item"),
        ("x.yml", "a: " + "[" * 60 + "]" * 60, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_the_file_the_row_and_the_cure(tmp_path, name, content, message):
    with pytest.raises(AskalikeError, match=f"{name}.*{message}"):
        read_catalog(write(tmp_path / name, content))


def test_limits_on_size_and_rows(tmp_path, monkeypatch):
    path = write(tmp_path / "faq.csv", CLEAN)
    monkeypatch.setattr(tables, "MAX_ROWS", 1)
    with pytest.raises(AskalikeError, match="more than 1 rows"):
        read_catalog(path)
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 10)
    with pytest.raises(AskalikeError, match="Split it"):
        read_catalog(path)


def test_an_unrelated_table_is_skipped_aloud(tmp_path, caplog):
    write(tmp_path / "faq.csv", CLEAN)
    write(tmp_path / "stock.csv", "sku,price\n1,2\n")
    assert entries(tmp_path) == EXPECTED
    assert "stock.csv" in caplog.text


def test_the_watcher_keeps_the_last_good_faq(tmp_path, caplog):
    path, watcher = write(tmp_path / "faq.csv", CLEAN), Watcher([tmp_path])
    good = watcher.current()
    with caplog.at_level(logging.ERROR):
        write(path, "question,answer\nA?,\n")
        assert watcher.current() is watcher.current() is good
        path.unlink()
        assert watcher.current() is good
    assert len(caplog.records) == 2
    write(path, CLEAN.replace("Upstairs", "Downtown"))
    assert watcher.current().entries["007"].answer.startswith("Downtown")


ARCHIVES = {
    "one.csv": "Message\nlate, and wet\n\nNA\n",
    "title.tsv": "Export\n\nid\tBody\n1\tlate, and wet\n2\tNA\n".encode("utf-16"),
    "lines.txt": "late, and wet\r\nNA",
    "excel.txt": "text\tagent\nlate, and wet\tKim\nNA\tKim\n",
    "lines.jsonl": '{"text": "late, and wet"}\n{"id": 2, "text": "NA"}\n',
    "list.json": '["late, and wet", "NA"]',
    "nlu.yml": "nlu:\n- intent: a\n  examples: |\n    - late, and wet\n    - NA\n",
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_reads_alike_in_every_format(tmp_path, name):
    messages = read_archive(write(tmp_path / name, ARCHIVES[name]))
    assert [message.text for message in messages] == ["late, and wet", "NA"]


@pytest.mark.parametrize(
    "column",
    [
        ["2024-03-04T10:00:00.000Z"], ["2024/3/4 10:00"], ["04.03.24"], ["04/03/24", "13/03/24"],
        ["3/4/24 10:00 AM", "3/13/24"], ["4 March 2024"], ["Mon Mar 04 10:00:00 +0000 2024"],
        ["1709546400"], ["1709546400000"], ["45355.4"], ["20240304"],
    ],
    ids=str,
)  # fmt: skip
def test_dates_read_alike_in_every_spelling(column):
    assert str(parse_dates([(text, "") for text in column])[0]) == "2024-03-04"


@pytest.mark.parametrize("text", ["04/03/2024", "Total", "10:30", "31/02/2024"])
def test_a_doubtful_date_names_its_row(text):
    with pytest.raises(AskalikeError, match=r"row 7: .* Write dates as"):
        parse_dates([("", "row 6"), (text, "row 7")])
