import os
import socket
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent

BANK = {
    "card_arrival": ["where is my card", "my card has not arrived", "when will the card come"],
    "change_pin": ["how do I change my pin", "I want a new pin number", "reset my pin"],
    "exchange_rate": ["what is the exchange rate", "how many euros for a dollar", "fx rates today"],
}
TEXTS = [text for texts in BANK.values() for text in texts]
LABELS = [label for label, texts in BANK.items() for _ in texts]


def run(program, *arguments, cwd=ROOT, stdin="", **variables):
    """Run an installed command. The result's `output` joins both streams."""
    result = subprocess.run(
        [BIN / program, *map(str, arguments)],
        cwd=cwd,
        input=stdin,
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
        timeout=300,
    )
    result.output = result.stdout + result.stderr
    return result


def succeed(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.output[-3000:]
    return result


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result
