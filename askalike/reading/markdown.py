"""A Markdown FAQ: headings are questions, and the text below each is its answer."""

from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt


@dataclass(frozen=True)
class _Heading:
    text: str
    level: int
    start: int
    end: int

    @property
    def asks(self) -> bool:
        return self.text.rstrip("*_").endswith(("?", "\uff1f", "\u061f"))


def markdown_rows(text: str) -> Iterator[tuple[str, list[str]]]:
    lines = text.split("\n")
    skipped = lines.index("---", 1) + 1 if lines[0] == "---" and "---" in lines[1:] else 0
    tokens = MarkdownIt().parse("\n" * skipped + "\n".join(lines[skipped:]))
    headings = [
        _Heading(tokens[at + 1].content.strip("*_ "), int(token.tag[1]), *token.map)
        for at, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    yield "line 1", ["question", "answer"]
    stacked: list[_Heading] = []  # questions written one above another share the next answer
    at = 0
    while at < len(headings):
        heading, after = headings[at], at + 1
        while heading.asks and after < len(headings) and _is_part_of(heading, headings[after]):
            after += 1
        following = headings[after] if after < len(headings) else None
        answer = "\n".join(lines[heading.end : following.start if following else None]).strip()
        is_section = not heading.asks and following and following.level > heading.level
        if not is_section:
            stacked.append(heading)
            if answer or not following or following.level != heading.level:
                yield from ((f"line {h.start + 1}", [h.text, answer]) for h in stacked)
                stacked = []
        at = after


def _is_part_of(question: _Heading, heading: _Heading) -> bool:
    return heading.level > question.level and not heading.asks
