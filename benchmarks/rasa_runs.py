"""Running Rasa's and askalike's commands for the benchmarks."""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import requests
import yaml

BIN = Path(sys.executable).parent
os.environ["RASA_TELEMETRY_ENABLED"] = "false"
os.environ["ASKALIKE_CONSOLE_TOKEN"] = CONSOLE_TOKEN = secrets.token_hex(16)

UNLIMITED = {
    "askalike_rasa.WidgetChannel": {"messages_per_minute": 10**9, "requests_per_minute": 10**9}
}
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
    if os.waitstatus_to_exitcode(status) not in ((0, 1) if "check" in arguments else (0,)):
        sys.exit((cwd / "log").read_text()[-3000:])
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return str(probe.getsockname()[1])


@contextmanager
def running(folder, *command):
    port = free_port()
    process = subprocess.Popen(
        [BIN / command[0], *command[1:], "--port", port],
        cwd=folder,
        env={**os.environ, "SANIC_HOST": "127.0.0.1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        process.url = f"http://127.0.0.1:{port}"
        with socket.socket() as probe:
            while probe.connect_ex(("127.0.0.1", int(port))):
                assert process.poll() is None, command
                time.sleep(0.2)
        yield process
    finally:
        process.kill()
        process.wait()


def console(server, call, **fields):
    return _post(f"{server.url}/console/api/{call}", CONSOLE_TOKEN, fields)


def ask(server, text):
    """Return the bot's first reply, in a new conversation."""
    base = f"{server.url}/webhooks/askalike"
    token = _post(f"{base}/conversations", "", {})["token"]
    return _post(f"{base}/messages", token, {"text": text})["replies"][0]["text"]


def _post(url, token, body):
    response = requests.post(url, json=body, headers={"Authorization": f"Bearer {token}"})
    assert response.ok, response.text
    return response.json()
