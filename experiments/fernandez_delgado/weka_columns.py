"""Rerun the published WEKA columns, and explain each differing cell with WEKA 3.6.14's own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum
from math import floor, isnan, nan
from pathlib import Path

import pandas as pd

from tenfold.data import Dataset
from tenfold.papers import Paper
from tenfold.report.document import Row, Table, format_list, make_number_cell
from tenfold.report.reproduction import ReproducedValue, ReproductionSection, Verdict, judge
from tenfold.results import ReferenceScores

# WEKA 3.6.14's accuracies on the cells that differ, from scripts/record_weka_cells.py.
WEKA_CELLS_PATH = Path(__file__).with_name("weka_cells.csv")


class Cause(StrEnum):
    """What WEKA 3.6.14, with the defaults of the column's class, gives on a differing cell."""

    SAME_AS_TENFOLD = "WEKA 3.6.14 gives Tenfold's value"
    SAME_AS_PUBLISHED = "WEKA 3.6.14 gives the published value"
    NEITHER = "WEKA 3.6.14 gives a third value"


def truncate_percentage(accuracy: float) -> float:
    """Convert `accuracy` to percent and truncate it to one decimal, as the WEKA columns are."""
    return nan if isnan(accuracy) else floor(1000 * accuracy + 1e-7) / 10


def build_weka_section(
    paper: Paper, reference: ReferenceScores, datasets: Sequence[Dataset]
) -> ReproductionSection:
    columns: Mapping[str, str] = paper.settings["columns"]
    weka_cells = pd.read_csv(WEKA_CELLS_PATH, index_col=["column", "dataset"])
    weka_scores = weka_cells["accuracy"].to_dict()
    accuracies = {
        name: _compute_accuracies(paper, name, datasets) for name in dict.fromkeys(columns.values())
    }
    row_counts = {dataset.name: len(dataset.y) for dataset in datasets}
    cells_by_column = {
        column: [
            _judge_cell(
                column,
                dataset,
                reference.scores.loc[dataset, column],
                truncate_percentage(accuracy),
                weka_scores.get((column, dataset)),
                row_counts.get(dataset),
            )
            for dataset, accuracy in accuracies[classifier].items()
            if not isnan(reference.scores.loc[dataset, column])
        ]
        for column, classifier in columns.items()
    }
    counts = format_list(
        (
            f"{column.removesuffix('_weka')} {_count_exact(cells)} of {_count_run(cells)}"
            for column, cells in cells_by_column.items()
        ),
        len(columns),
    )
    return ReproductionSection(
        "The WEKA columns",
        [_build_agreement_table(paper, cells_by_column)],
        cells=[cell for cells in cells_by_column.values() for cell in cells],
        summary=[f"Published cells that a rerun equals: {counts}."] if datasets else [],
    )


def _compute_accuracies(paper: Paper, name: str, datasets: Sequence[Dataset]) -> dict[str, float]:
    """Return the accuracy on each table that is not skipped; NaN for an unavailable table."""
    skipped_names = paper.settings["skipped"].get(name, ())
    datasets = [dataset for dataset in datasets if dataset.name not in skipped_names]
    accuracies = dict.fromkeys(paper.missing, nan)
    if datasets:
        study = paper.benchmark(datasets, {name: paper.classifiers[name]})
        accuracies |= study.scores()[name].to_dict()
    return accuracies


def _judge_cell(
    column: str,
    dataset: str,
    published: float,
    reproduced: float,
    weka_score: float | None,
    row_count: int | None,
) -> ReproducedValue:
    note = ""
    if reproduced != published and weka_score is not None and not isnan(reproduced):
        causes = {reproduced: Cause.SAME_AS_TENFOLD, published: Cause.SAME_AS_PUBLISHED}
        note = str(causes.get(weka_score, Cause.NEITHER))
    printed = f"{published:.1f}"
    return judge("results", dataset, column, printed, reproduced, test_rows=row_count, note=note)


def _build_agreement_table(
    paper: Paper, cells_by_column: Mapping[str, Sequence[ReproducedValue]]
) -> Table:
    rows: list[Row] = []
    for column, cells in cells_by_column.items():
        notes = Counter(cell.note for cell in cells if cell.verdict is not Verdict.EXACT)
        counts = [_count_run(cells), _count_exact(cells), *(notes[cause] for cause in Cause)]
        rows.append(
            [
                column,
                paper.settings["columns"][column],
                *(make_number_cell(count, 0) for count in [*counts, notes[""]]),
            ]
        )
    headings = ["Published column", "Rerun by", "Cells", "Equal"]
    headings += ["WEKA = Tenfold", "WEKA = published", "WEKA = neither", "Not checked"]
    omissions = "".join(
        f"For its cost, {name} is not run on {format_list(tables)}. "
        for name, tables in paper.settings["skipped"].items()
    )
    caption = (
        "Accuracies on WEKA's four folds with seed 1, truncated to one decimal. The last four "
        "columns divide the unequal cells by what WEKA 3.6.14 itself gives with its defaults. "
        f"{omissions}cells.csv has every cell."
    )
    return Table(
        "weka_columns", "Published cells, rerun", headings, rows, caption, has_verdicts=True
    )


def _count_exact(cells: Sequence[ReproducedValue]) -> int:
    return sum(cell.verdict is Verdict.EXACT for cell in cells)


def _count_run(cells: Sequence[ReproducedValue]) -> int:
    return sum(cell.verdict is not Verdict.NOT_RUN for cell in cells)
