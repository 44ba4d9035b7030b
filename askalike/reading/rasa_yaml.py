"""Rasa's NLU YAML, read without Rasa."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from askalike.catalog import Example, Fields
from askalike.errors import AskalikeError
from askalike.reading.text import MAX_NESTING, read_text, too_deep

# The base loader keeps `no`, `null` and `007` as they were typed.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
ANNOTATION = re.compile(r"\[([^\]]+)\](\([^)]+\)|\{[^}]+\}|\[.*?\])")


def read_yaml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        depth = 0
        for event in yaml.parse(text, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise too_deep(path)
        content = yaml.load(text, _LOADER)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        problem = getattr(error, "problem", error)
        raise AskalikeError(f"{place}: {problem}. Check its indentation and quotes.") from error
    return content if isinstance(content, dict) else {}


def intent_blocks(path: Path) -> list[dict[str, Any]]:
    blocks = read_yaml(path).get("nlu") or []
    if not isinstance(blocks, list) or not all(isinstance(block, dict) for block in blocks):
        raise AskalikeError(f'{path}: "nlu" must be a list whose items start with "- intent:".')
    for number, block in enumerate(blocks, 1):
        name = next((block[k] for k in ("intent", "synonym", "regex", "lookup") if k in block), "")
        if not name or not isinstance(name, str):
            raise AskalikeError(f'{path}, item {number} has no name. Start it with "- intent: x".')
    return [block for block in blocks if "intent" in block]


def annotated_texts(path: Path, block: dict[str, Any]) -> Iterator[str]:
    source, examples = f'{path}, intent "{block["intent"]}"', block.get("examples")
    if isinstance(examples, str) and examples.strip():
        for line in filter(None, map(str.strip, examples.split("\n"))):
            if not line.startswith("-"):
                raise AskalikeError(f'{source}: "{line:.80}" is no list item. Start it with "- ".')
            yield line[1:].strip()
    elif isinstance(examples, list) and examples:
        for item in examples:
            text = item.get("text") if isinstance(item, dict) else item
            if not isinstance(text, str):
                raise AskalikeError(f'{source}: an example has no text. Write "examples: |".')
            yield text.strip()
    else:
        raise AskalikeError(f"{source} has no examples. Add some or delete the intent.")


def block_examples(path: Path, block: dict[str, Any]) -> Iterator[Example]:
    for text in annotated_texts(path, block):
        yield Example(
            ANNOTATION.sub(r"\1", text), block["intent"], f'{path}, intent "{block["intent"]}"'
        )


def declared_conditions(metadata: Any) -> Fields:
    """Read an intent's `metadata: {when: {slot: value}}`."""
    when = metadata.get("when", {}) if isinstance(metadata, dict) else {}
    if not isinstance(when, dict):
        raise AskalikeError(f'"when: {when}" names no slot. Write it as "when: {{plan: pro}}".')
    return {
        name: [str(item) for item in (value if isinstance(value, list) else [value])]
        for name, value in when.items()
    }
