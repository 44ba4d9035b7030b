"""Getting a match for messages that the matcher has not seen."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from sklearn.base import clone

from askalike.catalog import Example, grouped_by_text
from askalike.errors import AskalikeError
from askalike.matching.match import Match
from askalike.matching.matcher import Matcher
from askalike.matching.text import OUT_OF_SCOPE, same_text_key
from askalike.progress import progress

logger = logging.getLogger(__name__)

FOLDS = 5
Item = TypeVar("Item")


@dataclass(frozen=True)
class Outcome:
    example: Example
    match: Match

    @property
    def in_scope(self) -> bool:
        return self.example.label != OUT_OF_SCOPE

    @property
    def is_right(self) -> bool:
        return bool(self.match.label == self.example.label)

    @property
    def answered(self) -> bool:
        return self.match.decision == "answer"


def fitted_on(matcher: Matcher, examples: Sequence[Example]) -> Matcher:
    fresh: Matcher = clone(matcher)
    return fresh.fit([e.text for e in examples], [e.label for e in examples], warn=False)


def tested(matcher: Matcher, test: Sequence[Example]) -> list[Outcome]:
    """A message whose label the matcher lacks is one that it should decline."""
    known = {OUT_OF_SCOPE, *matcher.classes_.tolist()}
    spellings = {same_text_key(str(label)): label for label in known}
    test = [
        e if e.label in known else replace(e, label=spellings.get(same_text_key(e.label), e.label))
        for e in test
    ]
    if unknown := [example for example in test if example.label not in known]:
        problem = f'{unknown[0].source}: the data has no label "{unknown[0].label}".'
        if not any(example.label in known - {OUT_OF_SCOPE} for example in test):
            raise AskalikeError(f"{problem} Label test messages with intents or entries' ids.")
        logger.warning("%s %d such messages count as out of scope.", problem, len(unknown))
    test = [e if e.label in known else Example(e.text, OUT_OF_SCOPE, e.source) for e in test]
    return list(map(Outcome, test, matcher.match_many([example.text for example in test])))


def cross_validated(matcher: Matcher, examples: Sequence[Example]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    with progress(FOLDS, "Cross-validating", "folds") as bar:
        for kept, held in folds(examples):
            matches = fitted_on(matcher, kept).match_many([example.text for example in held])
            outcomes += map(Outcome, held, matches)
            bar.update()
    return outcomes


def folds(examples: Sequence[Example]) -> Iterator[tuple[list[Example], list[Example]]]:
    """Yield (kept, held out). Copies of a text share a fold, and every label keeps an example."""
    copies = grouped_by_text(examples)
    groups = list(copies.values())
    groups = [groups[at] for at in np.random.default_rng(0).permutation(len(groups))]
    groups.sort(key=lambda group: group[0].label)
    sizes = Counter(example.label for example in examples)
    for fold in range(FOLDS):
        left, held_keys = sizes.copy(), set()
        for group in groups[fold::FOLDS]:
            taken = Counter(example.label for example in group)
            if all(left[label] > count for label, count in taken.items()):
                left.subtract(taken)
                held_keys.add(same_text_key(group[0].text))
        if held_keys:
            kept = [e for key, group in copies.items() if key not in held_keys for e in group]
            yield kept, [e for key, group in copies.items() if key in held_keys for e in group]


def require_held_out(found: list[Item]) -> list[Item]:
    if not found:
        raise AskalikeError(
            "Each label has a single example, so none can be held out. Add paraphrases, or give "
            'messages to test with: --test FILE, with the header "text,id".'
        )
    return found
