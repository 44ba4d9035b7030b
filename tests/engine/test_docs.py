import re

import pytest
from helpers import ROOT, write

from askalike.cli import main
from askalike.reading import read_catalog

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / name).read_text(), re.S | re.M)


@pytest.mark.parametrize("name", ["README.md", "docs/matching.md"])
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
    for target in re.findall(r"(?:\]\(|src=\")(?!http)([\w./-]+)", page.read_text()):
        assert (page.parent / target).exists()
