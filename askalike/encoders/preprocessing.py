"""From a text to its words, on spaCy."""

import html
import re
import unicodedata
from dataclasses import dataclass, fields
from functools import cache, cached_property
from threading import Lock
from typing import Any

from askalike.encoders.spec import Spec
from askalike.errors import AskalikeError, require_extra
from askalike.imports import import_without_tensorflow

NEGATIONS = frozenset(
    "no not n't nt never none nobody nothing nowhere noone neither nor cannot without "
    "nicht kein keine keinen keinem keiner nie niemals nichts ohne nein "
    "nunca nada nadie ni sin tampoco ningún ninguna ne n' pas jamais rien non sans aucun aucune "
    "mai niente senza nessuno não nem sem nenhum niet geen nooit niets zonder".split()
)
MAX_REMEMBERED_WORDS = 50_000
_TAG = re.compile(
    r"<(script|style)\b[^<>]*>[^<]*</\1>|</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>|<!--[^<>]*-->", re.I
)
_RUN_OF_MARKS = re.compile(r"([^\w\s]{8})[^\w\s]+")
_ACCENTED_LATIN = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øØłŁđĐ\u0131ßæÆœŒ", [*"oOlLdDi", "ss", "ae", "AE", "oe", "OE"], strict=True))
)


def without_html(text: str) -> str:
    return html.unescape(_TAG.sub(" ", text))


def folded_to_ascii(text: str) -> str:
    """Take the accents off Latin letters. Other scripts, which this would erase, stay whole."""
    bare = _ACCENTED_LATIN.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


@dataclass(frozen=True)
class Preprocessor:
    """Each switch that is on names something to normalise or to take out."""

    lowercase: bool = True
    html: bool = True
    punctuation: bool = True
    ascii: bool = True
    stop_words: bool = False
    lemmas: bool = False
    language: str = "en"

    @classmethod
    def from_spec(cls, spec: Spec, **defaults: bool) -> "Preprocessor":
        usual = {step: defaults.get(step, getattr(cls, step)) for step in STEPS}
        steps = {step: spec.switch(step, default) for step, default in usual.items()}
        preprocessor = cls(language=spec.options.get("language", cls.language), **steps)
        preprocessor.words("so that a missing language or table shows at once")
        return preprocessor

    def words(self, text: str) -> list[str]:
        text = text.encode(errors="replace").decode()
        text = without_html(text) if self.html else text
        text = unicodedata.normalize("NFC", text).replace("\u2019", "'")
        text = _RUN_OF_MARKS.sub(r"\1", text)  # spaCy's time grows with the square of a run
        tokens = _tokenizer(self.language)(text.lower() if self.lowercase else text)
        kept = [token.text for token in tokens if not self._drops(token)]
        if self.lemmas:
            kept = ["not" if word == "n't" else self._lemmas.get(word, word) for word in kept]
            kept = [word.lower() for word in kept] if self.lowercase else kept
        return [w if w.isascii() else folded_to_ascii(w) for w in kept] if self.ascii else kept

    def _drops(self, token: Any) -> bool:
        return bool(
            token.is_space
            or (self.punctuation and token.is_punct)
            or (self.stop_words and token.is_stop and token.lower_ not in NEGATIONS)
        )

    @cached_property
    def _lemmas(self) -> Any:
        require_extra("vectors", "spacy_lookups_data", "Finding lemmas")
        from spacy.lookups import load_lookups

        try:
            return load_lookups(self.language, ["lemma_lookup"]).get_table("lemma_lookup")
        except ValueError as error:
            problem = f'spaCy has no table of lemmas for "{self.language}". Set lemmas=false.'
            raise AskalikeError(problem) from error


OPTIONS = tuple(field.name for field in fields(Preprocessor))
STEPS = tuple(option for option in OPTIONS if option != "language")


class _Tokenizer:
    """spaCy remembers each word that it sees. A server must not, so this starts afresh at times."""

    def __init__(self, language: str) -> None:
        self._language, self._lock = language, Lock()
        self._renew()

    def __call__(self, text: str) -> Any:
        with self._lock:
            if len(self._nlp.vocab) > MAX_REMEMBERED_WORDS:
                self._renew()
            return self._nlp.tokenizer(text)

    def _renew(self) -> None:
        try:
            self._nlp = import_without_tensorflow("spacy").blank(self._language)
        except ImportError as error:
            raise AskalikeError(
                f'spaCy cannot split the language "{self._language}" ({error}). Give a code such '
                "as language=de, or language=xx for any language."
            ) from error


_tokenizer = cache(_Tokenizer)
