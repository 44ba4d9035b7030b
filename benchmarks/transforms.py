"""The transforms and votes against each other, shared transforms, and `add` against a refit."""

import warnings

import numpy as np
from common import arguments, columns, few_shot, in_scope, print_row, read
from sklearn.cluster import KMeans
from sklearn.neural_network import MLPClassifier

from askalike import Matcher, Transform
from askalike.encoders import DEFAULT_ENCODER, encode_examples, load_encoder

VARIANTS = {
    "lifted structure (default)": {},
    "whitening": {"transform": "whitening"},
    "no transform": {"transform": "none"},
    "5-NN by distance": {"weighting": "distance"},
    "1-NN, whitening": {"k": 1, "transform": "whitening"},
    "1-NN, lifted structure": {"k": 1, "transform": "lifted"},
    "1-NN, no transform": {"k": 1, "transform": "none"},
}


def score(train, test, **settings):
    return 100 * Matcher(**settings).fit(*columns(train)).score(*columns(test))


def vectors(rows):
    return encode_examples(load_encoder(DEFAULT_ENCODER), columns(rows)[0])


def neural(train, test):
    network = MLPClassifier((512,), max_iter=200, random_state=0)
    return 100 * network.fit(vectors(train), columns(train)[1]).score(
        vectors(test), columns(test)[1]
    )


def taught(train, test):
    """Start with half the examples of four fifths of the labels, and `add` the rest."""
    labels = sorted(set(columns(train)[1]))
    first, rest = few_shot(train, 5, np.random.default_rng(0))
    late = set(labels[::5])
    matcher = Matcher().fit(*columns([row for row in first if row[1] not in late]))
    matcher.add(*columns(rest + [row for row in first if row[1] in late]))
    return 100 * matcher.score(*columns(test))


def from_names(train, test):
    names = dict.fromkeys(columns(train)[1])
    return 100 * Matcher().fit([], [], descriptions=names).score(*columns(test))


def domains(train, test):
    """The data does not name CLINC150's ten domains, so its intents are clustered into ten."""
    labels = np.array(columns(train)[1])
    names, points = np.unique(labels), vectors(train)
    means = [points[labels == name].mean(axis=0) for name in names]
    domain = dict(zip(names, KMeans(10, n_init=5, random_state=0).fit_predict(means), strict=True))
    return [
        [[row for row in rows if domain[row[1]] == n] for rows in (train, test)] for n in range(10)
    ]


def main():
    parser = arguments(__doc__)
    parser.add_argument("--split", default="valid", choices=("valid", "test"))
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    sets = {
        name: (
            read(options.data, f"{name}/train_10"),
            in_scope(read(options.data, f"{name}/{options.split}")),
        )
        for name in ("banking77", "clinc150")
    }
    print_row("10 examples an intent", *sets)
    for name, settings in VARIANTS.items():
        print_row(name, *(score(*pair, **settings) for pair in sets.values()))
    for name, work in (("MLP", neural), ("60% through add", taught), ("names alone", from_names)):
        print_row(name, *(work(*pair) for pair in sets.values()))

    ten = domains(*sets["clinc150"])
    sizes = [len(test) for _, test in ten]
    print_row("ten domains", "separate", "one shared", "shared by the other nine", "none")
    for method in ("whitening", "lifted"):
        rows = []
        shared = Transform.fit([columns(train) for train, _ in ten], method)
        for train, test in ten:
            others = Transform.fit([columns(t) for t, _ in ten if t is not train], method)
            rows.append([score(train, test, transform=t) for t in (method, shared, others, "none")])
        print_row(method, *np.average(rows, axis=0, weights=sizes))


if __name__ == "__main__":
    main()
