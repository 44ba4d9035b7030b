"""A trained model that keeps up with the files and with what is taught."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace

from askalike.catalog import Catalog
from askalike.conversation.context import conditions_in
from askalike.conversation.interpreter import Interpreter, Topic
from askalike.matching.matcher import Matcher
from askalike.matching.text import OUT_OF_SCOPE, same_text_key
from askalike.teaching.knowledge import Knowledge, Known, knowledge_of

logger = logging.getLogger(__name__)

REWORDED = 0.8
Pair = tuple[str, str]


class LiveModel:
    """Each new interpreter is built off the reply's path, and then swapped in."""

    def __init__(self, trained: Interpreter) -> None:
        self.trained = self.interpreter = trained
        self.knowledge: Knowledge | None = None
        self._slots: Collection[str] = ()
        self.catalog = Catalog()
        self._seen: Known | None = None
        self._trained_pairs: list[Pair] = []
        self._answers: dict[str, str] = {}
        """The last answer seen for each entry's first question."""
        self._pairs: dict[Pair, None] = {}

    def follow(self, paths: Sequence[str], slots: Collection[str]) -> Knowledge:
        if self.knowledge is None:
            self._slots, self._trained_pairs = slots, self.trained.matcher.snapshot_.pairs()
            self._pairs = dict.fromkeys(self._trained_pairs)
            self.knowledge = knowledge_of(paths)
            self.knowledge.follow(self._update)
        return self.knowledge

    def _update(self, known: Known) -> None:
        if known is not self._seen:
            self._seen = known
            try:
                self._learn(known)
            except Exception as error:
                logger.error("The latest changes are not live (%r). Run `rasa train`.", error)

    def _learn(self, known: Known) -> None:
        catalog, trained = known.catalog, self.trained.topics
        topics = {label: topic for label, topic in trained.items() if not topic.is_entry}
        topics.setdefault(OUT_OF_SCOPE, Topic())
        for entry in catalog.entries.values():
            topics[entry.id] = Topic(True, entry.title, conditions_in(entry.fields, self._slots))
        # A new intent needs rules, and so a training.
        wanted = dict.fromkeys((e.text, e.label) for e in catalog.examples if e.label in topics)
        self._answers |= {entry.title: entry.answer for entry in catalog.entries.values()}
        gone = self._keep_trained(known, wanted, topics)
        matcher = _taught(self.interpreter.matcher, self._pairs, wanted)
        if replaced := self._reworded(matcher, gone, wanted, catalog):
            remaining = {pair: None for pair in wanted if pair[1] not in replaced}
            matcher, wanted = _taught(matcher, wanted, remaining), remaining
        private = known.lessons.customers_words
        self._pairs, self.catalog = wanted, catalog
        self.interpreter = replace(self.trained, matcher=matcher, topics=topics, private=private)

    def _keep_trained(
        self, known: Known, wanted: dict[Pair, None], topics: dict[str, Topic]
    ) -> dict[str, list[str]]:
        """Add the trained examples that stay though the files lack them. Return deleted entries'.

        A deleted entry stays, so that its question gets an apology and not its sibling's answer.
        Intents stay if they came from elsewhere, such as another importer.
        """
        missing = defaultdict(list)
        for text, label in self._trained_pairs:
            if (text, label) not in wanted:
                missing[label].append(text)
        still_there = {label for text, label in self._trained_pairs if (text, label) in wanted}
        gone = {}
        for label, texts in missing.items():
            lost = [text for text in texts if same_text_key(text) not in known.catalog.by_text]
            if not self.trained.topic(label).is_entry:
                if label not in known.rasa_files.label_set:
                    taught_out = known.difference.removed
                    wanted |= {
                        (t, label): None
                        for t in lost
                        if (same_text_key(t), label) not in taught_out
                    }
            elif label not in still_there and lost == texts:
                name = f"{label} (deleted)" if label in topics else label
                topics[name], gone[name] = self.trained.topic(label), lost
                wanted |= dict.fromkeys((text, name) for text in lost)
        return gone

    def _reworded(
        self,
        matcher: Matcher,
        gone: dict[str, list[str]],
        wanted: Collection[Pair],
        catalog: Catalog,
    ) -> set[str]:
        """Return the deleted entries that live on, under a like question or the same answer."""
        trained = {text for text, _ in self._trained_pairs} if gone else set()
        fresh = {label for text, label in wanted if text not in trained}
        if not gone or not fresh:
            return set()
        matches = matcher.match_many([texts[0] for texts in gone.values()], gone, topics=False)
        nearest = (
            (name, n) for name, m in zip(gone, matches, strict=True) for n in m.neighbors[:1]
        )
        alike = {name for name, n in nearest if n.label in fresh and n.similarity >= REWORDED}
        answers = {catalog.entries[label].answer for label in fresh & catalog.entries.keys()}
        return alike | {name for name in gone if self._answers.get(gone[name][0]) in answers}


def _taught(matcher: Matcher, has: Collection[Pair], wanted: Collection[Pair]) -> Matcher:
    new, old = [pair for pair in wanted if pair not in has], defaultdict(list)
    for text, label in has:
        if (text, label) not in wanted:
            old[label].append(text)
    matcher = copy(matcher)
    if new:
        matcher.add([text for text, _ in new], [label for _, label in new], warn=False)
    for label, texts in old.items():
        matcher.remove(texts, label)
    return matcher
