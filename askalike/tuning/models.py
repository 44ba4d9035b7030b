"""Loading a sentence-transformers model into PyTorch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from sentence_transformers import SentenceTransformer

from askalike.encoders import DEFAULT_ENCODER, Encoder
from askalike.encoders.folder import DEFAULT_MAX_TOKENS, SETTINGS_FILE, query_prefix, read_json
from askalike.errors import AskalikeError
from askalike.vectors import Floats

ORIGINALS = {DEFAULT_ENCODER: "sentence-transformers/all-MiniLM-L6-v2"}
BATCH = 64


class TorchEncoder(Encoder):
    """An encoder whose weights can change, so it has no fingerprint and is never cached."""

    fingerprint = ""

    def __init__(self, spec: str) -> None:
        # An ONNX folder has no weights to train, but it names the model that it came from.
        self.spec = read_json(Path(spec) / SETTINGS_FILE).get("source") or ORIGINALS.get(spec, spec)
        self.tuning: dict[str, Any] = {}
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.model = SentenceTransformer(
                self.spec, device="cpu", model_kwargs={"attn_implementation": "eager"}
            ).float()
        except (OSError, ValueError) as error:
            raise AskalikeError(
                f'Could not load "{self.spec}" as a sentence-transformers model '
                f"({str(error).splitlines()[0]}). Check the name and the network."
            ) from error
        self.max_tokens = min(self.model.max_seq_length or DEFAULT_MAX_TOKENS, 512)
        self.prefix = query_prefix(self.spec, self.model.prompts, self.model.default_prompt_name)

    def tokenize(self, texts: Sequence[str]) -> dict[str, Any]:
        return dict(
            self.model.tokenizer(
                [self.prefix + text for text in texts],
                padding=True,
                truncation=True,
                max_length=self.max_tokens,
                return_tensors="pt",
            )
        )

    def forward(self, tokens: dict[str, Any]) -> Any:
        sentences = self.model(dict(tokens))["sentence_embedding"]
        return torch.nn.functional.normalize(sentences.float(), dim=1)

    def encode(self, texts: Sequence[str]) -> Floats:
        self.model.eval()
        if not texts:
            return self.encode(["a"])[:0]
        order = np.argsort([len(text) for text in texts])
        batches = ([texts[at] for at in order[n : n + BATCH]] for n in range(0, len(texts), BATCH))
        with torch.no_grad(), fast_arithmetic():
            vectors = torch.cat([self.forward(self.tokenize(batch)) for batch in batches])
        return np.asarray(vectors.numpy()[np.argsort(order)])


def fast_arithmetic() -> Any:
    """bfloat16 is three times as fast where the processor has it, and far slower where not."""
    features: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    native = bool(features.get("avx512_bf16") or features.get("amx_bf16"))
    return torch.autocast("cpu", torch.bfloat16, enabled=native)
