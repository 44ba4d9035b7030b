import asyncio
import json
import shutil
import subprocess

import pexpect
import pytest
from helpers import BANK, BIN, free_port, listens, run, succeed, wait_for, write
from rasa.utils.endpoints import EndpointConfig

from askalike.encoders import DEFAULT_ENCODER
from askalike.encoders.folder import open_folder

PIPELINE = """recipe: default.v1
assistant_id: test
language: en
pipeline:
- name: askalike_rasa.SentenceFeaturizer
- name: askalike_rasa.NeighborClassifier
"""


def nlu(intents):
    blocks = (
        f"- intent: {name}\n  examples: |\n" + "".join(f"    - {t}\n" for t in texts)
        for name, texts in intents.items()
    )
    return 'version: "3.1"\nnlu:\n' + "".join(blocks)


def shell(folder, *arguments):
    command = ["shell", *(arguments or ["-i", "127.0.0.1", "-p", str(free_port())])]
    return pexpect.spawn(str(BIN / "rasa"), command, cwd=folder, encoding="utf-8", timeout=120)


def assert_one_clear_message(result, message):
    assert result.returncode != 0
    assert message in result.output
    assert "Traceback" not in result.output


def test_rasa_validates_the_data_and_passes_the_test_stories(project):
    succeed("rasa", "data", "validate", cwd=project)
    succeed(
        "rasa",
        "test",
        "core",
        "--stories",
        "tests",
        "--fail-on-prediction-errors",
        "--no-plot",
        cwd=project,
    )


def test_an_answer_edit_needs_no_training_and_a_new_row_retrains(copy):
    faq, trained = copy / "data/faq.csv", "Finished training component 'NeighborClassifier'"
    write(faq, faq.read_text().replace("£3.95", "£4.20"))
    assert trained not in succeed("rasa", "train", cwd=copy).output
    write(faq, faq.read_text() + "pets,May I bring my dog?,Yes.,,\n")
    assert trained in succeed("rasa", "train", cwd=copy).output


def test_training_with_no_network_names_the_cure(copy):
    result = run("rasa", "train", cwd=copy, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(copy / "none"))
    assert_one_clear_message(result, "needs the network")


def test_a_separate_action_server_works_too(project, chat, agent, literal, monkeypatch):
    port = free_port()
    monkeypatch.setenv("SANIC_HOST", "127.0.0.1")
    monkeypatch.setattr(
        agent.processor, "action_endpoint", EndpointConfig(f"http://127.0.0.1:{port}/webhook")
    )
    with subprocess.Popen([BIN / "rasa", "run", "actions", "-p", str(port)], cwd=project) as server:
        try:
            wait_for(lambda: listens(port))
            assert chat("Can you engrave my flask?") == literal
            assert "due tomorrow" in chat("where is order LK-10234?")
        finally:
            server.terminate()


def test_two_pipeline_entries_suffice_and_another_encoder_is_refused(tmp_path):
    original = open_folder(DEFAULT_ENCODER)
    shutil.copy(original.tokenizer, write(tmp_path / "encoder/askalike.json", "{}").parent)
    (tmp_path / "encoder/model.onnx").symlink_to(original.graph)
    config = PIPELINE.replace("Featurizer\n", "Featurizer\n  encoder: encoder\n")
    write(tmp_path / "config.yml", config)
    write(tmp_path / "data/nlu.yml", nlu({**BANK, "change_pin+card_arrival": ["new pin and card"]}))
    write(
        tmp_path / "test.yml",
        nlu({"change_pin": ["pin", "lost my secret digits"], "exchange_rate": ["yen"]}),
    )
    succeed("rasa", "train", "nlu", cwd=tmp_path)
    succeed("rasa", "test", "nlu", "--nlu", "test.yml", "--no-plot", cwd=tmp_path)
    report = json.loads((tmp_path / "results/intent_report.json").read_text())
    assert report["weighted avg"]["recall"] == 1
    with shell(tmp_path, "nlu") as terminal:
        terminal.expect("Next message")
        terminal.sendline("I'd like a new pin")
        terminal.expect(r'"neighbors"[^\]]*I want a new pin number')
    write(tmp_path / "encoder/askalike.json", '{"pooling": "cls"}')
    started = run("rasa", "run", "-i", "127.0.0.1", "-p", free_port(), cwd=tmp_path)
    assert_one_clear_message(started, "trained with another encoder")


def test_a_bot_around_ones_own_faq_trains_and_answers(tmp_path):
    faq = write(
        tmp_path / "mine.csv",
        "Frage;Antwort\nWhere can I park?;Behind the café.\n".encode("utf-16"),
    )
    succeed("askalike", "init", "bot", "--faq", faq, cwd=tmp_path)
    succeed("rasa", "train", cwd=tmp_path / "bot")
    with shell(tmp_path / "bot") as terminal:
        terminal.expect("Your input")
        terminal.sendline("where do I park my car")
        terminal.expect("Behind the café")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "config.yml",
            "Classifier\n",
            "Classifier\n    wrong_anser_cost: 2\n",
            'mean "wrong_answer_cost"',
        ),
        ("config.yml", "FaqImporter", "FAQImporter", 'Did you mean "FaqImporter"'),
        ("data/faq.csv", ",answer,", ",solution,", 'no "answer" column'),
        ("data/faq.csv", None, None, "There is no FAQ in data"),
    ],
)
def test_mistakes_stop_training_with_one_message(copy, file, old, new, message):
    if old:
        write(copy / file, (copy / file).read_text().replace(old, new))
    else:
        (copy / file).unlink()
    assert_one_clear_message(run("rasa", "train", cwd=copy), message)


def test_a_fallback_comes_first_in_the_ranking(agent):
    parsed = asyncio.run(agent.parse_message("why do cats purr?"))
    assert parsed["intent_ranking"][0] == parsed["intent"]
    assert parsed["intent"]["name"] == "nlu_fallback"


@pytest.mark.parametrize(
    ("encoder", "measure"), [("tfidf,lemmas=true", "cosine"), ("glove.txt,pooling=sif", "wmd")]
)
def test_other_methods_train_in_rasa_and_feed_other_components(tmp_path, encoder, measure):
    from rasa.core.agent import Agent

    known = sorted({word for texts in BANK.values() for text in texts for word in text.split()})
    rows = (f"{w} {' '.join(str(int(w == other)) for other in known)}\n" for w in known)
    glove = write(tmp_path / "glove.txt", "".join(rows))
    config = PIPELINE.replace(
        "Featurizer\n",
        f"Featurizer\n  encoder: {encoder.replace(glove.name, str(glove))}\n"
        "- name: DIETClassifier\n  epochs: 1\n  number_of_transformer_layers: 0\n"
        "  entity_recognition: false\n",
    ).replace(
        "pipeline:\n", "pipeline:\n- name: WhitespaceTokenizer\n- name: CountVectorsFeaturizer\n"
    )
    write(tmp_path / "config.yml", f"{config}  measure: {measure}\n")
    write(tmp_path / "data/nlu.yml", nlu(BANK))
    succeed("rasa", "train", "nlu", cwd=tmp_path)
    agent = Agent.load(str(tmp_path / "models"))
    for text, intent in (("how do I change the pin", "change_pin"), ("zzqx", "nlu_fallback")):
        assert asyncio.run(agent.parse_message(text))["intent"]["name"] == intent
