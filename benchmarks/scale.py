"""Fitting, matching and teaching as the examples grow. Each size runs in a process of its own.

Past CLINC150's 15,000 examples, a label is a pair of its intents, and a text joins one example of
each. The vectors are the two examples' mean, so that only the engine is timed.
"""

import resource
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from common import accuracy, arguments, columns, median_ms, print_row, read, seconds

from askalike import Matcher
from askalike.encoders import DEFAULT_ENCODER, encode_examples, load_encoder
from askalike.vectors import unit

QUERIES = 500


def examples(data, size):
    texts, labels = columns(sorted(read(data, "clinc150/train"), key=lambda row: row[1]))
    vectors = encode_examples(load_encoder(DEFAULT_ENCODER), texts)
    random = np.random.default_rng(0)
    if size == len(texts):
        return texts, labels, vectors, columns(read(data, "clinc150/test"))[0][:4500:9]
    pairs = random.permutation(np.transpose(np.triu_indices(150, 1)))[: size // 10]
    label = np.arange(size + QUERIES) % len(pairs)
    first, second = (100 * pairs[label] + random.integers(100, size=(len(label), 2))).T
    joined = [f"{texts[a]} {texts[b]}" for a, b in zip(first, second, strict=True)]
    mixed = unit(vectors[first[:size]] + vectors[second[:size]])
    return joined[:size], label[:size].tolist(), mixed, joined[size:]


def measure(data, size):
    warnings.simplefilter("ignore")
    texts, labels, vectors, queries = examples(data, size)
    matcher = Matcher()
    fit = seconds(lambda: matcher.fit(texts, labels, vectors=vectors))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    match = median_ms(matcher.match, queries)
    found, index = matcher.predict(queries), matcher.snapshot_.index
    object.__setattr__(index, "search", index.space.search(index.texts, index.points.base))
    agreement = accuracy(found, matcher.predict(queries))
    add = median_ms(lambda text: matcher.add(text, labels[0]), queries[:20])
    print_row(size, len(set(labels)), fit, round(peak), match, add, agreement)


def main():
    data = arguments(__doc__.splitlines()[0]).parse_args().data
    print_row("examples", "labels", "fit, s", "peak MB", "match, ms", "add, ms", "as exact, %")
    for size in (15_000, 25_000, 50_000, 100_000):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(measure, data, size).result()


if __name__ == "__main__":
    main()
