"""WEKA's default support vector classifier."""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from tenfold._utils.java_random import create_state
from tenfold._utils.validation import check_boolean, check_real
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._common.voting import count_pair_votes
from tenfold.classifiers._linear.base import LinearClassifier
from tenfold.classifiers._linear.smo_solver import fit_class_pair

SHUFFLE_SEED = 1  # WEKA's default; the row order changes the solution only within `tol`


class SMO(LinearClassifier):
    """Linear support vector machines for all pairs of classes, as in WEKA's SMO.

    A missing value becomes its column's mean or mode, nominal columns are one-hot encoded, and
    inputs are scaled to [0, 1]. A class's probability is its fraction of the machines' votes, so
    it is 0 or 1 for two classes.

    Parameters
    ----------
    C : float, default=1.0
        Inverse of the regularization strength.
    tol : float, default=0.001
        Tolerance of the optimality conditions, less than 1.
    weka_quirks : bool, default=False
        Whether to copy WEKA on a constant column with missing values, in which the rounding error
        of the imputed mean is scaled to [0, 1]. Otherwise such a column is ignored.
    categorical_features : array-like, optional
        Nominal columns, as a mask, indices or names. The categorical and string columns of a
        DataFrame are always nominal.
    level_counts : array-like of shape (n_features,), optional
        Number of levels of each column, 0 if numeric. The default is the highest code plus 1.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        Class labels.
    coef_ : ndarray of shape (n_pairs, n_inputs)
        Weights of `(input - offset_) / scale_`, for the pairs (0, 1), (0, 2), ..., (1, 2), ...
    intercept_ : ndarray of shape (n_pairs,)
        Intercepts. A positive score is a vote for the second class of the pair.
    offset_, scale_ : ndarray of shape (n_inputs,)
        Minimum and range of each input. A constant input has an infinite scale.

    References
    ----------
    Keerthi, Shevade, Bhattacharyya and Murthy (2001). Improvements to Platt's SMO algorithm for
    SVM classifier design. Neural Computation 13(3), 637-649.

    Examples
    --------
    >>> SMO().fit([[0], [1], [8], [9]], ["a", "a", "b", "b"]).predict([[2], [7]]).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        C: float = 1.0,
        *,
        tol: float = 0.001,
        weka_quirks: bool = False,
        categorical_features: ArrayLike | None = None,
        level_counts: ArrayLike | None = None,
    ) -> None:
        self.C = C
        self.tol = tol
        self.weka_quirks = weka_quirks
        self.categorical_features = categorical_features
        self.level_counts = level_counts

    def _check_parameters(self) -> None:
        check_real("C", self.C, 0, np.inf, include_minimum=False, include_maximum=False)
        check_real("tol", self.tol, 1e-9, 1, include_maximum=False)
        check_boolean("weka_quirks", self.weka_quirks)

    def _keeps_mean_rounding_error(self) -> bool:
        return bool(self.weka_quirks)

    def _compute_scaling(self, inputs: FloatArray) -> tuple[FloatArray, FloatArray]:
        minima = inputs.min(axis=0)
        return minima, inputs.max(axis=0) - minima

    def _fit_scaled(self, inputs: FloatArray, y: IntArray) -> None:
        class_rows = [np.flatnonzero(y == code) for code in range(len(self.classes_))]
        pairs = list(combinations(range(len(class_rows)), 2))
        self.coef_ = np.zeros((len(pairs), inputs.shape[1]))
        self.intercept_ = np.empty(len(pairs))
        state = create_state(SHUFFLE_SEED)
        for index, (negative, positive) in enumerate(pairs):
            self.intercept_[index] = fit_class_pair(
                inputs,
                (class_rows[negative], class_rows[positive]),
                state,
                (float(self.C), float(self.tol)),
                self.coef_[index],
            )

    def _compute_probabilities(self, scores: FloatArray) -> FloatArray:
        row_count, pair_count = scores.shape
        if not pair_count:
            return np.ones((row_count, 1))
        return np.asarray(count_pair_votes(~(scores > 0), len(self.classes_)) / pair_count)
