"""The table of performance by subgroup."""

from tenfold._utils.text import join_sentences
from tenfold.report._captions import ScoreFormat, describe_positive_classes, describe_protocol
from tenfold.report._limits import ReportLimits, count_curve_predictions
from tenfold.report.diagnostics._estimate_cells import (
    CALIBRATION_COLUMNS,
    describe_clipping,
    describe_sampling_units,
    make_calibration_cells,
    make_score_cell,
)
from tenfold.report.document import Row, Table, TableCell, make_number_cell
from tenfold.results import Study
from tenfold.results.metrics import get_metric
from tenfold.results.validation import SubgroupPerformance, compute_subgroup_performance

MISSING_LEVEL = "(missing)"


def build_subgroup_tables(study: Study, limits: ReportLimits, digits: int | None) -> list[Table]:
    """Build the table of every level and cell of the datasets that have subgroups."""
    columns_by_cell = [
        (key, result, column)
        for key, result in study.cell_results.items()
        for column in study.datasets[key[0]].subgroups
    ]
    if not columns_by_cell:
        return []
    prediction_count = sum(count_curve_predictions(result) for _, result, _ in columns_by_cell)
    bootstrap = prediction_count <= limits.max_curve_predictions
    performances = [
        (key, column.name, performance)
        for key, result, column in columns_by_cell
        for performance in compute_subgroup_performance(
            result, column, study.protocol.seed, bootstrap=bootstrap
        )
    ]
    datasets = list(dict.fromkeys(dataset for (dataset, _), _, _ in performances))
    caption = join_sentences(
        f"Under {describe_protocol(study)}, on the tested rows of each level",
        describe_positive_classes(study, datasets),
        "ROC AUC is the mean over the folds in which the level has both classes. A dash: the "
        "value is undefined for these rows, or for this classifier's output",
        describe_clipping(performance.calibration for *_, performance in performances),
        "In brackets, 95% intervals, which are unreliable with few events and are not adjusted "
        "for the number of subgroups",
        ""
        if bootstrap
        else f"ROC AUC has none above {limits.max_curve_predictions:,} predictions in all",
        describe_sampling_units(study, datasets),
    )
    auc_format = ScoreFormat(get_metric("roc_auc"), digits)
    rows: list[Row] = [
        [*key, name, *_make_cells(performance, auc_format)]
        for key, name, performance in performances
    ]
    columns = ["Dataset", "Classifier", "Column", "Level", "Rows", "Events", "ROC AUC"]
    leaks = study.get_leaks(datasets)
    return [Table("subgroups", "Subgroups", [*columns, *CALIBRATION_COLUMNS], rows, caption, leaks)]


def _make_cells(performance: SubgroupPerformance, auc_format: ScoreFormat) -> list[TableCell]:
    level, event_count = performance.level, performance.event_count
    return [
        TableCell(MISSING_LEVEL if level is None else level),
        make_number_cell(performance.row_count, 0),
        TableCell("–") if event_count is None else make_number_cell(event_count, 0),
        make_score_cell(performance.roc_auc, auc_format),
        *make_calibration_cells(performance.calibration),
    ]
