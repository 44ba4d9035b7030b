"""What moving a stock Rasa project to askalike would change."""

import io
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from askalike.catalog import Catalog
from askalike.conversation.stories import UNSURE
from askalike.errors import AskalikeError
from askalike.matching.text import OUT_OF_SCOPE
from askalike.reading.rasa_yaml import ANNOTATION, annotated_texts, intent_blocks, read_yaml
from askalike.reading.sources import YAML_SUFFIXES, data_files
from askalike.reading.text import read_text

FEATURIZER, CLASSIFIER = "askalike_rasa.SentenceFeaturizer", "askalike_rasa.NeighborClassifier"
POLICY, IMPORTER = "askalike_rasa.NeighborPolicy", "askalike_rasa.FaqImporter"
REPLACED = frozenset(
    "DIETClassifier ResponseSelector FallbackClassifier SklearnIntentClassifier "
    "LogisticRegressionClassifier KeywordIntentClassifier MitieIntentClassifier "
    "CountVectorsFeaturizer LexicalSyntacticFeaturizer LanguageModelFeaturizer ConveRTFeaturizer "
    "SpacyFeaturizer MitieFeaturizer TEDPolicy UnexpecTEDIntentPolicy".split()
)
# What Rasa fills in when a section is empty, as far as it matters here.
DEFAULTS: dict[str, list[dict[str, Any]]] = {
    "pipeline": [
        {"name": "WhitespaceTokenizer"},
        {"name": "RegexFeaturizer"},
        {"name": "DIETClassifier"},
        {"name": "EntitySynonymMapper"},
        {"name": "FallbackClassifier", "threshold": 0.3},
    ],
    "policies": [{"name": "MemoizationPolicy"}, {"name": "RulePolicy"}, {"name": "TEDPolicy"}],
}


@dataclass
class Migration:
    config: str = ""
    changes: list[str] = field(default_factory=list)
    orphaned_entities: dict[str, int] = field(default_factory=dict)
    """Entities that only DIET extracted, with their numbers of annotations."""
    fallback_threshold: float | None = None


def plan_migration(project: Path, catalog: Catalog) -> Migration:
    path = project / "config.yml"
    if not path.is_file():
        raise AskalikeError(f"{path} does not exist. Give the folder of a Rasa 3 project.")
    read_yaml(path)  # for its error messages
    yaml = YAML()  # keeps the builder's comments and order
    yaml.indent(sequence=4, offset=2)
    config, plan = yaml.load(read_text(path)) or {}, Migration()
    for section, default in DEFAULTS.items():
        steps = config.get(section) or [dict(step) for step in default]
        if not isinstance(steps, list) or not all(
            isinstance(s, dict) and "name" in s for s in steps
        ):
            raise AskalikeError(f'{path}: start each item under "{section}" with "- name:".')
        config[section] = steps
    _move_pipeline(config["pipeline"], annotated_entities(project / "data"), catalog, plan)
    _move_policies(config["policies"], plan)
    if catalog.entries and not _find(config.get("importers") or [], IMPORTER):
        others = [i for i in config.get("importers") or [] if _name(i) != "RasaFileImporter"]
        config["importers"] = [*others, {"name": IMPORTER}]
        plan.changes.append("Add FaqImporter, for the FAQ table.")
    text = io.StringIO()
    yaml.dump(config, text)
    plan.config = text.getvalue()
    return plan


def annotated_entities(folder: Path) -> Counter[str]:
    found: Counter[str] = Counter()
    for path in (path for path in data_files(folder) if path.suffix.lower() in YAML_SUFFIXES):
        for text in (
            text for block in intent_blocks(path) for text in annotated_texts(path, block)
        ):
            for _, note in ANNOTATION.findall(text):
                named = re.findall(r'^\(([^:)]+)|"entity"\s*:\s*"([^"]+)"', note)
                found.update("".join(groups) for groups in named)
    return found


def _move_pipeline(
    steps: list[Any], entities: Counter[str], catalog: Catalog, plan: Migration
) -> None:
    diet, fallback = _find(steps, "DIETClassifier"), _find(steps, "FallbackClassifier")
    if fallback:
        plan.fallback_threshold = float(fallback.get("threshold", 0.3))
    extracts = diet and diet.get("entity_recognition", True) and entities
    if extracts and not _find(steps, "CRFEntityExtractor"):
        plan.orphaned_entities = dict(entities.most_common())
        steps.insert(steps.index(diet), {"name": "CRFEntityExtractor"})
        plan.changes.append("Add CRFEntityExtractor, for the entities that DIET extracted.")
    _drop_replaced(steps, plan)
    if not _find(steps, CLASSIFIER):
        keeps = {"keep_out_of_scope_intent": True} if OUT_OF_SCOPE in catalog.labels else {}
        steps += [] if _find(steps, FEATURIZER) else [{"name": FEATURIZER}]
        steps.append({"name": CLASSIFIER, **keeps})
        plan.changes.append("Add SentenceFeaturizer and NeighborClassifier.")


def _move_policies(steps: list[Any], plan: Migration) -> None:
    if _find(steps, "TEDPolicy") and not _find(steps, POLICY):
        steps.append({"name": POLICY})
        plan.changes.append("Add NeighborPolicy.")
    _drop_replaced(steps, plan)
    rules = _find(steps, "RulePolicy")
    if rules and _find(steps, POLICY) and float(rules.get("core_fallback_threshold", 0)) >= UNSURE:
        del rules["core_fallback_threshold"]
        plan.changes.append("Drop core_fallback_threshold: it would overrule sound predictions.")


def _drop_replaced(steps: list[Any], plan: Migration) -> None:
    if dropped := [at for at, step in enumerate(steps) if _name(step) in REPLACED]:
        plan.changes.append(f"Drop {', '.join(dict.fromkeys(_name(steps[at]) for at in dropped))}.")
    for at in reversed(dropped):
        del steps[at]


def _find(steps: list[Any], name: str) -> Any:
    return next((step for step in steps if _name(step) == name.split(".")[-1]), None)


def _name(step: Any) -> str:
    return str(step["name"]).split(".")[-1]
