"""Record what `Dataset.to_frame` needs to restore each column."""

from dataclasses import replace

import numpy as np
lazy import pandas as pd

from tenfold.arrays import FloatArray
from tenfold.data._raw_table import RawColumn
from tenfold.data._source_format import SourceColumn
from tenfold.data._value_parsing import normalize_label, parse_number
from tenfold.data.schema._identifiers import contains_unparsed_content


def describe_feature(
    original: RawColumn, masked: RawColumn, feature: RawColumn, *, is_nominal: bool
) -> SourceColumn | None:
    """Return the source type of a feature, or None if `X` and the levels suffice.

    `original` is the column as read, `masked` has the user's missing-value codes applied, and
    `feature` is the result. `is_nominal` says that the config lists the column in `nominal`.
    """
    source = original.source
    if source is not None and source.values is not None:
        is_masked = masked.get_missing_mask() & ~original.get_missing_mask()
        if not is_masked.any():
            return source
        if feature.levels is None:  # Without the codes, the text holds numbers.
            return SourceColumn(source.name, None)
        return replace(source, values=source.values.mask(is_masked))
    if feature.levels is None:
        is_parsed_boolean = original.levels is not None and feature.values.dtype == bool
        return SourceColumn(feature.name, np.dtype(bool)) if is_parsed_boolean else source
    if masked.levels is None:
        return copy_column(masked)
    if feature.declared:
        return source
    if not is_nominal:
        return SourceColumn(feature.name, "str")
    if all(normalize_label(parse_number(level)) == level for level in feature.levels):
        categories = pd.to_numeric(pd.Index(feature.levels))
        values = pd.Series(pd.Categorical.from_codes(feature.values, categories))
        return SourceColumn(feature.name, values.dtype, values)
    return None


def copy_excluded_column(column: RawColumn) -> SourceColumn:
    """Return what a pipeline may receive of a column that is not a feature.

    An identifier keeps its dtype but becomes constant, so that passing it through cannot leak.
    """
    source = copy_column(column)
    values = source.values
    if values is None or values.isna().all() or contains_unparsed_content(column):
        return source
    if pd.api.types.is_numeric_dtype(values):
        return replace(source, values=pd.Series(0, values.index).astype(values.dtype))
    return replace(source, values=values.dropna().take(np.zeros(len(values), dtype=np.intp)))


def copy_column(column: RawColumn) -> SourceColumn:
    """Return a typed column with its values, for when `X` does not hold them."""
    source = column.source or SourceColumn(column.name, column.values.dtype)
    if source.values is not None:
        return source
    values = pd.Series(column.values)
    if not isinstance(source.dtype, np.dtype):
        values = values.astype(source.dtype)
    return replace(source, values=values)


def can_restore_values(column: SourceColumn, values: FloatArray) -> bool:
    """Return whether the training column's dtype also represents the other rows' `values`."""
    if column.values is not None:
        return False
    if not isinstance(column.dtype, np.dtype) or column.dtype.kind not in "biuf":
        return True
    with np.errstate(invalid="ignore", over="ignore"):
        return np.array_equal(values.astype(column.dtype), values, equal_nan=True)
