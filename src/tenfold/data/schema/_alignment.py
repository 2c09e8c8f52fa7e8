"""Encode another table with the columns, levels and classes of an existing dataset.

The dataset alone decides the encoding, so the other table cannot affect a model fitted on it.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from tenfold._utils.names import normalize_name
from tenfold._utils.text import format_count, format_quoted
from tenfold.arrays import FloatArray
from tenfold.data._dataset import Dataset
from tenfold.data._raw_table import RawColumn, RawTable
from tenfold.data._value_parsing import BLANK_TOKENS, is_missing_token, match_levels
from tenfold.data.schema._categories import WithNotes, mask_levels, sort_levels
from tenfold.data.schema._features import (
    find_unit,
    normalize_categories,
    parse_text_column,
    strip_unit,
)
from tenfold.data.schema._labels import ClassSpellings, find_classes
from tenfold.exceptions import TenfoldError


def align_columns(
    table: RawTable, names: Sequence[str], required_names: Collection[str]
) -> WithNotes[RawTable]:
    """Return a table with exactly the columns `names`, matched by name.

    If either side has no header, the columns are matched by position. An absent column that is
    not in `required_names` is filled with missing values.
    """
    columns_by_name = _match_columns(table, names)
    absent_names = [name for name in required_names if name not in columns_by_name]
    if absent_names and not table.is_sparse:
        raise TenfoldError(
            f"the table lacks {format_count(len(absent_names), 'column')} of the training data: "
            f"{format_quoted(absent_names)}; its columns are {format_quoted(table.names)}"
        )
    matched_names = {column.name for column in columns_by_name.values()}
    notes = []
    if extra_names := [name for name in table.names if name not in matched_names]:
        notes.append(f"Left out {format_quoted(extra_names)}, which the training data lacks.")
    filler = RawColumn("", np.full(table.row_count, 0.0 if table.is_sparse else np.nan))
    columns = tuple(replace(columns_by_name.get(name, filler), name=name) for name in names)
    return RawTable(columns, decimal=table.decimal), notes


def encode_features(
    columns: Sequence[RawColumn], dataset: Dataset, decimal_separator: str | None
) -> WithNotes[FloatArray]:
    """Encode one column for each of `dataset.features`. An unseen level is a missing value."""
    X, notes = np.empty((len(columns[0].values), len(columns))), []
    for index, column in enumerate(columns):
        if index not in dataset.levels:
            unit = dataset.source_schema.units.get(dataset.features[index])
            X[:, index] = _parse_numeric_column(column, decimal_separator, unit)
            continue
        column = column.to_categorical().remove_unused_levels()
        matches = match_levels(column.level_names, dataset.levels[index])
        X[:, index] = column.rename_levels(matches, dataset.levels[index]).to_floats()
        unseen_sizes = {
            level: size
            for level, match, size in zip(
                column.level_names, matches, column.count_levels().tolist(), strict=True
            )
            if match is None and not is_missing_token(level)
        }
        if unseen_sizes:
            notes.append(
                f"Read {format_quoted(unseen_sizes)} in '{column.name}' as missing "
                f"({format_count(sum(unseen_sizes.values()), 'row')}), "
                "since the training data has no such level."
            )
    return X, notes


def encode_labels(
    column: RawColumn, classes: Sequence[str], spellings: ClassSpellings
) -> WithNotes[RawColumn]:
    """Return a column whose levels are `classes`, followed by the classes that only it has."""
    column = mask_levels(column.to_categorical(), () if column.declared else BLANK_TOKENS)
    column = column.remove_unused_levels()
    class_names = find_classes(column.level_names, spellings)
    labels = [name or label for name, label in zip(class_names, column.level_names, strict=True)]
    matches = match_levels(labels, classes)
    if not any(matches):
        raise TenfoldError(
            f"the target '{column.name}' holds {format_quoted(labels) or 'no labels'}, "
            f"but the classes of the training data are {format_quoted(classes)}"
        )
    new_labels = [
        None if match or is_missing_token(label) else label
        for label, match in zip(labels, matches, strict=True)
    ]
    new_classes = sort_levels(column.rename_levels(new_labels)).level_names
    if new_classes and spellings:
        raise TenfoldError(
            f"the target '{column.name}' holds {format_quoted(new_classes)}, "
            "which classes does not list"
        )
    notes = []
    if new_classes:
        notes.append(
            f"No training row has the class {format_quoted(new_classes)}, "
            "so it cannot be predicted."
        )
    if untested_classes := [name for name in classes if name not in matches]:
        notes.append(f"No row has the class {format_quoted(untested_classes)}.")
    names = [match or label for match, label in zip(matches, new_labels, strict=True)]
    return column.rename_levels(names, [*classes, *new_classes]), notes


def has_generated_names(names: Sequence[str]) -> bool:
    """Return whether `names` are those that a table without a header gets."""
    return all(name == f"column_{position}" for position, name in enumerate(names, 1))


def _match_columns(table: RawTable, names: Sequence[str]) -> dict[str, RawColumn]:
    if has_generated_names(names) or has_generated_names(table.names):
        if len(names) != len(table.columns):
            raise TenfoldError(
                f"the table has {len(table.columns)} columns, but the training data has "
                f"{len(names)}; without a header, they are matched by position"
            )
        return dict(zip(names, table.columns, strict=True))
    unmatched = {column.name: column for column in table.columns}
    matched = {name: unmatched.pop(name) for name in names if name in unmatched}
    columns_by_key = {normalize_name(name): column for name, column in unmatched.items()}
    if len(columns_by_key) == len(unmatched):  # Otherwise a match could be ambiguous.
        for name in names:
            if name not in matched and (column := columns_by_key.pop(normalize_name(name), None)):
                matched[name] = column
    return matched


def _parse_numeric_column(
    column: RawColumn, decimal_separator: str | None, unit: str | None
) -> FloatArray:
    if column.levels is not None and unit is not None:
        # A short table has too few levels to show that its suffix is a unit.
        column = strip_unit(column.remove_unused_levels(), unit)
        if other_unit := find_unit(column, min_level_count=1):
            raise TenfoldError(
                f"the column '{column.name}' is in {other_unit}, but in {unit} in the training data"
            )
    if column.levels is not None:
        row_indices = np.arange(len(column.values))
        column, _ = parse_text_column(column, row_indices, declared_decimal=decimal_separator)
    if column.levels is not None:
        column, _ = normalize_categories(column)
    if column.levels is not None:
        raise TenfoldError(
            f"the column '{column.name}' holds {format_quoted(column.levels)}, "
            "but it is numeric in the training data"
        )
    return column.values
