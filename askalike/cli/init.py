"""`askalike init`."""

import importlib.util
import shlex
from pathlib import Path

from askalike.cli import options as shared

NEEDS_RASA = (
    "Rasa is not installed here: it runs on Python 3.10 only. Install askalike under Python 3.10, "
    "for example in an environment made by `uv venv --python 3.10`."
)


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "init", run)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--faq", type=Path, metavar="FILE", help="(default: the example shop)")


def run(options: shared.Options) -> None:
    """make a working bot project, around your own FAQ if given"""
    from askalike.project import create_project

    create_project(options.folder, options.faq)
    print(
        f"Made a bot in {options.folder}. Next:\n\n"
        f"  cd {shlex.quote(str(options.folder))}\n"
        "  askalike serve\n\n"
        "Or, to chat in the terminal:\n\n"
        "  export RASA_TELEMETRY_ENABLED=false\n"
        "  rasa train\n"
        "  rasa shell -i 127.0.0.1"
    )
    if not has_rasa():
        shared.note(f"\n{NEEDS_RASA}")


def has_rasa() -> bool:
    return importlib.util.find_spec("rasa") is not None
