"""`askalike check`."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from askalike.cli import options as shared

if TYPE_CHECKING:
    from askalike.catalog import Catalog
    from askalike.migration import Migration


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "check", run)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="DIR")
    parser.add_argument("--write", action="store_true", help="write the new config.yml")
    shared.add_encoder(parser)


def run(options: shared.Options) -> int:
    """find problems in a bot's data, and what moving it to askalike would change"""
    from askalike.migration import plan_migration
    from askalike.reading import read_catalog

    catalog = read_catalog(options.folder / "data")
    plan = plan_migration(options.folder, catalog)
    _show_accuracy(options, catalog, plan)
    conflicts = _show_conflicts(options.folder, catalog)
    if plan.orphaned_entities:
        print("\nEntities that lose their extractor with DIET (annotations):")
        shared.print_table(plan.orphaned_entities.items())
    if not plan.changes:
        print("\nconfig.yml needs no change.")
    else:
        print("\nChanges to config.yml:", *plan.changes, sep="\n  ")
        print(f"\n{plan.config}")
        if options.write:
            _write(options.folder / "config.yml", plan.config)
        else:
            print("Nothing was written. To apply this, add --write.")
    return 1 if conflicts else 0


def _show_accuracy(options: shared.Options, catalog: "Catalog", plan: "Migration") -> None:
    from askalike.evaluation.metrics import summarize
    from askalike.evaluation.outcomes import cross_validated
    from askalike.reports import percent

    print(f"{len(catalog.examples):,} examples of {len(set(catalog.labels))} labels.")
    outcomes = cross_validated(shared.new_matcher(options), catalog.examples)
    if not outcomes:
        print("Each label has a single example, so accuracy cannot be cross-validated.")
        return
    summary = summarize(outcomes)
    print(
        f"Cross-validated accuracy: {percent(summary['accuracy'])}. The bot would answer "
        f"{percent(summary['answered'])} of messages, {percent(summary['answers_right'])} rightly."
    )
    shared.print_table(
        (c["count"], c["label"], "taken for", c["taken_for"]) for c in summary["confusions"][:3]
    )
    if (threshold := plan.fallback_threshold) is not None:
        rejected = sum(o.match.confidence < threshold for o in outcomes) / len(outcomes)
        print(
            f"\nFallbackClassifier's threshold of {threshold} was chosen for another classifier, "
            f"and would reject {percent(rejected)} of messages.\nNeighborClassifier predicts "
            "nlu_fallback by itself. To make it more careful, raise wrong_answer_cost."
        )


def _show_conflicts(project: Path, catalog: "Catalog") -> int:
    from askalike.conversation.context import are_rivals, conditions_of
    from askalike.evaluation.audit import duplicates
    from askalike.project import initial_slots

    conditions = conditions_of(catalog, initial_slots(project))
    conflicts = [
        group
        for group in duplicates(catalog.examples)
        if are_rivals((example.label for example in group), conditions)
    ]
    print(f"\nConflicting examples: {len(conflicts) or 'none.'}")
    for group in conflicts:
        print(shared.printable(f'"{group[0].text}" has several labels. Keep one:'))
        shared.print_table((example.label, example.source) for example in group)
    return len(conflicts)


def _write(path: Path, config: str) -> None:
    from askalike.files import atomic_write

    backup = path.with_name("config.yml.before-askalike")
    while backup.exists():
        backup = backup.with_name(backup.name + "~")
    shutil.copyfile(path, backup)
    with atomic_write(path) as file:
        file.write(config.encode())
    print(f"Wrote {path}. The old one is {backup}. Now run `rasa train`.")
