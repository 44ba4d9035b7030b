"""Taking out of a message what says nothing of its topic."""

import re

from askalike.encoders.preprocessing import without_html
from askalike.matching.text import MAX_MESSAGE_LENGTH
from askalike.privacy import masked
from askalike.writing.cells import storable

_HANDLE = re.compile(r"(?<![\w@.])(?:^RT )?@\w+(?: ?['\u2019]s\b)?:?")
_LINK = re.compile(r"\b(?:https?://|www\.|pic\.twitter\.com/)\S+", re.IGNORECASE)
_NAME = r"(?-i:[A-Z])[\w'.-]*"
_GREETING = re.compile(
    r"^\W*(?:(?:hi+|hello|hey+|hiya|dear|greetings|good (?:morning|afternoon|evening|day))\b"
    rf"(?: (?:there|team|all|guys|everyone|support|sir|madam|or|customer|service)\b){{0,4}}"
    rf"(?:(?: {_NAME}){{1,3}}(?= ?[,!.:\n]))?[\s,!.:;\u2013\u2014-]*)+",
    re.IGNORECASE,
)
# The customer's name, in a reply's first sentence: "Sorry about that, James!"
_ADDRESSED = re.compile(r"^([^.!?,\n]{3,80}), [A-Z][a-z]+(?=[.!?])")
_INTRODUCTION = re.compile(r"(?i:\b(my name is|my name's)) [A-Z][\w'-]+(?: [A-Z][\w'-]+)?")
_THANKS = (
    r"(?:(?:kind|best|warm|many|with) )?(?:regards|wishes|thanks?(?: you)?(?: so much| a lot)?"
    r"(?: in advance)?|thx|cheers|sincerely|best|yours(?: sincerely| faithfully| truly)?)"
)
_SIGNATURE = re.compile(
    r"\n(?:-- ?\n|>|On [^\n]{5,150} wrote:|-{3,} ?Original Message)[\s\S]*"  # or a quoted mail
    r"|\bSent from my [\w ]{2,25}\W*$"
    rf"|\n{_THANKS}[,.!]*(?:\n[^\n?]{{0,60}}){{0,6}}$"
    rf"|(?<=[.?!,]) {_THANKS}[,.!]*(?: {_NAME}){{0,2}}\W{{0,5}}$"
    r"| (?-i:Thanks|Thank you|Cheers)[.!]*$"
    rf"|(?<=[\s.!?])(?:\^|(?<=[.!?] )[~*\u2013\u2014-] ?){_NAME}$",
    re.IGNORECASE,
)


def cleaned_message(text: str) -> str:
    """Return "" if nothing is left."""
    plain = " ".join(_essence(_LINK.sub(" ", text[: 10 * MAX_MESSAGE_LENGTH])).split())
    has_word = re.search(r"[^\W\d_]", re.sub(r"<\w+>", "", plain))
    return plain[:MAX_MESSAGE_LENGTH].strip() if has_word else ""


def cleaned_reply(text: str) -> str:
    """An answer keeps its links and its lines."""
    plain = _ADDRESSED.sub(r"\1", _essence(text[: 10 * MAX_MESSAGE_LENGTH]))
    return plain[:1].upper() + plain[1:]


def _essence(text: str) -> str:
    text = re.sub(r"<br ?/?>|</p>|</div>", "\n", storable(text))
    text = _HANDLE.sub(" ", masked(without_html(text)))
    text = _INTRODUCTION.sub(r"\1 <name>", text)
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
    for _ in ("the quoted mail", "the signature before it"):
        text = _SIGNATURE.sub("", text).strip()
    return _GREETING.sub("", text).strip()
