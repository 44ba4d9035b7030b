"""Adding and removing examples in Rasa's NLU YAML by lines, so that comments and order stay."""

import json
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from askalike.matching.text import same_text_key
from askalike.reading.rasa_yaml import ANNOTATION
from askalike.writing.tables import line_end_of, rewritten


def edited_nlu(
    path: Path, added: Mapping[str, Sequence[str]], removed: Collection[tuple[str, str]]
) -> bytes:
    """`removed` holds (`same_text_key`, intent). Examples in flow style are left alone."""

    def change(text: str) -> str:
        lines, end, waiting = text.splitlines(keepends=True), line_end_of(text), dict(added)
        lines[-1] += "" if lines[-1].endswith(("\n", "\r")) else end
        for block in reversed(_field(yaml.compose(text, yaml.BaseLoader), "nlu").value):
            intent, examples = _field(block, "intent"), _field(block, "examples")
            items = _items(examples, lines) if intent and examples else []
            if not items:
                continue
            first, last = lines[items[0][0]], items[-1][1]
            indent = first[: len(first) - len(first.lstrip())]
            is_block = isinstance(examples, yaml.ScalarNode)
            spelled = (
                t if is_block else f"text: {json.dumps(t, ensure_ascii=False)}"
                for t in waiting.pop(intent.value, ())
            )
            lines[last:last] = [f"{indent}- {example}{end}" for example in spelled]
            for start, stop, example in reversed(items):
                if (same_text_key(ANNOTATION.sub(r"\1", example)), intent.value) in removed:
                    del lines[start:stop]
        return "".join(lines)

    return rewritten(path, change)


def _field(node: Any, name: str) -> Any:
    return next((value for key, value in node.value if key.value == name), None)


def _items(examples: Any, lines: list[str]) -> list[tuple[int, int, str]]:
    """Return each example's first line, the line after it, and its text."""
    if isinstance(examples, yaml.ScalarNode):
        span = range(examples.start_mark.line + 1, _line_after(examples, lines))
        listed = [at for at in span if lines[at].lstrip().startswith("-") and examples.style == "|"]
        return [(at, at + 1, lines[at].strip()[1:].strip()) for at in listed]
    return [
        (item.start_mark.line, _line_after(item, lines), text.value.strip())
        for item in ([] if examples.flow_style else examples.value)
        for text in [_field(item, "text") if isinstance(item, yaml.MappingNode) else item]
    ]


def _line_after(node: Any, lines: list[str]) -> int:
    while not isinstance(node, yaml.ScalarNode) and not node.flow_style:
        last = node.value[-1]
        node = last[1] if isinstance(last, tuple) else last
    mark = node.end_mark
    has_content = mark.line < len(lines) and lines[mark.line][: mark.column].strip()
    return int(mark.line + bool(has_content))
