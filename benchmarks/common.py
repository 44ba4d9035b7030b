"""What the benchmarks share: their arguments, the data sets, and timing."""

import argparse
import csv
import statistics
import time
from collections import Counter
from pathlib import Path

import numpy as np

OUT_OF_SCOPE = "out_of_scope"


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    return parser


def read(data, name):
    """Return (text, label) rows of, say, `banking77/train_10`."""
    with open(data / f"{name}.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [
        (
            row.get("text", row.get("question")),
            row.get("intent") or row.get("id") or row.get("intents", ""),
        )
        for row in rows
    ]


def columns(rows):
    return [text for text, _ in rows], [label for _, label in rows]


def in_scope(rows):
    return [row for row in rows if row[1] != OUT_OF_SCOPE]


def sample(rows, count, random):
    return [rows[at] for at in random.permutation(len(rows))[:count]]


def few_shot(rows, shots, random):
    """Return `shots` rows of each label, and the rest."""
    seen, taken, rest = Counter(), [], []
    for row in sample(rows, len(rows), random):
        seen[row[1]] += 1
        (taken if seen[row[1]] <= shots else rest).append(row)
    return taken, rest


def accuracy(predicted, labels):
    return 100 * float(np.mean(np.asarray(predicted) == np.asarray(labels)))


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_ms(work, inputs):
    return 1000 * statistics.median(seconds(lambda x=x: work(x)) for x in inputs)


def medians_ms(works, inputs, run=50):
    """Take turns over the inputs, so that a noisy minute falls on all alike."""
    times = [[] for _ in works]
    for start in range(0, len(inputs), run):
        for work, own in zip(works, times, strict=True):
            own += [seconds(lambda w=work, x=x: w(x)) for x in inputs[start : start + run]]
    return [1000 * statistics.median(own) for own in times]


def print_row(*cells):
    shown = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)


def write_csv(path, header, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
