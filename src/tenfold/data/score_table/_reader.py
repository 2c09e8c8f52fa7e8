"""Read a table of scores: wide or long, from a spreadsheet or copied from a paper."""

from dataclasses import dataclass
from functools import cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from tenfold._utils.metric_names import parse_metric_name
from tenfold._utils.names import find_name_index
from tenfold._utils.text import format_quoted
from tenfold._utils.validation import check_choice
from tenfold.data.score_table._aggregates import (
    describe_mixed_scales,
    drop_auxiliary_values,
    drop_labeled_summary_rows,
    drop_numeric_summaries,
)
from tenfold.data.score_table._cell_parsing import (
    is_missing_score,
    normalize_run_label,
    parse_score_cells,
)
from tenfold.data.score_table._columns import ScoreColumnRoles
from tenfold.data.score_table._directory import read_score_directory
from tenfold.data.score_table._header import TableStructure, select_metric
from tenfold.data.score_table._keywords import are_measure_headings, normalize_heading
from tenfold.data.score_table._layouts import parse_known_layout
from tenfold.data.score_table._pivot import merge_label_spellings, pivot_records, reduce_folds
from tenfold.data.score_table._text_formats import read_score_text, read_text_rows
from tenfold.data.score_table._weka_tester import parse_weka_tester
from tenfold.exceptions import TenfoldError, make_unknown_name_error, prefix_errors

_DECIMAL_SEPARATORS = {"point": ".", "comma": ","}
_ROW_KINDS = ("datasets", "classifiers")
_GENERIC_SCORE_HEADINGS = ("value", "score", "")


@dataclass(frozen=True, kw_only=True)
class LabeledCells:
    """The text of the score columns, with a column of `labels` for each role of the rows.

    `headings` are the datasets or classifiers of a wide table, and empty for a long one.
    """

    cells: pd.DataFrame
    labels: pd.DataFrame
    headings: list[str]
    metric: str | None
    notes: list[str]


class ScoreLayout(NamedTuple):
    """The result of `read_scores`, with the cells that it was read from."""

    scores: pd.DataFrame
    structure: TableStructure
    labeled: LabeledCells
    decimal_separator: str | None


