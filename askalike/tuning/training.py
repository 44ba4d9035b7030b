"""Fine-tuning: cross-entropy over the cosine to a learned prototype for each label."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import torch

from askalike.matching.reversal import NEGATION
from askalike.matching.text import OUT_OF_SCOPE, label_names
from askalike.progress import progress
from askalike.tuning.models import TorchEncoder, fast_arithmetic
from askalike.vectors import Ints, group_sums, unit

BATCH = 32
SCALE = 16
WORD_DROPOUT = 0.1
WARM_UP = 0.1
PROTOTYPE_LEARNING_RATE = 1e-3


def default_epochs(examples: int) -> int:
    return round(float(np.interp(examples, [400, 800, 2000, 8000], [12, 8, 7, 3])))


def fine_tune(encoder: TorchEncoder, pairs: Sequence[tuple[str, str]], epochs: int) -> None:
    pairs = [pair for pair in pairs if pair[1] != OUT_OF_SCOPE]
    names = label_names({label: None for _, label in pairs})
    texts = [*(text for text, _ in pairs), *names.values()]
    known, codes = np.unique([*(label for _, label in pairs), *names], return_inverse=True)
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    vectors = encoder.encode(texts)
    prototypes = torch.nn.Parameter(torch.tensor(unit(group_sums(vectors, codes, len(known)))))
    # Frozen: words that the examples lack would otherwise fall out of step with those they have.
    weights = [w for name, w in encoder.model.named_parameters() if "embeddings" not in name]
    encoder.model.requires_grad_(False)
    for weight in weights:
        weight.requires_grad_(True)
    optimizer = torch.optim.AdamW(
        [{"params": weights}, {"params": [prototypes], "lr": PROTOTYPE_LEARNING_RATE}],
        lr=1.1e-4 if vectors.shape[1] < 768 else 6e-5,
        fused=True,
    )
    steps = epochs * math.ceil(len(texts) / BATCH)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda n: min(1, (n + 1) / (WARM_UP * steps), (1 - n / steps) / (1 - WARM_UP))
    )
    encoder.model.train()
    with progress(steps, "Tuning", "steps") as bar:
        for rows in _batches(texts, epochs, random):
            tokens = encoder.tokenize([_with_words_dropped(texts[row], random) for row in rows])
            with fast_arithmetic():
                sentences = encoder.forward(tokens)
            logits = SCALE * sentences @ torch.nn.functional.normalize(prototypes, dim=1).T
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(logits, torch.tensor(codes[rows])).backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            bar.update()
    encoder.model.eval()


def _batches(texts: Sequence[str], epochs: int, random: np.random.Generator) -> Iterator[Ints]:
    """Texts of about one length share a batch, which saves most of the padding."""
    lengths = np.array([len(text) for text in texts])
    for _ in range(epochs):
        order = np.argsort(lengths * random.uniform(0.7, 1.3, len(texts)))
        for start in random.permutation(np.arange(0, len(texts), BATCH)):
            yield order[start : start + BATCH]


def _with_words_dropped(text: str, random: np.random.Generator) -> str:
    kept = (w for w in text.split() if random.random() > WORD_DROPOUT or NEGATION.search(w.lower()))
    return " ".join(kept) or text
