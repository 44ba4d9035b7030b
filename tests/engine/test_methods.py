"""Each encoder and measure, against an independent reference."""

import math

import numpy as np
import pytest
from gensim.models import KeyedVectors
from helpers import LABELS, TEXTS, write
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import issparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import pairwise_distances

from askalike import AskalikeError, Matcher
from askalike.encoders import DEFAULT_ENCODER, load_encoder
from askalike.encoders.preprocessing import Preprocessor
from askalike.matching import movers

METHODS = [
    *((name, "cosine") for name in ("onehot", "bow", "tfidf", "tfidf-words", "tfidf-chars")),
    *(("{},pooling=" + pooling, "cosine") for pooling in ("mean", "tfidf", "sif")),
    *((name, "euclidean") for name in ("bow", "tfidf", "{}", DEFAULT_ENCODER)),
    ("onehot", "jaccard"),
    ("{}", "wmd"),
]
REPEATS = [*TEXTS, "my card my card my pin"]


@pytest.fixture(scope="module", params=METHODS, ids="-".join)
def fitted(request, glove):
    encoder, measure = request.param
    return Matcher(encoder.format(glove), measure=measure).fit(TEXTS, LABELS)


@pytest.fixture(scope="module")
def keyed(glove):
    return KeyedVectors.load_word2vec_format(glove, no_header=True)


def test_a_near_copy_is_answered_and_nonsense_is_declined(fitted):
    match = fitted.match("how do I change the pin")
    assert (match.decision, match.label) == ("answer", "change_pin")
    for text in ("zzqx vvkj", "", "?!", "🙂"):
        match = fitted.match(text)
        assert match.decision == "decline"
        assert match.confidence < 0.25


def test_a_saved_matcher_decides_alike_and_goes_on_learning(fitted, tmp_path):
    fitted.save(tmp_path / "model.npz")
    loaded = Matcher.load(tmp_path / "model.npz")
    texts = ["is my card late", "new pin", "euros", "zzqx"]
    assert loaded.match_many(texts) == fitted.match_many(texts)
    loaded.add(["order a pizza", "pizza delivery"], "food").remove(label="exchange_rate")
    assert loaded.match("pizza order").label == "food"
    assert loaded.match("what is the exchange rate").label != "exchange_rate"
    assert loaded.match("pizza order", exclude=["food"]).label != "food"


@given(
    text=st.text(max_size=40)
    | st.lists(st.sampled_from("my card pin not <b> é".split())).map(" ".join)
)
def test_no_text_yields_nan(fitted, text):
    match = fitted.match(text)
    values = [
        match.confidence,
        *(n.similarity for n in match.neighbors),
        fitted.similarity(text, "pin"),
    ]
    assert all(map(math.isfinite, values))
    assert 0 <= match.confidence <= 1


def test_a_single_example_is_enough(fitted):
    alone = Matcher(fitted.encoder, measure=fitted.measure).fit(["where is my card"], ["q1"])
    assert alone.match("where is the card").neighbors[0].similarity > 0.3


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("onehot", CountVectorizer(binary=True, token_pattern=r"\S+")),
        ("bow", CountVectorizer(token_pattern=r"\S+")),
        ("tfidf-words", TfidfVectorizer(token_pattern=r"\S+")),
        ("tfidf-chars", TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5))),
    ],
)
def test_sparse_encoders_equal_scikit_learns(name, reference):
    ours, theirs = (
        load_encoder(name).fitted(REPEATS).encode(REPEATS),
        reference.fit_transform(REPEATS),
    )
    assert issparse(ours)
    assert ours.nnz == theirs.nnz
    assert np.allclose(ours[:, : theirs.shape[1]].toarray(), theirs.toarray(), atol=1e-6)


def test_tfidf_weighs_words_and_characters_alike():
    pair = "reset my pin", "I want a new pin number"
    whole, *halves = (
        Matcher(name).fit(TEXTS, LABELS).similarity(*pair)
        for name in ("tfidf", "tfidf-words", "tfidf-chars")
    )
    assert whole == pytest.approx(np.mean(halves), abs=1e-5)


def test_jaccard_is_shared_words_over_all_words():
    matcher = Matcher("bow", measure="jaccard").fit(TEXTS, LABELS)
    assert matcher.similarity("reset my pin pin", "where is my pin") == pytest.approx(2 / 5)


def test_euclidean_neighbours_come_in_scikit_learns_order():
    matcher = Matcher("bow", measure="euclidean", use_label_names=False).fit(TEXTS, LABELS)
    counts = CountVectorizer(token_pattern=r"\S+").fit(TEXTS)
    text = "my my card is a new card"
    neighbors = matcher.match(text).neighbors
    stored = counts.transform([n.text for n in neighbors])
    distances = pairwise_distances(counts.transform([text]), stored)[0]
    assert np.allclose(
        distances,
        np.sort(pairwise_distances(counts.transform([text]), counts.transform(TEXTS))[0])[:5],
    )
    assert np.allclose(
        [-np.log(n.similarity) for n in neighbors] / distances**2,
        -np.log(neighbors[0].similarity) / distances[0] ** 2,
        rtol=0.02,
    )


