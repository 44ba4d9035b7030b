"""Several topics in one message, and questions against slot values in a form."""

import warnings
from pathlib import Path

import numpy as np
from common import arguments, columns, print_row, read, sample

from askalike import Matcher
from askalike.conversation.interpreter import Interpreter, Situation, Topic
from askalike.reading import read_catalog

JOINS = ("{0}, and {2}", "{1} Also, {2}", "{1} {2}", "{0} and {2}")
FORM_INPUTS = Path(__file__).with_name("form_inputs.csv")


def labels_of(match):
    return {match.label, *match.also}


def topics(data, split):
    test, random = read(data, f"banking77/{split}"), np.random.default_rng(0)
    pairs = [pair for _ in range(1000) if (pair := sample(test, 2, random))[0][1] != pair[1][1]]
    joined = [
        JOINS[n % 4].format(a.rstrip(".?! "), a if a[-1] in ".?!" else f"{a}.", b)
        for n, ((a, _), (b, _)) in enumerate(pairs)
    ]
    print_row("BANKING77", "both topics found, %", "single messages split, %")
    for name in ("train_10", "train"):
        matcher = Matcher().fit(*columns(read(data, f"banking77/{name}")))
        found = zip(matcher.match_many(joined), pairs, strict=True)
        both = [labels_of(match) == set(columns(pair)[1]) for match, pair in found]
        singles = [bool(match.also) for match in matcher.match_many(columns(test)[0])]
        print_row(name, 100 * np.mean(both), 100 * np.mean(singles))


def multi_label(data):
    """Each combination of NLU++'s intents is one label, as in Rasa's `a+b` names."""
    train, test = ([r for r in read(data, f"nlupp_banking/{n}") if r[0]] for n in ("train", "test"))
    matcher = Matcher().fit(*columns([(t, "+".join(sorted(i.split("+")))) for t, i in train]))
    hits = sizes = 0
    for match, (_, intents) in zip(matcher.match_many(columns(test)[0]), test, strict=True):
        found = {part for label in labels_of(match) for part in label.split("+") if part}
        wanted = set(filter(None, intents.split("+")))
        hits, sizes = hits + len(found & wanted), sizes + len(found) + len(wanted)
    print(f"NLU++ banking, micro F1: {200 * hits / sizes:.1f}")


def forms():
    """The inputs are model-written, for the example shop: `text` typed when `id` was asked for."""
    catalog = read_catalog(FORM_INPUTS.parents[1] / "data")
    matcher = Matcher().fit(catalog.texts, catalog.labels)
    interpreter = Interpreter(matcher, {label: Topic(is_entry=True) for label in catalog.entries})

    def interrupts(text, slot):
        match = interpreter.read(text, None, Situation(requested_slot=slot)).match
        is_faq = match.label in catalog.entries or match.label == "askalike_handoff"
        return match.decision == "clarify" or (match.decision == "answer" and is_faq)

    rows = read(FORM_INPUTS.parent, FORM_INPUTS.stem)
    values = [(text, slot) for text, slot in rows if slot != "question"]
    slots = sorted({slot for _, slot in values})
    questions = [(t, slot) for t, kind in rows if kind == "question" for slot in slots]
    for name, inputs, wrong in (
        ("values taken for questions", values, True),
        ("questions taken for values", questions, False),
    ):
        errors = [pair for pair in inputs if interrupts(*pair) == wrong]
        print(f"{name}: {len(errors)} of {len(inputs)}", errors)


def main():
    parser = arguments(__doc__)
    parser.add_argument("--split", default="test", choices=("valid", "test"))
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    forms()
    topics(options.data, options.split)
    multi_label(options.data)


if __name__ == "__main__":
    main()
