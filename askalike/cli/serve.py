"""`askalike serve`."""

import os
import signal
import socket
import sys
from pathlib import Path

from askalike.cli import options as shared
from askalike.cli.init import NEEDS_RASA, has_rasa
from askalike.errors import AskalikeError


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "serve", run)
    parser.add_argument("--port", type=int, default=5005, metavar="N", help="(default: 5005)")
    parser.add_argument("--host", default="127.0.0.1", help="(default: 127.0.0.1)")
    parser.add_argument("--no-train", action="store_true", help="serve the latest model as it is")
    parser.add_argument("--debug", action="store_true", help="log all, customers' text too")


def run(options: shared.Options) -> None:
    """train if stale, then run Rasa, the actions, the widget and the console"""
    from askalike import models

    if not has_rasa():
        raise AskalikeError(NEEDS_RASA)
    if not options.no_train and not Path("config.yml").is_file():
        raise AskalikeError("There is no config.yml here. Make a bot with `askalike init DIR`.")
    listener = _reserve(options.host, options.port)  # first, so that a busy port fails at once
    os.environ["RASA_TELEMETRY_ENABLED"] = "false"
    if not options.no_train and models.is_stale(Path()):
        shared.note("Training...")
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the training ends too
        models.train(Path())
    shared.note("Loading the model...")
    host = f"[{options.host}]" if ":" in options.host else options.host
    address = f"http://{host}:{listener.getsockname()[1]}"
    listener.set_inheritable(True)
    # The engine never imports Rasa, so the server takes this process's place.
    arguments = [str(listener.fileno()), address, "debug" if options.debug else ""]
    os.execv(sys.executable, [sys.executable, "-m", "askalike_rasa.server", *arguments])


def _reserve(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=512)
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if getattr(error, "errno", 0) > 0 else error  # type: ignore[union-attr,arg-type]
        raise AskalikeError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port."
        ) from error
