import csv
import json

import numpy as np
import pytest
from helpers import write
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, silhouette_score

from askalike.cli import main
from askalike.discovery import clustering, clusters
from askalike.discovery.cleaning import cleaned_message, cleaned_reply
from askalike.privacy import masked
from askalike.reading import read_catalog
from askalike.vectors import unit

OPENINGS = [
    "{}",
    "please, {}",
    "help: {}",
    "{} again",
    "since today {}",
    "urgent, {}",
    "{}!!",
    "so {}",
]
TOPICS = {
    "Choose Forgot password on the sign-in page.": [
        "how do I reset my password?", "I forgot my password", "my password is not accepted",
    ],
    "Delivery takes 3 days.": [
        "where is my parcel?", "my parcel is 5 days late", "the parcel has not arrived",
    ],
    "": [
        "I want to cancel my gym membership", "end my £30 gym membership", "stop the membership",
    ],
}  # fmt: skip
ROWS = [
    [
        f"@shop Hi, {opening.format(text)} https://t.co/x",
        reply and f"@kim Hi Kim! {reply} ^JB",
        f"2024-0{n + 1}-20",
    ]
    for reply, texts in TOPICS.items()
    for text in texts
    for n, opening in enumerate(OPENINGS)
]
THREE = "--clusters", "3"
TRUTH = np.repeat([0, 1, 2], 24)
NOISE = [
    ["@shop hello!", "", ""],
    ["", "a reply alone", ""],
    ["volcanoes of Io erupt sulphur", "", ""],
]


def archive(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([["message", "reply", "date"], *rows])
    return path


@pytest.fixture
def discover(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(rows, *options):
        assert (
            main(["discover", str(archive(tmp_path / "archive.csv", rows)), "--json", *options])
            == 0
        )
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("@shop @help Hi there, my app crashes https://t.co/x Thanks!", "my app crashes"),
        (
            "Dear Mr Lee,\n\nIt is broken.\n\nKind regards,\nAda Byron\n+44 20 7946 0000",
            "It is broken.",
        ),
        ("It is late. Thanks, Ada", "It is late."),
        ("Still late\n\nOn Mon, 1 Jan 2024, Shop wrote:\n> We sent it", "Still late"),
        ("<p>Tom &amp; I paid</p>Sent from my iPhone", "Tom & I paid"),
        ("history is hidden", "history is hidden"),
        ("which plan is best", "which plan is best"),
        ("My name is Ada Byron, mail ada@example.com", "My name is <name>, mail <email>"),
        ("Hi,\nthanks\nmy card was stolen", "thanks my card was stolen"),
        ("Hi Card Declined.", "Card Declined."),
        ("Hello! 🙂", ""),
    ],
)
def test_noise_goes_and_the_topic_stays(raw, clean):
    assert cleaned_message(raw).rstrip(",") == clean


def test_a_reply_keeps_its_link_and_loses_the_names():
    reply = "@kim Sorry about that, Kim! See https://example.com/help ^JB"
    assert cleaned_reply(reply) == "Sorry about that! See https://example.com/help"
    for whole in (
        "Go to Settings, Privacy. Open 9.00-17.30.",
        "Tap:\n> Account",
        "See https://a.b/360012345678",
    ):
        assert cleaned_reply(whole) == whole


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mail a.b+c@example.co.uk now", "mail <email> now"),
        ("call +44 (0)20 7946 0000 or tel:07700900123.", "call <phone> or tel:<phone>."),
        ("card 4111-1111-1111-1111, num4111111111111111", "card <card>, num<card>"),
        ("4111 1111 1111 1111 12/27", "<card>"),
        ("4111_1111_1111_1111 jo @ example.com", "<card> <email>"),
        ("DE89 3704 0044 0532 0130 00", "<account>"),
        (
            "order LK-10234 of 2024-03-31 cost 1,299.00",
            "order LK-10234 of 2024-03-31 cost 1,299.00",
        ),
    ],
)
def test_personal_details_are_masked(text, expected):
    assert masked(text) == expected


@given(st.text(max_size=30), st.integers(10**9, 10**16), st.sampled_from(["", " ", "-", "."]))
def test_no_long_number_survives_masking(around, number, gap):
    spelled = gap.join(str(number)[at : at + 3] for at in range(0, len(str(number)), 3))
    assert spelled not in masked(around + spelled + around)


@pytest.mark.parametrize(
    "options", [[], ["--algorithm", "kmeans"], ["--encoder", "tfidf"]], ids=str
)
def test_it_finds_the_topics_and_leaves_out_the_noise(discover, options):
    found = discover(ROWS + NOISE, *THREE, *options)
    assert adjusted_rand_score(TRUTH, found["assignments"][:-3]) == 1
    assert found["assignments"][-3:] == [None] * 3
    assert [cluster["size"] for cluster in found["clusters"]] == [24] * 3