def test_poolings_equal_gensims_and_the_sif_paper(glove, keyed):
    documents = [text.lower().split() for text in REPEATS]

    def ours(options):
        return load_encoder(f"{glove},{options}").fitted(REPEATS).encode(REPEATS)

    assert np.allclose(
        ours("pooling=mean"), [keyed.get_mean_vector(d) for d in documents], atol=1e-5
    )
    assert np.allclose(
        ours("pooling=mean,unit_words=false"), [keyed[d].mean(0) for d in documents], atol=1e-5
    )
    tfidf = TfidfVectorizer(token_pattern=r"\S+").fit(REPEATS)
    idf = dict(zip(tfidf.get_feature_names_out(), tfidf.idf_, strict=True))
    weighted = [keyed.get_mean_vector(d, np.array([idf[word] for word in d])) for d in documents]
    assert np.allclose(ours("pooling=tfidf"), weighted, atol=1e-5)
    tokens = [word for document in documents for word in document]
    weight = {word: 0.001 / (0.001 + tokens.count(word) / len(tokens)) for word in tokens}
    means = np.array([np.mean([weight[w] * keyed[w] for w in d], axis=0) for d in documents])
    (first,) = TruncatedSVD(1, algorithm="arpack").fit(means).components_
    assert np.allclose(
        ours("pooling=sif,unit_words=false"), means - np.outer(means @ first, first), atol=1e-5
    )


def test_pruned_wmd_finds_what_gensim_finds_with_far_fewer_distances(
    glove, keyed, shop_catalog, monkeypatch
):
    stored, asked = shop_catalog.examples[::2], shop_catalog.texts[1::12]
    matcher = Matcher(glove, measure="wmd", use_label_names=False)
    matcher.fit([e.text for e in stored], range(len(stored)))
    split, solve, solved = Preprocessor(ascii=False).words, movers.movers_distance, []
    monkeypatch.setattr(movers, "movers_distance", lambda *a: solved.append(1) or solve(*a))
    spread, matches = matcher.snapshot_.index.space.spread, matcher.match_many(asked, topics=False)
    assert sum(bool(match.neighbors) for match in matches) > 20
    for match in (match for match in matches if match.neighbors):
        exact = [keyed.wmdistance(split(match.text), split(e.text)) for e in stored]
        expected = np.exp(-(np.sort(exact)[:5] ** 2) / spread)
        assert np.allclose([n.similarity for n in match.neighbors], expected, atol=2e-4)
    assert len(solved) < len(asked) * len(stored) / 4


@pytest.mark.parametrize(
    ("steps", "text", "expected"),
    [
        ({}, "<p>Where&#39;s my CAFÉ order?!</p>", "where 's my cafe order"),
        ({"lowercase": False}, "My Order", "My Order"),
        ({"html": False, "punctuation": False}, "a &amp; b", "a & amp ; b"),
        ({}, "is 1 < 2 and 3 > 2", "is 1 < 2 and 3 > 2"),
        ({"punctuation": False}, "Why?", "why ?"),
        ({"ascii": False}, "Größe café", "größe café"),
        ({}, "Größe мой заказ 注文 मेरा が", "grosse мой заказ 注文 मेरा が"),
        ({"stop_words": True}, "I don\u2019t have the card, and never had", "n't card never"),
        ({"stop_words": True, "language": "de"}, "ich habe keine Karte", "keine karte"),
        ({"lemmas": True}, "The parcels weren't delivered", "the parcel be not deliver"),
    ],
)
def test_each_preprocessing_step_can_be_switched(steps, text, expected):
    assert " ".join(Preprocessor(**steps).words(text)) == expected


def test_steps_are_options_of_any_encoder():
    assert Matcher("bow,lemmas=true").similarity("cards", "card") == pytest.approx(1)
    assert Matcher("bow").similarity("cards", "card") == 0
    assert Matcher(f"{DEFAULT_ENCODER},html=true").similarity("<b>card</b>", "card") > 0.999


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"encoder": "tfidf,lemma=true"}, 'Did you mean "lemmas"'),
        ({"encoder": "tfidf,lemmas=maybe"}, "lemmas=true or lemmas=false"),
        ({"encoder": "tfidf,language=klingon"}, "language=xx"),
        ({"encoder": "tfidf", "measure": "wmd"}, "needs word vectors"),
        ({"measure": "jaccard"}, "encoder onehot"),
        ({"measure": "euclid"}, 'Did you mean "euclidean"'),
        ({"encoder": "gone/glove.txt"}, 'no word vectors at "gone/glove.txt"'),
        ({"encoder": "xx_core_web_md"}, "spacy download"),
    ],
)
def test_a_wrong_choice_names_the_cure(options, cure):
    with pytest.raises(AskalikeError, match=cure):
        Matcher(**options).fit(TEXTS, LABELS)


def test_a_model_refuses_vectors_that_changed(glove, tmp_path):
    copy = write(tmp_path / "glove.txt", glove.read_text())
    Matcher(copy).fit(TEXTS, LABELS).save(tmp_path / "model.npz")
    write(copy, glove.read_text().partition("\n")[2])
    with pytest.raises(AskalikeError, match="another encoder"):
        Matcher.load(tmp_path / "model.npz")
