"""Tuning an encoder on a bot's examples, and finding out what that is worth.

A tuned encoder finds its own training examples too easy, so they can neither measure nor calibrate
it. A rehearsal on part of the data does both. The real run then uses everything.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from askalike.catalog import Example
from askalike.encoders.cache import text_key
from askalike.errors import AskalikeError
from askalike.evaluation.outcomes import fitted_on, folds
from askalike.matching.calibration import Calibration, Kind
from askalike.matching.matcher import Matcher
from askalike.matching.space import off_topic_texts
from askalike.matching.text import OUT_OF_SCOPE
from askalike.matching.trials import try_messages, weighted
from askalike.tuning.models import TorchEncoder
from askalike.tuning.training import default_epochs, fine_tune

HIDDEN_LABELS = 0.1
CALIBRATION_STRENGTH = 20.0
"""Looser than a bot's own: tuning moves the similarities far from the prior's."""


@dataclass(frozen=True)
class Rehearsal:
    held_out: int
    before: float
    after: float


def tune(encoder: TorchEncoder, examples: Sequence[Example], epochs: int | None) -> Rehearsal:
    examples = [example for example in examples if example.label != OUT_OF_SCOPE]
    labels = sorted({example.label for example in examples})
    hidden = set(np.random.default_rng(0).permutation(labels)[: round(HIDDEN_LABELS * len(labels))])
    kept, held = next(folds([e for e in examples if e.label not in hidden]), ([], []))
    if len(labels) < 2 or len(held) < 2:
        raise AskalikeError(
            "Tuning needs two labels or more, with several examples each. Add paraphrases."
        )
    epochs = epochs or default_epochs(len(examples))
    texts, truth = [e.text for e in held], [e.label for e in held]
    before = _matcher(encoder, kept).score(texts, truth)

    untuned = copy.deepcopy(encoder.model.state_dict())
    fine_tune(encoder, [(e.text, e.label) for e in kept], epochs)
    matcher = _matcher(encoder, kept)
    after = matcher.score(texts, truth)
    snapshot = matcher.snapshot_
    messages = {
        Kind.PARAPHRASE: texts,
        Kind.NEAR_MISS: [e.text for e in examples if e.label in hidden][: len(texts)],
        Kind.OFF_TOPIC: list(off_topic_texts()),
    }
    trials = []
    for kind, some in messages.items():
        codes = np.array([snapshot.codes[t] for t in truth]) if kind is Kind.PARAPHRASE else None
        vectors = encoder.encode(some)
        trials += try_messages(snapshot.index, some, vectors, snapshot.voting, kind, codes)
    calibration = Calibration.prior().fitted(weighted(trials, len(labels)), CALIBRATION_STRENGTH)

    encoder.model.load_state_dict(untuned)
    fine_tune(encoder, [(e.text, e.label) for e in examples], epochs)
    seen = sorted({text_key(example.text) for example in examples})
    encoder.tuning = {"calibration": calibration.to_dict(), "seen": seen}
    return Rehearsal(len(held), before, after)


def _matcher(encoder: TorchEncoder, examples: Sequence[Example]) -> Matcher:
    return fitted_on(Matcher(encoder), examples)
