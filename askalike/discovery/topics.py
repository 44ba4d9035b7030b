"""From an archive to described topics."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from askalike.discovery.cleaning import cleaned_message, cleaned_reply
from askalike.discovery.clustering import UNASSIGNED, largest_group
from askalike.discovery.clusters import Clusters, Placed, find_clusters
from askalike.discovery.naming import describe
from askalike.encoders import Encoder
from askalike.entities import find_entities
from askalike.errors import AskalikeError
from askalike.matching.matcher import Matcher
from askalike.matching.text import MAX_MESSAGE_LENGTH, same_text_key
from askalike.progress import blocks
from askalike.reading.archives import Message
from askalike.reading.dates import parse_dates
from askalike.vectors import evenly

logger = logging.getLogger(__name__)

DESCRIBED, EXAMPLES, REPLIES, TRIED_ON_BOT, SEARCHED_FOR_ENTITIES = 300, 15, 40, 20, 60
SAME_REPLY, COVERED = 0.6, 0.6
_DEFLECTION = re.compile(r"\b(DM|direct message|private message|PM us)", re.IGNORECASE)
_MAY_HOLD_ENTITY = re.compile(
    r"\d|[$£€]|\w [A-Z][a-z]|(?i:minute|hour|day|week|month|year|dollar|euro|pound)"
)


@dataclass(frozen=True)
class Topic:
    id: int
    name: str
    keywords: list[str]
    size: int
    examples: list[str]
    """The most typical first."""
    entities: dict[str, list[str]] = field(default_factory=dict)
    answer: str | None = None
    answer_support: int = 0
    """How many of the sampled replies say much the same."""
    covered_by: str | None = None
    answered: float | None = None
    """The share that the existing bot answers."""
    months: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Distinct:
    """An archive's cleaned messages, each once, in an order that does not depend on the file's."""

    texts: list[str]
    of_row: list[int | None]

    @classmethod
    def of(cls, messages: Sequence[Message]) -> "Distinct":
        keys: list[str] = []
        spelled: dict[str, str] = {}
        for block in blocks(len(messages), 2000, "Cleaning"):
            for text in (cleaned_message(message.text) for message in messages[block]):
                keys.append(key := same_text_key(text))
                spelled[key] = min(text, spelled.get(key, text))
        spelled.pop("", None)
        if not spelled:
            raise AskalikeError("Only greetings, handles and links are there. Give real messages.")
        places = {key: at for at, key in enumerate(sorted(spelled))}
        return cls([spelled[key] for key in places], [places.get(key) for key in keys])


@dataclass(frozen=True)
class Discovery:
    topics: list[Topic]
    assignments: list[int | None]
    """For each row of the archive."""
    clusters: Clusters
    texts: list[str]
    placed: Placed

    def last_months(self, count: int) -> list[str]:
        """Return up to so many months in a row, to the last one with a message."""
        seen = np.array([month for topic in self.topics for month in topic.months], "datetime64[M]")
        return (
            np.arange(seen.min(), seen.max() + 1)[-count:].astype(str).tolist() if len(seen) else []
        )


def discover(
    messages: Sequence[Message],
    encoder: Encoder,
    count: int | None = None,
    algorithm: str = "agglomerative",
    bot: Matcher | None = None,
) -> Discovery:
    distinct = Distinct.of(messages)
    copies = np.bincount([at for at in distinct.of_row if at is not None])
    clusters, placed = find_clusters(distinct.texts, copies, encoder, count, algorithm)
    return _described(messages, distinct, clusters, placed, bot)


def assign(messages: Sequence[Message], saved: Clusters, bot: Matcher | None = None) -> Discovery:
    """Put new messages into saved clusters, which keep their ids and names."""
    distinct = Distinct.of(messages)
    return _described(messages, distinct, saved, saved.place(distinct.texts), bot)


def _described(
    messages: Sequence[Message],
    distinct: Distinct,
    clusters: Clusters,
    placed: Placed,
    bot: Matcher | None,
) -> Discovery:
    found = placed.clusters.tolist()
    assignments = [
        None if at is None or found[at] == UNASSIGNED else found[at] for at in distinct.of_row
    ]
    texts, rows = defaultdict(list), defaultdict(list)
    for at in np.argsort(-placed.fits, kind="stable").tolist():
        texts[found[at]].append(distinct.texts[at])
    for row, number in enumerate(assignments):
        rows[number].append(row)
    numbers = sorted(number for number in rows if number is not None)
    members = [evenly(texts[number], DESCRIBED) for number in numbers]
    keywords, names = (
        describe(members, replace(clusters, centers=clusters.centers[numbers]))
        if numbers
        else ([], [])
    )
    if not clusters.names:
        clusters = replace(clusters, names=names)
    months, topics = _months(messages), []
    for block in blocks(len(numbers), 1, "Describing", "clusters"):
        for number, own, keys in zip(numbers[block], members[block], keywords[block], strict=True):
            replies = sorted(messages[row].reply for row in rows[number] if messages[row].reply)
            dated = Counter(months[row] for row in rows[number] if months[row])
            topics.append(
                Topic(
                    number,
                    clusters.names[number],
                    keys,
                    len(rows[number]),
                    _examples(texts[number]),
                    _entities(own),
                    *_answer(replies, clusters),
                    *_coverage(own, bot),
                    dict(sorted(dated.items())),
                )
            )
    return Discovery(topics, assignments, clusters, distinct.texts, placed)


def _examples(by_fit: list[str]) -> list[str]:
    """The most typical, then a range of phrasings. The fringe is too often another topic's."""
    core = by_fit[: max(3, len(by_fit) * 2 // 3)]
    return [*sorted(core[:3], key=len), *evenly(core[3:], EXAMPLES - 3)]


def _entities(texts: list[str]) -> dict[str, list[str]]:
    likely = [text[:400] for text in texts if _MAY_HOLD_ENTITY.search(text)]
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for entities in find_entities(evenly(likely, SEARCHED_FOR_ENTITIES)):
        for entity in entities:
            found[entity.kind][entity.text] += 1
    return {kind: [text for text, _ in seen.most_common(5)] for kind, seen in sorted(found.items())}


def _answer(replies: list[str], clusters: Clusters) -> tuple[str | None, int]:
    cleaned = list(filter(None, map(cleaned_reply, evenly(replies, 3 * REPLIES))))
    useful = evenly([r for r in cleaned if not _DEFLECTION.search(r)] or cleaned, REPLIES)
    if not useful:
        return None, 0
    group = largest_group(clusters.points([r[:MAX_MESSAGE_LENGTH] for r in useful]), SAME_REPLY)
    return useful[group[0]], len(group)


def _coverage(texts: list[str], bot: Matcher | None) -> tuple[str | None, float | None]:
    if bot is None:
        return None, None
    matches = bot.match_many(evenly(texts, TRIED_ON_BOT), topics=False)
    labels = Counter(match.label for match in matches if match.decision == "answer")
    share = labels.total() / len(matches)
    return (labels.most_common(1)[0][0] if share >= COVERED else None), round(share, 2)


def _months(messages: Sequence[Message]) -> list[str]:
    try:
        dates = parse_dates([(message.date, message.source) for message in messages])
    except AskalikeError as error:
        logger.warning("%s Going on without the dates.", error)
        return [""] * len(messages)
    return [day.isoformat()[:7] if day else "" for day in dates]
