"""What Prometheus can read from `/metrics`."""

from prometheus_client import Counter, Histogram

DECISIONS = Counter("askalike_decisions", "Messages, by decision", ["decision"])
FEEDBACK = Counter("askalike_feedback", "Thumbs, by direction", ["helpful"])
REFUSALS = Counter("askalike_refusals", "Requests refused or failed, by status", ["status"])
TURN_SECONDS = Histogram("askalike_turn_seconds", "From a message's arrival to its saved replies")
