"""From files and folders to one catalog."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from askalike.catalog import Catalog, Example, Fields
from askalike.errors import AskalikeError, unknown_name
from askalike.reading.examples import require_text, table_examples
from askalike.reading.faq import DERIVED_ID, FaqRow, build_entries, faq_rows
from askalike.reading.grids import READERS
from askalike.reading.rasa_yaml import block_examples, declared_conditions, intent_blocks
from askalike.reading.tables import Table, read_tables

logger = logging.getLogger(__name__)

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
YAML_SUFFIXES = (".yml", ".yaml")
LAYOUTS = '"question,answer" for a FAQ or "text,intent" for examples'


def read_catalog(paths: Paths, tables_only: bool = False) -> Catalog:
    """Read FAQs and examples. `tables_only` leaves Rasa's own files to Rasa."""
    named = _as_paths(paths)
    listed: list[Example] = []
    rows: list[FaqRow] = []
    files = data_files(named)
    for path in files:
        if path.suffix.lower() not in YAML_SUFFIXES:
            for table in _usable_tables(path, asked_for=path in named):
                if "answer" in table.roles:
                    rows += faq_rows(table)
                else:
                    listed += table_examples(table, "intent")
    rasa_files = read_rasa_files([] if tables_only else files)
    for example in [*listed, *(Example(r.question, r.id, r.source) for r in rows)]:
        require_text(example)
    entries, questions = build_entries(rows)
    for example in listed:  # examples labelled with an entry's id are its paraphrases
        if entry := entries.get(example.label):
            entries[entry.id] = replace(entry, questions=(*entry.questions, example.text))
        elif entries and DERIVED_ID.fullmatch(example.label):
            problem = unknown_name("entry", example.label, list(entries)[:5000])
            raise AskalikeError(
                f'{example.source}: {problem:.300} Without an "id" column, an entry\'s id changes '
                "with its first question. Correct this row, or delete it."
            )
    catalog = Catalog((*questions, *listed), entries).after(rasa_files)
    require_distinct_names(catalog, set(rasa_files.labels))
    if not catalog.examples and not tables_only:
        raise AskalikeError(
            f"There are no examples in {', '.join(map(str, named))}. Add Rasa NLU YAML, or a "
            f"table with the header {LAYOUTS}."
        )
    return catalog


def read_rasa_files(files: Iterable[Path]) -> Catalog:
    examples: list[Example] = []
    conditions: dict[str, Fields] = {}
    for path in files:
        for block in intent_blocks(path) if path.suffix.lower() in YAML_SUFFIXES else ():
            examples += block_examples(path, block)
            if declared := declared_conditions(block.get("metadata")):
                conditions[block["intent"]] = declared
    for example in examples:
        require_text(example)
    return Catalog(tuple(examples), intent_conditions=conditions)


def require_distinct_names(catalog: Catalog, intents: set[str]) -> None:
    for name in sorted(intents & catalog.entries.keys()):
        source = catalog.entries[name].source
        raise AskalikeError(f'{source}: the id "{name}" is also an intent\'s name. Rename one.')


def read_test_examples(path: str | os.PathLike[str]) -> list[Example]:
    """Read messages with their right labels: intents, or entries' ids."""
    path = Path(path)
    if path.is_dir() or path.suffix.lower() in YAML_SUFFIXES:
        return list(read_catalog(path).examples)
    examples: list[Example] = []
    for table in read_tables(path):
        for column, roles in (("text", {"text", "question"}), ("intent", {"intent", "id"})):
            if not roles & table.roles.keys():
                raise table.lacks(column, '"text,intent" or "text,id"')
        examples += table_examples(table, "intent", "id")
    if not examples:
        raise AskalikeError(f"{path} has a header but no rows. Add messages to test with.")
    return examples


def data_files(paths: Paths) -> list[Path]:
    found: dict[Path, Path] = {}
    for path in _as_paths(paths):
        if not path.exists():
            raise AskalikeError(f"{path} does not exist. Give the path of your data.")
        for file in _files_in(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        suffix = path.suffix.lower()
        if path.name.startswith((".", "~$")):  # hidden files, and editors' lock files
            continue
        if path.is_dir():
            yield from _files_in(path)
        elif suffix in (*READERS, *YAML_SUFFIXES) and (suffix != ".md" or _is_named_faq(path)):
            yield path


def _usable_tables(path: Path, asked_for: bool) -> Iterator[Table]:
    for table in read_tables(path):
        roles = table.roles.keys()
        has_text = bool(roles & {"question", "text"})
        # Without answers, a FAQ's categories would pass for intents.
        wants_answers = _is_named_faq(path) and "question" in roles
        if has_text and ("answer" in roles or ("intent" in roles and not wants_answers)):
            if not table.rows:
                raise AskalikeError(f"{path} has no rows. Add some or delete the file.")
            yield table
        elif asked_for or _is_named_faq(path) or roles & {"question", "answer"}:
            missing = "answer" if "question" in roles else "intent" if has_text else "question"
            raise table.lacks(missing, LAYOUTS)
        else:
            logger.warning("Skipping %s: its header is not %s.", path, LAYOUTS)


def _is_named_faq(path: Path) -> bool:
    return "faq" in path.stem.lower()


def _as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]
