"""From labelled texts to a snapshot."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from askalike.encoders import Encoder, encode_examples
from askalike.encoders.cache import text_key
from askalike.errors import AskalikeError
from askalike.matching.calibration import Calibration
from askalike.matching.index import Examples, Index
from askalike.matching.lexical import fit_idf
from askalike.matching.measures import PlainSpace, spread_of
from askalike.matching.scoring import OUT_OF_SCOPE_CODE, Voting
from askalike.matching.shared_transform import Learner
from askalike.matching.snapshot import Snapshot, coded_examples
from askalike.matching.space import LearnedSpace, Space, centered, common_direction, off_topic_texts
from askalike.matching.text import OUT_OF_SCOPE
from askalike.matching.threads import single_threaded
from askalike.matching.trials import cross_validate
from askalike.vectors import Vectors, is_sparse, stacked


@dataclass(frozen=True)
class Recipe:
    encoder: Encoder
    learn_transform: Learner
    voting: Voting
    lexical_weight: float | None = None
    """None follows the data."""
    measure: str = "cosine"


@single_threaded()
def train(
    recipe: Recipe,
    pairs: Sequence[tuple[str, Any]],
    names: Mapping[Any, str],
    described: Iterable[Any] = (),
    vectors: Vectors | None = None,
) -> Snapshot:
    first_rows: dict[tuple[str, Any], int] = {}
    for row, pair in enumerate(pairs):
        first_rows.setdefault(pair, row)
    pairs = list(first_rows)
    texts = [*(text for text, _ in pairs), *names.values()]
    encoder = recipe.encoder.fitted(texts)
    if vectors is None or encoder.state:
        vectors = encode_examples(encoder, texts)
    else:
        named = encode_examples(encoder, list(names.values()))
        vectors = stacked([vectors[list(first_rows.values())], named])
    codes = {OUT_OF_SCOPE: OUT_OF_SCOPE_CODE}
    examples = coded_examples(pairs, names, codes, vectors)
    if len(codes) == 1:
        raise AskalikeError(f'There is nothing to answer. Add examples besides "{OUT_OF_SCOPE}".')

    off_topic = off_topic_texts(), encode_examples(encoder, off_topic_texts())
    fit_space = _space_fitter(replace(recipe, encoder=encoder), examples, off_topic[1])
    tuned = recipe.measure == "cosine" and encoder.tuning.get("calibration")
    prior = (
        Calibration.from_dict(tuned) if tuned else Calibration.prior(encoder.family, recipe.measure)
    )
    index = Index.build(fit_space(examples), examples)
    kept = [codes[label] for label in described]
    snapshot = Snapshot.of(encoder, index, recipe.voting, prior, list(codes), kept)

    # A label that shares a text with another is never really held out.
    shared = [codes[label] for conflict in snapshot.conflicts() for label in conflict.labels]
    unseen = ~np.isin(examples.labels, shared)
    if seen := set(encoder.tuning.get("seen", ())):
        unseen &= np.array([text_key(text) not in seen for text in examples.texts])
    trials = cross_validate(examples, unseen, fit_space, recipe.voting, off_topic)
    return replace(snapshot, calibration=prior.fitted(trials))


def _space_fitter(
    recipe: Recipe, examples: Examples, off_topic: Vectors
) -> Callable[[Examples], Space]:
    """Return what makes a space from some of the examples. Only a transform depends on which."""
    if recipe.measure == "wmd":
        from askalike.matching.movers import MoverSpace

        movers = MoverSpace.fit(recipe.encoder, [*examples.texts, *off_topic_texts()])
        return lambda _: movers
    if recipe.measure != "cosine" or is_sparse(examples.vectors):
        plain = PlainSpace(recipe.measure, spread_of(stacked([examples.vectors, off_topic])))
        return lambda _: plain
    center, idf = common_direction(off_topic), fit_idf(examples.texts)
    # Spelling misleads until a label has several phrasings.
    phrasings = np.count_nonzero(~examples.is_name) / examples.labels.max()
    usual = float(np.interp(phrasings, [1, 5], [0.08, 0.18]))
    weight = usual if recipe.lexical_weight is None else recipe.lexical_weight

    def fit_space(some: Examples) -> Space:
        rows = some.labels != OUT_OF_SCOPE_CODE
        transform = recipe.learn_transform(centered(some.vectors[rows], center), some.labels[rows])
        return LearnedSpace(center, transform, idf, weight)

    return fit_space
