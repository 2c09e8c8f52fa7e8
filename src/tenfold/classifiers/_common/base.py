"""Base classes for WEKA's baselines, which accept nominal columns and missing values."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from tenfold.arrays import FloatArray, FoldIndices, IntArray, Outputs
from tenfold.classifiers._common import categorical
from tenfold.classifiers._common.presorted import PresortedMatrix, presort_matrix

_VALIDATION_OPTIONS = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan"}


class MixedTypeClassifier(ClassifierMixin, BaseEstimator, ABC):
    """Base class for classifiers of numeric and nominal columns; NaN is a missing value.

    The categorical and string columns of a DataFrame are nominal, as are the columns in
    `categorical_features` (a mask, indices or names). In an array, nominal columns contain codes
    from 0, and `level_counts` may declare the number of levels of each column (0 if numeric).
    """

    predicts_most_probable = True
    categorical_features: ArrayLike | None
    level_counts: ArrayLike | None

    @abstractmethod
    def _fit_validated(self, X: FloatArray, y: IntArray) -> None:
        """Fit on a validated matrix and class codes."""

    @abstractmethod
    def _predict_proba_validated(self, X: FloatArray) -> FloatArray:
        """Return the class probabilities for a validated matrix."""

    def _check_parameters(self) -> None:
        """Raise `TenfoldError` if a parameter is invalid."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the classifier on `X` and the labels `y`."""
        matrix, codes = self._validate_training_data(X, y)
        self._fit_validated(matrix, codes)
        return self

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """Return class probabilities. A level unknown to `fit` is treated as missing."""
        check_is_fitted(self)
        encoded = categorical.encode_levels(X, self.levels_)
        matrix = validate_data(self, encoded, reset=False, **_VALIDATION_OPTIONS)
        matrix = categorical.mask_unknown_codes(matrix, self.level_counts_)
        return self._predict_proba_validated(_make_read_only_view(matrix))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the most probable class of each row; ties go to the first class."""
        return self._make_outputs(self.predict_proba(X)).prediction

    def _make_outputs(self, proba: FloatArray) -> Outputs:
        return Outputs(self.classes_[proba.argmax(axis=1)], proba)

    def _validate_training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[FloatArray, IntArray]:
        """Set the fitted input attributes, and return the encoded matrix and class codes."""
        self._check_parameters()
        self.levels_: dict[int, pd.Index] = {}
        if isinstance(X, pd.DataFrame):
            nominal_columns = categorical.resolve_nominal_columns(self.categorical_features, X)
            # With level_counts set, the columns in categorical_features already contain codes.
            uncoded_columns = nominal_columns if self.level_counts is None else []
            self.levels_ = categorical.get_frame_levels(X, uncoded_columns)
        encoded = categorical.encode_levels(X, self.levels_)
        matrix, labels = validate_data(self, encoded, y, **_VALIDATION_OPTIONS)
        if not isinstance(X, pd.DataFrame):
            nominal_columns = categorical.resolve_nominal_columns(self.categorical_features, matrix)
        self.level_counts_ = categorical.count_levels(
            matrix, [*nominal_columns, *self.levels_], self.level_counts
        )
        for column, levels in self.levels_.items():
            self.level_counts_[column] = max(len(levels), 1)
        if labels.dtype.kind != "i":  # the check takes longer than a small fit
            check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        return _make_read_only_view(matrix), codes

    def _has_declared_levels(self, X: Any) -> bool:
        """Return whether every row subset of the validated `X` has the same level counts."""
        declared_counts = np.zeros_like(self.level_counts_)
        if self.level_counts is not None:
            declared_counts[:] = self.level_counts
        for column in self.levels_:
            is_categorical = isinstance(X.dtypes.iloc[column], pd.CategoricalDtype)
            declared_counts[column] = self.level_counts_[column] if is_categorical else 0
        return np.array_equal(declared_counts, self.level_counts_)

    def _make_row_fitter(self, X: FloatArray, y: IntArray) -> Callable[[IntArray], None]:
        """Return a function that fits on the given row indices of a validated matrix."""
        return lambda row_indices: self._fit_validated(X[row_indices], y[row_indices])

    def _predict_folds(
        self, X: ArrayLike, y: ArrayLike, folds: Iterable[FoldIndices]
    ) -> Outputs | None:
        """Do as `out_of_fold` on a copy of this classifier, validating `X` only once."""
        model = copy(self)
        matrix, codes = model._validate_training_data(X, y)
        if not model._has_declared_levels(X):
            return None
        fit_rows = model._make_row_fitter(matrix, codes)
        fold_probabilities = []
        for train, test in folds:
            row_indices = np.arange(len(codes))[train]
            repeats_row = np.bincount(row_indices).max(initial=0) > 1
            class_sizes = np.bincount(codes[row_indices], minlength=len(model.classes_))
            if repeats_row or not class_sizes.all():
                return None
            fit_rows(row_indices)
            test_matrix = _make_read_only_view(matrix[test])
            fold_probabilities.append(model._predict_proba_validated(test_matrix))
        return model._make_outputs(np.vstack(fold_probabilities))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class PresortedClassifier(MixedTypeClassifier):
    """Base class for classifiers that fit on sorted columns. All folds share one sort."""

    @abstractmethod
    def _fit_presorted(self, table: PresortedMatrix) -> None:
        """Fit on the rows listed in `table.rows`."""

    def _fit_validated(self, X: FloatArray, y: IntArray) -> None:
        self._fit_presorted(presort_matrix(X, y, self.level_counts_))

    def out_of_fold(
        self, X: ArrayLike, y: ArrayLike, folds: Iterable[FoldIndices]
    ) -> Outputs | None:
        """Return the outputs of refitting on each fold, in test order.

        Return None if a training set repeats a row, or may lack a class or a level of `X`.
        """
        return self._predict_folds(X, y, folds)

    def _make_row_fitter(self, X: FloatArray, y: IntArray) -> Callable[[IntArray], None]:
        table = presort_matrix(X, y, self.level_counts_)
        return lambda row_indices: self._fit_presorted(table.select_rows(row_indices))


def _make_read_only_view(X: FloatArray) -> FloatArray:
    # numba compiles a loop once for writable arrays and again for read-only ones.
    view = X.view()
    view.flags.writeable = False
    return view
