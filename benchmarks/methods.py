"""Every encoder and measure on the test splits. Needs en_core_web_md."""

import tempfile
import warnings
from pathlib import Path

from common import arguments, columns, median_ms, medians_ms, print_row, read
from gensim.models import KeyedVectors

from askalike import Matcher
from askalike.catalog import Example
from askalike.encoders.preprocessing import Preprocessor
from askalike.encoders.word_files import load_word_table
from askalike.encoders.word_training import train_word_vectors
from askalike.evaluation.methods import Method, available_methods
from askalike.evaluation.metrics import accuracy_when_answering, summarize
from askalike.evaluation.outcomes import fitted_on, tested

VECTORS = "en_core_web_md"
SPLITS = {  # each with the unlabelled archive from which own vectors are learned
    "stackfaq/faq": "stackfaq/faq",
    "banking77/train_10": "banking77/train",
    "hint3_sofmattress/train": "hint3_sofmattress/train",
    "hint3_curekart/train": "hint3_curekart/train",
}
OWN = {
    "fastText": (True, False),
    "fastText from md": (True, True),
    "word2vec from md": (False, True),
}


def report(data, name, method):
    cells, errors = [], []
    for split in SPLITS:
        test = read(data, f"{split.split('/')[0]}/test")
        matcher = Matcher(method.encoder.format(split), measure=method.measure)
        matcher = fitted_on(matcher, [Example(*row) for row in read(data, split)])
        outcomes = tested(matcher, [Example(*row) for row in test])
        summary = summarize(outcomes)
        cells.append(100 * summary["accuracy"])
        errors.append(summary["calibration_error"])
        if split.startswith("stackfaq"):
            cells.append(100 * accuracy_when_answering(outcomes, 0.746))
        if split.startswith("banking77"):
            latency = median_ms(matcher.match, columns(test)[0][::15])
    print_row(
        name, *(f"{c:.1f}" for c in cells), f"{sum(errors) / len(errors):.2f}", f"{latency:.1f}"
    )


def against_gensim(data):
    split, (table, _) = Preprocessor(ascii=False, stop_words=True).words, load_word_table(VECTORS)
    texts, labels = columns(read(data, "banking77/train_10"))
    asked = columns(read(data, "banking77/test"))[0][::30]
    keyed = KeyedVectors(table.matrix.shape[1])
    keyed.add_vectors(*table.vectors(sorted({w for t in (*texts, *asked) for w in split(t)})))
    matcher = Matcher(f"{VECTORS},stop_words=true", measure="wmd", use_label_names=False)
    matcher.fit(texts, labels)
    documents, same = list(map(split, texts)), []

    def exhaustive(text):
        words = split(text)
        best = min(keyed.wmdistance(words, document) for document in documents)
        same.append(keyed.wmdistance(words, split(found[text].neighbors[0].text)) <= best + 1e-6)

    found = dict(zip(asked, matcher.match_many(asked, topics=False), strict=True))
    asked = [text for text in asked if found[text].neighbors]
    ours, theirs = medians_ms([matcher.match, exhaustive], asked, 10)
    print_row("WMD: pruned, ms", ours, "gensim, ms", theirs, "same top", f"{sum(same)}/{len(same)}")


def main():
    data = arguments(__doc__).parse_args().data
    warnings.simplefilter("ignore")
    print_row("method", "StackFAQ", "its surest 74.6%", *list(SPLITS)[1:], "mean ECE", "ms")
    for method in available_methods([VECTORS])[0]:
        report(data, method, method)
    with tempfile.TemporaryDirectory() as folder:
        for name, (subwords, pretrained) in OWN.items():
            for split, archive in SPLITS.items():
                start = load_word_table(VECTORS)[0] if pretrained else None
                table = train_word_vectors(columns(read(data, archive))[0], subwords, start)
                table.save(Path(folder, name, split))
            for pooling in ("tfidf",) if subwords else ("tfidf", "sif"):
                report(
                    data, f"{name}, {pooling}", Method(f"{folder}/{name}/{{}},pooling={pooling}")
                )
    against_gensim(data)


if __name__ == "__main__":
    main()
