"""`askalike export`."""

from pathlib import Path

from askalike.cli import options as shared


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "export", run)
    shared.add_data(parser)
    parser.add_argument("--dry-run", action="store_true", help="only say what would change")


def run(options: shared.Options) -> int:
    """write what was taught back into data/"""
    from askalike.store.changes import live_changes, retire
    from askalike.store.database import database_exists, is_shared
    from askalike.teaching.export import export

    changes = live_changes() if database_exists() else []
    paths = shared.data_paths(options)
    done = export(paths, changes, write=not options.dry_run)
    before, left = done.before, done.left
    is_whole = [path.resolve() for path in paths] == [Path("data").resolve()]
    # Replicas need the changes until their own files have them, and then retire them.
    if left.settled and not options.dry_run and is_whole and not is_shared():
        retire(left.settled)
    if done.written:
        added, removed = before.added.keys() - left.added.keys(), before.removed - left.removed
        counts = f"{len(added)} added and {len(removed)} removed"
        verb = "Would write" if options.dry_run else "Wrote"
        print(f"{verb} {', '.join(map(str, done.written))}.")
        print(f"Examples: {counts}. Answers: {len(before.answers) - len(left.answers)}.")
    elif not left.size and not left.orphans:
        print("The files hold all that was taught.")
    for change in before.overruled.values():
        shared.note(f'"{change.label}" keeps the answer in its file, which was edited later.')
    problems = [
        *(f'add "{taught.text}" to "{label}"' for (_, label), taught in left.added.items()),
        *(f'delete "{text}" from "{label}"' for text, label in sorted(left.removed)),
        *(f'change the answer of "{label}" to: {answer}' for label, answer in left.answers.items()),
        *(
            f'put "{c.label}" back, or undo its change and teach it anew'
            for c in left.orphans.values()
        ),
    ]
    for problem in problems:
        shared.note(f"Still to do by hand: {problem}")
    if left.size:
        shared.note('These stay live. A FAQ in CSV or xlsx with an "id" column can take them all.')
    return 1 if problems else 0
