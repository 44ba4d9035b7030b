"""The command line's waiting time on the example bot, with the cache warm."""

import subprocess
from pathlib import Path

from common import median_ms, print_row
from rasa_runs import BIN


def askalike(arguments):
    command = [BIN / "askalike", *arguments]
    subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, check=True)


if __name__ == "__main__":
    for arguments in (["--help"], ["ask", "how much is postage"]):
        print_row(f"askalike {arguments[0]}, s", median_ms(askalike, [arguments] * 7) / 1000)
