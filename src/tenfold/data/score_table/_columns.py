"""Classify the columns of a score table as labels, scores or neither."""

import re
from dataclasses import dataclass, field
from typing import Self

import pandas as pd

from tenfold.data.score_table._cell_parsing import (
    contains_score,
    is_integer_valued,
    is_missing_score,
)
from tenfold.data.score_table._header import TableStructure
from tenfold.data.score_table._keywords import (
    are_fold_labels,
    get_column_role,
    is_count_heading,
    is_count_symbol,
    is_dispersion_heading,
    is_rank_summary_label,
)
from tenfold.exceptions import TenfoldError

_SAMPLE_SIZE = 50  # distinct cells that decide a column's type


@dataclass
class ScoreColumnRoles:
    """Column indices by role.

    Attributes
    ----------
    labels : By what they name: dataset, classifier, metric, repeat or fold.
    scores : The columns that may contain scores.
    ignored : Text, deviations, counts and unranked baselines.
    """

    labels: dict[str, list[int]] = field(default_factory=dict)
    scores: list[int] = field(default_factory=list)
    ignored: list[int] = field(default_factory=list)

    @classmethod
    def from_cells(cls, structure: TableStructure, cells: pd.DataFrame) -> Self:
        roles, text_columns, count_columns = cls(), [], []
        has_fractions = any(re.search(r"\d[.,]\d", cell) for cell in cells.iloc[0])
        unranked_columns = _find_unranked_columns(structure)
        for index, heading in enumerate(structure.headings):
            distinct_cells = cells[index].unique()[:_SAMPLE_SIZE]
            sample = [cell for cell in distinct_cells if not is_missing_score(cell)]
            if index in structure.skipped_columns or not (heading or sample):
                continue
            role = get_column_role(heading)
            if role and not cells[index].any():
                raise TenfoldError(f"the column '{heading}' is empty")
            is_first = index == 0
            all_scores = all(map(contains_score, sample))
            is_integer = bool(sample) and all(
                re.fullmatch(r"\d+(,\d{3})*\.?", cell) for cell in sample
            )
            numeric_count = sum(bool(re.match(r"[\W_]*\d", cell)) for cell in sample)
            is_run_number = role in ("repeat", "fold") and all(map(is_integer_valued, sample))
            if role and (is_run_number or is_integer or is_first or not sample or not all_scores):
                roles.labels.setdefault(role, []).append(index)
            elif 2 * numeric_count < len(sample) or (is_first and not all_scores):
                text_columns.append(index)
            elif is_integer and _is_count(heading, not roles.scores, has_fractions):
                count_columns.append(index)
            elif is_dispersion_heading(heading, structure.headings) or index in unranked_columns:
                roles.ignored.append(index)
            else:
                roles.scores.append(index)
        roles._assign_remaining_labels(cells, text_columns, count_columns)
        if not roles.scores:
            raise TenfoldError("no column contains scores")
        return roles

    def _assign_remaining_labels(
        self, cells: pd.DataFrame, text_columns: list[int], count_columns: list[int]
    ) -> None:
        """Give the roles that no heading names to suitable columns, and ignore the rest."""
        labels, text_columns, count_columns = self.labels, [*text_columns], [*count_columns]
        if text_columns and "fold" not in labels and are_fold_labels(cells[text_columns[0]]):
            labels["fold"] = [text_columns.pop(0)]
        leading = [index for index in text_columns if index < min(self.scores, default=0)]
        rows_are_classifiers = "classifier" in labels and cells[labels["classifier"][0]].is_unique
        if "dataset" not in labels and leading and not rows_are_classifiers:
            dataset_column = next(
                (index for index in leading if cells[index].is_unique), leading[0]
            )
            labels["dataset"] = [dataset_column]
            text_columns.remove(dataset_column)
        if "classifier" not in labels and len(self.scores) == 1 and len(text_columns) == 1:
            labels["classifier"] = [text_columns.pop()]
        if not labels and count_columns[:1] == [0]:
            labels["dataset"] = [count_columns.pop(0)]
        if not labels and self.scores[:1] == [0] and _starts_with_row_numbers(cells):
            labels["dataset"] = [self.scores.pop(0)]
        self.ignored = sorted([*self.ignored, *text_columns, *count_columns])


def _is_count(heading: str, precedes_scores: bool, has_fractions: bool) -> bool:
    """Return whether a column of integers describes the datasets. "C" may be a classifier."""
    if is_count_heading(heading):
        return bool(heading) or precedes_scores
    return is_count_symbol(heading) and precedes_scores and has_fractions


def _find_unranked_columns(structure: TableStructure) -> set[int]:
    """Return the columns that the table's own row of ranks leaves blank, such as a baseline."""
    for row in structure.body[-_SAMPLE_SIZE:]:
        if is_rank_summary_label(row[0]) and sum(map(bool, row[1:])) >= 2:
            return {index for index, cell in enumerate(row) if not cell}
    return set()


def _starts_with_row_numbers(cells: pd.DataFrame) -> bool:
    if cells[0].tolist() == [str(row + 1) for row in range(len(cells))]:
        return True
    is_integer = [cells[index].str.isdigit().all() for index in cells.columns[:2]]
    return is_integer == [True, False] and cells[0].is_unique
