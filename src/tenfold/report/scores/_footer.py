"""The summary rows under a score table: means, mean ranks, and wins, ties and losses."""

import pandas as pd

from tenfold._utils.text import join_sentences
from tenfold.report._captions import ScoreFormat
from tenfold.report.document import CellStyle, Row, TableCell, make_number_cell
from tenfold.report.scores._score_cells import make_majority_cell, make_score_cells
from tenfold.results import StudyAnalysis
from tenfold.stats import Comparison


def build_footer(
    analysis: StudyAnalysis, score_format: ScoreFormat, has_majority: bool
) -> tuple[list[Row], str]:
    """Return the summary rows and their caption sentences; none for fewer than two datasets."""
    scores, average = analysis.scores, analysis.compute_mean_scores()
    if len(average.datasets) < 2:
        return [], ""
    majority_cells = []
    if has_majority:
        majority_mean = pd.Series(analysis.majority_scores).reindex(average.datasets).mean()
        majority_cells.append(make_majority_cell(score_format, majority_mean))
    rows: list[Row] = [
        [_make_label("Mean"), *majority_cells, *make_score_cells(score_format, average.means)]
    ]
    sentences = []
    if len(average.datasets) < len(scores):
        sentences.append(f"Means are over {len(average.datasets)} of the {len(scores)} datasets")
    if average.means.isna().any():
        sentences.append("A classifier that lacks a score has no mean")
    if (comparison := analysis.comparison) is not None:
        blanks = [""] * len(majority_cells)
        reference = comparison.control or comparison.ranks.index[0]
        win_counts = [format_win_counts(comparison, name, reference) for name in scores.columns]
        rows += [
            [_make_label("Mean rank"), *blanks, *make_rank_cells(comparison, scores.columns)],
            [_make_label("W/T/L"), *blanks, *win_counts],
        ]
        sentences.append(f"W/T/L: the column's wins, ties and losses against {reference}")
        sentences += comparison.notes
    return rows, join_sentences(*sentences)


def make_rank_cells(comparison: Comparison, classifiers: pd.Index) -> list[TableCell]:
    """Return the mean rank of each of `classifiers`, with the best in bold."""
    ranks = comparison.ranks.reindex(classifiers)
    return [make_number_cell(rank, bold=rank == ranks.min()) for rank in ranks.tolist()]


def _make_label(text: str) -> TableCell:
    return TableCell(text, style=CellStyle.SUMMARY)


def format_win_counts(comparison: Comparison, name: str, reference: str) -> str:
    """Format the wins, ties and losses of `name` against `reference`."""
    if name == reference or name not in comparison.wins:
        return "–"
    win_count, loss_count = comparison.wins.at[name, reference], comparison.wins.at[reference, name]
    return f"{win_count}/{len(comparison.scores) - win_count - loss_count}/{loss_count}"
