"""Read the user's arrays and DataFrames, without modifying them."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import narwhals as nw
lazy import pandas as pd

from tenfold._utils.names import make_unique_name
from tenfold.data._raw_table import MAX_EXACT_INTEGER, RawColumn, RawTable, check_table_size
from tenfold.data._source_format import SourceColumn, SourceFormat
from tenfold.data._spec import DatasetSpec
from tenfold.data._value_parsing import normalize_label
from tenfold.exceptions import TenfoldError

_NUMERIC_KINDS = "fiub"


def read_in_memory_table(data: Any, spec: DatasetSpec) -> tuple[RawTable, DatasetSpec]:
    """Return `data` as a table, and `spec` with the roles of `y` and `groups` filled in."""
    if hasattr(data, "columns"):
        return read_in_memory_features(data, spec.read.max_gib), spec
    if not isinstance(data, tuple | list) or len(data) not in (2, 3):
        raise TenfoldError(
            f"data must be (X, y), (X, y, groups) or a DataFrame, not {type(data).__name__}"
        )
    if spec.roles.target is not None:
        raise TenfoldError(f"target={spec.roles.target!r} cannot be set, because y is the target")
    table = read_in_memory_features(data[0], spec.read.max_gib)
    columns = [*table.columns, _read_vector("y", data[1], table)]
    spec = spec.with_settings(target=columns[-1].name)
    if len(data) == 3 and data[2] is not None and spec.roles.group is not False:
        columns.append(_read_vector("groups", data[2], table))
        spec = spec.with_settings(group=columns[-1].name)
    return replace(table, columns=tuple(columns)), spec


def convert_series(name: str, series: pd.Series) -> RawColumn:
    """Convert a pandas column, and record what `Dataset.to_frame` needs to restore it."""
    column = convert_values(name, series)
    is_exact = column.levels is None and not _has_large_integers(column.values)
    source = SourceColumn(series.name, series.dtype, None if is_exact else series)
    return replace(column, source=source)


def convert_stored_frame(frame: pd.DataFrame) -> list[RawColumn]:
    """Convert a frame that was read from a file. Floats bypass pandas' slow access by column."""
    is_float = np.array([dtype == np.float64 for dtype in frame.dtypes], dtype=bool)
    float_values = iter(frame.iloc[:, is_float].to_numpy().T)
    return [
        RawColumn(name, next(float_values))
        if is_float[index]
        else convert_series(name, frame.iloc[:, index])
        for index, name in enumerate(map(normalize_label, frame.columns.tolist()))
    ]


def read_in_memory_features(X: Any, max_gib: float) -> RawTable:
    """Return an array, a sparse matrix or a DataFrame as a table."""
    if not hasattr(X, "shape"):
        X = _convert_to_array(X)
    if len(X.shape) != 2 or not all(X.shape):
        raise TenfoldError(f"X must have rows and columns, but its shape is {X.shape}")
    check_table_size(8 * X.shape[0] * X.shape[1], max_gib)
    if hasattr(X, "iloc"):
        return _read_frame(X, SourceFormat("pandas", index=X.index))
    if hasattr(X, "toarray"):
        return _read_array(X.toarray(), SourceFormat("sparse", sparse_class=type(X)))
    if hasattr(X, "columns"):
        frame = nw.from_native(X, eager_only=True)
        source_format = SourceFormat(
            "polars" if frame.implementation.is_polars() else "pyarrow",
            native_dtypes=dict(frame.schema),
        )
        return _read_frame(frame.to_pandas(), source_format)
    return _read_array(_convert_to_array(X), SourceFormat("array"))


def _read_frame(frame: pd.DataFrame, source_format: SourceFormat) -> RawTable:
    index_levels = map(frame.index.get_level_values, range(frame.index.nlevels))
    return RawTable(
        tuple(convert_series(normalize_label(name), series) for name, series in frame.items()),
        row_labels=tuple(
            convert_values(normalize_label(level.name or "index"), level)
            for level in index_levels
            if not level.is_unique
        ),
        first_position=0,
        source_format=source_format,
    )


def _read_array(X: NDArray[Any], source_format: SourceFormat) -> RawTable:
    source_format = replace(source_format, array_dtype=X.dtype)
    names = [f"x{index}" for index in range(X.shape[1])]
    if X.dtype.kind not in _NUMERIC_KINDS:
        return _read_frame(pd.DataFrame(X, columns=names), source_format)
    columns = tuple(map(RawColumn, names, X.T, strict=True))
    return RawTable(columns, first_position=0, matrix=X, source_format=source_format)


def _read_vector(parameter: str, values: Any, features: RawTable) -> RawColumn:
    """Convert `y` or `groups` to a column whose name no feature has."""
    if hasattr(values, "iloc"):
        _check_index_alignment(parameter, values.index, features.source_format.index)
    elif hasattr(values, "to_pandas"):  # A Polars or Arrow object.
        native = nw.from_native(values, allow_series=True, pass_through=True)
        values = native.to_pandas()
    if not hasattr(values, "dtype") or isinstance(values, np.ndarray):
        values = _convert_to_array(values)
        if values.shape[1:] == (1,):
            values = values[:, 0]
    if values.shape != (features.row_count,):
        raise TenfoldError(
            f"{parameter} must have one value for each of {features.row_count} rows, "
            f"but its shape is {values.shape}"
        )
    name = make_unique_name(parameter, features.names)
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in _NUMERIC_KINDS:
        return convert_values(name, values)
    return convert_series(name, pd.Series(values))  # This retains the type of the labels.


def _convert_to_array(values: Any) -> Any:
    if isinstance(values, np.ma.MaskedArray):
        missing_value: Any = np.nan if values.dtype.kind in _NUMERIC_KINDS else None
        return np.where(np.ma.getmaskarray(values), missing_value, values.data)
    try:
        array = np.asarray(values)
    except ValueError:
        raise TenfoldError("the rows must all have the same length") from None
    if array is not values and array.dtype.kind in "SU":
        return np.array(values, dtype=object)  # NumPy converts a list's NaN to the text "nan".
    return array


def _check_index_alignment(parameter: str, index: pd.Index, feature_index: pd.Index | None) -> None:
    if feature_index is None or index.equals(feature_index):
        return
    if len(index) == len(feature_index) and index.is_unique and index.isin(feature_index).all():
        raise TenfoldError(f"{parameter} has the index of X in another order; align the two")


def _has_large_integers(values: Any) -> bool:
    if values.dtype.kind not in "iu" or values.dtype.itemsize < 8:
        return False
    return bool((abs(values) > MAX_EXACT_INTEGER).any())


def convert_values(name: str, values: Any) -> RawColumn:
    """Convert a one-dimensional NumPy or pandas array."""
    kind = values.dtype.kind
    if kind == "c":
        raise TenfoldError(f"the column '{name}' holds complex numbers")
    if kind in _NUMERIC_KINDS and isinstance(values.dtype, np.dtype):
        return RawColumn(name, np.asarray(values))
    if kind in "fiu" and not _has_large_integers(values):
        return RawColumn(name, values.to_numpy(dtype=np.float64, na_value=np.nan))
    is_categorical = isinstance(values.dtype, pd.CategoricalDtype)
    if is_categorical:
        categorical = pd.Categorical(values)
        codes, categories = categorical.codes.astype(np.intp), categorical.categories
    else:
        try:
            codes, categories = pd.factorize(values)
        except TypeError:
            raise TenfoldError(
                f"the column '{name}' holds lists or records, not single values"
            ) from None
    levels = [normalize_label(category) for category in categories]
    return RawColumn(name, codes, levels, declared=is_categorical).rename_levels(levels)
