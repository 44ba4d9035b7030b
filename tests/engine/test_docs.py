import re
import shlex

import pytest
from helpers import ROOT, write

from askalike.cli import main, new_parser
from askalike.reading import read_catalog

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / name).read_text(), re.S | re.M)


@pytest.mark.parametrize("name", ["README.md", "docs/matching.md", "docs/methods.md"])
def test_the_python_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = blocks(name, "python")
    assert code
    exec("\n".join(code), {})


def test_the_faq_example_reads_as_described(tmp_path):
    (table,) = blocks("docs/data.md", "csv")
    entries = read_catalog(write(tmp_path / "faq.csv", table)).entries
    assert list(entries) == ["delivery_cost", "express", "lounge"]
    assert entries["delivery_cost"].follow_ups == ("express",)


def test_the_readme_shows_what_ask_really_answers(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    question, label = re.search(
        r'askalike ask "(.*)"\n.*\n(answer \w+)', PAGES[0].read_text()
    ).groups()
    main(["ask", question])
    assert label in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"(?:\]\(|src=\")(?!http)([\w./-]*)#?([\w-]*)", page.read_text()
    ):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_shown_parses(page):
    text = page.read_text()
    code = "\n".join(re.findall(r"```(?:sh|console)\n(.*?)```", text, re.S))
    shown = re.findall(r"askalike ([a-z][^\n#]*)", code) + re.findall(
        r"`askalike ([a-z]+ [^`]+)`", text
    )
    for line in shown:
        if not re.fullmatch(r"encoder \w+", line):
            assert "run" in new_parser().parse_args(shlex.split(line))
