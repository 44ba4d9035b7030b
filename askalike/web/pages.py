"""What the browser gets: answers as HTML, the widget, the demo page and the console."""

import html
import json
import re
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from typing import Any

from markdown_it import MarkdownIt

SAFE_LINK = re.compile(r"(https?://|mailto:|tel:|/(?![/\\])|#)", re.IGNORECASE)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(SAFE_LINK.match(url))


_MARKDOWN = _Markdown("js-default", {"html": False, "breaks": True, "linkify": True})


@lru_cache(maxsize=512)
def as_html(text: str) -> str:
    """Render Markdown. HTML in it stays text, and links of other schemes are not links."""
    return str(_MARKDOWN.render(text))


def widget_script(options: Mapping[str, Any]) -> str:
    style = re.sub(r"\s+", " ", _static("widget.css"))
    values = f"const STYLE = {json.dumps(style)}, SERVER_OPTIONS = {json.dumps(options)};"
    return f"(() => {{\n{values}\n{_static('widget.js')}}})();\n"


def demo_page(address: str) -> str:
    return _static("demo.html").replace("{address}", html.escape(address))


def console_files() -> dict[str, tuple[str, str]]:
    """Return each file's content and type, by name. The reports' style is the console's too."""
    found = [
        *(files(__package__) / "static" / "console").iterdir(),
        files("askalike.reports") / "page.css",
    ]
    kinds = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
    return {
        file.name: (file.read_text("utf-8"), f"{kinds[suffix]}; charset=utf-8")
        for file in found
        if (suffix := file.name.rpartition(".")[2]) in kinds
    }


def _static(name: str) -> str:
    return (files(__package__) / "static" / name).read_text("utf-8")
