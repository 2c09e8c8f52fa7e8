"""The calibration of predicted risks: slope, intercept, observed/expected ratio and curve.

All predictions of a cell are pooled. Intervals are cluster-robust over the groups or else the
rows, so the repeats of a row add no sample size.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.results._predictions import CellResult
from tenfold.results.validation._estimate import Estimate, compute_critical_value
from tenfold.results.validation._logistic import LogisticFit, fit_logistic
from tenfold.results.validation._risks import get_event_mask, get_risks

# Risks are clipped to [MIN_RISK, 1 - MIN_RISK], because 0 and 1 have no finite log-odds.
MIN_RISK = 1e-10
_FOUR_KNOT_QUANTILES, _THREE_KNOT_QUANTILES = (0.05, 0.35, 0.65, 0.95), (0.1, 0.5, 0.9)
_MIN_CLASS_SIZE_FOR_FOUR_KNOTS = 100
_CURVE_POINT_COUNT = 101
_HISTOGRAM_BIN_COUNT = 40


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """The calibration of one cell.

    Attributes
    ----------
    slope : The coefficient of the predicted log-odds in a logistic regression of the outcome.
    intercept : The intercept of that regression with the slope fixed at 1.
    observed_expected_ratio : The number of events over the sum of the risks.
    is_clipped : Whether `slope` and `intercept` depend on `MIN_RISK`.
    """

    slope: Estimate
    intercept: Estimate
    observed_expected_ratio: Estimate
    is_clipped: bool


class SmoothCurve(NamedTuple):
    """The observed frequency at each of `risks`, with a pointwise 95% band."""

    risks: FloatArray
    frequencies: FloatArray
    lower: FloatArray
    upper: FloatArray


def compute_calibration(result: CellResult) -> Calibration:
    risks, is_event = get_risks(result), get_event_mask(result.evaluation_index)
    unit_codes, unit_count = result.evaluation_index.sampling_units
    critical_value, log_odds = compute_critical_value(unit_count), _compute_log_odds(risks)
    design = _build_spline_basis(log_odds, np.empty(0))
    slope_fit = intercept_fit = None
    if _do_classes_overlap(log_odds, is_event):
        slope_fit = fit_logistic(design, is_event, unit_codes)
    if is_event.any() and not is_event.all():
        intercept_fit = fit_logistic(design[:, :1], is_event, unit_codes, offset=log_odds)
    return Calibration(
        slope=_estimate_last_coefficient(slope_fit, critical_value),
        intercept=_estimate_last_coefficient(intercept_fit, critical_value),
        observed_expected_ratio=_estimate_ratio(risks, is_event, unit_codes, critical_value),
        is_clipped=bool(risks.min() < MIN_RISK or risks.max() > 1 - MIN_RISK),
    )


def compute_smooth_calibration_curve(result: CellResult) -> SmoothCurve | None:
    """Regress the outcome on a restricted cubic spline of the predicted log-odds.

    The spline loses knots, down to a straight line, until its fit converges. Return None if the
    risks are constant or separate the classes.
    """
    index, risks = result.evaluation_index, get_risks(result)
    is_event, log_odds = get_event_mask(index), _compute_log_odds(risks)
    if not _do_classes_overlap(log_odds, is_event):
        return None
    unit_codes, unit_count = index.sampling_units
    knot_quantiles: list[tuple[float, ...]] = [_THREE_KNOT_QUANTILES, ()]
    min_class_size = min(index.count_rows(is_event), index.count_rows(~is_event))
    if min_class_size >= _MIN_CLASS_SIZE_FOR_FOUR_KNOTS:
        knot_quantiles.insert(0, _FOUR_KNOT_QUANTILES)
    for quantiles in knot_quantiles:
        knots = np.unique(np.quantile(log_odds, quantiles, method="inverted_cdf"))
        if fit := fit_logistic(_build_spline_basis(log_odds, knots), is_event, unit_codes):
            curve_risks = _select_curve_risks(risks)
            basis = _build_spline_basis(_compute_log_odds(curve_risks), knots)
            fitted = basis @ fit.coefficients
            variances = ((basis @ fit.covariance) * basis).sum(axis=1).clip(0)
            margins = compute_critical_value(unit_count) * np.sqrt(variances)
            return SmoothCurve(curve_risks, *expit([fitted, fitted - margins, fitted + margins]))
    return None


def compute_risk_histogram(result: CellResult) -> FloatArray:
    """Return the fraction of the predictions in each equal-width bin of risks from 0 to 1."""
    counts, _ = np.histogram(get_risks(result).clip(0, 1), _HISTOGRAM_BIN_COUNT, range=(0, 1))
    fractions: FloatArray = counts / counts.sum()
    return fractions


def _compute_log_odds(risks: FloatArray) -> FloatArray:
    log_odds: FloatArray = logit(risks.astype(np.float64).clip(MIN_RISK, 1 - MIN_RISK))
    return log_odds


def _do_classes_overlap(log_odds: FloatArray, is_event: BoolArray) -> bool:
    """Return whether the slope has a finite maximum-likelihood estimate."""
    events, non_events = log_odds[is_event], log_odds[~is_event]
    if not len(events) or not len(non_events):
        return False
    return bool(events.min() < non_events.max() and non_events.min() < events.max())


def _estimate_last_coefficient(fit: LogisticFit | None, critical_value: float) -> Estimate:
    if fit is None:
        return Estimate()
    value, margin = float(fit.coefficients[-1]), critical_value * fit.covariance[-1, -1] ** 0.5
    return Estimate(value, value - margin, value + margin)


def _estimate_ratio(
    risks: FloatArray, is_event: BoolArray, unit_codes: IntArray, critical_value: float
) -> Estimate:
    """The interval is from the delta method on the logarithm of the ratio."""
    observed, expected = int(is_event.sum()), float(risks.sum())
    if expected < MIN_RISK:
        return Estimate()
    if not observed:
        return Estimate(0.0)
    influences = np.bincount(unit_codes, is_event / observed - risks / expected)
    factor = float(np.exp(critical_value * np.linalg.norm(influences)))
    ratio = observed / expected
    return Estimate(ratio, ratio / factor, ratio * factor)


def _build_spline_basis(values: FloatArray, knots: FloatArray) -> FloatArray:
    """Return a constant, `values` and a cubic term for each of the `knots` but the last two."""
    columns = [np.ones(len(values)), values]
    if len(knots) > 2:
        cubes = np.maximum(values - knots[:, None], 0) ** 3
        differences = (cubes[:-1] - cubes[-1]) / (knots[-1] - knots[:-1, None])
        columns += list((differences[:-1] - differences[-1]) / (knots[-1] - knots[0]))
    return np.array(columns).T


def _select_curve_risks(risks: FloatArray) -> FloatArray:
    """Return predicted risks near an even grid, so that the curve is never extrapolated."""
    sorted_risks = np.sort(risks)
    grid = np.linspace(sorted_risks[0], sorted_risks[-1], _CURVE_POINT_COUNT)
    return np.unique(sorted_risks.take(np.searchsorted(sorted_risks, grid), mode="clip"))
