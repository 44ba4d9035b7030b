"""`askalike ask`."""

import sys
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from askalike.cli import options as shared
from askalike.errors import AskalikeError

if TYPE_CHECKING:
    from askalike.catalog import Catalog
    from askalike.matching.match import Match


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "ask", run)
    parser.add_argument(
        "text", nargs="*", help="messages (default: one a line from standard input)"
    )
    shared.add_data(parser)
    shared.add_matcher(parser)
    shared.add_json(parser)
    parser.add_argument(
        "--context", action="append", default=[], metavar="SLOT=VALUE", help="set a slot; repeats"
    )


def run(options: shared.Options) -> None:
    """match messages and show why"""
    from askalike.conversation.context import are_rivals, conditions_of, switched_off
    from askalike.evaluation.outcomes import fitted_on
    from askalike.project import initial_slots
    from askalike.reading import read_catalog

    paths = shared.data_paths(options)
    catalog = read_catalog(paths)
    folder = paths[0].resolve() if paths[0].is_dir() else paths[0].resolve().parent
    slots = initial_slots(folder.parent) | dict(map(_slot, options.context))
    off, conditions = switched_off(catalog, slots), conditions_of(catalog, slots)
    matcher = fitted_on(shared.new_matcher(options), catalog.examples)
    for conflict in matcher.conflicts_:
        if are_rivals(conflict.labels, conditions):
            shared.note(conflict)
    for texts in [options.text] if options.text else _waiting_lines():
        for match in matcher.match_many(texts, off):
            if options.json:
                shared.print_json(_as_json(match, catalog))
            else:
                _show(match, catalog)
        sys.stdout.flush()


def _slot(setting: str) -> tuple[str, str]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise AskalikeError(f'--context "{setting}" has no value. Write it as plan=plus.')
    return name, value


def _waiting_lines() -> Iterator[list[str]]:
    """Yield the lines that have arrived: a file goes in batches, and a person waits for none."""
    if sys.stdin.isatty():
        shared.note("Type a message and press Enter. Ctrl-D ends.")
    pending = bytearray()
    while chunk := sys.stdin.buffer.read1(1 << 16):  # type: ignore[union-attr]
        pending += chunk
        if b"\n" in chunk:
            *lines, pending = pending.split(b"\n")
            yield [line.decode("utf-8-sig", "replace").removesuffix("\r") for line in lines]
    if pending:
        yield [pending.decode("utf-8-sig", "replace")]


def _as_json(match: "Match", catalog: "Catalog") -> dict[str, Any]:
    entry = catalog.entries.get(match.label) if match.decision == "answer" else None
    return {
        "text": match.text,
        "decision": match.decision,
        "label": match.label,
        "confidence": match.confidence,
        "answer": entry.answer if entry else None,
        "also": match.also,
        "ranking": [vars(ranked) for ranked in match.ranking],
        "neighbors": [vars(neighbor) for neighbor in match.neighbors],
        "reason": match.reason,
    }


def _show(match: "Match", catalog: "Catalog") -> None:
    from askalike.matching.decisions import REASONS

    lines = [f"> {textwrap.shorten(match.text[:1000], 200)}"]
    label = f" {match.label}" if match.decision == "answer" else ""
    lines.append(f"{match.decision}{label} ({match.confidence:.0%}): {REASONS[match.reason]}")
    for topic in (match.topics or [match.label]) if match.decision == "answer" else ():
        if entry := catalog.entries.get(topic):
            lines.append(textwrap.indent(entry.answer, "  | ", lambda _: True))
        elif match.topics:
            lines.append(f"  | ({topic})")
    for suggestion in match.suggestions:
        entry = catalog.entries.get(suggestion)
        lines.append(f"  did you mean: {entry.title if entry else suggestion}")
    print(shared.printable("\n".join(lines)))
    shared.print_table((f"{n.similarity:.2f}", n.text[:70], n.label) for n in match.neighbors)
    print()
