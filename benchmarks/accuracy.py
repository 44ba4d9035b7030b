"""Accuracy, abstention and calibration on the test splits, with default settings."""

import warnings

import numpy as np
from common import arguments, print_row, read, sample

from askalike import Matcher
from askalike.catalog import Example
from askalike.encoders import DEFAULT_ENCODER
from askalike.evaluation.metrics import accuracy_when_answering, summarize
from askalike.evaluation.outcomes import fitted_on, tested

SPLITS = (
    *(f"{name}/train{shots}" for name in ("banking77", "clinc150") for shots in ("_5", "_10", "")),
    *("hint3_sofmattress/train", "hint3_curekart/train", "near_miss_banking/train"),
    "stackfaq/faq",
)
FIGURES = {
    "accuracy": "accuracy",
    "in_scope_answered_right": "in scope, answered rightly",
    "out_of_scope_answered": "out of scope, answered",
    "answers_right": "answers right",
    "mcc": "MCC",
    "calibration_error": "ECE",
}


def outcomes_of(train, test, encoder):
    matcher = fitted_on(Matcher(encoder), [Example(*row) for row in train])
    return tested(matcher, [Example(*row) for row in test])


def report(name, outcomes):
    summary = summarize(outcomes)
    print_row(name, *("" if summary[key] is None else f"{summary[key]:.3f}" for key in FIGURES))
    return summary


def main():
    parser = arguments(__doc__)
    parser.add_argument("--encoder", default=DEFAULT_ENCODER, help="{} stands for the split's name")
    parser.add_argument("--only", nargs="+", default=SPLITS, choices=SPLITS)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    print_row("training data", *FIGURES.values())
    for split in options.only:
        encoder, train = options.encoder.format(split), read(options.data, split)
        test = read(options.data, f"{split.split('/')[0]}/test")
        outcomes = outcomes_of(train, test, encoder)
        report(split, outcomes)
        if split == "stackfaq/faq":
            print(f"right on the surest 74.6%: {accuracy_when_answering(outcomes, 0.746):.3f}")
            kept = sample(train, len(train) * 4 // 5, np.random.default_rng(0))
            summary = report("a fifth of it removed", outcomes_of(kept, test, encoder))
            print(f"answerable questions answered: {summary['in_scope_answered']:.3f}")


if __name__ == "__main__":
    main()
