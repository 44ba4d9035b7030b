"""A project's trained models."""

import subprocess
import sys
from pathlib import Path

from askalike.errors import AskalikeError

TRAINING_INPUTS = ("config.yml", "domain.yml", "domain/**/*", "data", "data/**/*")


def latest_model(project: Path) -> Path | None:
    return max(project.glob("models/*.tar.gz"), key=lambda p: p.stat().st_mtime, default=None)


def is_stale(project: Path) -> bool:
    model = latest_model(project)
    inputs = (path for pattern in TRAINING_INPUTS for path in project.glob(pattern))
    return model is None or any(path.stat().st_mtime > model.stat().st_mtime for path in inputs)


def train(project: Path) -> None:
    """Run `rasa train`. Its progress bars and its libraries' warnings are not shown."""
    split = (project / "domain").is_dir() and not (project / "domain.yml").exists()
    command = [sys.executable, "-m", "rasa", "train", "--quiet", *(["-d", "domain"] * split)]
    result = subprocess.run(command, cwd=project, capture_output=True, text=True)
    if result.returncode:
        cause = result.stdout.strip() or result.stderr.strip().rpartition("\n")[2]
        raise AskalikeError(f"{cause}\nTraining failed. Run `rasa train` to see all of its output.")
