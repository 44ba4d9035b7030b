"""Sentence transformers on onnxruntime."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from askalike.encoders.base import Encoder
from askalike.encoders.folder import POOLINGS, open_folder
from askalike.encoders.preprocessing import OPTIONS, STEPS, Preprocessor
from askalike.encoders.registry import load_encoder
from askalike.encoders.spec import Spec
from askalike.errors import AskalikeError
from askalike.files import atomic_write, cache_folder, content_hash
from askalike.progress import progress
from askalike.vectors import Floats, Ints, unit

logger = logging.getLogger(__name__)

TOKENS_PER_BATCH = 256  # a batch's activations stay in the processor's cache
TOKENIZE_AT_ONCE = 4096
WORTH_THREADS = 16
MIN_INT8_COSINE = 0.985
MIN_KNOWN_SHARE = 0.6
_LETTER = re.compile(r"\w")
PROBES = (
    "hi",
    "Where is my order?",
    "I was charged twice for the same payment, and nobody answers my emails!",
    "can u change the delivery adress to 12 high street",
    "What happens to my data after I close the account?",
)
POOL: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda tokens: tokens.mean(axis=1),
    "cls": lambda tokens: tokens[:, 0],
    "max": lambda tokens: tokens.max(axis=1),
    "lasttoken": lambda tokens: tokens[:, -1],
    "in_graph": lambda sentences: sentences,
}


class TransformerEncoder(Encoder):
    """A text's vector is the same to the last bit, alone or in any batch."""

    def __init__(self, spec: str, quantize: bool = True) -> None:
        parsed = Spec.parse(spec)
        parsed.require_options_among([*OPTIONS, "pooling"])
        folder = open_folder(parsed.name)
        if folder.pooling != "in_graph":
            folder = replace(
                folder, pooling=parsed.choice("pooling", set(POOLINGS.values()), folder.pooling)
            )
        # A transformer reads raw text best, so each step is off until it is asked for.
        off = dict.fromkeys(STEPS, False)
        self._preprocessor = (
            Preprocessor.from_spec(parsed, **off) if parsed.options.keys() & OPTIONS else None
        )
        self.spec = spec
        self.tuning = folder.tuning
        self._pool, self._prefix = POOL[folder.pooling], folder.prefix
        settings = f"{folder.pooling}|{folder.prefix}|{folder.max_tokens}|{quantize}"
        settings += str(self._preprocessor or "")
        files = [*sorted(folder.graph.parent.glob("model.onnx*")), folder.tokenizer]
        self.fingerprint = content_hash(files, settings)
        # Runtimes round differently, and an example must get the vector that its message would.
        self.cache_name = f"{self.fingerprint}-{onnxruntime.__version__}"
        try:
            self._tokenizer = Tokenizer.from_file(str(folder.tokenizer))
            self._unknown = set(map(self._tokenizer.token_to_id, ("[UNK]", "<unk>")))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(folder.max_tokens)
            # Weights in a file of their own are too large for one graph in memory.
            shrink = quantize and len(files) == 2
            self._use(self._fastest_graph(folder.graph) if shrink else folder.graph)
        except Exception as error:  # both libraries raise plain Exceptions
            raise AskalikeError(
                f'The encoder "{spec}" cannot be loaded ({error}). Delete {folder.graph.parent} '
                "and fetch or export it again."
            ) from error

    def __reduce__(self) -> tuple[object, ...]:
        """scikit-learn sends estimators to its workers, and a session cannot travel."""
        return load_encoder, (self.spec,)

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = np.zeros((len(texts), self._dimensions), np.float32)
        if len(texts) < WORTH_THREADS:
            for rows, ids in self._batches(texts):
                vectors[rows] = self._embed(ids)
            return vectors
        # Whole batches side by side keep the cores busier than threads inside one batch.
        with (
            ThreadPoolExecutor(usable_cores()) as workers,
            progress(len(texts), "Embedding") as bar,
        ):
            for start in range(0, len(texts), TOKENIZE_AT_ONCE):
                batches = self._batches(texts[start : start + TOKENIZE_AT_ONCE])
                embedded = workers.map(self._embed, [ids for _, ids in batches])
                for (rows, _), result in zip(batches, embedded, strict=True):
                    vectors[start + rows] = result
                    bar.update(len(rows))
        return vectors

    def _batches(self, texts: Sequence[str]) -> list[tuple[Ints, Ints]]:
        """Return (rows, token ids) for texts of equal length, so that nothing is padded."""
        by_length = defaultdict(list)
        for row, raw in enumerate(texts):
            text = " ".join(self._preprocessor.words(raw)) if self._preprocessor else raw
            text = self._prefix + text.encode(errors="replace").decode()
            tokens = self._tokenizer.encode(text)
            if _is_readable(tokens, text, len(self._prefix), self._unknown):
                by_length[len(tokens)].append((row, tokens.ids))
        batches = []
        for length, group in sorted(by_length.items(), reverse=True):
            size = max(1, TOKENS_PER_BATCH // length)
            for start in range(0, len(group), size):
                rows, ids = zip(*group[start : start + size], strict=True)
                batches.append((np.array(rows), np.array(ids, np.int64)))
        return batches

    def _embed(self, ids: Ints) -> Floats:
        feeds = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        (output,) = self._session.run(self._outputs, {name: feeds[name] for name in self._inputs})
        vectors: Floats = unit(self._pool(output))
        return vectors

    def _use(self, graph: Path | bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        source = graph if isinstance(graph, bytes) else str(graph)
        self._session = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
        self._inputs = [feed.name for feed in self._session.get_inputs()]
        self._outputs = [self._session.get_outputs()[0].name]
        self._dimensions = self._embed(np.array([self._tokenizer.encode("a").ids])).shape[1]

    def _fastest_graph(self, original: Path) -> Path | bytes:
        """Return the int8 graph, or the original for a model that int8 would distort."""
        cached = cache_folder() / "graphs" / f"{self.fingerprint}.onnx"
        if cached.is_file():
            return cached if cached.stat().st_size else original
        from askalike.encoders.quantize import quantized_graph

        self._use(original)
        exact = self.encode(PROBES)
        del self._session
        graph = quantized_graph(original)
        self._use(graph)
        faithful = (self.encode(PROBES) * exact).sum(axis=1).mean() >= MIN_INT8_COSINE
        try:
            with atomic_write(cached) as file:
                file.write(graph if faithful else b"")
        except OSError as error:
            logger.warning("Starts will be slow: %s. Set ASKALIKE_CACHE to a folder.", error)
        return graph if faithful else original


def _is_readable(tokens: Encoding, text: str, start: int, unknown: set[int]) -> bool:
    """Unknown scripts and emoji all become one token, which would make them all look alike."""
    known = [
        token not in unknown
        for token, (begin, end) in zip(tokens.ids, tokens.offsets, strict=True)
        if end > start and _LETTER.search(text, begin, end)
    ]
    return sum(known) > MIN_KNOWN_SHARE * len(known)


def usable_cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 8)
