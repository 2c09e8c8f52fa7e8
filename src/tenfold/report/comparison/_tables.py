"""A comparison as tables."""

from collections.abc import Sequence
from dataclasses import replace
from math import floor, isfinite, isinf, isnan, log10

import numpy as np
import pandas as pd

from tenfold._utils.text import capitalize_first
from tenfold.report._numbers import format_significant
from tenfold.report.comparison._conclusion import (
    describe_direction,
    describe_p_value,
    describe_rope,
    format_metric_name,
    is_two_classifier_test,
)
from tenfold.report.document import Row, Table, TableCell, make_number_cell
from tenfold.stats import FOLD_TESTS, Comparison, PosthocProcedure, StatisticalTest

_SYMBOLS = {
    StatisticalTest.CORRECTED_T: "t",
    StatisticalTest.FIVE_BY_TWO: "F",
    StatisticalTest.JACKKNIFE: "t",
}
_NORMAL_DEVIATE_NOTE = " z is the normal deviate with the exact test's p-value."


def build_comparison_tables(
    comparison: Comparison,
    prefix: str = "",
    leaks: Sequence[str] = (),
    *,
    percent: bool = False,
    digits: int | None = None,
) -> list[Table]:
    """Build those of the tables `ranks`, `tests`, `posthoc`, `effects` and `bayesian` that apply.

    `percent` prints scores from 0 to 1 in percent, to go with a score table that does.
    `digits` is the decimal count of scores and of their differences.
    """
    if digits is None:
        digits = 2 if percent else choose_decimal_count(comparison)
    tables = [_build_rank_table(comparison, percent, digits)]
    if comparison.tests:
        tables.append(_build_test_table(comparison))
    if comparison.decided_by and not is_two_classifier_test(comparison):
        tables.append(_build_posthoc_table(comparison))
    if comparison.decided_by:
        tables.append(_build_effect_table(comparison, percent, digits))
    if comparison.bayesian is not None:
        tables.append(_build_bayesian_table(comparison, comparison.bayesian, percent))
    return [
        replace(
            table,
            name=prefix + table.name,
            caption=" ".join([table.caption, *comparison.notes]),
            leaks=tuple(dict.fromkeys([*leaks, *comparison.leaks])),
        )
        for table in tables
    ]


def make_p_value_cell(p: float, *, bold: bool = False) -> TableCell:
    """Format `p` to three significant digits, with an exponent below 0.0001."""
    if isnan(p):
        return TableCell("–")
    return TableCell(f"{p:.2e}" if 0 < p < 1e-4 else format_significant(p), float(p), bold)


def _make_statistic_cell(value: float) -> TableCell:
    return TableCell("∞") if isinf(value) else make_number_cell(value, 4)


def choose_decimal_count(comparison: Comparison) -> int:
    """Return the decimal count that shows about four digits of a typical score."""
    typical = float(np.median(np.abs(comparison.scores.to_numpy())))
    return max(3 - floor(log10(typical)), 0) if typical else 4


def _build_rank_table(comparison: Comparison, percent: bool, digits: int) -> Table:
    ranks, posthoc_ranks = comparison.ranks, comparison.posthoc_ranks
    dataset_count = len(comparison.scores)
    means = comparison.scores.mean() * (100 if percent else 1)
    means[list({name for _, name in comparison.matrix.imputed_cells})] = np.nan
    rank_decimals = 4 if dataset_count > 1 else 1
    qualifier, unit = "mean " if dataset_count > 1 else "", " (%)" if percent else ""
    rank_header = capitalize_first(f"{qualifier}rank")
    score_header = capitalize_first(f"{qualifier}{format_metric_name(comparison)}{unit}")
    columns = ["Classifier", rank_header, score_header]
    rows: list[Row] = [
        [
            name,
            make_number_cell(mean_rank, rank_decimals, bold=mean_rank == ranks.iloc[0]),
            make_number_cell(means[name], digits),
        ]
        for name, mean_rank in ranks.items()
    ]
    if posthoc_ranks is not None:
        aligned = comparison.decided_by is StatisticalTest.ALIGNED_RANKS
        columns.append("Mean aligned rank" if aligned else "Mean Quade rank")
        for row, name in zip(rows, ranks.index, strict=True):
            row.append(make_number_cell(posthoc_ranks[name], 4))
    scope = (
        f"over {dataset_count} datasets"
        if dataset_count > 1
        else f"on {comparison.scores.index[0]}"
    )
    caption = (
        f"Ranks {scope}; {describe_direction(comparison)}, rank 1 is best, and ties share a rank."
    )
    return Table("ranks", f"{rank_header}s", columns, rows, caption)


