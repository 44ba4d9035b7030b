"""The classifier that users call."""

import os
import threading
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from askalike.encoders import DEFAULT_ENCODER, Encoder, load_encoder
from askalike.errors import AskalikeError, unknown_name
from askalike.matching.archive import describe_encoder, require_encoder
from askalike.matching.decisions import RANKING_LENGTH, decide
from askalike.matching.inputs import as_examples, as_texts, number_between
from askalike.matching.match import Match
from askalike.matching.measures import require_measure
from askalike.matching.scoring import NEIGHBORHOOD, WEIGHTINGS, Voting
from askalike.matching.shared_transform import LEARNERS, Learner, Transform
from askalike.matching.snapshot import Conflict, ConflictWarning, Snapshot
from askalike.matching.space import LearnedSpace
from askalike.matching.storage import load_snapshot, save_snapshot
from askalike.matching.text import MAX_MESSAGE_LENGTH, OUT_OF_SCOPE, label_names
from askalike.matching.training import Recipe, train
from askalike.progress import blocks
from askalike.vectors import Floats, Vectors, is_sparse, products, unit

MESSAGES_AT_ONCE = 1024
_EDITING = threading.Lock()  # readers take no lock: they hold on to one snapshot


class Matcher(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies a message by the stored examples nearest to it.

    Args:
        encoder: A hub name, a folder, a file of word vectors, or a method such as "tfidf".
        measure: "cosine", "euclidean", "jaccard" or "wmd".
        wrong_answer_cost: How many right answers you would give up to avoid a wrong one.
        transform: "lifted", "whitening", "none", a `Transform`, or the path of a saved one.
        k: How many neighbours vote. By default up to 96 for "ridge" and 5 for the others.
        weighting: "ridge", "distance" or "uniform". `k=1` is plain 1-NN.
        lexical_weight: The share of spelling in similarity. By default it follows the data.
        use_label_names: Whether a label such as `card_arrival` counts as an example of itself.
    """

    def __init__(
        self,
        encoder: str | os.PathLike[str] | Encoder = DEFAULT_ENCODER,
        *,
        measure: str = "cosine",
        wrong_answer_cost: float = 1.0,
        transform: str | os.PathLike[str] | Transform = "lifted",
        k: int | None = None,
        weighting: str = "ridge",
        lexical_weight: float | None = None,
        use_label_names: bool = True,
    ) -> None:
        self.encoder = encoder
        self.measure = measure
        self.wrong_answer_cost = wrong_answer_cost
        self.transform = transform
        self.k = k
        self.weighting = weighting
        self.lexical_weight = lexical_weight
        self.use_label_names = use_label_names

    def fit(
        self,
        X: Iterable[str],
        y: Iterable[Any],
        descriptions: Mapping[Any, str | None] | None = None,
        vectors: Vectors | None = None,
        warn: bool = True,
    ) -> "Matcher":
        """Learn texts `X` with labels `y`.

        A label in `descriptions` needs no examples; None describes it by its name.
        `vectors`, (n, d), are the encoder's vectors for `X`, if you have them.
        `warn=False` keeps quiet about texts that are under several labels.
        """
        pairs, recipe = as_examples(X, y), self._recipe()
        if vectors is not None and is_sparse(recipe.encoder.encode([])):
            vectors = None  # their columns depend on the examples
        if vectors is not None:
            vectors = np.asarray(vectors, np.float32)
            if vectors.shape != (len(pairs), recipe.encoder.encode([]).shape[1]):
                raise AskalikeError(f"vectors has shape {vectors.shape}. Give one row a text.")
        names = self._names([label for _, label in pairs], descriptions or {}, ())
        self.snapshot_ = train(recipe, pairs, names, descriptions or (), vectors)
        _report(self.conflicts_ if warn else ())
        return self

    def match(self, text: str, exclude: Collection[Any] = ()) -> Match:
        """Decide on one message, with the labels in `exclude` switched off."""
        return self.match_many([text], exclude)[0]

    def match_many(
        self,
        texts: Iterable[str],
        exclude: Collection[Any] = (),
        vectors: Vectors | None = None,
        topics: bool = True,
    ) -> list[Match]:
        """Decide on each message, just as `match` would.

        With `topics=False`, each is taken whole, as in `predict`, which is faster.
        """
        return list(self._decide(as_texts(texts), exclude, vectors, RANKING_LENGTH, topics))

    def predict(self, X: Iterable[str]) -> Floats:
        """Return the likeliest label for each text. Use `match` to know whether to trust it."""
        likeliest = [max(found, key=found.__getitem__) for found in self._probabilities(X)]
        return np.array(likeliest, dtype=self.classes_.dtype)

    def predict_proba(self, X: Iterable[str]) -> Floats:
        """Return (n, classes) probabilities, in the order of `classes_`. Rows sum to 1."""
        texts = as_texts(X)
        columns = {label: column for column, label in enumerate(self.classes_.tolist())}
        table = np.zeros((len(texts), len(columns)))
        for row, found in zip(table, self._probabilities(texts), strict=True):
            row[[columns[label] for label in found]] = list(found.values())
        probabilities: Floats = table / table.sum(axis=1, keepdims=True)
        return probabilities

    def similarity(self, first: str, second: str) -> float:
        """Return how alike two texts are, up to 1. Before `fit`, this is the encoder's cosine."""
        texts = [text[:MAX_MESSAGE_LENGTH] for text in as_texts([first, second])]
        if hasattr(self, "snapshot_"):
            space = self.snapshot_.index.space
            points = space.points(texts, self.snapshot_.encoder.encode(texts))
            found = space.to_message(texts[0], points[:1], texts[1:], points[1:])
        else:
            points = unit(load_encoder(self.encoder).encode(texts))
            found = products(points[:1], points[1:])[0]
        return min(float(found[0]), 1.0)

    def add(
        self,
        texts: str | Iterable[str] = (),
        labels: Any = (),
        descriptions: Mapping[Any, str | None] | None = None,
        warn: bool = True,
    ) -> "Matcher":
        """Learn more examples at once, with no refit. `labels` is one label, or one a text."""
        texts = _one_or_many(texts)
        single = isinstance(labels, str) or not isinstance(labels, Iterable)
        pairs = as_examples(texts, [labels] * len(texts) if single else labels)
        with _EDITING:
            old = self._fitted()
            living = set(old.living_labels())
            new = [label for _, label in pairs if label not in living]
            names = self._names(new, descriptions or {}, living)
            self.snapshot_ = old.with_examples(pairs, names, descriptions or ())
        _report(self.snapshot_.conflicts(texts) if warn else ())
        return self

    def remove(self, texts: str | Iterable[str] | None = None, label: Any = None) -> "Matcher":
        """Forget these texts, or this label, or these texts under this label."""
        if texts is None and label is None:
            raise AskalikeError("Say what to remove: texts, a label, or both.")
        with _EDITING:
            snapshot = self._fitted()
            rows = np.flatnonzero(snapshot.index.alive)
            if texts is not None:
                found = [snapshot.rows_equal(text) for text in _one_or_many(texts)]
                rows = np.array([row for some in found for row in some], int)
            if label is not None:
                rows = rows[snapshot.index.labels[rows] == snapshot.codes.get(label, -1)]
            self.snapshot_ = snapshot.without_rows(rows.tolist())
        return self

    def examples_of(self, label: Any) -> list[str]:
        """Return the label's stored examples, in the order in which they came."""
        snapshot = self._fitted()
        index = snapshot.index
        own = (index.labels == snapshot.codes.get(label, -1)) & index.alive & ~index.is_name
        return [index.texts[row] for row in np.flatnonzero(own)]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, whole or not at all. It names the encoder but does not contain it."""
        settings = self.get_params(deep=False)
        del settings["encoder"]
        if not isinstance(self.transform, str) or self.transform not in LEARNERS:
            settings["transform"] = None  # the file holds the matrix itself
        plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in settings.items()}
        save_snapshot(path, self._fitted(), plain)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], encoder: str | os.PathLike[str] | Encoder | None = None
    ) -> "Matcher":
        """Open a saved matcher. Give `encoder` if its folder has moved."""
        snapshot, settings = load_snapshot(path, encoder)
        if not settings["transform"]:
            space, trained_with = snapshot.index.space, describe_encoder(snapshot.encoder)
            settings["transform"] = (
                Transform(space.transform, trained_with)
                if isinstance(space, LearnedSpace)
                else "none"
            )
        matcher = cls(snapshot.encoder.spec, **settings)
        matcher.snapshot_ = snapshot
        return matcher

    @property
    def classes_(self) -> Floats:
        labels = self._fitted().living_labels()
        if len({isinstance(label, str) for label in labels}) > 1:
            return np.array(sorted(labels, key=str), dtype=object)
        return np.array(sorted(labels))

    @property
    def conflicts_(self) -> list[Conflict]:
        """The texts that are stored under several labels."""
        return self._fitted().conflicts()

    @property
    def threshold(self) -> float:
        """The confidence at which answering pays."""
        cost = number_between("wrong_answer_cost", self.wrong_answer_cost, 0, 1e6)
        return cost / (1 + cost)

    def _fitted(self) -> Snapshot:
        if not hasattr(self, "snapshot_"):
            raise NotFittedError("This Matcher has no examples yet. Call fit(texts, labels) first.")
        return self.snapshot_

    def _decide(
        self,
        texts: Sequence[str],
        exclude: Collection[Any],
        vectors: Vectors | None,
        length: int,
        topics: bool,
    ) -> Iterator[Match]:
        snapshot, threshold = self._fitted(), self.threshold
        exclude = [exclude] if isinstance(exclude, str) else exclude
        for block in blocks(len(texts), MESSAGES_AT_ONCE, "Matching"):
            known = None if vectors is None else vectors[block]
            yield from decide(snapshot, texts[block], known, threshold, exclude, length, topics)

    def _probabilities(self, texts: Iterable[str]) -> Iterator[dict[Any, float]]:
        learned_to_decline = OUT_OF_SCOPE in self._fitted().living_labels()
        for match in self._decide(as_texts(texts), (), None, NEIGHBORHOOD, topics=False):
            found = {ranked.label: ranked.confidence for ranked in match.ranking}
            if learned_to_decline:
                found[OUT_OF_SCOPE] = max(0, 1 - sum(found.values()))
            elif not match.confidence:
                found = {match.label: 1.0}
            yield found

    def _names(
        self, labels: list[Any], descriptions: Mapping[Any, str | None], others: Iterable[Any]
    ) -> dict[Any, str]:
        names = {}
        if self.use_label_names and labels:
            spelled = label_names(dict.fromkeys([*labels, *others]))
            names = {label: spelled[label] for label in labels if label in spelled}
        for label, description in descriptions.items():
            names[label] = description or label_names([label]).get(label) or str(label)
        as_examples(names.values(), names)
        return names

    def _recipe(self) -> Recipe:
        _ = self.threshold
        if self.weighting not in WEIGHTINGS:
            raise AskalikeError(unknown_name("weighting", self.weighting, WEIGHTINGS))
        weighting, usual = self.weighting, NEIGHBORHOOD if self.weighting == "ridge" else 5
        if self.measure == "wmd" and weighting == "ridge":  # it would need every pair's distance
            weighting, usual = "distance", 1
        k = usual if self.k is None else int(number_between("k", self.k, 1, 1000))
        weight = self.lexical_weight
        if weight is not None:
            weight = number_between("lexical_weight", weight, 0, 0.9)
        encoder = load_encoder(self.encoder)
        require_measure(self.measure, encoder)
        voting = Voting(k, "distance" if k == 1 else weighting)
        return Recipe(encoder, self._learner(encoder), voting, weight, self.measure)

    def _learner(self, encoder: Encoder) -> Learner:
        given = self.transform
        if isinstance(given, str) and given in LEARNERS:
            return LEARNERS[given]
        if isinstance(given, str | os.PathLike) and Path(given).is_file():
            given = Transform.load(given)
        if not isinstance(given, Transform):
            problem = unknown_name("transform", given, LEARNERS)
            raise AskalikeError(f"{problem} The path of a saved transform works too.")
        require_encoder(given.encoder, encoder, "The transform")
        matrix = given.matrix
        return lambda *_: matrix


def _one_or_many(texts: str | Iterable[str]) -> list[str]:
    return as_texts([texts] if isinstance(texts, str) else texts)


def _report(conflicts: Sequence[Conflict]) -> None:
    for conflict in conflicts:
        warnings.warn(str(conflict), ConflictWarning, stacklevel=3)
