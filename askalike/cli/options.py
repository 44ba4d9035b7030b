"""What several subcommands share."""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from askalike.matching.matcher import Matcher

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Parser: TypeAlias = argparse.ArgumentParser
Options: TypeAlias = argparse.Namespace


def add_command(commands: Commands, name: str, run: Callable[[Options], int | None]) -> Parser:
    parser = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    return parser


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number above 0')
    return int(text)


def html_path(text: str) -> Path:
    """A slip of the hand must not write a report over the data."""
    if Path(text).suffix.lower() not in (".html", ".htm"):
        raise argparse.ArgumentTypeError(f'"{text}" does not end in .html')
    return Path(text)


def add_data(parser: Parser) -> None:
    parser.add_argument(
        "--data",
        action="append",
        type=Path,
        metavar="PATH",
        help="a folder, Rasa NLU YAML, or a table of examples or FAQs; repeats (default: data/)",
    )


def data_paths(options: Options) -> list[Path]:
    return list(options.data or [Path("data")])


def add_encoder(parser: Parser) -> None:
    parser.add_argument(
        "--encoder",
        metavar="SPEC",
        help="a hub name, a folder, word vectors, or a method such as tfidf",
    )


def add_json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_test(parser: Parser) -> None:
    parser.add_argument(
        "--test", type=Path, metavar="FILE", help="labelled messages (default: cross-validate)"
    )


def add_report(parser: Parser, name: str) -> None:
    default = Path("results") / f"{name}.html"
    parser.add_argument(
        "--report", type=html_path, default=default, metavar="FILE", help=f"(default: {default})"
    )
    parser.add_argument(
        "--no-report", dest="report", action="store_const", const=None, help="write no HTML report"
    )


def add_matcher(parser: Parser) -> None:
    add_encoder(parser)
    parser.add_argument("--measure", help="cosine (default), euclidean, jaccard or wmd")
    parser.add_argument(
        "--wrong-answer-cost",
        type=float,
        metavar="N",
        help="right answers that you would give up to avoid a wrong one (default: 1)",
    )
    parser.add_argument("--transform", help="lifted (default), whitening, none, or a saved file")
    parser.add_argument("--weighting", help="ridge (default), distance or uniform")
    parser.add_argument("-k", "--k", type=int, help="neighbours that vote; 1 is plain 1-NN")


def new_matcher(options: Options) -> "Matcher":
    from askalike.matching.matcher import Matcher

    chosen = {name: getattr(options, name, None) for name in Matcher().get_params()}
    return Matcher().set_params(**{k: v for k, v in chosen.items() if v is not None})  # type: ignore[no-any-return]


def print_json(value: Any) -> None:
    print(json.dumps(value))


def note(message: object) -> None:
    print(printable(str(message)), file=sys.stderr)


def printable(text: str) -> str:
    """Users' text must not drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[printable(" ".join(str(cell).split())) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  " + "  ".join(map(str.ljust, row, widths)).rstrip())
