import json
import shutil

import numpy as np
import pytest
from helpers import TEXTS, run, write
from hypothesis import given
from hypothesis import strategies as st

from askalike import AskalikeError, Matcher
from askalike.encoders import DEFAULT_ENCODER, encode_examples, load_encoder
from askalike.encoders.folder import open_folder
from askalike.encoders.transformer import TransformerEncoder


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(DEFAULT_ENCODER)


@pytest.fixture
def folder(tmp_path):
    original = open_folder(DEFAULT_ENCODER)
    (tmp_path / "model.onnx").symlink_to(original.graph)
    shutil.copy(original.tokenizer, tmp_path)
    return tmp_path


@given(st.lists(st.text(max_size=40) | st.sampled_from(TEXTS), min_size=2, max_size=12))
def test_a_vector_is_the_same_alone_and_in_a_batch(encoder, texts):
    alone = np.vstack([encoder.encode([text]) for text in texts])
    assert np.array_equal(encoder.encode(texts), alone)


def test_int8_stays_close_to_the_original(encoder):
    exact = TransformerEncoder(DEFAULT_ENCODER, quantize=False).encode(TEXTS)
    cosines = (encoder.encode(TEXTS) * exact).sum(axis=1)
    assert 0.99 < cosines.min() < 0.99999


def test_texts_with_no_known_word_get_zeros(encoder):
    assert not encoder.encode(["", "  ", "🙂🙂", "?!", "ᚠᚢᚦ"]).any()


def test_only_new_texts_are_embedded(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("ASKALIKE_CACHE", str(tmp_path))
    seen, encode = [], encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda texts: seen.append(texts) or encode(texts))
    encode_examples(encoder, TEXTS[:5])
    assert np.array_equal(encode_examples(encoder, TEXTS), encode(TEXTS))
    assert seen == [TEXTS[:5], TEXTS[5:]]


def test_messages_and_taught_examples_stay_out_of_the_cache(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("ASKALIKE_CACHE", str(tmp_path))
    matcher = Matcher().fit(TEXTS[:2], ["a", "b"])
    (cache,) = tmp_path.glob("vectors/*")
    before = cache.read_bytes()
    matcher.add("a customer's words", "a").match("more of them")
    assert cache.read_bytes() == before


def test_a_damaged_cache_is_worked_around(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("ASKALIKE_CACHE", str(tmp_path))
    write(tmp_path / "vectors" / f"{encoder.cache_name}.sqlite", "not a database" * 99)
    assert np.array_equal(encode_examples(encoder, TEXTS), encoder.encode(TEXTS))


def test_a_folder_brings_its_own_pooling_and_prefix(folder):
    def vector(text):
        return TransformerEncoder(str(folder), quantize=False).encode([text])[0]

    prefixed, plain = vector("query: hello"), vector("hello")
    write(folder / "config_sentence_transformers.json", '{"prompts": {"query": "query: "}}')
    assert np.array_equal(vector("hello"), prefixed)
    write(folder / "config_sentence_transformers.json", "{}")
    write(folder / "1_Pooling/config.json", json.dumps({"pooling_mode_cls_token": True}))
    assert vector("hello") @ plain < 0.9


def test_a_model_with_further_layers_must_be_exported(folder):
    write(folder / "modules.json", json.dumps([{"type": "sentence_transformers.models.Dense"}]))
    with pytest.raises(AskalikeError, match="askalike encoder export"):
        load_encoder(folder)


def test_a_first_download_with_no_network_names_the_cure(tmp_path):
    result = run("askalike", "ask", "hi", HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    assert result.returncode == 2
    assert "needs the network" in result.stderr
    assert "Traceback" not in result.stderr


def test_after_the_download_no_network_is_needed(encoder):
    assert run("askalike", "ask", "hi", HF_HUB_OFFLINE="1").returncode == 0
