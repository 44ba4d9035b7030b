"""From a path to text, within the stated limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from bs4.dammit import UnicodeDammit

from askalike.errors import AskalikeError

MAX_FILE_BYTES = 200_000_000
MAX_ROWS = 1_000_000
MAX_NESTING = 50
SAMPLE_BYTES = 8_000_000


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    try:
        require_size(path, path.stat().st_size)
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise AskalikeError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def encoding_of(path: Path) -> str:
    with open_bytes(path) as file:
        sample = file.read(SAMPLE_BYTES)
        if rest_of_line := file.readline():  # end on a whole character, in UTF-16 too
            sample += rest_of_line[: len(rest_of_line) // 2 * 2]
    found = UnicodeDammit(sample or b" ", user_encodings=["utf-8", "windows-1252"])
    return found.original_encoding or "utf-8"


def read_lines(path: Path) -> Iterator[str]:
    """Yield the lines one by one, each ending in a plain line feed."""
    number = 0
    try:
        with path.open(encoding=encoding_of(path)) as file:
            for line in file:
                number += 1
                if "\0" in line:
                    raise AskalikeError(f"{path} is not a text file. Save it as UTF-8.")
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        problem = f"{path} changes its encoding after line {number}. Save it as UTF-8."
        raise AskalikeError(problem) from error


def read_text(path: Path) -> str:
    return "".join(read_lines(path))


def require_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise AskalikeError(f"{path} holds more than {MAX_FILE_BYTES // 10**6} MB. Split it.")


def too_deep(path: Path) -> AskalikeError:
    return AskalikeError(f"{path} is nested more than {MAX_NESTING} levels deep. Flatten it.")
