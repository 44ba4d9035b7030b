"""`askalike words`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from askalike.cli import options as shared
from askalike.errors import AskalikeError

if TYPE_CHECKING:
    from askalike.encoders.word_table import WordTable

MAX_PLOTTED = 500


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "words", run)
    parser.add_argument("words", nargs="+", help="words, or an analogy: king - man + woman")
    parser.add_argument(
        "--encoder", metavar="SPEC", help="word vectors (default: an installed spaCy pipeline)"
    )
    parser.add_argument(
        "--top", type=shared.positive, default=10, metavar="N", help="(default: 10)"
    )
    parser.add_argument(
        "--plot", type=shared.html_path, metavar="FILE", help="also draw them, as HTML"
    )
    shared.add_json(parser)


def run(options: shared.Options) -> None:
    """show nearest words and analogies"""
    from askalike.encoders.spec import Spec
    from askalike.encoders.word_files import load_word_table
    from askalike.entities import installed_pipeline

    name = options.encoder or installed_pipeline(with_vectors=True) or "en_core_web_md"
    table, _ = load_word_table(Spec.parse(name).name)
    terms = " ".join(options.words).replace("+", " + ").split()
    words = [term for term in terms if term not in ("+", "-")]
    if not words:
        raise AskalikeError("Give a word, or an analogy such as king - man + woman.")
    if len(words) == len(terms):
        found = {word: table.nearest([word], count=options.top) for word in words}
    else:
        answers = table.nearest(*_sides(terms), count=options.top)
        found, words = {" ".join(terms): answers}, [*words, *(word for word, _ in answers[:1])]
    for query, nearest in found.items():
        if options.json:
            listed = [{"word": word, "similarity": round(value, 4)} for word, value in nearest]
            shared.print_json({"query": query, "nearest": listed})
        else:
            print(shared.printable(query))
            shared.print_table((f"{value:.2f}", word) for word, value in nearest)
    if options.plot:
        _plot(options.plot, table, list(dict.fromkeys(words)))


def _sides(terms: list[str]) -> tuple[list[str], list[str]]:
    signed = " ".join(terms if terms[0] in ("+", "-") else ["+", *terms]) + " "
    if not re.fullmatch(r"([+-] (?![+-] )\S+ )+", signed):
        raise AskalikeError(f'"{" ".join(terms)}" is no analogy. Write it as king - man + woman.')
    pairs = re.findall(r"([+-]) (\S+) ", signed)
    return [w for sign, w in pairs if sign == "+"], [w for sign, w in pairs if sign == "-"]


def _plot(path: Path, table: "WordTable", words: list[str]) -> None:
    from askalike.maps import pca_map, within_frame
    from askalike.reports import write_report
    from askalike.vectors import unit

    if len(words) > MAX_PLOTTED:
        raise AskalikeError(f"A plot holds up to {MAX_PLOTTED} words. Give fewer.")
    places = within_frame(pca_map(unit(table.required(words)))).tolist()
    write_report(path, "words.html", places=list(zip(words, places, strict=True)))
    shared.note(f"Plot: {path}")
