"""`FaqImporter`: adds the FAQ tables to Rasa's data, with the domain and rules that serve them."""

import copy
import json
from functools import cached_property
from pathlib import Path
from typing import Any

from rasa.shared.core.domain import Domain
from rasa.shared.core.events import UserUttered
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.core.training_data.structures import RuleStep, StoryGraph
from rasa.shared.importers.rasa import RasaFileImporter
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from askalike import names
from askalike.catalog import Catalog
from askalike.conversation.context import conditions_in
from askalike.matching.text import OUT_OF_SCOPE
from askalike.reading.sources import read_catalog, require_distinct_names
from askalike_rasa.problems import ConfigError, plain_errors, require_known_options

RULES = {
    names.FAQ_INTENT: names.ANSWER_ACTION,
    names.CLARIFY_INTENT: names.CLARIFY_ACTION,
    names.DECLINE_INTENT: names.DECLINE_ACTION,
    names.HANDOFF_INTENT: names.HANDOFF_ACTION,
    OUT_OF_SCOPE: names.DECLINE_ACTION,
}
INTERRUPTIONS = [names.FAQ_INTENT, names.CLARIFY_INTENT, names.HANDOFF_INTENT]
"""A form must not take these for a slot's value. Names and emails land in `nlu_fallback`."""
DEFAULT_EXAMPLES = {
    # Never learned: they tell the classifier, and Rasa's validation, that the intent is in use.
    names.CLARIFY_INTENT: ["(askalike is unsure)", "(askalike has suggestions)"],
    names.HANDOFF_INTENT: [
        "talk to a person",
        "can I speak to a human?",
        "I want a real agent",
        "put me through to someone from your team",
    ],
}


class FaqImporter(RasaFileImporter):  # type: ignore[misc]
    def __init__(
        self,
        config_file: str | None = None,
        domain_path: str | None = None,
        training_data_paths: list[str] | str | None = None,
        require_faq: bool = True,
    ) -> None:
        super().__init__(config_file, domain_path, training_data_paths)
        for importer in self.get_config().get("importers") or []:
            if str(importer.get("name")).endswith(type(self).__name__):
                require_known_options(type(self).__name__, importer, ["name", "require_faq"])
        paths = training_data_paths or []
        self._paths = [_relative(path) for path in ([paths] if isinstance(paths, str) else paths)]
        self._require_faq = require_faq

    def get_nlu_data(self, language: str | None = "en") -> TrainingData:
        return self._all_examples

    @cached_property
    def _all_examples(self) -> Any:
        data, catalog = self._own_examples, self._catalog
        if self._require_faq and self._paths and not catalog.entries:
            raise ConfigError(
                f"There is no FAQ in {', '.join(self._paths)}. Add a table such as faq.csv with "
                'the header "question,answer", or set "require_faq: false" under FaqImporter.'
            )
        with plain_errors():
            require_distinct_names(catalog, data.intents)
        slots = [slot.name for slot in self._own_domain.slots]
        messages = []
        for example in catalog.examples:
            entry = catalog.entries.get(example.label)
            message = Message.build(example.text, names.FAQ_INTENT if entry else example.label)
            if entry:
                conditions = conditions_in(entry.fields, slots)
                about = {"id": entry.id, "title": entry.title, "conditions": conditions}
                # As one string: Rasa copies and hashes each message dozens of times.
                message.set(names.PARSE_KEY, json.dumps(about))
            messages.append(message)
        for intent, texts in DEFAULT_EXAMPLES.items():
            if intent not in data.intents and not self._own_domain.is_empty():
                messages += [Message.build(text, intent) for text in texts]
        return data.merge(TrainingData(messages))

    def get_domain(self) -> Domain:
        if self._own_domain.is_empty():
            return self._own_domain
        own = copy.deepcopy(self._own_domain.as_dict())
        for form in (own.get("forms") or {}).values():
            ignored = form.get("ignored_intents") or []
            ignored = [ignored] if isinstance(ignored, str) else ignored
            form["ignored_intents"] = list(dict.fromkeys([*ignored, *INTERRUPTIONS]))
        listed = set(self._catalog.labels) - self._catalog.entries.keys()
        listed |= self._own_examples.intents & {OUT_OF_SCOPE}
        slot = {"type": "any", "initial_value": self._paths, "mappings": []}
        added = {
            "intents": [*INTERRUPTIONS, *sorted(listed)],
            "entities": [{names.ENTRY_ENTITY: {"influence_conversation": False}}],
            "slots": {names.DATA_SLOT: slot},
            "actions": sorted(set(RULES.values())),
        }
        merged = Domain.merge_domain_dicts(added, own)
        merged.pop("duplicates", None)
        return Domain.from_dict(merged)

    def get_stories(self, exclusion_percentage: int | None = None) -> StoryGraph:
        """Add a rule for each of askalike's intents that no rule of the builder's mentions."""
        graph = super().get_stories(exclusion_percentage)
        if self._own_domain.is_empty():
            return graph
        handled = {
            event.intent_name
            for step in graph.story_steps
            for event in step.events
            if isinstance(step, RuleStep) and isinstance(event, UserUttered)
        }
        told = {getattr(e, "intent_name", None) for step in graph.story_steps for e in step.events}
        domain = self.get_domain()
        rules = [
            {"rule": f"askalike: {intent}", "steps": [{"intent": intent}, {"action": action}]}
            for intent, action in RULES.items()
            if intent not in handled
            and intent in domain.intents
            and (intent != OUT_OF_SCOPE or intent not in told)
        ]
        steps = YAMLStoryReader(domain).read_from_parsed_yaml({"rules": rules})
        return graph.merge(StoryGraph(steps))

    @cached_property
    def _own_domain(self) -> Any:
        return super().get_domain()

    @cached_property
    def _own_examples(self) -> Any:
        return super().get_nlu_data()

    @cached_property
    def _catalog(self) -> Catalog:
        with plain_errors():
            return read_catalog([p for p in self._paths if Path(p).exists()], tables_only=True)


def _relative(path: str) -> str:
    """A model must work wherever the project is checked out."""
    absolute = Path(path).absolute()
    return str(absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else path)
