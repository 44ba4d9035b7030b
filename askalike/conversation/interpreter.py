"""What a message means, given where the conversation stands."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from askalike.catalog import Fields
from askalike.conversation.choices import Choice, Offer, pick
from askalike.conversation.contact import find_contact, is_refusal
from askalike.conversation.context import is_switched_on
from askalike.conversation.follow_up import completed
from askalike.conversation.forms import FREE_TEXT_SLOT, interrupts_form
from askalike.matching.match import Match, Neighbor
from askalike.matching.matcher import Matcher
from askalike.matching.text import MAX_MESSAGE_LENGTH
from askalike.names import HANDOFF_INTENT
from askalike.vectors import Vectors

SURE_OF_SUGGESTION = 0.25
PRIVATE = "(taught from a customer's message)"


@dataclass(frozen=True)
class Topic:
    """What the bot knows of a label besides its examples."""

    is_entry: bool = False
    title: str = ""
    conditions: Fields = field(default_factory=dict)
    is_small_talk: bool = False
    """Small talk is never suggested, and gives way to other topics in the same message."""


@dataclass(frozen=True)
class Situation:
    context: Mapping[str, Any] = field(default_factory=dict)
    requested_slot: str | None = None
    offer: Offer = field(default_factory=Offer)
    suggested: Collection[str] = ()
    previous_question: tuple[str, str] | None = None
    """The text and label of the message just answered."""
    awaits_contact: bool = False


@dataclass(frozen=True)
class Reading:
    match: Match
    choice: Choice | None = None
    """The button that the message stands for, which then overrides the match."""


@dataclass(frozen=True)
class Interpreter:
    matcher: Matcher
    topics: Mapping[str, Topic]
    free_text_slots: Collection[str] | None = None
    private: Collection[str] = ()
    """Examples that are another customer's words, and so must stay out of this one's tracker."""

    def read(self, text: str, vector: Vectors | None, situation: Situation) -> Reading:
        """`vector` is the message's (1, d) row, if the matcher's encoder has made it already."""
        encoder = self.matcher.snapshot_.encoder
        vector = encoder.encode([text[:MAX_MESSAGE_LENGTH]]) if vector is None else vector
        off = self.switched_off(situation.context)
        (match,) = self.matcher.match_many([text], off, vector)
        if match.reason in ("too_long", "switched_off"):
            return Reading(match)
        if situation.awaits_contact and (find_contact(text) or is_refusal(text)):
            return Reading(match, Choice(text, f"/{HANDOFF_INTENT}"))
        if situation.offer.choices:
            if choice := pick(match, vector, situation.offer, encoder):
                return Reading(match, choice)
            if match.label in situation.suggested and self._confirms(match):
                match = replace(match, decision="answer", reason="suggested", suggestions=())
        if situation.requested_slot:
            return Reading(self._tidied(self._in_form(match, situation.requested_slot)))
        if situation.previous_question:
            match = completed(match, *situation.previous_question, self.matcher, off)
        return Reading(self._tidied(match))

    def switched_off(self, context: Mapping[str, Any]) -> set[str]:
        return {label for label, needs in self._gated.items() if not is_switched_on(needs, context)}

    @cached_property
    def _gated(self) -> dict[str, Fields]:
        return {label: topic.conditions for label, topic in self.topics.items() if topic.conditions}

    def topic(self, label: str) -> Topic:
        return self.topics.get(label) or Topic()

    def example_for(self, label: str, match: Match) -> str:
        """Return the label's example that was nearest, or failing that its first."""
        nearest = self._first_public(n.text for n in match.neighbors if n.label == label)
        title = nearest or self.topic(label).title
        return title or self._first_public(self.matcher.examples_of(label)) or label

    def public_neighbors(self, match: Match) -> list[Neighbor]:
        return [replace(n, text=PRIVATE) if n.text in self.private else n for n in match.neighbors]

    def _first_public(self, texts: Iterable[str]) -> str:
        return next((text for text in texts if text not in self.private), "")

    def _confirms(self, match: Match) -> bool:
        """Asked again in other words, a suggestion needs only a clear lead."""
        rival = match.ranking[1].confidence if len(match.ranking) > 1 else 0
        return match.reason == "unsure" and match.confidence >= max(SURE_OF_SUGGESTION, 2 * rival)

    def _in_form(self, match: Match, slot: str) -> Match:
        is_intent = not self.topic(match.label).is_entry and match.label != HANDOFF_INTENT
        if match.decision == "answer" and is_intent and not match.also:
            return match
        if self.free_text_slots is None:
            free_text = bool(FREE_TEXT_SLOT.search(slot.lower()))
        else:
            free_text = slot in self.free_text_slots
        wants_person = match.label == HANDOFF_INTENT and match.confidence > 0.9
        if wants_person or interrupts_form(match, free_text):
            if match.decision == "decline":  # as `nlu_fallback`, it would fill the slot
                return replace(match, decision="clarify")
            return match
        return replace(match, decision="decline", reason="slot_value", also=(), topics=())

    def _tidied(self, match: Match) -> Match:
        def serious(labels: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(label for label in labels if not self.topic(label).is_small_talk)

        topics = serious(match.topics) or match.topics[:1]
        return replace(match, suggestions=serious(match.suggestions), topics=topics)
