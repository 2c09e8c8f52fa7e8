"""Imputation, encoding and scaling that WEKA's linear classifiers share."""

from abc import abstractmethod
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from tenfold._utils.jit import compile_kernel
from tenfold.arrays import FloatArray, FoldIndices, IntArray, Outputs
from tenfold.classifiers._common.base import MixedTypeClassifier
from tenfold.classifiers._common.chunking import iter_row_chunks
from tenfold.classifiers._common.one_hot import OneHotEncoding
from tenfold.exceptions import TenfoldError

MAX_SHORTCUT_VALUES = 2**15  # larger tables gain more from folds that run in parallel


class LinearClassifier(MixedTypeClassifier):
    """Base class for classifiers whose probabilities depend on linear scores of scaled inputs."""

    coef_: FloatArray
    intercept_: FloatArray

    @abstractmethod
    def _compute_scaling(self, inputs: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the offset and the scale of each input. An input of scale 0 is ignored."""

    @abstractmethod
    def _fit_scaled(self, inputs: FloatArray, y: IntArray) -> None:
        """Set `coef_` and `intercept_`."""

    @abstractmethod
    def _compute_probabilities(self, scores: FloatArray) -> FloatArray:
        """Return the class probabilities for one column of scores per row of `coef_`."""

    def _keeps_mean_rounding_error(self) -> bool:
        """Return whether a constant column is imputed with its mean, even if that is inexact."""
        return False

    def out_of_fold(
        self, X: ArrayLike, y: ArrayLike, folds: Iterable[FoldIndices]
    ) -> Outputs | None:
        """Return the outputs of refitting on each fold, in test order, validating `X` only once.

        Return None if `X` is large, or a training set may lack a class or a level of `X`.
        """
        if np.prod(np.shape(X)) > MAX_SHORTCUT_VALUES:
            return None
        return self._predict_folds(X, y, folds)

    def _fit_validated(self, X: FloatArray, y: IntArray) -> None:
        self._encoding = OneHotEncoding(self.level_counts_)
        self._encoding.check_size(len(X))
        imputed = X.copy()
        self._fill_values = _impute_columns(
            imputed, self.level_counts_, self._keeps_mean_rounding_error()
        )
        inputs = self._encoding.encode_rows(imputed)
        with np.errstate(over="ignore", invalid="ignore"):
            self.offset_, scale = self._compute_scaling(inputs)
        if not (is_finite := np.isfinite(scale)).all():
            column = self._encoding.source_columns[is_finite.argmin()]
            raise TenfoldError(f"scaling column {column} overflows; divide it by a constant")
        self.scale_ = np.where(scale > 0, scale, np.inf)
        self._fit_scaled(self._scale_in_place(inputs), y)

    def _predict_proba_validated(self, X: FloatArray) -> FloatArray:
        proba = np.empty((len(X), len(self.classes_)))
        for chunk in iter_row_chunks(len(X), max(self.coef_.shape), min_rows=32):
            imputed = np.where(np.isnan(X[chunk]), self._fill_values, X[chunk])
            inputs = self._scale_in_place(self._encoding.encode_rows(imputed))
            scores = multiply_rows(inputs, self.coef_) + self.intercept_
            proba[chunk] = self._compute_probabilities(scores)
        return proba

    def _scale_in_place(self, inputs: FloatArray) -> FloatArray:
        inputs -= self.offset_
        inputs /= self.scale_
        return inputs


@compile_kernel()
def _impute_columns(
    X: FloatArray, level_counts: IntArray, keeps_rounding_error: bool
) -> FloatArray:
    """Replace each NaN by its column's mean or first mode, and return those values."""
    row_count, column_count = X.shape
    fill_values = np.zeros(column_count)
    value_counts = np.zeros(column_count)
    for row in range(row_count):
        for column in range(column_count):
            is_present = not np.isnan(X[row, column])
            fill_values[column] += X[row, column] if is_present else 0.0
            value_counts[column] += is_present
    for column in range(column_count):
        fill_values[column] /= max(value_counts[column], 1.0)
        if level_counts[column]:
            frequencies = np.zeros(level_counts[column])
            for row in range(row_count):
                if not np.isnan(X[row, column]):
                    frequencies[int(X[row, column])] += 1
            fill_values[column] = frequencies.argmax()
        if value_counts[column] < row_count:
            low, high = np.inf, -np.inf
            for row in range(row_count):
                if not np.isnan(X[row, column]):
                    low, high = min(low, X[row, column]), max(high, X[row, column])
            # Scaling would turn the rounding error of a constant column's mean into a feature.
            if low == high and not keeps_rounding_error:
                fill_values[column] = low
            for row in range(row_count):
                if np.isnan(X[row, column]):
                    X[row, column] = fill_values[column]
    return fill_values


@compile_kernel()
def multiply_rows(A: FloatArray, B: FloatArray) -> FloatArray:
    """Return `A @ B.T` with every sum taken from left to right, which BLAS does not promise."""
    products = np.empty((len(A), len(B)))
    for a_row in range(len(A)):
        for b_row in range(len(B)):
            total = 0.0
            for column in range(A.shape[1]):
                total += A[a_row, column] * B[b_row, column]
            products[a_row, b_row] = total
    return products


@compile_kernel()
def add_weighted_rows(weights: FloatArray, X: FloatArray, totals: FloatArray) -> None:
    """Add `weights @ X` to `totals`. Each sum is in row order, whatever the vector width."""
    end = len(X) - len(X) % 4
    for row in range(0, end, 4):  # four rows for each load and store of `totals`
        w0, w1, w2, w3 = weights[row], weights[row + 1], weights[row + 2], weights[row + 3]
        if w0 == 0 and w1 == 0 and w2 == 0 and w3 == 0:
            continue
        for column in range(len(totals)):
            totals[column] = (
                totals[column]
                + w0 * X[row, column]
                + w1 * X[row + 1, column]
                + w2 * X[row + 2, column]
                + w3 * X[row + 3, column]
            )
    for row in range(end, len(X)):
        weight = weights[row]
        for column in range(len(totals)):
            totals[column] += weight * X[row, column]