def _build_test_table(comparison: Comparison) -> Table:
    displayed = comparison.tests
    if is_two_classifier_test(comparison):
        displayed = {
            method: displayed[method] for method in (StatisticalTest.WILCOXON, StatisticalTest.SIGN)
        }
    rows: list[Row] = [
        [
            TableCell(capitalize_first(method.label), bold=method is comparison.decided_by),
            _make_statistic_cell(result.statistic),
            ", ".join(map(str, result.df)) or "–",
            make_p_value_cell(result.p, bold=method is comparison.decided_by),
        ]
        for method, result in displayed.items()
    ]
    assert comparison.decided_by
    caption = (
        f"The {comparison.decided_by.label} decides: at α = {comparison.alpha:g} it "
        f"{'rejects' if comparison.rejected else 'does not reject'} that the classifiers are alike."
    )
    title = "Do the classifiers differ?"
    return Table("tests", title, ["Test", "Statistic", "df", "p"], rows, caption)


def _build_posthoc_table(comparison: Comparison) -> Table:
    method, procedure = comparison.decided_by, comparison.procedure
    assert method
    scope = "all pairs" if comparison.control is None else f"against {comparison.control}"
    symbol = _SYMBOLS.get(method, "T" if procedure is PosthocProcedure.WILCOXON_HOLM else "z")
    rows: list[Row] = [
        [
            pair.a,
            pair.b,
            _make_statistic_cell(pair.z if symbol == "z" else pair.statistic),
            make_p_value_cell(pair.p),
            make_p_value_cell(pair.threshold),
            make_p_value_cell(pair.p_adjusted, bold=pair.significant),
            pair.better if pair.significant and pd.notna(pair.better) else "–",
        ]
        for pair in comparison.posthoc.itertuples()
    ]
    test_suffix = "" if comparison.omnibus else f" of the {method.label}"
    caption = f"Two-sided p-values{test_suffix}, adjusted by the {procedure.label} procedure."
    caption += _NORMAL_DEVIATE_NOTE if method is StatisticalTest.MCNEMAR else ""
    if comparison.omnibus and not comparison.rejected:
        caption += (
            f" The {method.label} did not reject "
            f"({describe_p_value(comparison.omnibus.p)}), so no pair "
            "counts as different, whatever its p-value."
        )
    else:
        caption += f" A pair differs if its adjusted p is at most α = {comparison.alpha:g}."
    if comparison.critical_difference:
        caption += (
            f" The critical difference of mean ranks is {comparison.critical_difference:.4f}."
        )
    columns = ["A", "B", symbol, "p", "Threshold", "Adjusted p", "Better"]
    return Table("posthoc", f"Pairs: {procedure.label}, {scope}", columns, rows, caption)


def _format_interval(low: float, high: float, digits: int) -> str:
    return f"{low:z.{digits}f} to {high:z.{digits}f}" if isfinite(low) else "–"


def _build_effect_table(comparison: Comparison, percent: bool, digits: int) -> Table:
    factor = 100 if percent else 1
    has_several_datasets = len(comparison.scores) > 1
    rows = []
    for pair in comparison.effects.itertuples():
        row: Row = [
            pair.a,
            pair.b,
            make_number_cell(factor * pair.difference, digits),
        ]
        row.append(_format_interval(factor * pair.low, factor * pair.high, digits))
        if has_several_datasets:
            win_interval = _format_interval(pair.win_share_low, pair.win_share_high, 2)
            row += [
                f"{pair.wins}/{pair.ties}/{pair.losses}",
                make_number_cell(pair.win_share),
                win_interval,
            ]
        rows.append(row)
    columns = ["A", "B", "A − B", "95% interval"]
    unit = " (percentage points)" if percent else ""
    quantity = f"difference in {format_metric_name(comparison)}{unit}"
    averaging = ", averaged over the folds" if comparison.decided_by in FOLD_TESTS else ""
    caption = f"The {quantity}{averaging}."
    if has_several_datasets:
        columns += ["W/T/L", "Win share", "Its interval"]
        caption = (
            f"The median {quantity} over the datasets, whose interval needs six of them; then A's "
            "wins, ties and losses, and its share of wins with ties as half."
        )
    caption += " Intervals are not adjusted for the number of pairs."
    return Table("effects", "Effect sizes", columns, rows, caption)


def _build_bayesian_table(comparison: Comparison, posteriors: pd.DataFrame, percent: bool) -> Table:
    rows: list[Row] = [
        [a, b, *(make_number_cell(p, 3, bold=p >= 0.95) for p in probabilities)]
        for a, b, *probabilities in posteriors.to_numpy()
    ]
    test = "signed-rank test" if len(comparison.scores) > 1 else "correlated t-test"
    caption = (
        f"Posterior probabilities, where a difference in {format_metric_name(comparison)} of up to "
        f"{describe_rope(comparison, percent)} counts as practically equivalent."
    )
    columns = ["A", "B", "A is better", "Equivalent", "B is better"]
    return Table("bayesian", f"Bayesian {test}", columns, rows, caption)