def read_scores(
    path: str | PathLike[str],
    *,
    metric: str | None = None,
    sheet: str | None = None,
    rows: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table of scores from CSV, xlsx, ARFF, Markdown, LaTeX or whitespace-separated text.

    Parameters
    ----------
    path : str or path-like
        The file: wide, long, or as WEKA's Experimenter, aeon, tsml or the AutoML Benchmark write
        it. Or a directory with one file for each classifier.
    metric : str, optional
        The metric to read if the table has several, by default accuracy. Otherwise, the name of
        the table's metric.
    sheet : str, optional
        The sheet of a workbook.
    rows : {"datasets", "classifiers"}, optional
        What the rows of a wide table are. By default datasets, unless the first heading is a word
        such as "Method".
    decimal : {"point", "comma"}, optional
        The decimal separator, for a table whose numbers are ambiguous.
    encoding : str, optional
        The encoding of a text file. By default it is detected.

    Returns
    -------
    DataFrame
        Datasets x classifiers or, for the folds of a single dataset, (repeat, fold) x classifiers.
        Its `attrs` have the `metric`, each column's printed `decimals`, and `notes` on whatever
        was left out.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as directory:
    ...     path = Path(directory, "scores.csv")
    ...     _ = path.write_text("dataset,SVM,Tree\\niris,95.3%,94.0 (2)\\nwine,81.0%,87.5 (1)")
    ...     read_scores(path).to_dict("list")
    {'SVM': [95.3, 81.0], 'Tree': [94.0, 87.5]}
    """
    return read_score_layout(path, metric, sheet, rows, decimal, encoding).scores


def read_score_layout(
    path: str | PathLike[str],
    metric: str | None,
    sheet: str | None,
    rows: str | None,
    decimal: str | None,
    encoding: str | None,
) -> ScoreLayout:
    decimal_separator = None
    if decimal is not None:
        decimal_separator = _DECIMAL_SEPARATORS[
            check_choice("decimal", decimal, _DECIMAL_SEPARATORS)
        ]
    if rows is not None:
        check_choice("rows", rows, _ROW_KINDS)
    structure, file_notes = _read_structure(Path(path), metric, sheet, encoding)
    with prefix_errors(path):
        labeled = _select_score_cells(structure, metric, rows)
        records = _build_records(labeled, decimal_separator)
        decimals = records.groupby("classifier")["decimals"].max()
        table, dataset, fold_notes = pivot_records(records), None, []
        if table.index.nlevels > 1:
            table, dataset = reduce_folds(table)
            if dataset is None:
                fold_notes = [
                    "Each score is the mean over a dataset's folds or runs, if it has them all."
                ]
        table, auxiliary_notes = drop_auxiliary_values(table)
        table, summary_notes = drop_numeric_summaries(table, int(decimals.max()))
    notes = [*file_notes, *labeled.notes, *fold_notes, *auxiliary_notes, *summary_notes]
    if warning := describe_mixed_scales(table):
        notes.append(warning)
    metric_name = labeled.metric or ""
    table.attrs = {"metric": metric_name, "decimals": decimals.to_dict(), "notes": notes}
    if dataset is not None:
        table.attrs["dataset"] = dataset
    if structure.declares_lower_is_better and parse_metric_name(metric_name) is None:
        table.attrs["lower_is_better"] = True
    return ScoreLayout(table, structure, labeled, decimal_separator)


def _read_structure(
    path: Path, metric: str | None, sheet: str | None, encoding: str | None
) -> tuple[TableStructure, list[str]]:
    """Prefer the layout of a known tool to the heuristics. Return the structure and notes."""
    if path.is_dir():
        return read_score_directory(path, metric, sheet, encoding)
    text = read_score_text(path, encoding)
    with prefix_errors(path):
        if structure := parse_weka_tester(text):
            if metric and structure.metric and find_name_index(metric, [structure.metric]) is None:
                raise make_unknown_name_error("metric", metric, [structure.metric])
            return structure, []
    rows, notes = read_text_rows(path, sheet, encoding)
    with prefix_errors(path):
        return parse_known_layout(rows, metric) or TableStructure.from_rows(rows, metric), notes


def _select_score_cells(
    structure: TableStructure, requested_metric: str | None, row_kind: str | None
) -> LabeledCells:
    cells, notes = drop_labeled_summary_rows(pd.DataFrame(structure.body, dtype=object))
    roles = ScoreColumnRoles.from_cells(structure, cells)
    labels = pd.DataFrame(
        {role: _join_labels(cells, indices) for role, indices in roles.labels.items()}, cells.index
    )
    for role in {"repeat", "fold"}.intersection(labels):
        labels[role] = labels[role].map(cache(normalize_run_label))
    if labels.shape[1] > 1:
        # A merged cell has its label in the first row only.
        labels, spelling_notes = merge_label_spellings(labels.replace("", None).ffill().fillna(""))
        notes += spelling_notes
    metric = requested_metric or structure.metric
    has_metric_column = "metric" in labels
    if has_metric_column:
        row_metrics = labels.pop("metric")
        metric = select_metric(row_metrics.unique().tolist(), requested_metric)
        labels = labels[row_metrics == metric]
        cells = cells.loc[labels.index]
    score_columns = roles.scores
    headings = [structure.headings[index] for index in score_columns]
    is_long = "classifier" in labels and labels.shape[1] > 1
    if is_long:
        heading = select_metric(headings, None if has_metric_column else requested_metric)
        score_columns, headings = [score_columns[headings.index(heading)]], []
        if not has_metric_column and normalize_heading(heading) not in _GENERIC_SCORE_HEADINGS:
            metric = heading
    else:
        _check_wide_headings(headings)
        ignored = [structure.headings[index] for index in roles.ignored]
        if any(ignored):
            notes.append(f"Not read as scores: the columns {format_quoted(filter(None, ignored))}.")
        if row_kind is None and "classifier" in labels:
            row_kind = "classifiers"
            notes.append("The rows are read as classifiers, and the columns as datasets.")
        labels = _orient_wide_labels(labels, rows_are_classifiers=row_kind == "classifiers")
    return LabeledCells(
        cells=cells[score_columns], labels=labels, headings=headings, metric=metric, notes=notes
    )


def _join_labels(cells: pd.DataFrame, column_indices: list[int]) -> pd.Series:
    first, *remaining = (cells[index] for index in column_indices)
    return first.str.cat(remaining, sep=" ").str.strip() if remaining else first


def _check_wide_headings(headings: list[str]) -> None:
    if not all(headings):
        raise TenfoldError("a column of scores has no heading")
    is_duplicate = pd.Index(headings).duplicated()
    if is_duplicate.any():
        raise TenfoldError(f"two columns are headed '{headings[is_duplicate.argmax()]}'")
    if are_measure_headings(headings):
        raise TenfoldError(
            f"the columns {format_quoted(headings)} are metrics of one classifier; give a column "
            "for each classifier, or columns headed dataset and classifier"
        )


def _orient_wide_labels(labels: pd.DataFrame, *, rows_are_classifiers: bool) -> pd.DataFrame:
    if labels.columns.empty:
        labels = labels.assign(dataset=[f"row {row + 1}" for row in range(len(labels))])
    if not rows_are_classifiers:
        return labels.rename(columns={"classifier": "dataset"})
    labels = labels.rename(columns={"dataset": "classifier"})
    if list(labels) != ["classifier"]:
        raise TenfoldError("rows='classifiers', but the rows are folds or repeats")
    return labels


def _build_records(labeled: LabeledCells, decimal_separator: str | None) -> pd.DataFrame:
    """Return a row for each cell, with its labels, `value` and `decimals`."""
    cells, labels = labeled.cells, labeled.labels
    codes, distinct_cells = pd.factorize(cells.to_numpy().ravel())
    values, decimals = parse_score_cells(distinct_cells.tolist(), decimal_separator)
    records = labels.iloc[np.repeat(np.arange(len(labels)), cells.shape[1])].reset_index(drop=True)
    if labeled.headings:
        heading_role = "dataset" if "classifier" in labels else "classifier"
        records[heading_role] = np.tile(np.array(labeled.headings, dtype=object), len(labels))
    for code in np.flatnonzero(np.isnan(values)):
        if not is_missing_score(distinct_cells[code]):
            location = ", ".join(records.iloc[(codes == code).argmax()])
            raise TenfoldError(f"'{distinct_cells[code]}' is not a score ({location})")
    return records.assign(value=values[codes], decimals=decimals[codes])
