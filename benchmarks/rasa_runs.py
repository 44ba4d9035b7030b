"""Running Rasa's commands for the benchmarks."""

import os
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import yaml

BIN = Path(sys.executable).parent
os.environ["RASA_TELEMETRY_ENABLED"] = "false"

ASKALIKE_PIPELINE = [
    {"name": "askalike_rasa.SentenceFeaturizer"},
    {"name": "askalike_rasa.NeighborClassifier"},
]


def dump(path, **content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump(content, sort_keys=False, width=10_000))


def write_config(folder, **sections):
    dump(folder / "config.yml", recipe="default.v1", assistant_id="a", language="en", **sections)


def nlu_blocks(rows):
    texts = defaultdict(list)
    for text, label in rows:
        texts[label].append({"text": " ".join(text.split())})
    return [{"intent": label, "examples": examples} for label, examples in texts.items()]


def measure(program, *arguments, cwd):
    """Run a command, and return its wall seconds and its peak memory in MB."""
    start = time.perf_counter()
    with open(cwd / "log", "w") as log:
        process = subprocess.Popen([BIN / program, *arguments], cwd=cwd, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((cwd / "log").read_text()[-3000:])
    return time.perf_counter() - start, usage.ru_maxrss / 1024
