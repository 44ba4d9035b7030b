"""`NeighborPolicy` beside TED, each alone with `RulePolicy`, on generated stories with detours.

With --project, also on that Rasa project's own stories and test stories.
"""

import argparse
import random
import tempfile
import time
import warnings
from pathlib import Path

from common import print_row, seconds
from rasa.core.policies.ensemble import DefaultPolicyPredictionEnsemble
from rasa.core.policies.rule_policy import RulePolicy
from rasa.core.policies.ted_policy import TEDPolicy
from rasa.core.training import load_data
from rasa.engine.graph import ExecutionContext, GraphSchema
from rasa.engine.storage.local_model_storage import LocalModelStorage
from rasa.engine.storage.resource import Resource
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.log_utils import configure_structlog
from rasa_runs import dump

from askalike_rasa import NeighborPolicy

TASKS, CHATS = 12, 6


def task(number, choose):
    """Up to three questions, with a branch at each."""
    turns, path = [(f"task_{number}", f"utter_ask_{number}_")], ""
    for depth in range(1 + number % 3):
        reply = choose.choice(["affirm", "deny"])
        path += reply[0]
        last = depth == number % 3 or reply == "deny"
        turns.append((reply, f"utter_{'done' if last else 'ask'}_{number}_{path}"))
        if last:
            break
    return turns


def chat(number):
    return f"chat_{number}", f"utter_chat_{number}"


def with_detours(turns, choose, chance):
    mixed = turns[:1]
    for turn in turns[1:]:
        while choose.random() < chance:
            mixed.append(chat(choose.randrange(CHATS)))
        mixed.append(turn)
    return mixed


def generate(folder):
    """Training stories have few detours. Test stories have many, and up to three tasks."""
    choose = random.Random(0)
    paths = sorted({tuple(task(n, choose)) for n in range(TASKS) for _ in range(100)})
    train = [list(path) for path in paths] + [[chat(n)] for n in range(CHATS)]
    train += [with_detours(list(choose.choice(paths)), choose, 0.3) for _ in range(30)]
    test = [
        with_detours(
            [t for p in choose.sample(paths, choose.randint(1, 3)) for t in p], choose, 0.4
        )
        for _ in range(60)
    ]
    for path, told in ((folder / "data/s.yml", train), (folder / "tests/test_s.yml", test)):
        steps = [[s for i, a in turns for s in ({"intent": i}, {"action": a})] for turns in told]
        dump(
            path,
            version="3.1",
            stories=[{"story": f"s{n}", "steps": s} for n, s in enumerate(steps)],
        )
    intents, actions = (
        sorted(set(names)) for names in zip(*(t for s in train for t in s), strict=True)
    )
    responses = {action: [{"text": action}] for action in actions}
    dump(folder / "domain.yml", version="3.1", intents=intents, responses=responses)


def trained(kind, options, trackers, domain, scratch):
    config, storage = {**kind.get_default_config(), **options}, LocalModelStorage(Path(scratch))
    parts = config, storage, Resource(kind.__name__), ExecutionContext(GraphSchema({}))
    cost = seconds(lambda: kind.create(*parts).train(trackers, domain))
    return kind.load(*parts), cost


def score(policy, rules, tests, domain):
    """Replay each test story, and predict each action from the true past."""
    right, times, ensemble = [], [], DefaultPolicyPredictionEnsemble()
    for story in tests:
        tracker = DialogueStateTracker("test", domain.slots)
        for event in story.events:
            if isinstance(event, ActionExecuted) and tracker.events:
                start = time.perf_counter()
                own = policy.predict_action_probabilities(
                    tracker, domain, rule_only_data=rules._get_rule_only_data()
                )
                times.append(time.perf_counter() - start)
                for attempt in range(2):
                    both = [own, rules.predict_action_probabilities(tracker, domain)]
                    best = ensemble.combine_predictions(both, tracker, domain)
                    action = domain.action_names_or_texts[best.max_confidence_index]
                    if attempt or action != tracker.active_loop_name or action == event.action_name:
                        break
                    tracker.reject_action(action)  # as `rasa test` does: the form gave way
                right.append(action == event.action_name)
                event.hide_rule_turn = best.hide_rule_turn
            tracker.update(event, domain)
    return len(right), 100 * sum(right) / len(right), 1000 * sorted(times)[len(times) // 2]


def compare(name, project, epochs):
    domain = Domain.load(project / "domain.yml")
    trackers = load_data(str(project / "data"), domain)
    tests = [
        t
        for p in project.glob("tests/test_*.yml")
        for t in load_data(str(p), domain, augmentation_factor=0)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        rules, _ = trained(RulePolicy, {}, trackers, domain, scratch)
        ted = {"epochs": epochs, "max_history": 5, "constrain_similarities": True, "random_seed": 0}
        for kind, options in ((NeighborPolicy, {}), (TEDPolicy, ted)):
            policy, cost = trained(kind, options, trackers, domain, scratch)
            print_row(name, kind.__name__, cost, *score(policy, rules, tests, domain))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", type=Path, help="a clone of RasaHQ/financial-demo, say")
    parser.add_argument("--epochs", type=int, default=40, help="TED's, as in financial-demo")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    configure_structlog(40)
    print_row("stories", "policy", "training, s", "actions", "right, %", "prediction p50, ms")
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch))
        compare("generated", Path(scratch), options.epochs)
    if options.project:
        compare(options.project.name, options.project, options.epochs)


if __name__ == "__main__":
    main()
