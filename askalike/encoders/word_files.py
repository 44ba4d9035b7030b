"""Reading word vectors: word2vec, GloVe and fastText files, and spaCy pipelines."""

import gzip
import importlib.util
import logging
import struct
import zlib
from pathlib import Path
from typing import IO

import numpy as np

from askalike.encoders.word_table import WORDS_FILE, Subwords, WordTable
from askalike.entities import load_pipeline
from askalike.errors import AskalikeError, require_extra
from askalike.files import cache_folder, content_hash
from askalike.progress import progress

logger = logging.getLogger(__name__)

SPACY_PREFIX = "spacy:"
FASTTEXT_MAGIC, PICKLE_MAGIC = struct.pack("<i", 793712314), b"\x80"
_COMPONENTS = ("tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner")


def load_word_table(name: str) -> tuple[WordTable, str]:
    """Return the table and its content hash. Slow formats are converted once, into the cache."""
    path = Path(name).expanduser()
    if (path / WORDS_FILE).is_file():
        return WordTable.load(path), content_hash([*sorted(path.glob("*.npy")), path / WORDS_FILE])
    pipeline = name.removeprefix(SPACY_PREFIX)
    files = _pipeline_files(pipeline)
    if not files and not path.is_file():
        raise AskalikeError(
            f'There are no word vectors at "{name}". Give the path of a word2vec, GloVe or '
            "fastText file, or install a spaCy pipeline: `python -m spacy download en_core_web_md`."
        )
    fingerprint = content_hash(files or [path])
    cached = cache_folder() / "words" / fingerprint
    if (cached / WORDS_FILE).is_file():
        return WordTable.load(cached), fingerprint
    table = _from_spacy(pipeline) if files else _from_file(path)
    if not table.matrix.size or not table.matrix.any():
        raise AskalikeError(f'"{name}" holds no word vectors. Use, say, en_core_web_md.')
    if not np.isfinite(table.matrix).all():
        raise AskalikeError(f"{path} holds values that are no numbers. Fetch or make it again.")
    try:
        table.save(cached)
    except OSError as error:
        logger.warning("Starts will be slow: %s. Set ASKALIKE_CACHE to a folder.", error)
    return table, fingerprint


def _pipeline_files(name: str) -> list[Path]:
    folder = Path(name).expanduser()
    if not folder.exists() and name.isidentifier() and (found := importlib.util.find_spec(name)):
        folder = Path(found.origin or name).parent
    patterns = [f"{top}vocab/{file}" for top in ("", "*/") for file in ("vectors", "key2row")]
    return [file for pattern in patterns for file in sorted(folder.glob(pattern))]


def _from_spacy(name: str) -> WordTable:
    vocabulary = load_pipeline(name, _COMPONENTS).vocab
    keys = vocabulary.vectors.key2row
    rows = {vocabulary.strings[key]: row for key, row in keys.items() if key in vocabulary.strings}
    return WordTable(rows, np.asarray(vocabulary.vectors.data, np.float32))


def _from_file(path: Path) -> WordTable:
    try:
        with _opened(path) as file:
            start = file.read(4)
        if start.startswith(PICKLE_MAGIC):
            raise AskalikeError(
                f"{path} is a pickle, which could run any code. Save it from gensim with "
                "`save_word2vec_format`, and give that file."
            )
        if start == FASTTEXT_MAGIC or ".bin" in path.name.lower():
            return _from_binary(path, is_fasttext=start == FASTTEXT_MAGIC)
        return _from_text(path)
    except AskalikeError:
        raise
    except (
        OSError,
        EOFError,
        ValueError,
        AssertionError,
        MemoryError,
        struct.error,
        zlib.error,
    ) as error:
        raise AskalikeError(
            f"{path} is damaged, or is no word2vec, GloVe or fastText file ({error!s:.100}). "
            "Fetch it again. A binary word2vec file's name must end in .bin."
        ) from error


def _from_binary(path: Path, is_fasttext: bool) -> WordTable:
    require_extra("vectors", "gensim", "Reading binary word vectors")
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    source = str(path.resolve())
    if not is_fasttext:
        read = KeyedVectors.load_word2vec_format(source, binary=True, unicode_errors="replace")
        return WordTable(read.key_to_index, read.vectors)
    read = load_facebook_vectors(source)
    subwords = Subwords(np.arange(read.bucket), read.vectors_ngrams, (read.min_n, read.max_n))
    return WordTable(read.key_to_index, read.vectors, subwords if read.bucket else None)


def _from_text(path: Path) -> WordTable:
    """gensim's reader names no line, spreads a lone value over a row, and fails on some GloVe."""
    vectors: dict[str, bytes] = {}
    promised = width = count = 0
    with _opened(path) as file, progress(None, f"Reading {path.name}", "words") as bar:
        for number, raw in enumerate(file, 1):
            parts = raw.split()
            if not parts:
                continue
            parts[0] = parts[0].removeprefix(b"\xef\xbb\xbf")
            if not width and len(parts) == 2 and all(part.isdigit() for part in parts):
                promised, width = map(int, parts)
                continue
            width = width or len(parts) - 1
            word, values = _line(parts, width, f"{path}, line {number}")
            vectors.setdefault(word, values)
            count += 1
            bar.update()
    if count < promised:
        raise AskalikeError(f"{path} ends after {count:,} of {promised:,} words. Fetch it again.")
    matrix = np.frombuffer(b"".join(vectors.values()), np.float32).reshape(len(vectors), width)
    return WordTable({word: row for row, word in enumerate(vectors)}, matrix)


def _line(parts: list[bytes], width: int, place: str) -> tuple[str, bytes]:
    """A word may hold spaces, so the numbers are counted from the end."""
    word, values = parts[:-width], parts[-width:]
    try:
        vector = np.array(list(map(float, values)), np.float32)
    except ValueError:
        vector = np.array([np.nan])
    too_many = len(word) > 1 and word[-1].lstrip(b"-").replace(b".", b"", 1).isdigit()
    if not word or too_many or not np.isfinite(vector).all():
        raise AskalikeError(
            f"{place} is not a word followed by {width or 'some'} numbers. Correct or delete the "
            "line, or give a word2vec, GloVe or fastText file."
        )
    return b" ".join(word).decode(errors="replace"), vector.tobytes()


def _opened(path: Path) -> IO[bytes]:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")  # type: ignore[return-value]
