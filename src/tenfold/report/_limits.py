"""Limits that keep the report of a large study small and quick to build."""

from dataclasses import dataclass

lazy from tenfold.results import CellResult


@dataclass(frozen=True, kw_only=True)
class ReportLimits:
    """Size limits of a study's report. The report states whatever it omits.

    Attributes
    ----------
    max_figure_datasets, max_figure_classifiers : For curves and confusion matrices.
    max_diagnosed_suite_size : A leaderboard over more datasets has those figures only on request.
    max_curve_predictions : For the intervals of ROC and PR AUC; the default takes about 15 s.
    """

    max_figure_datasets: int = 6
    max_figure_classifiers: int = 7  # The number of colors.
    max_diagnosed_suite_size: int = 20
    max_curve_predictions: int = 2_000_000
    max_recall_rows: int = 400
    max_tuning_rows: int = 1000


DEFAULT_LIMITS = ReportLimits()


def count_curve_predictions(result: CellResult) -> int:
    """Count a cell's predictions once for each of its curves, as `max_curve_predictions` does."""
    return len(result.truth) * (len(result.classes) if result.positive is None else 1)
