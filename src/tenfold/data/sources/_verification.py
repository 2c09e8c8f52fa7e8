"""Convert any copy of a built-in dataset to its pinned form, or report how it differs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

import numpy as np

from tenfold._utils.text import format_quoted
from tenfold.data._raw_table import RawColumn, RawTable, concatenate_columns
from tenfold.data._spec import Pinned
from tenfold.data._value_parsing import MISSING_VALUE_TOKENS, match_levels
from tenfold.data.schema import mask_levels, parse_numeric_text
from tenfold.exceptions import TenfoldError

_HASH_MISMATCH_NOTE = (
    "The values or the row order of this copy differ from the pinned table's, "
    "so results may differ from those that others get."
)


def conform_to_pinned(
    tables: Sequence[RawTable], pinned: Pinned, is_bundled: bool = False
) -> RawTable:
    """Return one table with the pinned column names, levels and order.

    Two `tables` are a training set and a test set. A bundled table already has the pinned names,
    but can lack a column that is not a feature.
    """
    table = tables[0] if len(tables) == 1 else _concatenate_tables(tables)
    if table.row_count != pinned.rows:
        raise TenfoldError(
            f"the table has {table.row_count:,} rows, but should have {pinned.rows:,}"
        )
    columns = []
    for column in table.columns if is_bundled else _conform_columns(table, pinned):
        if column.name in pinned.counts:
            is_target = column.name == pinned.target
            column = _conform_levels(column, pinned.counts[column.name], is_target)
        elif column.levels is not None:
            column = parse_numeric_text(column)
        columns.append(column)
    table = RawTable(tuple(columns), target=pinned.target, test_fold=table.test_fold)
    if not is_bundled and pinned.values and _hash_values(table) != pinned.values:
        return replace(table, notes=(_HASH_MISMATCH_NOTE,))
    return table


def _hash_values(table: RawTable) -> str:
    """Hash the values independently of column names, level names and the target's position."""
    digest = sha256()
    for column in sorted(table.columns, key=lambda column: column.name == table.target):
        values = column.to_floats() + 0.0  # Converts integers to floats, and -0.0 to 0.0.
        digest.update(np.where(np.isnan(values), np.inf, values).astype("<f8", copy=False).data)
    return digest.hexdigest()[:16]


def _concatenate_tables(tables: Sequence[RawTable]) -> RawTable:
    column_counts = [len(table.columns) for table in tables]
    if len(set(column_counts)) > 1:
        raise TenfoldError(f"the files have different numbers of columns: {column_counts}")
    column_groups = zip(*(table.columns for table in tables), strict=True)
    # The rows of the first table get the fold -1, which is never tested.
    test_fold = np.repeat(np.arange(len(tables)) - 1, [table.row_count for table in tables])
    return RawTable(tuple(map(concatenate_columns, column_groups)), test_fold=test_fold)


def _conform_columns(table: RawTable, pinned: Pinned) -> list[RawColumn]:
    """Match by name if the copy has the pinned names, and otherwise by order around the target."""
    expected_count = len(pinned.columns) or pinned.features + 1
    if len(table.columns) != expected_count:
        raise TenfoldError(
            f"the table has {len(table.columns):,} columns, but should have {expected_count:,}"
        )
    columns_by_name = {column.name.lower(): column for column in table.columns}
    if pinned.columns and set(columns_by_name) == {name.lower() for name in pinned.columns}:
        return [replace(columns_by_name[name.lower()], name=name) for name in pinned.columns]
    target_index = pinned.columns.index(pinned.target) if pinned.columns else expected_count - 1
    target = (
        columns_by_name.get(pinned.target.lower())
        or columns_by_name.get((table.target or "").lower())
        or table.columns[target_index]
    )
    columns = [column for column in table.columns if column is not target]
    columns.insert(target_index, replace(target, name=pinned.target))
    if not pinned.columns:
        return columns
    return [
        replace(column, name=name) for column, name in zip(columns, pinned.columns, strict=True)
    ]


def _conform_levels(
    column: RawColumn, expected_counts: Mapping[str, int], is_target: bool
) -> RawColumn:
    """Match levels by spelling or, if that does not give `expected_counts`, by row count."""
    missing_codes = MISSING_VALUE_TOKENS - {level.lower() for level in expected_counts}
    column = replace(
        mask_levels(column.to_categorical(), missing_codes).remove_unused_levels(), declared=True
    )
    matches = match_levels(column.level_names, expected_counts)
    matched_by_spelling = column.rename_levels(matches, expected_counts)
    if matched_by_spelling.count_levels().tolist() == list(expected_counts.values()):
        return matched_by_spelling

    counts = column.count_levels().tolist()
    nonzero_counts = {level: count for level, count in expected_counts.items() if count}
    if sorted(counts) == sorted(nonzero_counts.values()):
        # Levels with equal counts are matched in the order of their first rows.
        codes = range(len(counts))
        first_rows = [int((column.values == code).argmax()) for code in codes]
        sorted_codes = sorted(codes, key=lambda code: (counts[code], first_rows[code]))
        sorted_levels = sorted(nonzero_counts, key=nonzero_counts.__getitem__)
        levels_by_code = dict(zip(sorted_codes, sorted_levels, strict=True))
        return column.rename_levels([levels_by_code[code] for code in codes], expected_counts)

    if is_target:
        raise TenfoldError(
            f"the class sizes are {counts[:30]}, but should be {list(nonzero_counts.values())}"
        )
    if unknown_levels := [
        level for level, match in zip(column.level_names, matches, strict=True) if match is None
    ]:
        raise TenfoldError(
            f"the column '{column.name}' has the unknown levels {format_quoted(unknown_levels)}"
        )
    return matched_by_spelling
