"""Run the benchmarks one after another. Each prints a table of docs/benchmarks.md."""

import subprocess
import sys
from pathlib import Path

from common import arguments

SCRIPTS = {
    "rasa_nlu": ["{data}"],
    "peers": ["{data}"],
    "scale": ["{data}"],
    "accuracy": ["{data}"],
    "methods": ["{data}"],
    "transforms": ["{data}", "--split", "test"],
    "policy": [],
    "conversation": ["{data}"],
    "serving": [],
    "discovery": ["{data}"],
    "console": ["{data}"],
    "interfaces": ["{data}"],
}
WITH_PYTORCH = ("peers", "discovery")


def main():
    parser = arguments(__doc__)
    parser.add_argument("--peers-python", default=sys.executable)
    parser.add_argument("--only", nargs="+", choices=SCRIPTS, default=SCRIPTS)
    options, failed = parser.parse_args(), []
    for name in options.only:
        print(f"\n## {name}.py\n", flush=True)
        python = options.peers_python if name in WITH_PYTORCH else sys.executable
        given = [part.format(data=options.data.resolve()) for part in SCRIPTS[name]]
        if subprocess.run([python, Path(__file__).with_name(f"{name}.py"), *given]).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
