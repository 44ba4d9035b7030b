"""What matching a message returns."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

Decision = Literal["answer", "clarify", "decline"]


@dataclass(frozen=True)
class Neighbor:
    """A stored example close to the message."""

    text: str
    label: Any
    similarity: float


@dataclass(frozen=True)
class Ranked:
    """A label, and the probability that answering with it is right."""

    label: Any
    confidence: float


@dataclass(frozen=True)
class Match:
    text: str
    decision: Decision
    label: Any
    """The best in-scope label, whatever the decision. None only if all are switched off."""
    confidence: float
    ranking: tuple[Ranked, ...] = ()
    neighbors: tuple[Neighbor, ...] = ()
    reason: str = ""
    """Why it was decided so: one of `decisions.REASONS`."""
    suggestions: tuple[Any, ...] = ()
    """The labels to offer as buttons."""
    also: tuple[Any, ...] = ()
    """Further topics in the same message, in order."""
    topics: tuple[Any, ...] = ()
    """With several topics: all that are sure enough to answer, in the message's order."""
    completed: str = ""
    """For a short follow-up: the whole question that it was taken for."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
