"""The tables of one swept setting: a paper's robustness or ablation table, and its tests."""

from dataclasses import replace
from math import isnan

from tenfold._utils.text import format_list, join_sentences
from tenfold.report._captions import ScoreFormat
from tenfold.report.comparison import make_p_value_cell
from tenfold.report.document import Row, Table, TableCell
from tenfold.report.scores import format_win_counts, make_score_cells
from tenfold.report.sweep._levels import LevelSeries, SweptSetting
from tenfold.report.sweep._settings import format_key
from tenfold.report.sweep._tables import Sweep
from tenfold.stats import Comparison, Relation

_DIFFERENCE_MARK = "*"
_MAX_LEVEL_COLUMNS = 12
_MAX_PAIR_ROWS = 500
_MAX_NAMED = 6


def build_level_table(sweep: Sweep, setting: SweptSetting, name: str) -> list[Table]:
    """A row for each classifier and a column for each level, unless the levels are too many."""
    if len(setting.levels) > _MAX_LEVEL_COLUMNS:
        return []
    has_test = any(series.comparison and series.comparison.omnibus for series in setting.series)
    rows: list[Row] = []
    for series in setting.series:
        row: Row = [series.classifier, *series.fixed_values]
        cells = make_score_cells(sweep.score_format, series.scores.mean(skipna=False))
        for level, cell in zip(setting.levels, cells, strict=True):
            differs = _differs_from_reference(setting, series, level)
            row.append(replace(cell, mark=_DIFFERENCE_MARK) if differs else cell)
        if has_test:
            omnibus = series.comparison.omnibus if series.comparison else None
            row.append(make_p_value_cell(omnibus.p) if omnibus else TableCell("–"))
        rows.append(row)
    has_missing = any(series.scores.isna().any(axis=None) for series in setting.series)
    caption = join_sentences(
        sweep.describe_scores({tuple(series.scores.index) for series in setting.series}),
        "Scores are averaged over the seeds" if "seed" in sweep.keys else "",
        f"The columns are levels of {format_key(setting.key)}, and the best of each row is bold",
        "There is no mean where a dataset has no score" if has_missing else "",
        f"{_DIFFERENCE_MARK} Differs from level {setting.reference_level}"
        if setting.is_tested
        else "",
        "p tests whether any levels differ" if has_test else "",
        describe_level_tests(setting),
    )
    columns = ["Classifier", *setting.fixed_keys, *setting.levels, *(["p"] if has_test else [])]
    title = f"{sweep.score_format.title} by {format_key(setting.key)}"
    return [Table(name, title, columns, rows, caption, sweep.leaks)]


def build_pair_table(sweep: Sweep, setting: SweptSetting, name: str) -> list[Table]:
    """A row for each classifier and each pair of levels that was tested."""
    rows = [
        [series.classifier, *series.fixed_values, *row]
        for series in setting.series
        if series.comparison
        for row in _build_pair_rows(setting, series, series.comparison, sweep.score_format)
    ]
    if not rows:
        return []
    caption = join_sentences(
        f"The first {_MAX_PAIR_ROWS} of {len(rows):,} pairs" if len(rows) > _MAX_PAIR_ROWS else "",
        f"The change in mean {sweep.score_format.metric.noun} from one level to the other, "
        f"under {sweep.describe_protocols()}, and the datasets on which the second wins, ties "
        "and loses",
        "Significant p-values are bold",
        describe_level_tests(setting),
    )
    columns = ["Classifier", *setting.fixed_keys, "From", "To", "Change", "W/T/L", "Adjusted p"]
    title = f"Pairs of levels of {format_key(setting.key)}"
    return [Table(name, title, columns, rows[:_MAX_PAIR_ROWS], caption, sweep.leaks)]


def describe_level_tests(setting: SweptSetting) -> str:
    """Name the tests of `setting`, or state why there are none."""
    comparisons = [series.comparison for series in setting.series if series.comparison]
    if not comparisons:
        return (
            "The levels are not tested: that needs scores on several datasets, or on the same "
            "test rows of one dataset under one seed"
        )
    methods = dict.fromkeys(map(_describe_method, comparisons))
    return join_sentences(
        f"Levels were compared by {' or '.join(methods)}, at α = {comparisons[0].alpha:g}"
        + (", for each classifier separately" if len(setting.series) > 1 else ""),
        *dict.fromkeys(note for comparison in comparisons for note in comparison.notes),
    )


def describe_level_conclusion(setting: SweptSetting) -> str:
    """State for which classifiers a level differs from the reference level."""
    clauses = []
    for series in setting.series:
        levels = [item for item in setting.levels if _differs_from_reference(setting, series, item)]
        if levels:
            pairs = zip(setting.fixed_keys, series.fixed_values, strict=True)
            subject = ", ".join([series.classifier, *(f"{key}={value}" for key, value in pairs)])
            clauses.append(f"{subject} at {format_list(levels)}")
    reference = f"{setting.key}={setting.reference_level}"
    if not clauses:
        return f"No level was found to differ from {reference}." if setting.is_tested else ""
    if len(clauses) > _MAX_NAMED:
        clauses[_MAX_NAMED:] = ["the table has the others"]
    return f"Significantly different from {reference}: {'; '.join(clauses)}."


def _describe_method(comparison: Comparison) -> str:
    assert comparison.decided_by
    dataset_count, level_count = comparison.scores.shape
    text = f"the {comparison.decided_by.label}"
    if dataset_count > 1:
        text += f" over {dataset_count} datasets"
    if level_count > 2:
        pairs = "all pairs" if comparison.control is None else f"pairs with {comparison.control}"
        text += f" and the {comparison.procedure.label} procedure over {pairs}"
    return text


def _differs_from_reference(setting: SweptSetting, series: LevelSeries, level: str) -> bool:
    if series.comparison is None:
        return False
    return series.comparison.get_relation(setting.reference_level, level) is Relation.DIFFERS


def _build_pair_rows(
    setting: SweptSetting, series: LevelSeries, comparison: Comparison, score_format: ScoreFormat
) -> list[Row]:
    order = list(dict.fromkeys([setting.reference_level, *setting.levels]))
    means = series.scores.loc[comparison.scores.index].mean(skipna=False)
    rows: dict[tuple[int, int], Row] = {}
    for pair in comparison.posthoc.itertuples():
        first, second = sorted((pair.a, pair.b), key=order.index)
        change = means[second] - means[first]
        rows[order.index(first), order.index(second)] = [
            first,
            second,
            TableCell(
                score_format.format_number(change),
                None if isnan(change) else change * score_format.factor,
            ),
            format_win_counts(comparison, second, first),
            make_p_value_cell(pair.p_adjusted, bold=bool(pair.significant)),
        ]
    return [rows[key] for key in sorted(rows)]
