"""Writing a PyTorch encoder as an ONNX folder."""

import json
import tempfile
import warnings
from pathlib import Path
from typing import Any

import torch

from askalike.encoders.folder import SETTINGS_FILE
from askalike.encoders.transformer import PROBES, TransformerEncoder
from askalike.errors import AskalikeError
from askalike.files import require_free
from askalike.tuning.models import TorchEncoder

MIN_COSINE = 0.999
CHECKS = (*PROBES, "¿Dónde está mi pedido?", "a much longer message than the others " * 12)


def export(encoder: TorchEncoder, folder: Path) -> float:
    """Write the folder whole or not at all. Return its lowest cosine to the original's vectors."""
    require_free(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        draft = Path(scratch) / "encoder"
        draft.mkdir()
        _write_graph(encoder, draft / "model.onnx")
        encoder.model.tokenizer.backend_tokenizer.save(str(draft / "tokenizer.json"))
        settings = {
            "source": encoder.spec,
            "pooling": "in_graph",
            "prefix": encoder.prefix,
            "max_tokens": encoder.max_tokens,
            "tuning": encoder.tuning,
        }
        (draft / SETTINGS_FILE).write_text(json.dumps(settings))
        original = encoder.model.encode(
            list(CHECKS), prompt=encoder.prefix, normalize_embeddings=True
        )
        exported = TransformerEncoder(str(draft), quantize=False).encode(CHECKS)
        cosine = float((original * exported).sum(axis=1).min())
        if cosine < MIN_COSINE:
            raise AskalikeError(
                f'The export of "{encoder.spec}" does not give the original\'s vectors (cosine '
                f"{cosine:.4f}), so nothing was written. Choose another model."
            )
        draft.replace(folder)
    return cosine


def _write_graph(encoder: TorchEncoder, path: Path) -> None:
    class Sentences(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = encoder.model

        def forward(self, input_ids: Any, attention_mask: Any) -> Any:
            return encoder.forward({"input_ids": input_ids, "attention_mask": attention_mask})

    tokens, inputs = encoder.tokenize(PROBES[:2]), ["input_ids", "attention_mask"]
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # the tracer's doubts; the check on vectors settles them
        torch.onnx.export(
            Sentences().eval(),
            tuple(tokens[name] for name in inputs),
            str(path),
            input_names=inputs,
            output_names=["sentence_embedding"],
            dynamic_axes={name: {0: "texts", 1: "tokens"} for name in inputs},
            opset_version=17,
            dynamo=False,
        )
