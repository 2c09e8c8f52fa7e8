"""Tables and figures of scores."""

lazy from tenfold.report.scores._combined import build_combined_table
lazy from tenfold.report.scores._figures import build_scatter_figure, build_time_figure
lazy from tenfold.report.scores._footer import format_win_counts
lazy from tenfold.report.scores._intervals import build_interval_blocks
lazy from tenfold.report.scores._metric_tables import build_metrics_table, build_recall_table
lazy from tenfold.report.scores._score_cells import (
    build_majority_legend,
    make_failed_cell,
    make_majority_cell,
    make_score_cells,
    mark_against_baseline,
)
lazy from tenfold.report.scores._table import build_score_table, score_table
lazy from tenfold.report.scores._times import build_time_table

__all__ = [
    "build_combined_table",
    "build_interval_blocks",
    "build_majority_legend",
    "build_metrics_table",
    "build_recall_table",
    "build_scatter_figure",
    "build_score_table",
    "build_time_figure",
    "build_time_table",
    "format_win_counts",
    "make_failed_cell",
    "make_majority_cell",
    "make_score_cells",
    "mark_against_baseline",
    "score_table",
]
