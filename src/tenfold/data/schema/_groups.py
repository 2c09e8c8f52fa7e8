"""Group the rows that share an identifier, so that they stay in one fold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from tenfold._utils.text import format_quoted
from tenfold.arrays import IntArray
from tenfold.data._raw_table import RawColumn
from tenfold.data._value_parsing import MISSING_VALUE_TOKENS
from tenfold.data.schema._categories import WithNotes, mask_levels
from tenfold.data.schema._identifiers import (
    contains_dates_or_ratios,
    has_identifier_name,
    is_subject_name,
    may_be_subject_name,
    remove_placeholders,
)
from tenfold.exceptions import TenfoldError

MIN_GROUP_COUNT = 10


def build_declared_groups(
    column: RawColumn, identifiers: Sequence[RawColumn]
) -> WithNotes[IntArray]:
    """Return the group codes of `column`, and note each subject identifier that they split."""
    column, notes = _forward_fill(column)
    groups = _encode_groups(column)
    for identifier in identifiers:
        if not (is_subject_name(identifier.name) and has_identifier_name(identifier)):
            continue
        if _merge_partitions([groups, _encode_groups(identifier)]).max() < groups.max():
            notes.append(
                f"Rows that share '{identifier.name}' may fall in different folds, "
                f"since they differ in the group column '{column.name}'."
            )
    return groups, notes


def infer_groups(identifiers: Sequence[RawColumn]) -> WithNotes[IntArray | None]:
    """Return groups that join all rows that share any of `identifiers`, or None."""
    partitions, notes = {}, []
    for identifier in _select_grouping_columns(identifiers):
        column, fill_notes = _forward_fill(identifier)
        notes += fill_notes
        codes = _encode_groups(column)
        group_count = int(codes.max()) + 1
        if group_count in (1, len(codes)):
            continue
        has_few_large_groups = group_count < MIN_GROUP_COUNT and 3 * group_count < len(codes)
        if has_few_large_groups and not may_be_subject_name(column.name):
            notes.append(
                f"'{column.name}' has only {group_count} values, so its rows are not kept "
                "together; set group to it if they should be."
            )
        else:
            partitions[column.name] = codes
    if not partitions:
        return None, notes
    groups = _merge_partitions(list(partitions.values()))
    group_sizes = np.bincount(groups)
    if len(group_sizes) == 1 or (len(group_sizes) > 2 and 2 * group_sizes.max() > len(groups)):
        raise TenfoldError(
            f"keeping together the rows that share {format_quoted(partitions)} would put most rows "
            "in one fold; set group to one column, or to false"
        )
    notes.append(
        f"Rows that share {format_quoted(partitions)} stay in one fold "
        f"({len(group_sizes):,} groups); set group to false to split them."
    )
    return groups, notes


def describe_ungrouped_repeats(identifiers: Sequence[RawColumn]) -> list[str]:
    """Return a note for each identifier that would make groups without group=false."""
    return [
        f"Values of '{column.name}' repeat, and their rows may fall in different folds, "
        "since group is false."
        for column in _select_grouping_columns(identifiers)
        if 0 < _encode_groups(column).max() < len(column.values) - 1
    ]


def _select_grouping_columns(identifiers: Sequence[RawColumn]) -> list[RawColumn]:
    """Skip dates, and skip other text if a column is named for the subject."""
    named_columns = [column for column in identifiers if has_identifier_name(column)]
    if any(is_subject_name(column.name) for column in named_columns):
        return named_columns
    selected = []
    for column in identifiers:
        if column.levels is None or has_identifier_name(column):
            selected.append(column)
        elif not contains_dates_or_ratios(column):
            selected.append(remove_placeholders(column))
    return selected


def _forward_fill(column: RawColumn) -> WithNotes[RawColumn]:
    """Fill an identifier that is written only in the first row of each subject."""
    is_missing = column.get_missing_mask()
    is_sparse = not is_missing[0] and 4 * is_missing.sum() >= len(is_missing)
    if not is_sparse or not may_be_subject_name(column.name):
        return column, []
    non_missing = column.values[~is_missing]
    if len(np.unique(non_missing)) < len(non_missing):
        return column, []
    filled = replace(column, values=non_missing[np.cumsum(~is_missing) - 1])
    return filled, [f"An empty cell of '{column.name}' was read as the value above it."]


def _encode_groups(column: RawColumn) -> IntArray:
    """Return a code for each row, in order of appearance. A missing value is its own group."""
    if column.levels is not None and not column.declared:
        column = mask_levels(column, MISSING_VALUE_TOKENS)
        # A spreadsheet drops the leading zeros of 007 in some cells and keeps them in others.
        column = column.rename_levels(
            [level.casefold().lstrip("0") for level in column.level_names]
        )
    codes = np.unique(column.values, return_inverse=True)[1]
    is_missing = column.get_missing_mask()
    codes[is_missing] = len(codes) + np.arange(is_missing.sum())
    return _renumber_by_appearance(codes)


def _merge_partitions(partitions: Sequence[IntArray]) -> IntArray:
    """Return the connected components of rows that share a code in any partition."""
    if len(partitions) == 1:
        return partitions[0]
    row_count = len(partitions[0])
    # Each row is linked to the first row that has its code.
    edge_starts = np.tile(np.arange(row_count), len(partitions))
    edge_ends = np.concatenate(
        [np.unique(codes, return_index=True)[1][codes] for codes in partitions]
    )
    graph = coo_array(
        (np.ones(len(edge_starts)), (edge_starts, edge_ends)), shape=(row_count, row_count)
    )
    return _renumber_by_appearance(connected_components(graph, directed=False)[1])


def _renumber_by_appearance(codes: IntArray) -> IntArray:
    _, first_rows, inverse = np.unique(codes, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first_rows))[inverse]
