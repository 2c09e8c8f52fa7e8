"""scikit-learn's L-BFGS fit of a logistic regression, without the overhead of each iteration.

On a small table, the wrappers around the loss and the optimizer take most of a fit. This module
calls the same compiled routines with the same arithmetic. They are not public, so the caller
compares one result with scikit-learn's before it uses the others.
"""

import numpy as np
from scipy.optimize import _lbfgsb
from sklearn._loss.loss import HalfBinomialLoss, HalfMultinomialLoss

from tenfold.arrays import FloatArray, IntArray

# The options that scikit-learn passes to L-BFGS-B, or leaves at SciPy's defaults.
_CORRECTION_COUNT = 10
_MAX_LINE_SEARCH_STEPS = 50
_MAX_EVALUATIONS = 15_000
_LOSS_TOLERANCE_IN_EPSILONS = 64.0
# The requests of `setulb`.
_NEW_ITERATION, _EVALUATE, _CONVERGED = 1, 3, 4


class LogisticProblem:
    """The L2-regularized logistic loss with an intercept, on `X` and the class codes `y`."""

    def __init__(self, X: FloatArray, y: IntArray, class_count: int) -> None:
        self._X, self._y = np.ascontiguousarray(X), y.astype(np.float64)
        is_binary = class_count == 2
        loss = HalfBinomialLoss() if is_binary else HalfMultinomialLoss(n_classes=class_count)
        self._compute_pointwise = loss.closs.loss_gradient
        self._class_shape = () if is_binary else (class_count,)
        self._losses = np.empty(len(y))
        self._gradients = np.empty((len(y), *self._class_shape))

    def fit_coefficients(self, C: float, tol: float, max_iter: int) -> FloatArray | None:
        """Return a row of weights and then the intercept for each score; None if not converged."""
        shape = (*self._class_shape, self._X.shape[1] + 1)
        size, memory = int(np.prod(shape)), _CORRECTION_COUNT
        flat_coefficients, flat_gradient, bounds = np.zeros((3, size))
        coefficients = flat_coefficients.reshape(shape, order="F")
        gradient = flat_gradient.reshape(shape, order="F")
        work = np.zeros(2 * memory * size + 5 * size + 11 * memory**2 + 8 * memory)
        bound_types, integer_work, task, line_task, flags, integers = (
            np.zeros(length, dtype=np.int32) for length in (size, 3 * size, 2, 2, 4, 44)
        )
        state = work, integer_work, task, flags, integers, np.zeros(29)
        strength, loss, iteration_count, evaluation_count = 1 / C / len(self._y), 0.0, 0, 0
        while iteration_count < max_iter and evaluation_count <= _MAX_EVALUATIONS:
            _lbfgsb.setulb(
                *(memory, flat_coefficients, bounds, bounds, bound_types, loss, flat_gradient),
                *(_LOSS_TOLERANCE_IN_EPSILONS, tol, *state, _MAX_LINE_SEARCH_STEPS, line_task),
            )
            if task[0] == _EVALUATE:
                loss = self._compute_loss(coefficients, strength, gradient)
                evaluation_count += 1
            elif task[0] == _NEW_ITERATION:
                iteration_count += 1
            else:
                break
        if task[0] != _CONVERGED:
            return None
        if self._class_shape:
            coefficients[:, -1] -= coefficients[:, -1].mean()
        return np.atleast_2d(coefficients)

    def _compute_loss(
        self, coefficients: FloatArray, strength: float, gradient: FloatArray
    ) -> float:
        """Return the mean loss with its penalty, and write its gradient to `gradient`."""
        X, weights, gradients = self._X, coefficients[..., :-1], self._gradients
        scores = X @ weights.T
        scores += coefficients[..., -1]
        self._compute_pointwise(self._y, scores, None, self._losses, gradients, 1)
        gradients /= len(X)
        data_term = gradients.T @ X if self._class_shape else X.T @ gradients
        gradient[..., :-1] = data_term + strength * weights
        gradient[..., -1] = np.add.reduce(gradients)
        flat_weights = weights.ravel()
        penalty = 0.5 * strength * (flat_weights @ flat_weights)
        return float(np.add.reduce(self._losses) / len(X) + penalty)
