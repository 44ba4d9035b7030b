"""Making a new bot project, and reading an existing one's domain."""

import shutil
from pathlib import Path
from typing import Any

from askalike.errors import AskalikeError
from askalike.reading import read_catalog
from askalike.reading.grids import READERS
from askalike.reading.rasa_yaml import read_yaml
from askalike.reading.sources import require_distinct_names

TEMPLATES = Path(__file__).with_name("templates")
# A wheel carries a copy of the example bot; in a checkout it is the top level.
SHOP = TEMPLATES / "shop" if (TEMPLATES / "shop").is_dir() else TEMPLATES.parents[1]
SHARED_FILES = ("endpoints.yml", "actions/_askalike.py", "data/small_talk.yml")
SHOP_FILES = (
    *("config.yml", "credentials.yml", "domain.yml", "actions/shop.py", "tests/test_stories.yml"),
    *("data/faq.csv", "data/nlu.yml", "data/rules.yml", "data/stories.yml"),
)
IGNORED = "models/\nresults/\n.rasa/\n.askalike/\n__pycache__/\n"


def create_project(folder: Path, faq: Path | None = None) -> None:
    """Write the example shop, or a bot around `faq`. Nothing that exists is overwritten."""
    files = {name: SHOP / name for name in (*SHARED_FILES, *(() if faq else SHOP_FILES))}
    if faq:
        _require_faq(faq)
        suffix = faq.suffix.lower() if faq.suffix.lower() in READERS else ".csv"
        files |= {path.name: path for path in (TEMPLATES / "own_faq").glob("*.yml")}
        if not faq.resolve().is_relative_to((folder / "data").resolve()):
            files[f"data/faq{suffix}"] = faq
    if taken := [name for name in files if (folder / name).exists()]:
        raise AskalikeError(f"{folder / taken[0]} exists already. Choose a new folder.")
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text(IGNORED)


def small_talk_labels() -> set[str]:
    """The intents that every new bot starts with."""
    return set(read_catalog(SHOP / "data/small_talk.yml").labels)


def read_domain(project: Path, section: str) -> list[Any]:
    """Return one section of each of the project's domain files."""
    files = [*project.glob("domain.y*ml"), *sorted(project.glob("domain/**/*.y*ml"))]
    return [found for path in files if (found := read_yaml(path).get(section))]


def initial_slots(project: Path) -> dict[str, Any]:
    return {
        name: slot.get("initial_value")
        for slots in read_domain(project, "slots")
        if isinstance(slots, dict)
        for name, slot in slots.items()
        if isinstance(slot, dict)
    }


def _require_faq(faq: Path) -> None:
    catalog = read_catalog(faq)
    if not faq.is_file() or not catalog.entries:
        raise AskalikeError(f'{faq} is no FAQ. Give a table with the header "question,answer".')
    require_distinct_names(catalog, small_talk_labels())
