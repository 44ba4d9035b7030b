"""Finding and masking personal details."""

import re

EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
PHONE = re.compile(r"(?<![\w-])\+?\(?\d(?:[\s().-]{0,2}\d){6,14}(?!\w)")
# Wider than PHONE: to mask too much costs little, and numbers are often typed against a word.
_LONG_NUMBER = re.compile(r"\+?\(?(?<!\d)\d(?:[\s()./\u2010-\u2015-]{0,3}\d){6,}")
_DATE = re.compile(r"((19|20)\d\d[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-](19|20)\d\d)( \d\d?)?")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d ?[A-Z0-9]{4}(?: ?\d{4}){2,6}(?: ?\d{1,3})?\b", re.IGNORECASE)
MIN_CARD_DIGITS = 13


def masked(text: str) -> str:
    """Replace email addresses, and phone, card and account numbers."""
    return _LONG_NUMBER.sub(_mask_number, _IBAN.sub("<account>", EMAIL.sub("<email>", text)))


def _mask_number(found: re.Match[str]) -> str:
    if _DATE.fullmatch(found[0]):
        return found[0]
    is_card = sum(map(str.isdigit, found[0])) >= MIN_CARD_DIGITS and found[0][0] not in "+0"
    return "<card>" if is_card else "<phone>"
