import numpy as np
import pytest
from helpers import TEXTS, write

from askalike.encoders import DEFAULT_ENCODER, load_encoder
from askalike.matching.text import words


@pytest.fixture(scope="session")
def glove(tmp_path_factory, shop_catalog):
    """A GloVe file for the tests' words, whose vectors carry real meaning."""
    texts = [*TEXTS, *shop_catalog.texts, "king queen man woman pizza weather"]
    known = sorted({word for text in texts for word in words(text) if word.isalpha()})
    vectors = load_encoder(DEFAULT_ENCODER).encode(known)
    vectors = (vectors - vectors.mean(axis=0)) * np.random.default_rng(0).uniform(
        1, 3, (len(known), 1)
    )
    lines = (
        f"{w} {' '.join(f'{x:.5f}' for x in v)}\n" for w, v in zip(known, vectors, strict=True)
    )
    return write(tmp_path_factory.mktemp("vectors") / "glove.txt", "".join(lines))
