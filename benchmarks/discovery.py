"""`askalike discover` beside BERTopic on one encoder, each from process start to its results.

All unassigned messages count as one more cluster. Needs: pip install bertopic
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import arguments, columns, in_scope, print_row, read, write_csv
from rasa_runs import measure
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

SETS = ("banking77/test", "clinc150/test", "dstc11_insurance/messages")
BERTOPIC = """
import csv, json, sys
from bertopic import BERTopic
from sklearn.cluster import KMeans

texts = [row["text"] for row in csv.DictReader(open("messages.csv", encoding="utf-8"))]
count = {"hdbscan_model": KMeans(int(sys.argv[1]), random_state=0)} if sys.argv[1:] else {}
model = BERTopic(embedding_model="sentence-transformers/all-MiniLM-L6-v2", **count)
print(json.dumps({"assignments": [int(topic) for topic in model.fit_transform(texts)[0]]}))
"""


def report(folder, name, truth, *command):
    seconds, peak = measure(*command, cwd=folder)
    lines = (folder / "log").read_text().splitlines()
    found = json.loads(next(line for line in lines if line.startswith('{"')))["assignments"]
    found = [-1 if number is None else number for number in found]
    scores = (normalized_mutual_info_score(truth, found), adjusted_rand_score(truth, found))
    cells = (f"{100 * share:.1f}" for share in (*scores, found.count(-1) / len(found)))
    print_row(name, len(set(found) - {-1}), *cells, f"{seconds:.1f}", round(peak))


def large_archive(data, size):
    """CLINC150's messages, each with a few words of another, so that none is a duplicate."""
    rows, random = read(data, "clinc150/train"), np.random.default_rng(0)
    pairs = ((rows[a], rows[b][0].split()) for a, b in random.integers(len(rows), size=(size, 2)))
    return [
        (f"{text}, {' '.join(other[:2])} {n}", label)
        for n, ((text, label), other) in enumerate(pairs)
    ]


def main():
    parser = arguments(__doc__.splitlines()[0])
    parser.add_argument("--encoder", help="run askalike alone, on this encoder")
    options = parser.parse_args()
    ours = ["askalike", "discover", "messages.csv", "--json"]
    ours += ["--encoder", options.encoder] if options.encoder else []
    theirs = [Path(sys.executable).name, "-c", BERTOPIC]
    print_row("messages", "clusters", "NMI", "ARI", "unassigned, %", "seconds", "peak MB")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in SETS:
            texts, truth = columns(in_scope(read(options.data, name)))
            write_csv(folder / "messages.csv", ["text"], zip(texts))
            count = str(len(set(truth)))
            report(folder, f"{name}: askalike, told", truth, *ours, "--clusters", count)
            report(folder, f"{name}: askalike", truth, *ours)
            if not options.encoder:
                report(folder, f"{name}: BERTopic, told (k-means)", truth, *theirs, count)
                report(folder, f"{name}: BERTopic", truth, *theirs)
        for size in () if options.encoder else (25_000, 50_000, 100_000):
            texts, truth = columns(large_archive(options.data, size))
            write_csv(folder / "messages.csv", ["text"], zip(texts))
            report(folder, f"{size:,}: askalike", truth, *ours)


if __name__ == "__main__":
    main()
