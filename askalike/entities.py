"""Places, prices and durations, through spaCy."""

import importlib.util
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from askalike.errors import AskalikeError
from askalike.imports import import_without_tensorflow

TRAINED_PIPELINES = ("en_core_web_md", "en_core_web_sm", "en_core_web_lg")
KINDS = {"GPE": "place", "LOC": "place", "MONEY": "price", "price": "price", "duration": "duration"}
_UNITS = ["second", "minute", "min", "hour", "hr", "day", "week", "fortnight", "month", "year"]
_MONEY = ["pound", "quid", "dollar", "buck", "euro", "cent", "gbp", "usd", "eur"]


@dataclass(frozen=True)
class Entity:
    kind: str
    text: str
    start: int
    end: int


def find_entities(texts: Iterable[str], pipeline: str = "auto") -> Iterator[list[Entity]]:
    """Rules find prices and durations. Places need a trained pipeline."""
    for doc in _with_rules(pipeline).pipe(texts):
        yield [
            Entity(KINDS[span.label_], span.text, span.start_char, span.end_char)
            for span in doc.ents
            if span.label_ in KINDS
        ]


def installed_pipeline(with_vectors: bool = False) -> str | None:
    names = [name for name in TRAINED_PIPELINES if not (with_vectors and name.endswith("_sm"))]
    return next((name for name in names if importlib.util.find_spec(name)), None)


def load_pipeline(name: str, exclude: Iterable[str] = ()) -> Any:
    """Load a spaCy pipeline by name or path. "auto" is a trained one if installed, else "blank"."""
    spacy = import_without_tensorflow("spacy")
    chosen = (installed_pipeline() or "blank") if name == "auto" else name
    try:
        return spacy.blank("en") if chosen == "blank" else spacy.load(chosen, exclude=list(exclude))
    except OSError as error:
        raise AskalikeError(
            f'The spaCy pipeline "{name}" is not installed. Run `python -m spacy download {name}`, '
            "or give the path of its folder."
        ) from error


@cache
def _with_rules(name: str) -> Any:
    nlp = load_pipeline(name, ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer"])
    number = {"LIKE_NUM": True}
    unit = {"LOWER": {"IN": [word + end for word in _UNITS for end in ("", "s")]}}
    money = {"LOWER": {"IN": [word + end for word in _MONEY for end in ("", "s")]}}
    kind_of_day = {"LOWER": {"IN": ["working", "business", "-"]}, "OP": "?"}
    patterns = {
        "price": [
            [{"IS_CURRENCY": True}, number],
            [number, {"IS_CURRENCY": True}],
            [number, money],
        ],
        "duration": [[number, kind_of_day, unit], [{"LOWER": {"IN": ["a", "an"]}}, unit]],
    }
    ruler = nlp.add_pipe("entity_ruler", "askalike_rules", first=True)
    ruler.add_patterns([{"label": k, "pattern": p} for k, some in patterns.items() for p in some])
    return nlp
