"""Sensitivity, specificity and predictive values, with Wilson intervals.

A percentile bootstrap would give a proportion of 0 or 1 an interval of zero width.
"""

from math import sqrt

import numpy as np
from scipy.special import ndtri

from tenfold.arrays import BoolArray, IntArray
from tenfold.results._predictions import NO_CLASS, CellResult
from tenfold.results.metrics import get_metric
from tenfold.results.validation._estimate import UPPER_QUANTILE, Estimate, compute_critical_value
from tenfold.results.validation._risks import get_event_mask

DIAGNOSTIC_METRICS = ("sensitivity", "specificity", "ppv", "npv")
_NORMAL_QUANTILE = float(ndtri(UPPER_QUANTILE))


def compute_diagnostic_accuracy(result: CellResult) -> dict[str, Estimate]:
    """Estimate each of `DIAGNOSTIC_METRICS` for two classes; NaN if its denominator is empty."""
    index = result.evaluation_index
    is_event, is_correct = get_event_mask(index), result.prediction == index.truth
    is_positive = result.prediction == index.positive_code
    is_negative = ~is_positive & (result.prediction != NO_CLASS)
    unit_codes, _ = index.sampling_units
    denominator_masks = (is_event, ~is_event, is_positive, is_negative)
    estimates = dict.fromkeys(DIAGNOSTIC_METRICS, Estimate())
    for name, mask in zip(DIAGNOSTIC_METRICS, denominator_masks, strict=True):
        if mask.any():
            row_count = index.count_rows(mask)
            sample_size = _compute_effective_size(is_correct[mask], unit_codes[mask], row_count)
            estimates[name] = _compute_wilson_interval(get_metric(name).score(result), sample_size)
    return estimates


def _compute_effective_size(is_correct: BoolArray, unit_codes: IntArray, row_count: int) -> float:
    """Return the size of an independent sample of equal precision, at most `row_count`."""
    proportion = float(is_correct.mean())
    unit_count = int(np.count_nonzero(np.bincount(unit_codes)))
    if unit_count in (1, row_count) or proportion in (0, 1):
        return unit_count
    residual_sums = np.bincount(unit_codes, is_correct - proportion)
    standard_error = float(np.linalg.norm(residual_sums)) / len(is_correct)
    variance = (standard_error * compute_critical_value(unit_count) / _NORMAL_QUANTILE) ** 2
    return min(proportion * (1 - proportion) / variance, row_count) if variance else row_count


def _compute_wilson_interval(proportion: float, sample_size: float) -> Estimate:
    weight = _NORMAL_QUANTILE**2 / sample_size
    center = (proportion + weight / 2) / (1 + weight)
    margin = sqrt(weight * proportion * (1 - proportion) + weight**2 / 4) / (1 + weight)
    return Estimate(proportion, max(center - margin, 0.0), min(center + margin, 1.0))
