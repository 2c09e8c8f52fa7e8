"""Apply McNemar's test, DeLong's test and the jackknife to the predictions on one dataset."""

from collections.abc import Callable, Sequence

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.results._predictions import CellResult, EvaluationIndex
from tenfold.results.metrics import BootstrapSamples, Metric
from tenfold.stats import StatisticalTest
from tenfold.stats.inference import (
    PairResult,
    Placements,
    run_delong_test,
    run_jackknife_test,
    run_mcnemar_test,
)

# The first compatible test is the default.
SAMPLE_LEVEL_TESTS = (StatisticalTest.MCNEMAR, StatisticalTest.DELONG, StatisticalTest.JACKKNIFE)
# More rows or groups than this are partitioned at random into this many jackknife blocks.
MAX_JACKKNIFE_BLOCKS = 500


def get_incompatibility_reason(
    test: StatisticalTest, metric: Metric, index: EvaluationIndex
) -> str | None:
    """Return why `test` does not apply to `metric` and the splits, or None if it applies."""
    if test is StatisticalTest.JACKKNIFE:
        return None if metric.is_deterministic else f"does not compare times, such as {metric.name}"
    valid_metrics = ("accuracy", "error") if test is StatisticalTest.MCNEMAR else ("roc_auc",)
    if metric.name not in valid_metrics:
        return f"compares {' or '.join(valid_metrics)}, not {metric.name}"
    if index.groups is not None:
        return "needs independent rows, but the dataset has groups; use jackknife"
    if index.repeat_count > 1:
        return (
            f"needs each row to be tested once, not in {index.repeat_count} repeats; "
            "use corrected_t"
        )
    if test is StatisticalTest.DELONG:
        if index.positive_code is None:
            return "needs a positive class; use jackknife"
        is_positive = index.truth == index.positive_code
        positive_counts = np.add.reduceat(is_positive, index.fold_bounds[:-1])
        if np.minimum(positive_counts, index.test_sizes - positive_counts).min() < 2:
            return "needs two positive and two negative rows in every fold; use jackknife"
    return None


def build_pair_test(
    test: StatisticalTest,
    metric: Metric,
    results: Sequence[CellResult],
    oriented_scores: FloatArray,
) -> Callable[[int, int], PairResult]:
    """Return a function that tests two of `results`, given their indices.

    `oriented_scores` has the score of each result, negated if lower is better.
    """
    if test is StatisticalTest.MCNEMAR:
        is_correct = [result.prediction == result.truth for result in results]
        return lambda a, b: run_mcnemar_test(is_correct[a], is_correct[b])
    if test is StatisticalTest.DELONG:
        placements = [_compute_placements(result) for result in results]
        return lambda a, b: run_delong_test(placements[a], placements[b])
    samples = _build_jackknife_samples(results[0].evaluation_index)
    replicates = [metric.sign * metric.compute_sample_scores(result, samples) for result in results]
    return lambda a, b: run_jackknife_test(
        oriented_scores[a] - oriented_scores[b], replicates[a] - replicates[b]
    )


def _compute_placements(result: CellResult) -> list[Placements]:
    scores, boundaries = result.get_positive_scores(), result.evaluation_index.fold_bounds[1:-1]
    assert scores is not None
    is_positive = result.truth == result.evaluation_index.positive_code
    return list(
        map(
            Placements.from_scores,
            np.split(scores, boundaries),
            np.split(is_positive, boundaries),
            strict=True,
        )
    )


def _build_jackknife_samples(index: EvaluationIndex) -> BootstrapSamples:
    unit_codes, unit_count = index.sampling_units
    block_count = min(unit_count, MAX_JACKKNIFE_BLOCKS)
    block_by_unit = np.random.default_rng(0).permutation(unit_count) % block_count
    return BootstrapSamples(unit_codes=block_by_unit[unit_codes], weights=1 - np.eye(block_count))
