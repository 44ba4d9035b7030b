"""From a path to text, within the stated limits."""

from pathlib import Path

from bs4.dammit import UnicodeDammit

from askalike.errors import AskalikeError

MAX_FILE_BYTES = 200_000_000
MAX_ROWS = 1_000_000
MAX_NESTING = 50


def read_bytes(path: Path) -> bytes:
    try:
        require_size(path, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise AskalikeError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_text(path: Path) -> str:
    raw = read_bytes(path)
    text = raw and UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text and "\0" in text:
        raise AskalikeError(f"{path} is not a text file. Save it as UTF-8.")
    return str(text or "").replace("\r\n", "\n").replace("\r", "\n")


def require_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise AskalikeError(f"{path} holds more than {MAX_FILE_BYTES // 10**6} MB. Split it.")


def too_deep(path: Path) -> AskalikeError:
    return AskalikeError(f"{path} is nested more than {MAX_NESTING} levels deep. Flatten it.")
