"""scikit-learn's logistic regression, parameterized by `C` in every supported release."""

from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from math import inf
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn import linear_model
from sklearn.utils.extmath import softmax

from tenfold._utils.validation import check_real
from tenfold.arrays import FloatArray, IntArray, Outputs
from tenfold.classifiers._common.candidates import predict_by_group
from tenfold.classifiers._logistic_solver import LogisticProblem

# scikit-learn 1.10 deprecates C in favor of alpha = 1 / C, which 1.9 does not have.
_HAS_ALPHA = "alpha" in linear_model.LogisticRegression().get_params()


class LogisticRegression(linear_model.LogisticRegression):
    """Regularized logistic regression, fitted by scikit-learn.

    Parameters
    ----------
    C : float, default=1.0
        Inverse of the regularization strength. Infinity disables regularization.
    l1_ratio : float, default=0.0
        Weight of the L1 penalty, from 0 (L2 only) to 1 (L1 only).
    tol : float, default=1e-4
        Stopping tolerance of the solver.
    fit_intercept : bool, default=True
        Whether to fit an intercept.
    class_weight : mapping or "balanced", optional
        Weight of each class.
    random_state : int or RandomState, optional
        Seed of the solvers that shuffle the rows.
    solver : str, default="lbfgs"
        A solver of `sklearn.linear_model.LogisticRegression`.
    max_iter : int, default=100
        Maximum number of iterations.
    verbose : int, default=0
        Verbosity of the solver.

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_features) or (n_classes, n_features)
        Coefficients. All other fitted attributes of scikit-learn's class are set too.
    intercept_ : ndarray of shape (1,) or (n_classes,)
        Intercepts.

    References
    ----------
    Pedregosa et al. (2011). Scikit-learn: Machine learning in Python. Journal of Machine Learning
    Research 12, 2825-2830.

    Examples
    --------
    >>> LogisticRegression(C=10).fit([[0], [1], [3], [4]], [0, 0, 1, 1]).predict([[1], [9]])
    array([0, 1])
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        l1_ratio: float = 0.0,
        tol: float = 1e-4,
        fit_intercept: bool = True,
        class_weight: Mapping[Hashable, float] | str | None = None,
        random_state: int | np.random.RandomState | None = None,
        solver: str = "lbfgs",
        max_iter: int = 100,
        verbose: int = 0,
    ) -> None:
        self.C = C
        self.l1_ratio = l1_ratio
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.random_state = random_state
        self.solver = solver
        self.max_iter = max_iter
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit scikit-learn's estimator and copy its fitted attributes."""
        check_real("C", self.C, 0, inf, include_minimum=False)
        parameters = self.get_params(deep=False)
        if _HAS_ALPHA:
            parameters["alpha"] = 1 / parameters.pop("C")
        model = linear_model.LogisticRegression(**parameters).fit(X, y, sample_weight)
        self.__dict__.pop("feature_names_in_", None)
        for name, value in vars(model).items():
            if name.endswith("_"):
                setattr(self, name, value)
        return self

    @classmethod
    def predict_candidates(
        cls, candidates: Sequence[Self], X: FloatArray, y: IntArray, X_test: FloatArray
    ) -> list[Outputs | None]:
        """Return the outputs of each candidate for `X_test`, or None where it must be fitted."""
        classes, codes = np.unique(y, return_inverse=True)
        problem = LogisticProblem(X, codes, len(classes))

        def predict_group(group: list[Self]) -> list[Outputs | None]:
            model = min(group, key=lambda candidate: candidate.C)  # the fastest to fit
            options = model.solver, model.l1_ratio, model.fit_intercept, model.class_weight
            if len(group) == 1 or options != ("lbfgs", 0, True, None) or model.verbose:
                return [None] * len(group)
            model.fit(X, y)
            expected = np.column_stack([model.coef_, model.intercept_])
            fit_coefficients = partial(
                problem.fit_coefficients, tol=model.tol, max_iter=model.max_iter
            )
            solution = fit_coefficients(model.C)
            if solution is None or not np.array_equal(solution, expected):
                return [None] * len(group)
            solutions = [solution if item is model else fit_coefficients(item.C) for item in group]
            return [
                None if item is None else _compute_outputs(item, X_test, classes)
                for item in solutions
            ]

        if not np.isfinite(X_test).all():
            return [None] * len(candidates)
        return predict_by_group(candidates, ("C",), predict_group)


def _compute_outputs(coefficients: FloatArray, X: FloatArray, classes: IntArray) -> Outputs:
    scores = X @ coefficients[:, :-1].T + coefficients[:, -1]
    if len(classes) > 2:
        return Outputs(classes[scores.argmax(axis=1)], softmax(scores), scores)
    scores = scores.ravel()
    probabilities = expit(scores)
    return Outputs(
        classes[(scores > 0).astype(np.intp)],
        np.column_stack([1 - probabilities, probabilities]),
        scores,
    )
