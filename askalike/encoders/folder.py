"""Finding a sentence-transformers model on disk or on the hub, and reading its settings."""

import json
import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from askalike.errors import AskalikeError

logger = logging.getLogger(__name__)

GRAPH_FILES = ("onnx/model.onnx", "model.onnx")
SETTINGS_FILE = "askalike.json"
DEFAULT_MAX_TOKENS = 256
POOLINGS = {
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean",  # the same direction, and rows are normalised
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_lasttoken": "lasttoken",
}


@dataclass(frozen=True)
class ModelFolder:
    graph: Path
    tokenizer: Path
    pooling: str
    prefix: str
    max_tokens: int
    tuning: dict[str, Any]


def open_folder(spec: str) -> ModelFolder:
    folder = Path(spec).expanduser()
    if not folder.is_dir():
        folder = _from_hub(spec)
    graph = _graph_in(folder)
    if graph is None or not (folder / "tokenizer.json").is_file():
        raise _needs_export(spec, "has no ONNX file (model.onnx beside a tokenizer.json)")
    own = read_json(folder / SETTINGS_FILE)
    limit = read_json(folder / "sentence_bert_config.json").get("max_seq_length")
    about = read_json(folder / "config_sentence_transformers.json")
    prefix = query_prefix(spec, about.get("prompts") or {}, about.get("default_prompt_name"))
    return ModelFolder(
        graph=graph,
        tokenizer=folder / "tokenizer.json",
        pooling=own.get("pooling") or _pooling(spec, folder),
        prefix=own.get("prefix", prefix),
        max_tokens=own.get("max_tokens") or limit or DEFAULT_MAX_TOKENS,
        tuning=own.get("tuning", {}),
    )


def query_prefix(spec: str, prompts: dict[str, str], default_prompt: str | None) -> str:
    """Return the model's prompt for comparing like with like: both sides are questions here."""
    prefix = prompts.get(default_prompt or "") or prompts.get("query")
    # The E5 models need this prefix, but only their model cards say so.
    return prefix or ("query: " if re.search(r"\be5\b", Path(spec).name.lower()) else "")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes()) if path.is_file() else {}
    except ValueError as error:
        raise AskalikeError(f"{path} is damaged ({error}). Fetch or export it again.") from error


def _graph_in(folder: Path) -> Path | None:
    return next((folder / name for name in GRAPH_FILES if (folder / name).is_file()), None)


def _pooling(spec: str, folder: Path) -> str:
    steps = {step["type"].split(".")[-1] for step in read_json(folder / "modules.json")}
    settings = read_json(folder / "1_Pooling" / "config.json")
    modes = [key for key, on in settings.items() if key.startswith("pooling_mode_") and on]
    # ONNX conversions often leave the settings out, and the BGE models were trained with CLS.
    usual = "cls" if re.search(r"\bbge\b", Path(spec).name.lower()) else "mean"
    named = settings.get("pooling_mode") or [POOLINGS.get(mode) for mode in modes] or usual
    pooling, *more = [named] if isinstance(named, str) else named
    plain = not more and settings.get("include_prompt", True) and pooling in POOLINGS.values()
    if not plain or steps - {"Transformer", "Pooling", "Normalize"}:
        raise _needs_export(spec, "has steps after the transformer that its ONNX file lacks")
    return str(pooling)


def _needs_export(spec: str, problem: str) -> AskalikeError:
    return AskalikeError(
        f'The encoder "{spec}" {problem}. Run `askalike encoder export {spec} --out DIR`, '
        "then use DIR as the encoder."
    )


def _from_hub(name: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

    missing = AskalikeError(
        f'The encoder "{name}" is neither a folder here nor a public model on the Hugging Face '
        "hub. Check its spelling; a hub name looks like Xenova/all-MiniLM-L6-v2, and the methods "
        "are onehot, bow, tfidf, tfidf-words and tfidf-chars."
    )
    try:
        tokenizer = try_to_load_from_cache(name, "tokenizer.json")
        if isinstance(tokenizer, str) and _graph_in(Path(tokenizer).parent):
            return Path(tokenizer).parent
        # Settings first: a graph on disk then proves that the download is complete.
        snapshot_download(name, allow_patterns=["*.json"])
        graphs = [pattern for graph in GRAPH_FILES for pattern in (graph, f"{graph}_data")]
        return Path(snapshot_download(name, allow_patterns=graphs))
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise missing from error
    except Exception as error:  # the hub's HTTP client, and so its errors, vary by version
        logger.debug("Download failed", exc_info=True)
        raise AskalikeError(
            f'Could not download the encoder "{name}" from the Hugging Face hub '
            f"({type(error).__name__}). The first use needs the network: check the name and the "
            "connection, or copy the model's folder here and give its path as the encoder. "
            'The encoder "tfidf" needs no download.'
        ) from error
