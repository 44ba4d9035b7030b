"""From labelled texts to a snapshot."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from askalike.encoders import Encoder, encode_examples
from askalike.encoders.cache import text_key
from askalike.errors import AskalikeError
from askalike.matching.calibration import Calibration
from askalike.matching.index import Examples, Index
from askalike.matching.lexical import fit_idf
from askalike.matching.scoring import OUT_OF_SCOPE_CODE, Voting
from askalike.matching.shared_transform import Learner
from askalike.matching.snapshot import Snapshot, coded_examples
from askalike.matching.space import Space, centered, common_direction, off_topic_texts
from askalike.matching.text import OUT_OF_SCOPE
from askalike.matching.threads import single_threaded
from askalike.matching.trials import cross_validate
from askalike.vectors import Floats


@dataclass(frozen=True)
class Recipe:
    encoder: Encoder
    learn_transform: Learner
    voting: Voting
    lexical_weight: float | None = None
    """None follows the data."""


@single_threaded()
def train(
    recipe: Recipe,
    pairs: Sequence[tuple[str, Any]],
    names: Mapping[Any, str],
    described: Iterable[Any] = (),
    vectors: Floats | None = None,
) -> Snapshot:
    encoder = recipe.encoder
    first_rows: dict[tuple[str, Any], int] = {}
    for row, pair in enumerate(pairs):
        first_rows.setdefault(pair, row)
    pairs = list(first_rows)
    if vectors is None:
        vectors = encode_examples(encoder, [*(text for text, _ in pairs), *names.values()])
    else:
        named = encode_examples(encoder, list(names.values()))
        vectors = np.vstack([vectors[list(first_rows.values())], named])
    codes = {OUT_OF_SCOPE: OUT_OF_SCOPE_CODE}
    examples = coded_examples(pairs, names, codes, vectors)
    if len(codes) == 1:
        raise AskalikeError(f'There is nothing to answer. Add examples besides "{OUT_OF_SCOPE}".')

    center = common_direction(encoder)
    weight = recipe.lexical_weight
    if weight is None:  # spelling misleads until a label has several phrasings
        weight = float(np.interp(len(pairs) / (len(codes) - 1), [1, 5], [0.08, 0.18]))
    idf = fit_idf(examples.texts)

    def fit_space(some: Examples) -> Space:
        rows = some.labels != OUT_OF_SCOPE_CODE
        transform = recipe.learn_transform(centered(some.vectors[rows], center), some.labels[rows])
        return Space(center, transform, idf, weight)

    tuned = encoder.tuning.get("calibration")
    prior = Calibration.from_dict(tuned) if tuned else Calibration.prior()
    index = Index.build(fit_space(examples), examples)
    kept = [codes[label] for label in described]
    snapshot = Snapshot.of(encoder, index, recipe.voting, prior, list(codes), kept)

    # A label that shares a text with another is never really held out.
    shared = [codes[label] for conflict in snapshot.conflicts() for label in conflict.labels]
    unseen = ~np.isin(examples.labels, shared)
    if seen := set(encoder.tuning.get("seen", ())):
        unseen &= np.array([text_key(text) not in seen for text in examples.texts])
    off_topic = off_topic_texts(), encode_examples(encoder, off_topic_texts())
    trials = cross_validate(examples, unseen, fit_space, recipe.voting, off_topic)
    return replace(snapshot, calibration=prior.fitted(trials))
