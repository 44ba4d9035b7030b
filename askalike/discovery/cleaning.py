"""Taking out of a message what says nothing of its topic."""

import re
from collections.abc import Callable

from askalike.encoders.preprocessing import without_html
from askalike.matching.text import MAX_MESSAGE_LENGTH
from askalike.privacy import masked, masked_outside_links
from askalike.writing.cells import storable

_HANDLE = re.compile(r"(?<![\w@.])(?:^RT )?@\w+(?: ?['\u2019]s\b)?:?")
_LINK = re.compile(r"\b(?:https?://|www\.|pic\.twitter\.com/)\S+", re.IGNORECASE)
_NAME = r"(?-i:[A-Z])[\w'.-]*"
_HELLO = (
    r"(?:hi+|hello|hey+|hiya|dear|greetings|good (?:morning|afternoon|evening|day))\b"
    r"(?: (?:there|team|all|guys|everyone|support|sir|madam|or|customer|service)\b){0,4}"
)
_PAUSE = r"[\s,!.:;\u2013\u2014-]*"
_GREETING = re.compile(rf"^\W*(?:{_HELLO}(?:(?: {_NAME}){{1,3}}(?= ?[,!.:\n]))?{_PAUSE})+", re.I)
_BARE_GREETING = re.compile(rf"^\W*(?:{_HELLO}(?: {_NAME}\W*$)?{_PAUSE})+", re.I)
# The customer's name, in a reply's courtesy: "Sorry about that, James!"
_ADDRESSED = re.compile(
    r"^((?i:[^.!?,\n]{0,30}(?:sorry|thank|apolog|welcome|oh no|glad|happy to|question))"
    r"[^.!?,\n]{0,60}(?=,)|Thanks|Thank you|Sorry),? [A-Z][a-z]+(?: [A-Z][a-z]+)?(?=[.!?])"
)
_QUOTED = re.compile(r"\n>.*")
_INTRODUCTION = re.compile(r"(?i:\b(my name is|my name's)) [A-Z][\w'-]+(?: [A-Z][\w'-]+)?")
_THANKS = (
    r"(?:(?:kind|best|warm|many|with) )?(?:regards|wishes|thanks?(?: you)?(?: so much| a lot)?"
    r"(?: in advance)?|thx|cheers|sincerely|respectfully|best|"
    r"yours(?: sincerely| faithfully| truly)?)"
)
_SIGNATURE = re.compile(
    r"\n(?:-- ?\n|On [^\n]{5,150} wrote:|-{3,} ?Original Message)[\s\S]*"  # or a quoted mail
    r"|\bSent from my [\w ]{2,25}\W*$"
    rf"|\n{_THANKS}[,.!]*(?:\n[^\n?]{{0,60}}){{0,6}}$"
    rf"|(?<=[.?!,]) {_THANKS}[,.!]*(?: {_NAME}){{0,3}}\W{{0,5}}$"
    r"| (?-i:Thanks|Thank you|Cheers)[.!]*$"
    rf"|(?<=[\s.!?])(?:\^|(?<=[.!?] )[~*\u2013\u2014-] ?){_NAME}$",
    re.IGNORECASE,
)


def cleaned_message(text: str) -> str:
    """Return "" if nothing is left."""
    plain = _essence(_LINK.sub(" ", text[: 10 * MAX_MESSAGE_LENGTH]), masked)
    plain = " ".join(_QUOTED.sub("", plain).split())
    has_word = re.search(r"[^\W\d_]", re.sub(r"<\w+>", "", plain))
    return plain[:MAX_MESSAGE_LENGTH].strip() if has_word else ""


def cleaned_reply(text: str) -> str:
    """An answer keeps its links and its lines."""
    plain = _ADDRESSED.sub(r"\1", _essence(text[: 10 * MAX_MESSAGE_LENGTH], masked_outside_links))
    return plain[:1].upper() + plain[1:]


def _essence(text: str, mask: Callable[[str], str]) -> str:
    text = re.sub(r"<br ?/?>|</p>|</div>", "\n", storable(text))
    text = _INTRODUCTION.sub(r"\1 <name>", _HANDLE.sub(" ", mask(without_html(text))))
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
    # If nothing else follows, what looked like a name was the message: "Hi Card Declined."
    text = _GREETING.sub("", text).strip() or _BARE_GREETING.sub("", text).strip()
    for _ in ("the quoted mail", "the signature before it"):
        text = _SIGNATURE.sub("", text).strip()
    return text
