"""Fit the calibration priors over many small imitation bots. Reads no test split."""

import json
import warnings
from pathlib import Path

import numpy as np
from common import OUT_OF_SCOPE, arguments, columns, few_shot, read, sample

from askalike import Matcher
from askalike.encoders import DEFAULT_ENCODER, encode_examples, load_encoder
from askalike.matching import calibration, training
from askalike.matching.calibration import Calibration, Kind
from askalike.matching.scoring import SIGNALS
from askalike.matching.trials import try_messages, weighted

SETS = ("banking77", "clinc150", "hint3_curekart", "hint3_sofmattress")
BOTS = {"transformer cosine": 360}
OTHER_BOTS = 160
VECTORS = "en_core_web_md"
METHODS = {
    "transformer": ([DEFAULT_ENCODER], ["cosine", "euclidean"]),
    "words": (["tfidf-words", "bow", "onehot"], ["cosine", "euclidean", "jaccard"]),
    "characters": (["tfidf", "tfidf-chars"], ["cosine", "euclidean", "jaccard"]),
    "vectors": (
        [f"{VECTORS},pooling={name}" for name in ("tfidf", "sif", "tfidf", "mean")]
        + [f"{VECTORS},stop_words=true"] * 2,
        ["cosine", "euclidean", "wmd"],
    ),
}


def most_typical(rows):
    """One example a label, chosen as a FAQ's author would: the plainest way to ask."""
    texts, labels = map(np.array, columns(rows))
    vectors, chosen = encode_examples(load_encoder(DEFAULT_ENCODER), list(texts)), []
    for label in np.unique(labels):
        own = np.flatnonzero(labels == label)
        chosen.append(rows[own[np.argmax(vectors[own] @ vectors[own].mean(axis=0))]])
    return chosen, [row for row in rows if row not in chosen]


def imitate_bot(rows, elsewhere, encoder, measure, random):
    labels = sorted({label for _, label in rows})
    count = min(random.choice([1, 3, 6, 12, 25, 60, 60, 120]), int(len(labels) * 0.8))
    covered = set(random.choice(labels, count, replace=False))
    own = [row for row in rows if row[1] in covered]
    shots = random.choice([0, 0, 1, 2, 3, 5, 10, 10, 25, 70][: 10 if len(rows) > 1000 else 6])
    train, rest = few_shot(own, shots, random) if shots else most_typical(own)
    named = bool(random.random() < (0.3 if shots < 2 else 0.8))
    snapshot = (
        Matcher(encoder, measure=measure, use_label_names=named).fit(*columns(train)).snapshot_
    )
    messages = {
        Kind.PARAPHRASE: sample(rest, 100, random),
        Kind.NEAR_MISS: sample([row for row in rows if row[1] not in covered], 50, random),
        Kind.OFF_TOPIC: sample(elsewhere, 50, random),
    }
    trials = []
    for kind, chosen in messages.items():
        texts, truth = columns(chosen)
        codes = [snapshot.codes[label] for label in truth] if kind is Kind.PARAPHRASE else None
        vectors = encode_examples(snapshot.encoder, texts)
        trials += try_messages(snapshot.index, texts, vectors, snapshot.voting, kind, codes)
    return weighted(trials, count)


def fit_prior(data, encoders, measure, bots):
    random = np.random.default_rng(0)
    sets = {name: read(data, f"{name}/train") for name in SETS}
    elsewhere = [row for row in read(data, "clinc150/valid") if row[1] == OUT_OF_SCOPE]
    trials = []
    for number, name in enumerate(random.choice(SETS, bots, p=[0.35, 0.45, 0.1, 0.1])):
        encoder = encoders[number % len(encoders)]
        trials += imitate_bot(sets[name], elsewhere, encoder, measure, random)
    start = Calibration(np.zeros(2 * len(SIGNALS) + 2), np.array([2.0, 0, 0]))
    fitted = start.fitted(trials, strength=1)
    return {name: np.round(weights, 3).tolist() for name, weights in fitted.to_dict().items()}


def main():
    parser = arguments(__doc__)
    parser.add_argument("--families", nargs="+", choices=METHODS, default=METHODS)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    training.cross_validate = lambda *_: []  # a bot's own calibration plays no part here
    path = Path(calibration.__file__).with_name("prior.json")
    for family in options.families:
        encoders, measures = METHODS[family]
        for measure in measures:
            key = f"{family} {measure}"
            fitted = fit_prior(options.data, encoders, measure, BOTS.get(key, OTHER_BOTS))
            priors = sorted({**json.loads(path.read_text()), key: fitted}.items())
            lines = (f"{json.dumps(name)}: {json.dumps(prior)}" for name, prior in priors)
            path.write_text("{\n" + ",\n".join(lines) + "\n}\n")
            print(key, fitted, flush=True)


if __name__ == "__main__":
    main()
