"""`askalike compare`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from askalike.cli import options as shared

if TYPE_CHECKING:
    from askalike.evaluation.comparison import Result

HEADER = ("method", "right", "answered", "of those, right", "ms", "MB", "negation", "word order")


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "compare", run)
    shared.add_data(parser)
    shared.add_test(parser)
    parser.add_argument(
        "--encoder", action="append", default=[], metavar="SPEC", help="try this too; repeats"
    )
    shared.add_json(parser)
    shared.add_report(parser, "compare")


def run(options: shared.Options) -> None:
    """run every encoder and measure on your data"""
    from askalike.encoders import load_encoder
    from askalike.evaluation import comparison
    from askalike.evaluation.contrasts import PAIRS
    from askalike.evaluation.methods import available_methods
    from askalike.reading import read_catalog, read_test_examples
    from askalike.reports import write_report

    examples = read_catalog(shared.data_paths(options)).examples
    test = read_test_examples(options.test) if options.test else None
    splits = comparison.splits_of(examples, test)
    for spec in options.encoder:  # one that was asked for must not merely be skipped
        load_encoder(spec)
    methods, missing = available_methods(options.encoder)
    mapped = comparison.mapped_examples(test or examples) if options.report else []
    results, skipped = comparison.compare(methods, splits, [example.text for example in mapped])
    skipped |= missing
    source = f"from {options.test}" if test else "held out by cross-validation"
    title = f"{results[0].summary['messages']:,} messages, {source}"
    rows = [_row(result) for result in results]
    if options.report:
        shown = {"title": title, "header": HEADER, "rows": rows, "skipped": skipped, "pairs": PAIRS}
        write_report(options.report, "compare.html", results=results, mapped=mapped, **shown)
        shared.note(f"Report: {options.report}")
    best = results[0].method
    if options.json:
        found = {"methods": [_as_json(result) for result in results], "skipped": skipped}
        shared.print_json({**found, "best": str(best), "config": best.config()})
        return
    print(title)
    shared.print_table([HEADER, *rows])
    for name, cure in skipped.items():
        print(f"\nSkipped {name}. {cure}")
    print(
        f"\nThe most accurate is {best}. Set these two entries in config.yml:\n\n{best.config()}",
        end="",
    )


def _row(result: "Result") -> list[str]:
    from askalike.reports import percent

    return [
        str(result.method),
        *(percent(result.summary[key]) for key in ("accuracy", "answered", "answers_right")),
        f"{result.latency_ms:.1f}",
        f"{result.memory_mb:.0f}",
        *(f"{contrast.right:.0%}" for contrast in result.contrasts.values()),
    ]


def _as_json(result: "Result") -> dict[str, Any]:
    figures = {key: value for key, value in result.summary.items() if key != "confusions"}
    rest = {k: v for k, v in asdict(result).items() if k not in ("method", "summary", "maps")}
    return {"name": str(result.method), **asdict(result.method), **figures, **rest}
