import csv
import gzip
import json

import numpy as np
import pytest
import spacy
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from helpers import ROOT, succeed, write

from askalike import AskalikeError, Matcher
from askalike.cli import main
from askalike.encoders.word_files import load_word_table

PLAIN = "king 1 0.5 0\nqueen 1 0.5 1\nman 0 1 0\nwoman 0 1 1\n"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch, request):
    if "compare" not in request.node.name:
        monkeypatch.setenv("ASKALIKE_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def archive(tmp_path_factory, shop_catalog):
    path = tmp_path_factory.mktemp("archive") / "archive.csv"
    with path.open("w", newline="") as file:
        rows = [[text, "mail jo@example.com"] for text in shop_catalog.texts]
        csv.writer(file).writerows([["message", "reply"], *rows])
    return path


def test_every_format_gives_the_same_vectors(tmp_path):
    keyed = KeyedVectors.load_word2vec_format(write(tmp_path / "glove.txt", PLAIN), no_header=True)
    keyed.save_word2vec_format(tmp_path / "w2v.bin", binary=True)
    keyed.save_word2vec_format(tmp_path / "w2v.vec")
    write(tmp_path / "glove.txt.gz", gzip.compress(PLAIN.encode()))
    write(
        tmp_path / "windows.txt",
        (PLAIN + "\n. . . 1 2 3\n").replace("\n", " \r\n").encode("utf-8-sig"),
    )
    pipeline = spacy.blank("en")
    for word in keyed.index_to_key:
        pipeline.vocab.set_vector(word, keyed[word])
    pipeline.to_disk(tmp_path / "pipeline")
    for name in ("glove.txt", "w2v.bin", "w2v.vec", "glove.txt.gz", "windows.txt", "pipeline") * 2:
        table, _ = load_word_table(str(tmp_path / name))
        assert np.array_equal(table.required(keyed.index_to_key), keyed.vectors), name
        assert Matcher(tmp_path / name).similarity("Man", "woman") == pytest.approx(0.5**0.5)


def test_fasttext_files_give_gensims_vector_for_an_unseen_word(tmp_path):
    model = FastText([PLAIN.split()] * 5, vector_size=8, bucket=500, min_count=1, workers=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    for _ in ("converted", "from the cache"):
        table, _ = load_word_table(str(tmp_path / "model.bin"))
        assert np.allclose(
            table.required(["king", "kinng"]), model.wv[["king", "kinng"]], atol=1e-6
        )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("short.txt", PLAIN + "duke 1\n", "line 5 is not a word followed by 3 numbers"),
        ("long.txt", PLAIN + "duke 1 2 3 4\n", "line 5"),
        ("nan.txt", PLAIN + "duke 1 nan 3\n", "line 5"),
        ("prose.txt", "Dear customer, hello\n", "line 1"),
        ("words.txt", "king\nqueen\n", "line 1"),
        ("cut.vec", "9 3\n" + PLAIN, "ends after 4 of 9"),
        ("empty.txt", "", "holds no word vectors"),
        ("cut.bin", b"2 3\nking \x00\x00", "damaged"),
        ("fake.gz", PLAIN, "damaged"),
        ("gensim.model", b"\x80\x04\x95", "is a pickle"),
    ],
)
def test_a_malformed_file_is_named(tmp_path, name, content, message):
    with pytest.raises(AskalikeError, match=message) as raised:
        Matcher(write(tmp_path / name, content)).fit(["king"], ["a"])
    assert name in str(raised.value)


def test_nearest_words_and_analogies_equal_gensims(glove, capsys, tmp_path):
    keyed = KeyedVectors.load_word2vec_format(glove, no_header=True)
    plot = tmp_path / "words.html"
    for asked, expected in (
        (["refund"], keyed.most_similar("refund")),
        (["king", "-", "man", "+", "woman"], keyed.most_similar(["king", "woman"], ["man"])),
    ):
        assert main(["words", *asked, "--encoder", str(glove), "--json", "--plot", str(plot)]) == 0
        found = json.loads(capsys.readouterr().out)["nearest"]
        assert [item["word"] for item in found] == [word for word, _ in expected]
        assert np.allclose(
            [item["similarity"] for item in found], [s for _, s in expected], atol=1e-3
        )
    assert ">queen</text>" in plot.read_text()
    assert main(["words", "zzqx", "--encoder", str(glove)]) == 2
    assert main(["words", "king - + man", "--encoder", str(glove)]) == 2


def test_with_subwords_a_misspelling_lands_beside_its_word(archive, tmp_path):
    assert main(["encoder", "train", str(archive), "--out", str(tmp_path / "own")]) == 0
    table, _ = load_word_table(str(tmp_path / "own"))
    for typo, word in (("delivry", "delivery"), ("pasword", "password")):
        assert word in dict(table.nearest([typo], count=3))
    assert table.vector("zzqxkj") is None
    assert not any("example.com" in word for word in table.rows)
    assert main(["encoder", "train", str(archive), "--out", str(tmp_path / "own")]) == 2


@pytest.mark.parametrize("method", ["word2vec", "fasttext"])
def test_training_from_pretrained_vectors_moves_them_a_little(archive, glove, tmp_path, method):
    out = str(tmp_path / "own")
    main(["encoder", "train", str(archive), "--out", out, "--method", method, "--from", str(glove)])
    (before, _), (after, _) = load_word_table(str(glove)), load_word_table(out)
    assert np.array_equal(before.vector("queen"), after.vector("queen"))
    old, new = before.vector("order"), after.vector("order")
    assert 0.5 < old @ new / np.linalg.norm(old) / np.linalg.norm(new) < 0.9999


def test_compare_ranks_every_method_and_ends_with_the_config(glove, tmp_path):
    rows = ["text,intent", "<script>alert(1)</script> card,card", "where is my card,card"]
    rows += ["my card is late,card", "reset my pin,pin", "I forgot my pin,pin", "a new pin,pin"]
    write(tmp_path / "data/examples.csv", "\n".join(rows))
    found = json.loads(
        succeed("askalike", "compare", "--json", "--encoder", glove, cwd=tmp_path).stdout
    )
    methods = {method["name"]: method for method in found["methods"]}
    assert {method["measure"] for method in methods.values()} == {
        "cosine",
        "euclidean",
        "jaccard",
        "wmd",
    }
    assert found["methods"][0]["accuracy"] == max(m["accuracy"] for m in methods.values())
    assert methods["bow"]["contrasts"]["word order"] == {
        "similarity": pytest.approx(1),
        "right": 0.5,
    }
    assert "encoder train" in found["skipped"]["your own word vectors"]
    assert found["methods"][0]["encoder"] in found["config"]
    page = (tmp_path / "results/compare.html").read_text()
    assert page.count("t-SNE map of") == len(methods)
    assert "<script>" not in page


def test_compare_goes_on_without_the_download(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    test = write(tmp_path / "test.csv", "text,id\nwhat does delivery cost,delivery_cost\n")
    data = ROOT / "data/faq.csv"
    output = succeed(
        "askalike", "compare", "--data", data, "--test", test, "--no-report", **offline
    ).stdout
    assert "Skipped Xenova/all-MiniLM-L6-v2. Could not download" in output
    assert output.endswith("NeighborClassifier\n")
