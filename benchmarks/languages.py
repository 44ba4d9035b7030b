"""Spanish and German questions against the example shop's English FAQ. They are model-written."""

import argparse
import warnings
from pathlib import Path

from common import columns, print_row, read

from askalike import Matcher
from askalike.encoders import DEFAULT_ENCODER
from askalike.reading import read_catalog

HERE = Path(__file__).parent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", help="an export of paraphrase-multilingual-MiniLM-L12-v2, say")
    warnings.simplefilter("ignore")
    catalog = read_catalog(HERE.parent / "data")
    texts, labels = columns(read(HERE, "other_languages"))
    print_row("encoder", "questions", "best label right", "answered", "answered rightly")
    for encoder in (DEFAULT_ENCODER, parser.parse_args().encoder):
        matches = Matcher(encoder).fit(catalog.texts, catalog.labels).match_many(texts)
        right = [
            match for match, label in zip(matches, labels, strict=True) if match.label == label
        ]
        answered = (sum(m.decision == "answer" for m in some) for some in (matches, right))
        print_row(Path(encoder).name, len(texts), len(right), *answered)


if __name__ == "__main__":
    main()
