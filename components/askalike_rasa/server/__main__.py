"""Started by `askalike serve`, with the listening socket that it opened."""

import logging
import os
import socket
import sys
import warnings

from askalike.errors import AskalikeError


def main(descriptor: str, address: str, debug: str) -> int:
    os.environ["RASA_TELEMETRY_ENABLED"] = "false"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    level = logging.DEBUG if debug else logging.WARNING
    logging.basicConfig(level=level, format="%(asctime)s %(levelname)s %(message)s")
    if not debug:
        warnings.showwarning = lambda *_, **__: None  # Rasa's libraries undo any filter
    from rasa.shared.exceptions import RasaException
    from rasa.utils.log_utils import configure_structlog

    from askalike_rasa.server.app import serve

    configure_structlog(level)  # unconfigured, it prints every message
    try:
        serve(socket.socket(fileno=int(descriptor)), address)
    except (AskalikeError, RasaException) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


try:
    sys.exit(main(*sys.argv[1:]))
except KeyboardInterrupt:
    sys.exit(130)