def test_a_message_that_many_send_word_for_word_is_a_topic(discover):
    found = discover(ROWS + [["Talk to a human", "", ""]] * 100)
    assert found["clusters"][0]["examples"] == ["Talk to a human"]


@pytest.mark.parametrize(
    ("algorithm", "most"), [("agglomerative", 5), ("kmeans", 5), ("hdbscan", 9)]
)
def test_choosing_the_number_itself_it_mixes_no_topics(discover, algorithm, most):
    assigned = discover(ROWS, "--algorithm", algorithm)["assignments"]
    pairs = {pair for pair in zip(assigned, TRUTH, strict=True) if pair[0] is not None}
    assert 3 <= len(pairs) == len({number for number, _ in pairs}) <= most


def test_each_cluster_is_described(discover):
    found = discover(ROWS, *THREE)
    password, parcel, gym = (found["clusters"][found["assignments"][at]] for at in (0, 24, 48))
    assert "password" in password["name"]
    assert parcel["keywords"][0] == "parcel"
    assert (parcel["answer"], gym["answer"]) == ("Delivery takes 3 days.", None)
    assert (parcel["entities"], gym["entities"]) == ({"duration": ["5 days"]}, {"price": ["£30"]})
    assert parcel["months"]["2024-03"] == 3


def test_row_order_and_copies_change_nothing(discover):
    first, again = discover(ROWS), discover(ROWS[::-1] * 2)
    assert again["assignments"] == first["assignments"][::-1] * 2


def test_past_the_sample_messages_join_the_nearest_cluster(discover, monkeypatch):
    monkeypatch.setattr(clusters, "MAX_CLUSTERED", 45)
    assert adjusted_rand_score(TRUTH, discover(ROWS, *THREE)["assignments"]) == 1


def test_drafts_are_safe_readable_and_never_overwrite(discover, tmp_path):
    hostile = [
        "=cmd|parcel late? 4111 1111 1111 1111 </script><img src=x>",
        "+ Ring 07700 900123",
        "",
    ]
    rows = [*ROWS[:32], hostile, *ROWS[48:56], ["/cancel [gym](x) ${HOME} membership", "", ""]]
    discover(rows, *THREE)
    folder = tmp_path / "results/discover"
    catalog = read_catalog(folder)
    assert len(catalog.entries) == 2
    assert len(catalog.label_set) == 3
    texts = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert not any(
        b"4111" in text or b"900123" in text or b"<img" in text for text in texts.values()
    )
    assert not any(
        cell[:1] in "=+@"
        for row in csv.reader(texts["faq.csv"].decode().splitlines())
        for cell in row
        if cell
    )
    assert b"${" not in texts["nlu.yml"]
    discover(ROWS)
    assert texts == {path.name: path.read_bytes() for path in folder.iterdir()}
    assert main(["discover", "archive.csv", "--out", str(folder)]) == 2


def test_covered_topics_are_named_and_left_out_of_the_drafts(discover, tmp_path):
    write(
        tmp_path / "faq.csv",
        "id,question,answer\npassword,I forgot my password,Reset it.\nhours,Open?,At 9.\n",
    )
    found = discover(ROWS, *THREE, "--data", "faq.csv")
    assert [c["covered_by"] for c in found["clusters"] if c["covered_by"]] == ["password"]
    assert not any("password" in text for text in read_catalog(tmp_path / "results").texts)


def test_new_messages_go_to_saved_clusters(discover):
    old = discover(ROWS, *THREE)
    new = discover(
        [["package still not delivered"], ["who wrote emma"]], "--assign", "results/discover"
    )
    assert new["assignments"] == [old["assignments"][24], None]
    assert new["clusters"][0]["name"] == old["clusters"][old["assignments"][24]]["name"]
    assert discover([["who wrote emma"]], "--assign", "results/discover")["clusters"] == []


@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_a_tiny_archive_gives_clusters_or_a_message(tmp_path, size, capsys):
    path = archive(tmp_path / "archive.csv", ROWS[:size])
    status = main(["discover", str(path), "--out", str(tmp_path / "out")])
    assert status == 0 or "Give more" in capsys.readouterr().err
    assert main(["discover", str(path), "--clusters", "9"]) == 2


def test_the_silhouette_equals_scikit_learns():
    random = np.random.default_rng(0)
    points, labels = unit(random.normal(size=(60, 5))), random.integers(4, size=60)
    assert clustering._silhouette(points, labels) == pytest.approx(
        silhouette_score(points, labels, metric="cosine")
    )
