import json
import sys

import pytest
import yaml
from helpers import LABELS, ROOT, TEXTS, run, succeed, write

from askalike.catalog import Example
from askalike.cli import main
from askalike.evaluation.outcomes import folds
from askalike.reading import read_catalog

EXAMPLES = "text,intent\n" + "".join(
    f"{t},{label}\n" for t, label in zip(TEXTS, LABELS, strict=True)
)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        out, err = capsys.readouterr()
        return err if status == 2 else out

    return call


def test_help_loads_no_heavy_library():
    code = "import sys, askalike.cli; print({'numpy', 'sklearn', 'rasa'} & set(sys.modules))"
    assert succeed(sys.executable, "-c", code).stdout.strip() == "set()"


def test_ask_shows_the_decision_the_answer_and_the_examples(cli):
    shown = cli("ask", "--data", ROOT / "data", "how much is postage")
    assert "answer delivery_cost" in shown
    assert "£3.95" in shown
    assert "Do I have to pay for postage?" in shown


def test_ask_prints_one_object_for_each_input_line():
    lines = ["how much is postage", "", "x" * 3000, "who wrote emma"]
    output = succeed("askalike", "ask", "--json", stdin="\r\n".join(lines)).stdout
    found = [json.loads(line) for line in output.splitlines()]
    assert [item["text"] for item in found] == lines
    assert [item["decision"] for item in found] == ["answer", *["decline"] * 3]
    assert [bool(item["answer"]) for item in found] == [True, False, False, False]
    assert list(found[0]["neighbors"][0]) == ["text", "label", "similarity"]


def test_ask_takes_context(cli):
    ask = ("ask", "--data", ROOT / "data", "do I pay for returns?")
    assert "£2.50" in cli(*ask)
    assert "always free" in cli(*ask, "--context", "plan=Plus")


def test_bad_input_exits_with_2_and_no_traceback():
    result = run("askalike", "ask", "--data", "nowhere", "hi")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == "nowhere does not exist. Give the path of your data.\n"


def test_evaluate_counts_rightly_and_gates(cli, tmp_path):
    write(tmp_path / "data/x.csv", EXAMPLES)
    rows = "reset my pin,change_pin\nwhere is my card,change_pin\nsing to me,out_of_scope\n"
    test = write(tmp_path / "test.csv", "text,intent\n" + rows)
    summary = json.loads(cli("evaluate", "--test", test, "--json", "--min-accuracy", 0.5))
    assert (summary["accuracy"], summary["answers_right"]) == (0.5, 0.5)
    assert summary["out_of_scope_answered"] == 0
    assert summary["calibration_error"] == pytest.approx(1 / 3, abs=0.02)
    assert summary["confusions"][0]["examples_to_blame"] == ["where is my card"]
    cli("evaluate", "--test", test, "--min-accuracy", 60, status=1)


def test_the_report_finds_a_mislabelled_example_and_escapes_it(cli, tmp_path):
    extra = "<script> how do I change my pin,exchange_rate\nReset my pin!,change_pin\n"
    write(tmp_path / "data/x.csv", EXAMPLES + extra)
    cli("evaluate")
    page = (tmp_path / "results/evaluate.html").read_text()
    assert "&lt;script&gt; how do" in page.partition("Likely mislabelled")[2]
    assert "Duplicate examples (1)" in page
    assert "<script" not in page
    assert "http" not in page


def test_no_text_is_in_its_own_fold(shop_catalog):
    examples = [*shop_catalog.examples, Example("HI!", "greet"), Example("alone", "single")]
    held_in_all = []
    for kept, held in folds(examples):
        assert not {e.text.lower().strip("!") for e in kept} & {
            e.text.lower().strip("!") for e in held
        }
        held_in_all += held
    assert len(held_in_all) == len(examples) - 1


def test_one_question_an_entry_cannot_be_cross_validated(cli, tmp_path):
    write(tmp_path / "data/faq.csv", "question,answer\nA?,a\nB?,b\n")
    assert "--test" in cli("evaluate", status=2)


def test_init_copies_the_shop_and_overwrites_nothing(cli, tmp_path):
    assert "RASA_TELEMETRY_ENABLED=false" in cli("init", "bot")
    assert len(read_catalog(tmp_path / "bot/data").entries) >= 60
    assert "exists already" in cli("init", "bot", status=2)


def test_init_with_a_faq_leaves_the_shop_out(cli, tmp_path):
    cli("init", "bot", "--faq", write(tmp_path / "mine.tsv", "Q\tA\nParking?\tBehind the gym.\n"))
    everything = "".join(p.read_text() for p in (tmp_path / "bot").rglob("*") if p.is_file())
    assert "Behind the gym" in everything
    assert "larkspur" not in everything.lower()
    cli("init", "other", "--faq", write(tmp_path / "bad.csv", "question\nA?\n"), status=2)
    assert not (tmp_path / "other").exists()


STOCK_CONFIG = """# ours
language: en
pipeline:
- name: WhitespaceTokenizer
- name: DIETClassifier
- name: FallbackClassifier
  threshold: 0.7
policies:
- name: TEDPolicy
- name: RulePolicy
  core_fallback_threshold: 0.6
"""


def test_check_reports_and_writes_only_when_told(cli, tmp_path):
    config = write(tmp_path / "config.yml", STOCK_CONFIG)
    write(tmp_path / "data/x.csv", EXAMPLES)
    nlu = "nlu:\n- intent: fly\n  examples: |\n    - fly to [Rome](city)\n    - reset my pin\n"
    write(tmp_path / "data/nlu.yml", nlu)
    report = cli("check", status=1)
    for part in ("Cross-validated accuracy", "threshold of 0.7", '"reset my pin" has', "city"):
        assert part in report
    assert config.read_text() == STOCK_CONFIG
    cli("check", "--write", status=1)
    new = yaml.safe_load(config.read_text())
    assert [step["name"].split(".")[-1] for step in new["pipeline"]] == [
        "WhitespaceTokenizer",
        "CRFEntityExtractor",
        "SentenceFeaturizer",
        "NeighborClassifier",
    ]
    assert new["policies"] == [{"name": "RulePolicy"}, {"name": "askalike_rasa.NeighborPolicy"}]
    assert config.read_text().startswith("# ours")
    assert (tmp_path / "config.yml.before-askalike").read_text() == STOCK_CONFIG
    assert "needs no change" in cli("check", status=1)


def test_the_example_bot_passes_its_check(cli):
    assert "needs no change" in cli("check", ROOT)
