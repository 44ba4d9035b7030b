"""BANKING77 with 10 examples an intent, through Rasa: askalike beside the default DIET pipeline."""

import json
import os
import tempfile
from pathlib import Path

from common import arguments, columns, medians_ms, print_row, read
from rasa_runs import ASKALIKE_PIPELINE, dump, measure, nlu_blocks, write_config


def parse_ms(folders, texts):
    import asyncio

    from rasa.core.agent import Agent
    from rasa.utils.log_utils import configure_structlog

    configure_structlog(40)
    agents, loop = [Agent.load(str(f / "models")) for f in folders], asyncio.new_event_loop()
    parsers = [lambda t, a=agent: loop.run_until_complete(a.parse_message(t)) for agent in agents]
    return medians_ms(parsers, texts)


def main():
    data = arguments(__doc__).parse_args().data
    train, test = read(data, "banking77/train_10"), read(data, "banking77/test")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ASKALIKE_CACHE"] = f"{scratch}/cache"  # so that every example is embedded
        rows = {}
        for name, pipeline in (("askalike", ASKALIKE_PIPELINE), ("DIET", None)):
            folder = Path(scratch) / name
            write_config(folder, pipeline=pipeline)
            dump(folder / "data/nlu.yml", version="3.1", nlu=nlu_blocks(train))
            dump(folder / "test.yml", version="3.1", nlu=nlu_blocks(test))
            cost = measure("rasa", "train", "nlu", cwd=folder)
            measure("rasa", "test", "nlu", "--nlu", "test.yml", "--no-plot", cwd=folder)
            report = json.loads((folder / "results/intent_report.json").read_text())
            rows[name] = [100 * report["weighted avg"]["recall"], *cost]
        # Last: a child's peak memory would include the TensorFlow that this loads.
        print_row("pipeline", "accuracy", "training, s", "peak MB", "parse p50, ms")
        parses = parse_ms([Path(scratch) / name for name in rows], columns(test)[0][::3])
        for (name, row), parse in zip(rows.items(), parses, strict=True):
            print_row(name, *row, parse)


if __name__ == "__main__":
    main()
