"""Fit the calibration prior over many small imitation bots. Reads no test split."""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import OUT_OF_SCOPE, arguments, columns, few_shot, read, sample

from askalike import Matcher
from askalike.encoders import DEFAULT_ENCODER, encode_examples, load_encoder
from askalike.matching import calibration
from askalike.matching.calibration import Calibration, Kind
from askalike.matching.scoring import SIGNALS
from askalike.matching.trials import try_messages, weighted

SETS = ("banking77", "clinc150", "hint3_curekart", "hint3_sofmattress")
BOTS = 360


def most_typical(rows, encoder):
    """One example a label, chosen as a FAQ's author would: the plainest way to ask."""
    texts, labels = map(np.array, columns(rows))
    vectors, chosen = encode_examples(encoder, list(texts)), []
    for label in np.unique(labels):
        own = np.flatnonzero(labels == label)
        chosen.append(rows[own[np.argmax(vectors[own] @ vectors[own].mean(axis=0))]])
    return chosen, [row for row in rows if row not in chosen]


def imitate_bot(rows, elsewhere, encoder, random):
    labels = sorted({label for _, label in rows})
    count = min(random.choice([1, 3, 6, 12, 25, 60, 60, 120]), int(len(labels) * 0.8))
    covered = set(random.choice(labels, count, replace=False))
    own = [row for row in rows if row[1] in covered]
    shots = random.choice([0, 0, 1, 2, 3, 5, 10, 10, 25, 70][: 10 if len(rows) > 1000 else 6])
    train, rest = few_shot(own, shots, random) if shots else most_typical(own, encoder)
    named = bool(random.random() < (0.3 if shots < 2 else 0.8))
    snapshot = Matcher(use_label_names=named).fit(*columns(train)).snapshot_
    messages = {
        Kind.PARAPHRASE: sample(rest, 100, random),
        Kind.NEAR_MISS: sample([row for row in rows if row[1] not in covered], 50, random),
        Kind.OFF_TOPIC: sample(elsewhere, 50, random),
    }
    trials = []
    for kind, chosen in messages.items():
        texts, truth = columns(chosen)
        codes = [snapshot.codes[label] for label in truth] if kind is Kind.PARAPHRASE else None
        vectors = encode_examples(encoder, texts)
        trials += try_messages(snapshot.index, texts, vectors, snapshot.voting, kind, codes)
    return weighted(trials, count)


def main():
    data = arguments(__doc__).parse_args().data
    warnings.simplefilter("ignore")
    random, encoder = np.random.default_rng(0), load_encoder(DEFAULT_ENCODER)
    sets = {name: read(data, f"{name}/train") for name in SETS}
    elsewhere = [row for row in read(data, "clinc150/valid") if row[1] == OUT_OF_SCOPE]
    trials = []
    for name in random.choice(SETS, BOTS, p=[0.35, 0.45, 0.1, 0.1]):
        trials += imitate_bot(sets[name], elsewhere, encoder, random)
    start = Calibration(np.zeros(2 * len(SIGNALS) + 2), np.array([2.0, 0, 0]))
    fitted = start.fitted(trials, strength=1)
    rounded = replace(fitted, scope=fitted.scope.round(3), sharpness=fitted.sharpness.round(3))
    path = Path(calibration.__file__).with_name("prior.json")
    path.write_text(json.dumps(rounded.to_dict()) + "\n")
    print(path.read_text())


if __name__ == "__main__":
    main()
