"""scikit-learn's SVC, with the RBF kernel computed by BLAS where that is faster."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import isqrt
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.svm import SVC
from sklearn.utils.multiclass import _ovr_decision_function

from tenfold._utils.linalg import compute_squared_norms
from tenfold._utils.validation import check_real
from tenfold.arrays import FloatArray, IntArray, Outputs
from tenfold.classifiers._common.candidates import predict_by_group
from tenfold.classifiers._common.chunking import iter_row_chunks
from tenfold.classifiers._common.voting import count_pair_votes
lazy from tenfold.classifiers._svm_kernels import compute_libsvm_distances, fill_libsvm_kernel

MAX_RELATIVE_ERROR = 1e-9
MIN_PREDICT_ROWS = 8
MIN_PREDICT_COST = 300_000
MAX_KERNEL_BYTES = 2**29
PILOT_STEP = 8
# Below this, sharing the distances saves less than loading the compiled loops costs.
MIN_SHARED_DISTANCE_ROWS = 200


class SVM(SVC):
    """A support vector classifier: `sklearn.svm.SVC`, but faster on wide matrices.

    libsvm computes kernel values one at a time. For the RBF kernel this class precomputes the
    kernel matrix when that is faster and fits in 512 MiB, and predicts by matrix products. The
    solver and predictions are those of SVC; `fit` takes no sample weights.

    Parameters
    ----------
    C : float, default=1.0
        Inverse of the regularization strength.
    kernel : str or callable, default="rbf"
        Kernel function. Only "rbf" is accelerated.
    gamma : {"scale", "auto"} or float, default="scale"
        Kernel coefficient.
    class_weight : dict or "balanced", optional
        Factor on `C` for each class. The other parameters of SVC are accepted too.

    Attributes
    ----------
    support_vectors_ : ndarray of shape (n_support_vectors, n_features)
        Support vectors. All other fitted attributes of SVC are set too.

    References
    ----------
    Chang and Lin (2011). LIBSVM: a library for support vector machines. ACM Transactions on
    Intelligent Systems and Technology 2(3).

    Examples
    --------
    >>> SVM(C=10).fit([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]).predict([[0.9, 0.1]])
    array([1])
    """

    support_vectors_: FloatArray
    C: float
    _gamma: float
    _shared_distances: SharedDistances | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the classifier on `X` and the labels `y`."""
        super().fit(X, y)
        return self

    @classmethod
    def predict_candidates(
        cls, candidates: Sequence[Self], X: FloatArray, y: IntArray, X_test: FloatArray
    ) -> list[Outputs | None]:
        """Return the outputs of each candidate for `X_test`, or None where it must be fitted."""
        X, X_test = np.ascontiguousarray(X), np.ascontiguousarray(X_test)
        codes = np.unique(y, return_inverse=True)[1].astype(np.float64)
        shares_distances = MIN_SHARED_DISTANCE_ROWS <= len(X) <= isqrt(MAX_KERNEL_BYTES // 16)
        distances = SharedDistances(X) if shares_distances else None

        def predict_group(group: list[Self]) -> Sequence[Outputs | None]:
            model = group[0]
            is_plain = getattr(model, "probability", False) is not True and not model.break_ties
            if model.kernel != "rbf" or model.decision_function_shape != "ovr" or not is_plain:
                return [None] * len(group)
            # One whole fit validates the input. The other candidates need only the solver.
            model._shared_distances = distances
            results = [model.fit(X, y)._compute_outputs(X_test)]
            for candidate in group[1:]:
                check_real("C", candidate.C, minimum=0, include_minimum=False)
                model.C = candidate.C
                if not isinstance(candidate.gamma, str):
                    check_real("gamma", candidate.gamma, minimum=0)
                    model._gamma = candidate.gamma
                model._dense_fit(X, codes, np.empty(0), 0, "rbf", random_seed=0)
                model._intercept_, model._dual_coef_ = model.intercept_, model.dual_coef_
                results.append(model._compute_outputs(X_test))
            return results

        def get_gamma_rule(candidate: Self) -> str | None:
            return candidate.gamma if isinstance(candidate.gamma, str) else None

        if not np.isfinite(X_test).all():
            return [None] * len(candidates)
        return predict_by_group(candidates, ("C", "gamma"), predict_group, get_gamma_rule)

    def _compute_outputs(self, X: FloatArray) -> Outputs:
        """Return the results of `predict` and `decision_function` from one pass over `X`."""
        margins, class_count = self._dense_decision_function(X), len(self.classes_)
        prediction = self.classes_[count_pair_votes(margins > 0, class_count).argmax(axis=1)]
        if class_count == 2:
            return Outputs(prediction, score=-margins.ravel())
        return Outputs(prediction, score=_ovr_decision_function(margins < 0, -margins, class_count))

    # SVC calls the three methods below on validated dense input. They are not public, so the
    # tests check that they are still called; otherwise this class would behave as SVC.

    def _dense_fit(
        self,
        X: FloatArray,
        y: FloatArray,
        weights: FloatArray,
        solver: int,
        kernel: str,
        random_seed: int,
    ) -> None:
        fit_libsvm, shared = super()._dense_fit, self._shared_distances

        def fit_rbf(rows: FloatArray, labels: FloatArray) -> int:
            squared_norms = compute_squared_norms(rows)
            if estimate_relative_error(self._gamma, squared_norms) < MAX_RELATIVE_ERROR:
                if shared is not None and rows is shared.X:
                    matrix = shared.compute_blas_kernel(self._gamma)
                else:
                    matrix = compute_rbf_kernel(rows, rows, self._gamma, squared_norms)
                fit_libsvm(matrix, labels, weights, solver, "precomputed", random_seed)
                self.support_vectors_ = rows[self.support_]
            else:
                fit_libsvm(rows, labels, weights, solver, kernel, random_seed)
            return len(self.support_)

        if kernel == "rbf" and should_precompute_kernel(X, y, fit_rbf):
            fit_rbf(X, y)
        elif shared is not None:
            matrix = shared.compute_libsvm_kernel(self._gamma)
            fit_libsvm(matrix, y, weights, solver, "precomputed", random_seed)
            self.support_vectors_ = X[self.support_]
        else:
            fit_libsvm(X, y, weights, solver, kernel, random_seed)

    def _dense_decision_function(self, X: FloatArray) -> FloatArray:
        if not self._should_predict_with_blas(X):
            return np.asarray(super()._dense_decision_function(X))
        squared_norms = compute_squared_norms(self.support_vectors_)
        error = max(
            estimate_relative_error(self._gamma, norms)
            for norms in (squared_norms, compute_squared_norms(X))
        )
        if not error < MAX_RELATIVE_ERROR:
            return np.asarray(super()._dense_decision_function(X))
        chunks = iter_row_chunks(len(X), len(squared_norms))
        margins = np.vstack([self._compute_margins(X[chunk], squared_norms) for chunk in chunks])
        # Where rounding could change a sign, libsvm's own arithmetic decides.
        is_near_zero = np.abs(margins).min(axis=1) <= error * np.abs(self._dual_coef_).sum()
        if is_near_zero.any():
            margins[is_near_zero] = super()._dense_decision_function(X[is_near_zero])
        return margins

    def _dense_predict(self, X: FloatArray) -> FloatArray:
        if not self._should_predict_with_blas(X):
            return np.asarray(super()._dense_predict(X))
        votes = count_pair_votes(self._dense_decision_function(X) > 0, len(self.classes_))
        return np.asarray(votes.argmax(axis=1), dtype=np.float64)

    def _should_predict_with_blas(self, X: FloatArray) -> bool:
        vector_count, column_count = self.support_vectors_.shape
        # Beyond its dot product, a kernel value costs as much as about 50 columns.
        cost = len(X) * vector_count * (column_count + 50)
        return self.kernel == "rbf" and len(X) >= MIN_PREDICT_ROWS and cost >= MIN_PREDICT_COST

    def _compute_margins(self, X: FloatArray, squared_norms: FloatArray) -> FloatArray:
        """Return one margin for each pair of classes, in libsvm's order and with its sign."""
        kernel = compute_rbf_kernel(X, self.support_vectors_, self._gamma, squared_norms)
        ends = np.cumsum(self.n_support_)[:-1]
        by_class = zip(np.hsplit(kernel, ends), np.hsplit(self._dual_coef_, ends), strict=True)
        # contributions[c, k] sums the vectors of class c against the k-th other class.
        contributions = np.stack([weights @ values.T for values, weights in by_class])
        first, second = np.triu_indices(len(self.classes_), 1)
        return np.asarray(
            (contributions[first, second - 1] + contributions[second, first]).T + self._intercept_
        )


class SharedDistances:
    """The squared distances between the rows of `X`, from which each γ gets its kernel matrix.

    They are rounded as in a fit by itself, which uses either a matrix product or libsvm's loop.
    Each call overwrites the previous kernel matrix.
    """

    def __init__(self, X: FloatArray) -> None:
        self.X = X
        self._kernel = np.empty((len(X), len(X)))

    def compute_blas_kernel(self, gamma: float) -> FloatArray:
        np.multiply(self._blas_distances, -gamma, out=self._kernel)
        np.exp(self._kernel, out=self._kernel)
        np.fill_diagonal(self._kernel, 1.0)
        return self._kernel

    def compute_libsvm_kernel(self, gamma: float) -> FloatArray:
        fill_libsvm_kernel(self._libsvm_distances, float(gamma), self._kernel)
        return self._kernel

    @cached_property
    def _blas_distances(self) -> FloatArray:
        return _compute_pairwise(self.X, self.X, compute_squared_norms(self.X), lambda block: None)

    @cached_property
    def _libsvm_distances(self) -> FloatArray:
        return compute_libsvm_distances(self.X)


def compute_rbf_kernel(
    A: FloatArray, B: FloatArray, gamma: float, b_squared_norms: FloatArray
) -> FloatArray:
    """Return exp(-γ|a - b|²) for each pair of rows, without a second array of that size."""

    def convert_distances(block: FloatArray) -> None:
        block *= -gamma
        np.exp(block, out=block)

    kernel = _compute_pairwise(A, B, b_squared_norms, convert_distances)
    if A is B:
        np.fill_diagonal(kernel, 1.0)
    return kernel


def _compute_pairwise(
    A: FloatArray,
    B: FloatArray,
    b_squared_norms: FloatArray,
    convert_distances: Callable[[FloatArray], None],
) -> FloatArray:
    """Compute |a - b|², and convert each block in place while it is in the CPU cache."""
    values = A @ B.T
    a_squared_norms = b_squared_norms if A is B else compute_squared_norms(A)
    for chunk in iter_row_chunks(len(A), len(B), min_rows=1):
        block = values[chunk]
        block *= -2
        block += a_squared_norms[chunk, None] + b_squared_norms
        convert_distances(block)
    return values


def estimate_relative_error(gamma: float, squared_norms: FloatArray) -> float:
    """Return an upper bound on the kernel's rounding error, which grows with the row norms."""
    return float(16 * np.finfo(float).eps * (1 + gamma * squared_norms.max()))


def should_precompute_kernel(
    X: FloatArray, y: FloatArray, count_vectors: Callable[[FloatArray, FloatArray], int]
) -> bool:
    """Return whether precomputing the kernel matrix is expected to be faster than libsvm.

    libsvm computes little more than the columns of the support vectors, so it is faster on easy
    problems. `count_vectors` fits two small samples to extrapolate the number of support vectors.
    """
    row_count, column_count = X.shape
    if (
        8 * row_count**2 > MAX_KERNEL_BYTES
        or column_count < 30
        or row_count**2 * column_count < 10**7
    ):
        return False
    if row_count < 300:
        return True  # few rows of many columns are mostly support vectors
    # Approximate nanoseconds per value, BLAS over libsvm, with a margin. This affects only speed.
    break_even = 1.5 * (6 + 0.02 * column_count) / (12 + 0.15 * column_count)
    class_rows = [np.flatnonzero(y == label) for label in np.unique(y)]
    counts = []
    for step in (2 * PILOT_STEP, PILOT_STEP):
        sample = np.concatenate([members[::step] for members in class_rows])
        counts.append(count_vectors(X[sample], y[sample]))
        if counts[-1] < break_even * len(sample):
            return False  # the fraction of support vectors only falls with more rows
    expected = counts[1] * min(counts[1] / counts[0], 2) ** np.log2(PILOT_STEP)
    return bool(expected > break_even * row_count)
