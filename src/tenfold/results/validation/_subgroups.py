"""Discrimination and calibration within each level of a column."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tenfold.arrays import BoolArray
from tenfold.data import SubgroupColumn
from tenfold.results._predictions import CellResult
from tenfold.results.metrics import BootstrapSamples, get_metric
from tenfold.results.validation._calibration import Calibration, compute_calibration
from tenfold.results.validation._estimate import Estimate
from tenfold.results.validation._risks import get_event_mask, has_risks


@dataclass(frozen=True, kw_only=True)
class SubgroupPerformance:
    """The performance of one cell on the tested rows of one level.

    Attributes
    ----------
    level : None for the rows whose value is missing.
    row_count, event_count : Distinct rows. `event_count` is None for more than two classes.
    calibration : None without probabilities, or for more than two classes.
    """

    level: str | None
    row_count: int
    event_count: int | None
    roc_auc: Estimate
    calibration: Calibration | None


def compute_subgroup_performance(
    result: CellResult, column: SubgroupColumn, seed: int, *, bootstrap: bool = True
) -> Iterator[SubgroupPerformance]:
    """Yield each level that has a tested row. Without `bootstrap`, ROC AUC has no interval."""
    codes, is_binary = column.get_codes(result.row_indices), len(result.classes) == 2
    for code, level in [*enumerate(column.levels), (-1, None)]:
        if not (codes == code).any():
            continue
        subset = _select_predictions(result, codes == code)
        index = subset.evaluation_index
        yield SubgroupPerformance(
            level=level,
            row_count=index.count_rows(),
            event_count=index.count_rows(get_event_mask(index)) if is_binary else None,
            roc_auc=_estimate_roc_auc(subset, seed, bootstrap),
            calibration=compute_calibration(subset) if has_risks(subset) else None,
        )


def _estimate_roc_auc(result: CellResult, seed: int, bootstrap: bool) -> Estimate:
    metric = get_metric("roc_auc")
    score = metric.score(result)
    if not bootstrap or np.isnan(score):
        return Estimate(score)
    samples = BootstrapSamples.from_index(result.evaluation_index, seed)
    lower, upper = metric.compute_interval(result, samples)
    # In a small subgroup, all samples can have one score; that is no evidence of precision.
    return Estimate(score, lower, upper) if lower < upper else Estimate(score)


def _select_predictions(result: CellResult, mask: BoolArray) -> CellResult:
    """Return the predictions in `mask`, without the folds and repeats that become empty."""
    index, predictions = result.evaluation_index, result.fold_predictions
    fold_codes = index.expand_fold_values(np.arange(len(index.fold_repeat)))
    folds, test_sizes = np.unique(fold_codes[mask], return_counts=True)
    subset_index = replace(
        index,
        row_indices=index.row_indices[mask],
        truth=index.truth[mask],
        groups=None if index.groups is None else index.groups[mask],
        fold_bounds=np.r_[0, test_sizes.cumsum()],
        fold_repeat=np.unique(index.fold_repeat[folds], return_inverse=True)[1],
        train_sizes=index.train_sizes[folds],
    )
    subset_predictions = replace(
        predictions,
        prediction=predictions.prediction[mask],
        proba=None if predictions.proba is None else predictions.proba[mask],
        score=None if predictions.score is None else predictions.score[mask],
        fit_time=predictions.fit_time[folds],
        predict_time=predictions.predict_time[folds],
        extras={},
    )
    return CellResult(subset_index, subset_predictions)
