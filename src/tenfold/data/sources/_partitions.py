"""Merge the training and test files of KEEL's partitions into one table with its splits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tenfold._utils.text import format_count
from tenfold.arrays import IntArray
from tenfold.data._raw_table import RawTable, concatenate_columns
from tenfold.data._splits import Splits


def merge_partitions(tables: Sequence[RawTable], folds_per_repeat: int) -> RawTable:
    """Merge `tables`, which alternate between training and test and have the same columns.

    The files have no row identifiers, so rows are matched by their values. The k-th copy of a
    duplicated row is a row of its own. The result starts with the test rows of the first repeat.
    """
    columns = zip(*(table.columns for table in tables), strict=True)
    stacked_columns = tuple(map(concatenate_columns, columns))
    # The first table's row numbers and labels do not cover the other tables' rows.
    stacked = replace(tables[0], columns=stacked_columns, row_numbers=None, row_labels=())
    bounds = np.cumsum([table.row_count for table in tables])[:-1]
    positions = np.split(np.arange(stacked.row_count), bounds)
    codes = _encode_rows(stacked)
    code_count = int(codes.max()) + 1
    # A row's key combines the code of its values with the number of its copy.
    keys = np.empty(stacked.row_count, dtype=np.int64)
    for fold, (train, test) in enumerate(zip(positions[::2], positions[1::2], strict=True)):
        if fold % folds_per_repeat == 0:
            tested_counts = np.zeros(code_count, dtype=np.int64)
        test_counts = np.bincount(codes[test], minlength=code_count)
        test_copies = _number_copies(codes[test]) + tested_counts[codes[test]]
        train_copies = _number_copies(codes[train])
        # Skip the copies that this fold tests.
        train_copies += (train_copies >= tested_counts[codes[train]]) * test_counts[codes[train]]
        keys[test] = test_copies * code_count + codes[test]
        keys[train] = train_copies * code_count + codes[train]
        tested_counts += test_counts

    order = np.concatenate([*positions[1::2], *positions[::2]])
    _, first_indices, key_indices = np.unique(keys[order], return_index=True, return_inverse=True)
    row_indices = np.empty(stacked.row_count, dtype=np.intp)
    row_indices[order] = np.argsort(np.argsort(first_indices))[key_indices]
    table = stacked.take(order[np.sort(first_indices)])
    file_rows = np.split(row_indices, bounds)
    splits = Splits.from_folds(
        table.row_count,
        zip(file_rows[::2], file_rows[1::2], strict=True),
        repeats=np.arange(len(tables) // 2) // folds_per_repeat,
    )
    notes = list(table.notes)
    if untested_count := table.row_count - len(np.unique(splits.test)):
        notes.append(
            f"The training files have {format_count(untested_count, 'row')} that no test file "
            "has, as after resampling or added noise; only cv=predefined never tests on them."
        )
    return replace(table, splits=splits, notes=tuple(notes))


def _encode_rows(table: RawTable) -> IntArray:
    """Return codes that are equal for rows with equal values."""
    matrix = np.empty((table.row_count, len(table.columns)))
    for index, column in enumerate(table.columns):
        matrix[:, index] = column.values + 0.0  # Converts -0.0 to 0.0.
    matrix[np.isnan(matrix)] = np.nan  # NaN has several bit patterns.
    return np.unique(matrix.view(f"V{matrix[0].nbytes}").ravel(), return_inverse=True)[1]


def _number_copies(codes: IntArray) -> IntArray:
    """Return, for each entry, the number of earlier entries with the same code."""
    order = np.argsort(codes, kind="stable")
    sorted_codes = codes[order]
    copies = np.empty(len(codes), dtype=np.intp)
    copies[order] = np.arange(len(codes)) - np.searchsorted(sorted_codes, sorted_codes)
    return copies
