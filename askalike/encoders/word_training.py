"""Learning word2vec or fastText vectors from messages, with gensim."""

import math
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from askalike.encoders.preprocessing import Preprocessor
from askalike.encoders.word_table import Subwords, WordTable
from askalike.errors import AskalikeError, require_extra
from askalike.privacy import masked
from askalike.progress import progress
from askalike.vectors import Floats, group_means, squares, unit

DIMENSIONS, MIN_WORDS, MAX_CHARACTERS = 100, 10, 20_000
SMALL_ARCHIVE = 50_000
"""In fewer words than this, even one that occurs once is worth a vector."""
WORDS_TO_SEE = 3_000_000
"""A small archive is read more often, until training has seen about this many words."""
BUCKETS_PER_WORD = 60
USUAL_LENGTH = 3.0
"""Of word2vec's own vectors. spaCy's are far longer, which would stall the training."""


def train_word_vectors(
    texts: Iterable[str],
    subwords: bool = True,
    start: WordTable | None = None,
    epochs: int | None = None,
    language: str = "en",
) -> WordTable:
    """Go through `texts` once, into a temporary file that each epoch then streams."""
    require_extra("vectors", "gensim", "Training word vectors")
    from gensim.models import FastText, Word2Vec

    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder) / "words.txt"
        counts = _write_words(texts, corpus, Preprocessor(ascii=False, language=language))
        least = 1 if counts.total() < SMALL_ARCHIVE else 2
        common = {word: count for word, count in counts.most_common() if count >= least}
        if len(common) < MIN_WORDS:
            raise AskalikeError(
                f"There are only {len(common)} different words. Give more messages."
            )
        width = start.matrix.shape[1] if start else DIMENSIONS
        # One worker, so that the same archive gives the same vectors.
        settings = {"vector_size": width, "sg": 1, "min_count": least, "workers": 1}
        buckets = min(BUCKETS_PER_WORD * len(common), 500_000)
        model = FastText(bucket=buckets, **settings) if subwords else Word2Vec(**settings)
        model.build_vocab_from_freq(common)
        epochs = epochs or min(max(math.ceil(WORDS_TO_SEE / counts.total()), 3), 50)
        scale = _start_from(model, start, corpus, counts.total(), epochs) if start else 1.0
        _train(model, corpus, counts.total(), epochs, 0.005 if start else 0.05)
    return _table(model.wv, scale, start)


def _write_words(texts: Iterable[str], path: Path, preprocessor: Preprocessor) -> Counter[str]:
    counts: Counter[str] = Counter()
    with path.open("w", encoding="utf-8") as file, progress(None, "Reading") as bar:
        for text in texts:
            words = preprocessor.words(masked(text[:MAX_CHARACTERS]))
            counts.update(words)
            print(*words, file=file)
            bar.update()
    return counts


def _train(model: Any, corpus: Path, words: int, epochs: int, rate: float) -> None:
    from gensim.models.callbacks import CallbackAny2Vec

    model.min_alpha_yet_reached = rate  # or gensim warns that a second run starts higher
    with progress(epochs, "Training", "epochs") as bar:
        ticks = CallbackAny2Vec()
        ticks.on_epoch_end = lambda _: bar.update()
        run = {"total_words": words, "epochs": epochs, "start_alpha": rate, "end_alpha": rate / 100}
        model.train(corpus_file=str(corpus), callbacks=[ticks], **run)


def _start_from(model: Any, start: WordTable, corpus: Path, words: int, epochs: int) -> float:
    """Copy the known words in, and learn all else around them. Return the scale of the copies."""
    table = model.wv
    known, vectors = start.vectors(table.index_to_key)
    if not known:
        raise AskalikeError("The starting vectors know none of these words. Leave out --from.")
    scale = float(np.sqrt(np.median(squares(vectors)))) / USUAL_LENGTH
    rows, vectors = [table.key_to_index[word] for word in known], vectors / scale
    free = np.ones(len(table), np.float32)
    free[rows] = 0
    if hasattr(table, "vectors_ngrams"):
        grams = [table.buckets_word[row] for row in rows]
        owners = np.repeat(np.arange(len(rows)), list(map(len, grams)))
        places = np.concatenate(grams).astype(int)
        table.vectors_ngrams[:] = group_means(vectors[owners], places, table.bucket)
        for row, own, vector in zip(rows, grams, vectors, strict=True):  # a word is their mean
            table.vectors_vocab[row] = vector * (len(own) + 1) - table.vectors_ngrams[own].sum(0)
        table.vectors_vocab_lockf = free
        table.vectors_ngrams_lockf = (~table.vectors_ngrams.any(axis=1)).astype(np.float32)
    else:
        table.vectors[rows], table.vectors_lockf = vectors, free
    _train(model, corpus, words, math.ceil(epochs / 3), 0.025)
    for name in ("vectors_lockf", "vectors_vocab_lockf", "vectors_ngrams_lockf"):
        setattr(table, name, np.ones(1, np.float32))
    return scale


def _table(learned: Any, scale: float, start: WordTable | None) -> WordTable:
    """The starting table's other words stay, as they were."""
    # Words learned from one subject all lean one way, which would make every text look alike.
    lean: Floats = learned.vectors.mean(axis=0) * (start is None)
    rows, matrix, subwords = dict(learned.key_to_index), (learned.vectors - lean) * scale, None
    if start:
        rows |= {word: len(matrix) + row for word, row in start.rows.items() if word not in rows}
        matrix = np.vstack([matrix, start.matrix])
    if hasattr(learned, "vectors_ngrams"):
        seen, members = np.unique(np.concatenate(learned.buckets_word), return_inverse=True)
        places = np.full(learned.bucket, -1, np.int32)
        places[seen] = np.arange(len(seen))
        grams = (learned.vectors_ngrams[seen] - lean) * scale
        # In a small archive, n-grams drift from their words. Drawn back, they find more typos.
        typical = np.sqrt(np.median(squares(matrix[: len(learned)])))
        owners = np.repeat(np.arange(len(learned)), list(map(len, learned.buckets_word)))
        grams = (unit(grams) / 2 + group_means(unit(matrix[owners]), members, len(seen))) * typical
        subwords = Subwords(places, grams, (learned.min_n, learned.max_n))
    return WordTable(rows, matrix, subwords)
