"""Encode unlabeled rows for a model that was fitted on a dataset."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
lazy import pandas as pd

from tenfold._utils.text import format_count
from tenfold.arrays import FloatArray
from tenfold.data._dataset import Dataset
from tenfold.data._raw_table import RawColumn, RawTable
from tenfold.data._source_format import SourceColumn, SourceFormat
from tenfold.data.schema._alignment import align_columns, encode_features, has_generated_names
from tenfold.data.schema._features import apply_missing_codes
from tenfold.data.schema._source_columns import can_restore_values, copy_column
from tenfold.data.schema._value_checks import check_finite_values
from tenfold.exceptions import TenfoldError


def encode_new_rows(table: RawTable, dataset: Dataset) -> Dataset:
    """Return every row of `table` with the features, levels and source format of `dataset`.

    The result's `y` is -1, and its `notes` list the unseen levels.
    """
    schema = dataset.source_schema
    table = _assign_column_names(table, dataset)
    # Matching all the source's names keeps a dropped column from standing in for a feature.
    names = list(dict.fromkeys([*dataset.features, *schema.column_names]))
    columns = list(_select_features(table, names, dataset.features))
    for index, column in enumerate(columns):
        if codes := schema.missing_codes.get(column.name):
            columns[index] = replace(apply_missing_codes(column, codes)[0], source=column.source)
    X, notes = encode_features(columns, dataset, table.decimal or schema.decimal)
    row_numbers = np.arange(len(X)) if table.row_numbers is None else table.row_numbers
    if skipped_count := int(row_numbers[-1]) + 1 - len(X):
        notes.append(f"Left out {format_count(skipped_count, 'row')} without values.")
    new_rows = Dataset(
        name=dataset.name,
        X=X,
        y=np.full(len(X), -1),
        rows=row_numbers,
        features=dataset.features,
        classes=dataset.classes,
        levels=dataset.levels,
        notes=(*table.notes, *notes),
        source_format=_adapt_source_format(dataset, table, columns, X),
        source_matrix=X,
    )
    check_finite_values(new_rows)
    return new_rows


def _select_features(
    table: RawTable, names: Sequence[str], features: Sequence[str]
) -> Sequence[RawColumn]:
    columns = {column.name: column for column in table.columns}
    if all(name in columns for name in features):
        return [columns[name] for name in features]
    return align_columns(table, names, features)[0].columns[: len(features)]


def _assign_column_names(table: RawTable, dataset: Dataset) -> RawTable:
    """Name the columns by position, if the table or the dataset's source has no column names."""
    schema = dataset.source_schema
    source_names = schema.column_names or dataset.features
    is_array = table.source_format.container in ("array", "sparse")
    is_from_array = dataset.container in ("array", "sparse")
    has_names = not (is_array or has_generated_names(table.names))
    if table.is_sparse or (has_names and not is_from_array):
        return table
    unlabeled_names = [name for name in source_names if name != schema.target_name]
    layouts = [dataset.features, unlabeled_names, *([] if is_array else [source_names])]
    for names in layouts:
        if len(names) == len(table.columns):
            columns = [replace(c, name=name) for c, name in zip(table.columns, names, strict=True)]
            return replace(table, columns=columns)
    raise TenfoldError(
        f"the table has {len(table.columns)} columns, but the training data has "
        f"{len(dataset.features)} features; without names, they are matched by position"
    )


def _adapt_source_format(
    dataset: Dataset, table: RawTable, columns: Sequence[RawColumn], X: FloatArray
) -> SourceFormat:
    """Return the format in which a user's pipeline receives the rows, as it did in training."""
    training = dataset.source_format
    source_columns = {
        index: _adapt_feature(source, dataset, index, columns[index], X[:, index])
        for index, source in training.columns.items()
    }
    columns_by_name = {column.name: column for column in table.columns}
    excluded_columns = {
        position: _adapt_excluded_column(source, columns_by_name.get(str(source.name)), len(X))
        for position, source in training.excluded_columns.items()
    }
    adapted = replace(
        training,
        columns=source_columns,
        excluded_columns=excluded_columns,
        index=table.source_format.index,
    )
    dtype = training.array_dtype
    if dtype is not None and dtype.kind in "SU":  # A fixed width would truncate longer text.
        return replace(adapted, array_dtype=np.dtype(dtype.kind))
    if (
        dtype is not None
        and dtype.kind in "biu"
        and not can_restore_values(SourceColumn("", dtype), X)
    ):
        return replace(adapted, array_dtype=np.dtype(float))
    return adapted


def _adapt_feature(
    source: SourceColumn, dataset: Dataset, index: int, column: RawColumn, values: FloatArray
) -> SourceColumn:
    if source.values is None:
        # An integer dtype would truncate a fraction.
        is_exact = index in dataset.levels or can_restore_values(source, values)
        return source if is_exact else SourceColumn(source.name, np.dtype(float))
    original = None if column.source is None else column.source.values
    is_categorical = isinstance(source.dtype, pd.CategoricalDtype)
    if original is not None and not is_categorical and original.dtype == source.dtype:
        is_unseen = np.isnan(values) & original.notna() & ~original.isin(source.values)
        return replace(source, values=original.mask(is_unseen))
    if index not in dataset.levels:
        return SourceColumn(source.name, None)
    if is_categorical and len(source.dtype.categories) == len(dataset.levels[index]):
        return replace(source, values=_take_categories(source.dtype, values))
    # The first training row of each level has that level's original value.
    codes, first_rows = np.unique(dataset.X[:, index], return_index=True)
    row_by_code = np.full(len(dataset.levels[index]) + 1, -1)
    row_by_code[codes[~np.isnan(codes)].astype(np.intp)] = first_rows[~np.isnan(codes)]
    row_indices = row_by_code[np.nan_to_num(values, nan=-1).astype(np.intp)]
    taken = source.values.array.take(row_indices, allow_fill=True)
    return replace(source, values=pd.Series(taken))


def _take_categories(dtype: pd.CategoricalDtype, codes: FloatArray) -> pd.Series:
    integer_codes = np.nan_to_num(codes, nan=-1).astype(np.intp)
    return pd.Series(pd.Categorical.from_codes(integer_codes, dtype=dtype))


def _adapt_excluded_column(
    source: SourceColumn, column: RawColumn | None, row_count: int
) -> SourceColumn:
    """Keep an identifier constant, as it was in training. Dates and free text have their values."""
    if source.values is None:
        return source
    if source.values.nunique() <= 1:
        return source.take(np.zeros(row_count, dtype=np.intp))
    if column is None or column.source is None:
        return replace(source, values=None)  # A pipeline that needs the column reports it.
    return replace(source, values=copy_column(column).values)
