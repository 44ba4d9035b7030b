"""`askalike discover`."""

from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from askalike.cli import options as shared
from askalike.errors import AskalikeError

if TYPE_CHECKING:
    from askalike.discovery.topics import Discovery
    from askalike.matching.matcher import Matcher

CLUSTERS_FILE = "clusters.npz"
LISTED = 30


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "discover", run)
    parser.add_argument(
        "archive", type=Path, metavar="FILE", help="messages; replies and dates too"
    )
    parser.add_argument(
        "--clusters", type=shared.positive, metavar="K", help="(default: by the data)"
    )
    parser.add_argument("--algorithm", default="agglomerative", help="or kmeans, or hdbscan")
    parser.add_argument("--assign", type=Path, metavar="DIR", help="use the clusters saved there")
    parser.add_argument("--out", type=Path, metavar="DIR", help="(default: a new one in results/)")
    shared.add_data(parser)
    shared.add_encoder(parser)
    shared.add_json(parser)


def run(options: shared.Options) -> None:
    """propose intents and answers from raw messages"""
    from askalike.discovery import topics
    from askalike.discovery.clustering import require_algorithm
    from askalike.discovery.clusters import Clusters
    from askalike.encoders import DEFAULT_ENCODER, load_encoder
    from askalike.files import require_free
    from askalike.reading.archives import read_archive

    require_algorithm(options.algorithm, options.clusters)
    if options.assign and options.clusters:
        raise AskalikeError("--assign uses the saved clusters. Leave out --clusters.")
    if options.out:
        require_free(options.out)
    messages = list(read_archive(options.archive))
    bot = _existing_bot(options)
    if options.assign:
        saved = options.assign / CLUSTERS_FILE if options.assign.is_dir() else options.assign
        found = topics.assign(messages, Clusters.load(saved, options.encoder), bot)
    else:
        encoder = load_encoder(options.encoder or DEFAULT_ENCODER)
        found = topics.discover(messages, encoder, options.clusters, options.algorithm, bot)
    if options.json:
        listed = [asdict(topic) for topic in found.topics]
        shared.print_json({"clusters": listed, "assignments": found.assignments})
    else:
        _show(found)
    _write(options.out or _new_folder(), found, options.archive, bot)


def _existing_bot(options: shared.Options) -> "Matcher | None":
    from askalike.evaluation.outcomes import fitted_on
    from askalike.reading.sources import data_files, read_catalog

    if not options.data and not Path("domain.yml").is_file() and not Path("domain").is_dir():
        return None
    paths = data_files(shared.data_paths(options))
    others = [path for path in paths if path.resolve() != options.archive.resolve()]
    catalog = read_catalog(shared.data_paths(options) if others == paths else others)
    return fitted_on(shared.new_matcher(options), catalog.examples)


def _show(found: "Discovery") -> None:
    left = found.assignments.count(None)
    print(f"{len(found.assignments):,} messages: {len(found.topics)} clusters, {left:,} unassigned")
    shared.print_table(
        (t.size, t.name, f"(covered by {t.covered_by})" if t.covered_by else t.examples[0][:70])
        for t in found.topics[:LISTED]
    )
    if len(found.topics) > LISTED:
        print(f"  and {len(found.topics) - LISTED} more, in the report")


def _new_folder() -> Path:
    """Made here and now, so that two runs at once cannot share it."""
    for number in count(1):
        folder = Path("results", "discover" if number == 1 else f"discover-{number}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        break
    return folder


def _write(folder: Path, found: "Discovery", archive: Path, bot: "Matcher | None") -> None:
    from askalike.discovery.drafts import drafts
    from askalike.discovery.layout import map_data
    from askalike.files import atomic_write
    from askalike.project import small_talk_labels
    from askalike.reports import write_report

    files = drafts(found.topics, [*small_talk_labels(), *(bot.classes_.tolist() if bot else ())])
    for name, text in files.items():
        with atomic_write(folder / name) as file:
            file.write(text.encode())
    found.clusters.save(folder / CLUSTERS_FILE)
    shown = {"found": found, "archive": archive.name, "map": map_data(found)}
    write_report(folder / "report.html", "discover.html", **shown)
    shared.note(f"Report: {folder / 'report.html'}\nDrafts beside it: {', '.join(sorted(files))}")
