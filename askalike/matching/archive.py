"""The file format of saved models: a NumPy .npz with a JSON header, and no pickle."""

import json
import os
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from askalike.encoders import Encoder, load_encoder
from askalike.errors import AskalikeError
from askalike.files import atomic_write
from askalike.vectors import Floats

FORMAT_VERSION = 1


def write_archive(
    path: str | os.PathLike[str], kind: str, header: dict[str, Any], arrays: dict[str, Any]
) -> None:
    text = json.dumps({"kind": kind, "format": FORMAT_VERSION, **header})
    with atomic_write(Path(path)) as file:
        np.savez(file, header=np.frombuffer(text.encode(), np.uint8), **arrays)


def read_archive(
    path: str | os.PathLike[str], kind: str
) -> tuple[dict[str, Any], dict[str, Floats]]:
    try:
        with open(path, "rb") as file, np.load(file, allow_pickle=False) as stored:
            arrays = dict(stored)
        header = json.loads(arrays.pop("header").tobytes())
    except OSError as error:
        raise AskalikeError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
        raise AskalikeError(
            f"{path} is damaged, or is not a saved {kind}. Save it again."
        ) from error
    if header["kind"] != kind:
        raise AskalikeError(f"{path} holds a {header['kind']}, but a {kind} is needed here.")
    if header["format"] > FORMAT_VERSION:
        raise AskalikeError(f"{path} was saved by a newer askalike. Upgrade askalike to open it.")
    return header, arrays


def describe_encoder(encoder: Encoder) -> dict[str, str]:
    return {"spec": encoder.spec, "fingerprint": encoder.fingerprint}


def require_encoder(trained_with: dict[str, str], encoder: Encoder, what: str) -> None:
    if trained_with["fingerprint"] != encoder.fingerprint:
        raise AskalikeError(
            f'{what} was trained with another encoder: "{encoder.spec}" is not what '
            f'"{trained_with["spec"]}" was then. Train again, or restore the original encoder.'
        )


def encoder_header(encoder: Encoder) -> dict[str, Any]:
    return {"encoder": describe_encoder(encoder), "encoder_state": encoder.state}


def restored_encoder(
    header: dict[str, Any], moved_to: str | os.PathLike[str] | Encoder | None, what: str
) -> Encoder:
    """Load the encoder of an `encoder_header`, as it was fitted."""
    loaded = load_encoder(moved_to or header["encoder"]["spec"])
    require_encoder(header["encoder"], loaded, what)
    return loaded.with_state(header.get("encoder_state", {}))
