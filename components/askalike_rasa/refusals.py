"""Refusing a request, and reporting one that failed."""

import json
import logging
import traceback
from typing import Any

from askalike.web.pages import as_html
from askalike.web.settings import MAX_BODY_BYTES

logger = logging.getLogger(__name__)


class Refusal(Exception):
    def __init__(self, status: int, why: str, say: str = "", wait: int = 0) -> None:
        self.status, self.headers = status, {"Retry-After": str(wait)} if wait else {}
        self.body: dict[str, Any] = {"error": why}
        if say:
            self.body["replies"] = [{"text": say, "html": as_html(say), "buttons": []}]


def json_body(request: Any) -> dict[str, Any]:
    if len(request.body) > MAX_BODY_BYTES:
        raise Refusal(413, f"The body is over {MAX_BODY_BYTES} bytes.")
    try:
        body = json.loads(request.body or b"{}")
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise Refusal(400, "The body must be a JSON object.")
    return body


def log_failure(error: Exception) -> None:
    # Only the type and the place: an error's text can quote the customer.
    place = traceback.extract_tb(error.__traceback__)[-1]
    logger.error(
        "%s at %s:%s. Run with --debug for more.",
        type(error).__name__,
        place.filename,
        place.lineno,
    )
    logger.debug("The failure:", exc_info=error)
