"""Each score with its 95% bootstrap interval."""

from dataclasses import replace
from math import isnan

import pandas as pd

from tenfold._utils.text import format_list, join_sentences
from tenfold.report._captions import ScoreFormat, build_score_caption
from tenfold.report._limits import DEFAULT_LIMITS, ReportLimits, count_curve_predictions
from tenfold.report.document import Block, Row, Table, TableCell
from tenfold.report.scores._figures import build_interval_figure
from tenfold.report.scores._score_cells import make_score_cells
from tenfold.results import Study
from tenfold.results.metrics import BOOTSTRAP_SAMPLE_COUNT, CurveMetric


def build_interval_blocks(
    study: Study,
    metric: str = "accuracy",
    limits: ReportLimits = DEFAULT_LIMITS,
    digits: int | None = None,
) -> list[Block]:
    """Build the table of intervals and, for a single dataset, their figure."""
    score_format, scores = ScoreFormat(study.get_metric(metric), digits), study.scores(metric)
    if not score_format.metric.is_deterministic or scores.isna().all(axis=None):
        return []
    if not score_format.metric.is_vectorized:
        return [f"The intervals of a user's metric are left to Study.intervals('{metric}')."]
    is_curve_metric = isinstance(score_format.metric, CurveMetric)
    oversized = _find_oversized_datasets(study, limits) if is_curve_metric else []
    omission_note = (
        f"The intervals of {format_list(oversized)} would take long, and are left to "
        f"Study.intervals('{metric}')."
    )
    blocks: list[Block] = [omission_note] if oversized else []
    retained = {name: info for name, info in study.datasets.items() if name not in oversized}
    if not retained:
        return blocks
    subset = replace(study, datasets=retained) if oversized else study
    lows, highs = subset.intervals(metric)
    blocks.append(_build_table(subset, score_format, lows, highs))
    if len(study.datasets) == 1 and lows.notna().any(axis=None):
        blocks.append(build_interval_figure(study, metric, lows.iloc[0], highs.iloc[0]))
    return blocks


def _find_oversized_datasets(study: Study, limits: ReportLimits) -> list[str]:
    """Return the datasets beyond `max_curve_predictions`, counted from the smallest."""
    prediction_counts = pd.Series(0, list(study.datasets))
    for (dataset, _), result in study.cell_results.items():
        prediction_counts[dataset] += count_curve_predictions(result)
    cumulative_counts = prediction_counts.sort_values(kind="stable").cumsum()
    return [
        name for name in study.datasets if cumulative_counts[name] > limits.max_curve_predictions
    ]


def _build_table(
    study: Study, score_format: ScoreFormat, lows: pd.DataFrame, highs: pd.DataFrame
) -> Table:
    rows: list[Row] = []
    for dataset, row_scores in study.scores(score_format.metric.name).iterrows():
        cells = zip(
            make_score_cells(score_format, row_scores),
            lows.loc[dataset],
            highs.loc[dataset],
            strict=True,
        )
        rows.append([dataset, *(_append_interval(score_format, *arguments) for arguments in cells)])
    has_groups = any(info.group_count for info in study.datasets.values())
    group_clause = ", or of whole groups where there are groups" if has_groups else ""
    caption = join_sentences(
        build_score_caption(study, score_format),
        f"In brackets, the central 95% of the score over {BOOTSTRAP_SAMPLE_COUNT:,} "
        f"bootstrap samples of the tested rows{group_clause}",
        "The models are not refitted, so it leaves out what another training set would change",
    )
    title, columns = f"{score_format.title} with 95% intervals", ["Dataset", *study.classifiers]
    return Table("intervals", title, columns, rows, caption, study.get_leaks())


def _append_interval(
    score_format: ScoreFormat, score_cell: TableCell, low: float, high: float
) -> TableCell:
    if isnan(low) or score_cell.value is None:
        return score_cell
    bounds = ", ".join(map(score_format.format_number, (low, high)))
    return replace(score_cell, text=f"{score_cell.text} [{bounds}]")
