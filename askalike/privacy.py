"""Finding and masking personal details."""

import re

EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
PHONE = re.compile(r"(?<![\w-])\+?\(?\d(?:[\s().-]{0,2}\d){6,14}(?!\w)")

# For masking, all is wider: to mask too much costs little, and people type in many ways.
LONG_NUMBER = re.compile(r"\+?\(?(?<!\d)\d(?:[\s()./\u2010-\u2015-]{0,3}\d){6,}")
_SPACED_EMAIL = re.compile(
    r"(?<![\w.+-])[\w.+-]+ ?(?:@ |[(\[]at[)\]] ?)[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"
)
_GROUPED_CARD = re.compile(r"(?<!\d)\d{4}(?:[\W_]{1,5}\d{4}){3}(?!\d)")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d ?[A-Z0-9]{4}(?: ?\d{4}){2,6}(?: ?\d{1,3})?\b", re.IGNORECASE)
_DATE = r"(?:(?:19|20)\d\d[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-](?:19|20)\d\d)"
_TIME, _ROUND, _TO = r"[012]?\d\.[0-5][05]", r"[1-9]\d{0,2}00", r" ?[\u2013-] ?"
_HARMLESS = re.compile(
    rf"\(?(?:{_DATE}(?: \d\d?|{_TO}{_DATE})?|{_TIME}{_TO}{_TIME}|{_ROUND}{_TO}{_ROUND})"
)
MIN_CARD_DIGITS = 13


def masked(text: str) -> str:
    """Replace email addresses, and phone, card and account numbers."""
    text = _SPACED_EMAIL.sub("<email>", EMAIL.sub("<email>", text))
    text = LONG_NUMBER.sub(_mask_number, _IBAN.sub("<account>", text))
    return _GROUPED_CARD.sub("<card>", text)


def masked_outside_links(text: str) -> str:
    """For an agent's reply, where a link's long number is a help page's."""
    parts = re.split(r"(https?://[^\s?#@]+(?!\S*@))", text)
    return "".join(part if at % 2 else masked(part) for at, part in enumerate(parts))


def _mask_number(found: re.Match[str]) -> str:
    if _HARMLESS.fullmatch(found[0]):
        return found[0]
    is_card = sum(map(str.isdigit, found[0])) >= MIN_CARD_DIGITS and found[0][0] not in "+0"
    return "<card>" if is_card else "<phone>"
