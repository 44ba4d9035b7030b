"""The on-disk cache of examples' vectors. Customers' messages never go into it."""

import hashlib
import logging
import sqlite3
from collections.abc import Sequence
from contextlib import closing

import numpy as np

from askalike.encoders.base import Encoder
from askalike.files import cache_folder
from askalike.vectors import Floats, Vectors

logger = logging.getLogger(__name__)


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def encode_examples(encoder: Encoder, texts: Sequence[str]) -> Vectors:
    """Encode training texts, embedding only those that the cache lacks."""
    if not texts or not encoder.cache_name:
        return encoder.encode(texts)
    path = cache_folder() / "vectors" / f"{encoder.cache_name}.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30)) as database:
            return _through(database, encoder, texts)
    except (OSError, sqlite3.Error) as error:
        logger.warning("Working without the cache %s (%s). It is safe to delete.", path, error)
        return encoder.encode(texts)


def _through(database: sqlite3.Connection, encoder: Encoder, texts: Sequence[str]) -> Floats:
    database.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB)")
    keys = {text: text_key(text) for text in texts}
    found = {
        text: row[0]
        for text, key in keys.items()
        for row in database.execute("SELECT vector FROM vectors WHERE key = ?", (key,))
    }
    if new := [text for text in keys if text not in found]:
        found.update(zip(new, (row.tobytes() for row in encoder.encode(new)), strict=True))
        with database:
            rows = ((keys[text], found[text]) for text in new)
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
    joined = bytearray().join(found[text] for text in texts)
    return np.frombuffer(joined, np.float32).reshape(len(texts), -1)
