"""`askalike evaluate`."""

from typing import Any

from askalike.cli import options as shared
from askalike.errors import AskalikeError

FIGURES = {
    "accuracy": "best label right",
    "answered": "answered",
    "clarified": "clarified",
    "declined": "declined",
    "answers_right": "answers that are right",
    "out_of_scope_answered": "out-of-scope messages answered",
}


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "evaluate", run)
    shared.add_data(parser)
    shared.add_test(parser)
    shared.add_matcher(parser)
    shared.add_json(parser)
    shared.add_report(parser, "evaluate")
    parser.add_argument(
        "--min-accuracy", type=float, metavar="SHARE", help="exit with 1 below this: 0.9 or 90"
    )


def run(options: shared.Options) -> int:
    """measure accuracy, abstention, calibration and confusions"""
    from askalike.evaluation import audit, metrics
    from askalike.evaluation.outcomes import cross_validated, fitted_on, require_held_out, tested
    from askalike.reading import read_catalog, read_test_examples
    from askalike.reports import percent, write_report

    minimum = options.min_accuracy or 0
    if not 0 <= minimum <= 100:
        raise AskalikeError(f"--min-accuracy is {minimum}. Give a share such as 0.9, or 90.")
    examples = read_catalog(shared.data_paths(options)).examples
    test = read_test_examples(options.test) if options.test else None
    matcher = shared.new_matcher(options)
    held_out = cross_validated(matcher, examples) if options.report or not test else []
    outcomes = tested(fitted_on(matcher, examples), test) if test else require_held_out(held_out)
    method = f"from {options.test}" if test else "by 5-fold cross-validation"
    summary = metrics.summarize(outcomes)
    if options.json:
        shared.print_json(summary)
    else:
        _show(summary, method)
    if options.report:
        write_report(
            options.report,
            "evaluate.html",
            summary=summary,
            method=method,
            curve=metrics.coverage_curve(outcomes),
            reliability=metrics.reliability(outcomes),
            mislabelled=audit.likely_mislabelled(held_out),
            duplicates=audit.duplicates(examples),
        )
        shared.note(f"Report: {options.report}")
    minimum /= 100 if minimum > 1 else 1
    if (summary["accuracy"] or 0) < minimum:
        shared.note(f"Accuracy is {percent(summary['accuracy'])}, below {percent(minimum)}.")
        return 1
    return 0


def _show(summary: dict[str, Any], method: str) -> None:
    from askalike.reports import percent

    print(f"{summary['messages']:,} messages, {method}")
    rows = [(name, percent(summary[k])) for k, name in FIGURES.items() if summary[k] is not None]
    shared.print_table([*rows, ("calibration error", f"{summary['calibration_error']:.3f}")])
    if worst := summary["confusions"][:5]:
        print("Most confused")
        shared.print_table((c["count"], c["label"], "taken for", c["taken_for"]) for c in worst)
