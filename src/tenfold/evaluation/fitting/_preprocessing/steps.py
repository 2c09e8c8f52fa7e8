"""Fitted preprocessing steps. Each may overwrite its input, which is a copy of the rows.

They are plain NumPy: scikit-learn's transformers spend longer validating a small fold than a
cheap classifier spends fitting it.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd
from scipy import sparse

from tenfold.arrays import BoolArray, FloatArray, IntArray


class Step(Protocol):
    """A transformation that needs no further fitting."""

    def transform(self, X: Any, /) -> Any:
        """Transform the rows `X`."""


@dataclass(frozen=True, eq=False)
class ImputationStep:
    """Replaces the missing values of each column with one value."""

    fill_values: FloatArray

    @classmethod
    def fit(
        cls, X: FloatArray, columns: IntArray, nominal_columns: Container[int], strategy: str
    ) -> Self:
        """Compute the mode, median or mean of `columns`; the others are not imputed."""
        fill_values = np.full(X.shape[1], np.nan)
        for column in columns:
            values = X[~np.isnan(X[:, column]), column]
            if not len(values):
                fill_values[column] = 0.0
            elif column in nominal_columns:
                fill_values[column] = np.bincount(values.astype(np.intp)).argmax()
            elif strategy == "median":
                fill_values[column] = np.median(values)
            else:
                fill_values[column] = values.mean()
        return cls(fill_values)

    def transform(self, X: FloatArray) -> FloatArray:
        np.copyto(X, self.fill_values, where=np.isnan(X))
        return X


class OneHotStep:
    """Replaces each nominal column with one column per level. A missing value becomes zeros."""

    def __init__(self, level_counts: IntArray) -> None:
        output_counts = np.maximum(level_counts, 1)
        offsets = np.cumsum(output_counts) - output_counts
        self._column_count = int(output_counts.sum())
        # Slices of adjacent numeric columns are copied three times as fast as a list of columns.
        edges = np.flatnonzero(np.diff(level_counts == 0, prepend=False, append=False))
        self._numeric_ranges = [
            (start, stop, int(offsets[start])) for start, stop in edges.reshape(-1, 2).tolist()
        ]
        self._nominal_columns = np.flatnonzero(level_counts)
        self._nominal_offsets = offsets[self._nominal_columns]

    def transform(self, X: FloatArray) -> FloatArray:
        encoded = np.zeros((len(X), self._column_count))
        for start, stop, offset in self._numeric_ranges:
            encoded[:, offset : offset + stop - start] = X[:, start:stop]
        row_offsets = np.arange(len(X))[:, None] * self._column_count
        flat_indices = X[:, self._nominal_columns] + self._nominal_offsets + row_offsets
        encoded.ravel()[flat_indices[~np.isnan(flat_indices)].astype(np.intp)] = 1.0
        return encoded


@dataclass(frozen=True, eq=False)
class ScalingStep:
    """Computes `(X - offsets) / divisors`."""

    offsets: FloatArray
    divisors: FloatArray

    @classmethod
    def fit(
        cls, X: FloatArray, method: str, is_nominal: BoolArray, *, shift: bool, has_missing: bool
    ) -> Self:
        """Fit "standard" or "minmax" scaling of the numeric columns; offsets need `shift`."""
        minima, maxima = np.fmin.reduce(X), np.fmax.reduce(X)
        if method == "minmax":
            offsets = minima
            divisors = maxima - minima if shift else np.maximum(maxima, -minima)
        elif has_missing:
            offsets, divisors = np.nanmean(X, axis=0), np.nanstd(X, axis=0)
        else:
            offsets, divisors = X.mean(axis=0), X.std(axis=0)
        # The deviation of a constant column is round-off error, which must not be amplified.
        divisors = np.where((maxima > minima) & ~is_nominal, divisors, 1.0)
        if not shift:
            return cls(np.zeros_like(offsets), divisors)
        return cls(np.where(is_nominal | np.isnan(offsets), 0.0, offsets), divisors)

    def transform(self, X: FloatArray) -> FloatArray:
        X -= self.offsets
        X /= self.divisors
        return X


@dataclass(frozen=True, eq=False)
class TransformerStep:
    """Applies a fitted `prep.select`, and returns a float matrix."""

    transformer: Any

    def transform(self, X: object) -> FloatArray:
        return to_float_matrix(self.transformer.transform(X))


def to_float_matrix(X: Any) -> FloatArray:
    """Convert the output of a transformer to a dense, C-contiguous float matrix."""
    return np.ascontiguousarray(X.toarray() if sparse.issparse(X) else X, dtype=np.float64)


@dataclass(frozen=True, eq=False)
class DataFrameStep:
    """Restores column names, and the values of nominal columns from their codes.

    `level_values` maps a column's index to a pandas array that has one value for each code.
    """

    names: Sequence[object]
    level_values: Mapping[int, Any]

    def transform(self, X: FloatArray) -> pd.DataFrame:
        frame = pd.DataFrame(X, columns=list(self.names))
        for column, values in self.level_values.items():
            codes = np.nan_to_num(X[:, column], nan=-1).astype(np.intp)
            frame.isetitem(column, values.take(codes, allow_fill=True))
        return frame


@dataclass(frozen=True, eq=False)
class TrainingColumnsStep:
    """Selects the columns of a precomputed kernel or distance matrix that are training rows."""

    train_indices: IntArray

    def transform(self, X: FloatArray) -> FloatArray:
        return X.take(self.train_indices, axis=1)
