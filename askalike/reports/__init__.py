"""Self-contained HTML reports."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from askalike.files import atomic_write


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{100 * share:.1f}%"


def write_report(path: Path, template: str, **values: Any) -> None:
    pages = Environment(
        loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined
    )
    pages.filters["percent"] = percent
    with atomic_write(path) as file:
        file.write(pages.get_template(template).render(values).encode(errors="replace"))
