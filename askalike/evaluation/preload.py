"""Imported once, by the process from which each compared method's own is forked."""

import askalike.evaluation.comparison  # noqa: F401
from askalike.imports import import_without_tensorflow

for _library in ("spacy", "sklearn.manifold"):
    import_without_tensorflow(_library)
