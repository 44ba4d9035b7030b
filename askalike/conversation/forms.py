"""Telling a question from the value that a form has asked for."""

import re

from askalike.matching.match import Match
from askalike.matching.text import folded, words

FREE_TEXT_SLOT = re.compile(
    "complain|descri|message|issue|problem|feedback|comment|detail|reason|note|summary|text|"
    "question|request|review|subject"
)
_OPENER = r"(?:(?:wait|sorry|hi|oh|ok|okay|but|and|also|btw|by the way|actually|hang on|hold on|"
_OPENER += r"first|before that|quick question|one more thing|just wondering|um+|hm+)\W+)*"
_ASKS = re.compile(
    _OPENER + r"(?:(?:what|where|when|which|who)(?:'?s\b| \w*\s?\w*\s?(?:is|are|do|does|did|can|"
    r"could|will|would|should|if|happens|about)\b)|how\b|why\b|"
    r"(?:can|could|do|does|did|is|are|will|would|should|may|am|have|has) "
    r"(?:i|you|u|we|it|there|my|your|the|this|that|they|someone|a|an)\b|"
    r"(?:is|are) (?!not\b|still\b)|"
    r"(?:please )?(?:tell me|explain)\b|i(?: want| need| would like|'d like) to know\b|"
    r"i(?: was|'m| am) wondering\b|any (?:chance|way|idea)\b)"
)
_VALUE = re.compile(r"\S@\S|\d\d|[a-z]\d|^\d+\s| at \w+ dot |\b(?:street|road|lane|avenue)$")
_GIVES_VALUE = re.compile(r"^(?:my \w+(?: \w+)? is|it'?s|it is|this is|i'?m|i am|call me)\b")
SURE = 0.5


def interrupts_form(match: Match, free_text: bool) -> bool:
    """Is this a question for the FAQ? A complaint reads like one, so only its form can tell."""
    text = folded(match.text).strip()
    asks = bool(_ASKS.match(text))
    if free_text:
        one_sentence = not re.search(r"[.!?]\s+\w", re.sub(f"^{_OPENER}", "", text))
        return one_sentence and (asks or text.endswith("?"))
    if asks and "@" not in text:
        return True
    if _VALUE.search(text) or (_GIVES_VALUE.match(text) and len(words(text)) < 7):
        return False
    if text.endswith("?") or len(words(text)) > 4:
        return match.decision != "decline"
    return match.decision == "answer" and match.confidence >= SURE and not _is_name(match)


def _is_name(match: Match) -> bool:
    """ "Bill Price" sits near the FAQ on prices, but is written as a name."""
    return match.reason != "exact" and match.text.istitle()
