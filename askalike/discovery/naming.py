"""Keywords and a name for each cluster."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from askalike.discovery.clusters import Clusters
from askalike.encoders.preprocessing import NEGATIONS
from askalike.imports import import_without_tensorflow
from askalike.matching.text import words

KEYWORDS, CANDIDATES, LONGEST_NAME = 8, 10, 4
CHATTER = frozenset(
    "hi hello hey please pls thanks thank need want wanted like know tell help i'm i'd i've i'll "
    "it's what's that's there's im yeah yes um uh ok okay just got let looking trying link".split()
)
TELLING = frozenset("top up back off out name call move show empty full amount first last".split())
"""Stop words to spaCy, but not to a support desk."""


def describe(
    members: Sequence[Sequence[str]], clusters: Clusters
) -> tuple[list[list[str]], list[str]]:
    """Return each cluster's keywords, and a name that no other has."""
    import_without_tensorflow("spacy")
    from spacy.lang.en.stop_words import STOP_WORDS

    dull = (STOP_WORDS - TELLING) | CHATTER
    counts = [Counter(p for text in own for p in _phrases(text, dull)) for own in members]
    everywhere = Counter[str]()
    for own in counts:
        everywhere.update(own)
    total = sum(map(len, members))
    keywords, candidates = [], []
    for own, texts in zip(counts, members, strict=True):
        # Common here, and rare elsewhere.
        scores = {
            phrase: count / len(texts) * math.log(1 + total / everywhere[phrase])
            for phrase, count in own.most_common(400)
            if count > 1 or len(texts) < 6
        }
        ranked = sorted(scores, key=lambda phrase: (-scores[phrase], phrase))
        keywords.append([phrase for phrase in ranked if " " not in phrase][:KEYWORDS])
        phrases = [phrase for phrase in ranked if " " in phrase][:CANDIDATES]
        pairs = [" ".join(keywords[-1][:size]) for size in (1, 2, 3) if keywords[-1]]
        candidates.append(list(dict.fromkeys([*phrases, *pairs])) or [texts[0][:40]])
    return keywords, _names(candidates, counts, clusters)


def _phrases(text: str, dull: set[str]) -> set[str]:
    found = set()
    for clause in re.split(r"<\w+>|[.,;:!?()]", text[:400]):
        tokens = words(clause)
        telling = [at for at, word in enumerate(tokens) if _tells(word, dull)]
        for place, start in enumerate(telling):
            for end in telling[place : place + LONGEST_NAME]:
                if end - start < LONGEST_NAME:
                    found.add(" ".join(tokens[start : end + 1]))
            if start and tokens[start - 1] in NEGATIONS:
                found.add(" ".join(tokens[start - 1 : start + 1]))
    return found


def _tells(word: str, dull: set[str]) -> bool:
    return len(word) > 1 and word not in dull and "'" not in word and not word.isdigit()


def _names(
    candidates: list[list[str]], counts: list[Counter[str]], clusters: Clusters
) -> list[str]:
    """Of the phrases that stand out, take the one nearest in meaning to the whole cluster."""
    points = clusters.points([phrase for own in candidates for phrase in own])
    blocks = np.split(points, np.cumsum([len(own) for own in candidates])[:-1])
    names: dict[str, None] = {}
    for own, used, block, center in zip(candidates, counts, blocks, clusters.centers, strict=True):
        # Keywords in a row read worse than what customers really wrote.
        fits = block @ center - [0.1 * (not used[p]) + 0.02 * p.count(" ") for p in own]
        ranked = [own[at] for at in np.argsort(-fits, kind="stable")]
        free = (name for name in ranked if name not in names)
        names[next(free, f"{ranked[0]} {len(names) + 1}")] = None
    return list(names)
