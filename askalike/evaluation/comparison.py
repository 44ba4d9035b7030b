"""Measuring several methods on the same messages."""

import multiprocessing
import resource
import statistics
import sys
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from askalike.catalog import Example
from askalike.encoders.cache import text_key
from askalike.encoders.transformer import usable_cores
from askalike.errors import AskalikeError
from askalike.evaluation.contrasts import Contrast, contrasts
from askalike.evaluation.methods import Method
from askalike.evaluation.metrics import coverage_curve, summarize
from askalike.evaluation.outcomes import Outcome, fitted_on, folds, require_held_out, tested
from askalike.maps import pca_map, tsne_map, within_frame
from askalike.matching.matcher import Matcher
from askalike.matching.text import OUT_OF_SCOPE
from askalike.matching.threads import single_threaded
from askalike.progress import progress
from askalike.vectors import evenly

ENOUGH_HELD_OUT, MAX_HELD_OUT = 1000, 3000
TIMED_MESSAGES = 50
MAPPED_LABELS, MAPPED_EXAMPLES = 10, 20

Split = tuple[Sequence[Example], Sequence[Example]]


@dataclass(frozen=True)
class Result:
    method: Method
    summary: dict[str, Any]
    curve: list[tuple[float, float]]
    latency_ms: float
    memory_mb: float
    contrasts: dict[str, Contrast]
    maps: dict[str, list[list[float]]]


def splits_of(examples: Sequence[Example], test: Sequence[Example] | None) -> list[Split]:
    """Without a test set, take folds until enough messages are held out."""
    if test and all(example.label == OUT_OF_SCOPE for example in test):
        raise AskalikeError("The test file has only out-of-scope messages. Add some with answers.")
    if test:
        return [(examples, test)]
    splits: list[Split] = []
    for kept, held in folds(examples):
        splits.append((kept, evenly(held, MAX_HELD_OUT)))
        if sum(len(split[1]) for split in splits) >= ENOUGH_HELD_OUT:
            break
    return require_held_out(splits)


def mapped_examples(examples: Sequence[Example]) -> list[Example]:
    """Choose some examples of the largest labels: more colours could not be told apart."""
    sizes = Counter(example.label for example in examples).most_common(MAPPED_LABELS)
    by_label = ([e for e in examples if e.label == label] for label, _ in sizes)
    return [example for own in by_label for example in own[:MAPPED_EXAMPLES]]


def compare(
    methods: Sequence[Method], splits: Sequence[Split], mapped: Sequence[str]
) -> tuple[list[Result], dict[str, str]]:
    """Return the results, best first, and why each of the others could not run."""
    # A process for each, so that one's memory is not counted as another's.
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["askalike.evaluation.preload"])

    def apart(method: Method) -> Result:
        with ProcessPoolExecutor(1, processes) as worker:
            return worker.submit(measure, method, splits, mapped).result()

    results, skipped = [], {}
    with (
        ThreadPoolExecutor(min(usable_cores(), 4)) as threads,
        progress(len(methods), "Comparing", "methods") as bar,
    ):
        for method, future in [(method, threads.submit(apart, method)) for method in methods]:
            try:
                results.append(future.result())
            except AskalikeError as error:
                skipped[str(method)] = str(error)
            except BaseException:
                threads.shutdown(cancel_futures=True)
                raise
            bar.update()
    if not results:
        raise AskalikeError(next(reversed(skipped.values())))
    return sorted(
        results, key=lambda r: (-(r.summary["accuracy"] or 0), -r.summary["mcc"])
    ), skipped


def measure(method: Method, splits: Sequence[Split], mapped: Sequence[str]) -> Result:
    peaks, outcomes = [_peak_mb()], list[Outcome]()
    for kept, held in splits:
        matcher = fitted_on(Matcher(method.encoder, measure=method.measure), kept)
        seen = set(matcher.snapshot_.encoder.tuning.get("seen", ()))
        if 2 * sum(text_key(example.text) in seen for example in held) > len(held):
            raise AskalikeError("It was tuned on these messages. Measure it with another --test.")
        outcomes += tested(matcher, held)
        peaks.append(_peak_mb())
    times = [_seconds_to_match(matcher, o.example.text) for o in outcomes[-TIMED_MESSAGES:]]
    return Result(
        method,
        summarize(outcomes),
        coverage_curve(outcomes),
        1000 * statistics.median(times),
        peaks[1] - peaks[0],
        contrasts(matcher),
        _maps(matcher, mapped) if mapped else {},
    )


def _seconds_to_match(matcher: Matcher, text: str) -> float:
    """The processor's time, since other methods run meanwhile."""
    start = time.process_time()
    matcher.match(text)
    return time.process_time() - start


def _peak_mb() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


@single_threaded()
def _maps(matcher: Matcher, texts: Sequence[str]) -> dict[str, list[list[float]]]:
    space = matcher.snapshot_.index.space
    points = space.points(texts, matcher.snapshot_.encoder.encode(texts))
    flat = pca_map(points)
    maps = {"PCA": flat, "t-SNE": tsne_map(space.similarities(points, points), flat)}
    return {name: np.round(within_frame(places), 3).tolist() for name, places in maps.items()}
