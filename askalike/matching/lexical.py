"""Spelling and word order as a short dense vector.

TF-IDF over character 3-5-grams catches typos and product names. TF-IDF over words and word pairs
catches "not", and "from savings to checking". Both are folded into one vector by signed hashing,
which keeps their cosines and needs no vocabulary, so that new words count at once.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np

from askalike.matching.text import words
from askalike.vectors import Floats, Ints, unit

DIMENSIONS = 512
BUCKET_BITS = 18
BUCKETS = 1 << BUCKET_BITS


def fit_idf(texts: Sequence[str]) -> Floats:
    """Return the inverse document frequency of each hash bucket."""
    counts = np.zeros(BUCKETS, np.float32)
    for text in texts:
        counts[np.concatenate(_hashes(text)) % BUCKETS] += 1
    idf: Floats = np.log((1 + len(texts)) / (1 + counts)) + 1
    return idf


def lexical_vectors(texts: Sequence[str], idf: Floats) -> Floats:
    """Return (n, DIMENSIONS) unit rows."""
    vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
    for row, text in enumerate(texts):
        for hashes in _hashes(text):
            if len(hashes):
                weights = idf[hashes % BUCKETS]
                weights *= ((hashes >> 31) * 2 - 1) / np.sqrt(weights @ weights)
                columns = (hashes >> BUCKET_BITS) % DIMENSIONS
                vectors[row] += np.bincount(columns, weights, DIMENSIONS)
    scaled: Floats = unit(vectors)
    return scaled


def _hashes(text: str) -> tuple[Ints, Ints]:
    tokens = words(text)
    terms = [*tokens, *map(" ".join, pairwise(tokens))]
    return (
        np.frombuffer(b"".join(map(_spelling, tokens)), np.int64),
        np.array([crc32(term.encode(), 1) for term in terms], np.int64),
    )


@lru_cache(maxsize=20_000)
def _spelling(word: str) -> bytes:
    padded = f" {word[:40]} "
    grams = [padded[at : at + n] for n in (3, 4, 5) for at in range(len(padded) - n + 1)]
    return np.array([crc32(gram.encode()) for gram in grams], np.int64).tobytes()
