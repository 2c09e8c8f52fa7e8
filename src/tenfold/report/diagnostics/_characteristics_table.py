"""The table that compares the training cohort with the test cohort."""

from math import floor, log10

from tenfold._utils.text import join_sentences
from tenfold.report.diagnostics._selection import FigureSelection
from tenfold.report.diagnostics._subgroup_table import MISSING_LEVEL
from tenfold.report.document import Row, Table, TableCell, make_number_cell
from tenfold.results import DatasetInfo
from tenfold.results.validation import (
    MAX_DESCRIBED_FEATURES,
    MAX_DESCRIBED_LEVELS,
    Characteristic,
    CohortSummary,
)


def build_characteristics_tables(selection: FigureSelection) -> list[Table]:
    """Build a table for each dataset of `selection` that has a training and a test cohort."""
    datasets = selection.study.datasets
    return [
        _build_table(datasets[name], is_single=len(datasets) == 1)
        for name in selection.results
        if datasets[name].characteristics
    ]


def _build_table(info: DatasetInfo, *, is_single: bool) -> Table:
    outcome = info.characteristics[0]
    sizes = (make_number_cell(cohort.value_count, 0) for cohort in (outcome.training, outcome.test))
    rows: list[Row] = [["Rows", *sizes, ""], *map(_build_row, info.characteristics)]
    caption = join_sentences(
        "Mean (standard deviation), or count (percent of the rows with a value), before "
        "preprocessing. The standardized difference is the test mean minus the training mean, "
        "over the root of the mean of the two variances",
        "A feature's level that only the test cohort has counts as missing, unless subgroups "
        f"lists the column. A column shows at most its {MAX_DESCRIBED_LEVELS} largest levels"
        if info.nominal_feature_count
        else "",
        f"Only the first {MAX_DESCRIBED_FEATURES} features are shown"
        if info.feature_count > MAX_DESCRIBED_FEATURES
        else "",
    )
    return Table(
        "characteristics" if is_single else f"characteristics_{info.name}",
        f"Training and test cohorts: {info.name}",
        ["Characteristic", "Training", "Test", "Standardized difference"],
        rows,
        caption,
    )


def _build_row(characteristic: Characteristic) -> Row:
    level = MISSING_LEVEL if characteristic.is_missing_rate else characteristic.level
    label = characteristic.column if level is None else f"{characteristic.column}: {level}"
    difference = characteristic.standardized_difference
    return [
        label,
        _make_summary_cell(characteristic, characteristic.training),
        _make_summary_cell(characteristic, characteristic.test),
        TableCell("–") if difference is None else make_number_cell(difference),
    ]


def _make_summary_cell(characteristic: Characteristic, summary: CohortSummary) -> TableCell:
    value_count, mean, deviation = summary
    if mean is None:
        return TableCell("–")
    if characteristic.is_proportion:
        count = round(mean * value_count)
        return TableCell(f"{count} ({mean:.1%})", count)
    # Both cohorts get the decimals that give the training deviation three significant digits.
    digits = max(2 - floor(log10(characteristic.training.standard_deviation or 1)), 0)
    suffix = "" if deviation is None else f" ({deviation:.{digits}f})"
    return TableCell(f"{mean:z.{digits}f}{suffix}", mean)
