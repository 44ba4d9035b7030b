"""askalike's custom actions. Importing this package registers them with rasa_sdk."""

from askalike_actions.answer import AnswerFaq
from askalike_actions.clarify import Clarify
from askalike_actions.decline import Decline
from askalike_actions.handoff import Handoff
from askalike_actions.replies import offer

__all__ = ["AnswerFaq", "Clarify", "Decline", "Handoff", "offer"]
