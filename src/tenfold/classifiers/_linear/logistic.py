"""WEKA's multinomial logistic regression."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from tenfold._utils.linalg import compute_squared_norms
from tenfold._utils.validation import check_real
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._linear.base import LinearClassifier
from tenfold.classifiers._linear.bfgs import minimize_loss
from tenfold.classifiers._linear.logistic_loss import create_loss

MAX_DISTINCT_FRACTION = 0.99


class WekaLogistic(LinearClassifier):
    """Multinomial logistic regression with a ridge penalty, as in WEKA's Logistic.

    A missing value becomes its column's mean or mode, nominal columns are one-hot encoded, and
    inputs are standardized. A nominal column with more distinct values than 99% of the rows is
    ignored. The last class is the reference, with a score of 0. On separable classes the
    coefficients depend on where the solver stops, so its steps are those of WEKA.

    Parameters
    ----------
    ridge : float, default=1e-8
        Factor on the sum of squared coefficients, which is added to the negative log-likelihood.
    categorical_features : array-like, optional
        Nominal columns, as a mask, indices or names. The categorical and string columns of a
        DataFrame are always nominal.
    level_counts : array-like of shape (n_features,), optional
        Number of levels of each column, 0 if numeric. The default is the highest code plus 1.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        Class labels.
    coef_ : ndarray of shape (n_classes - 1, n_inputs)
        Coefficients of `(input - offset_) / scale_`, for each class but the last.
    intercept_ : ndarray of shape (n_classes - 1,)
        Intercepts.
    offset_, scale_ : ndarray of shape (n_inputs,)
        Mean and standard deviation of each input. An ignored input has an infinite scale.

    References
    ----------
    le Cessie and van Houwelingen (1992). Ridge estimators in logistic regression. Applied
    Statistics 41(1), 191-201.

    Examples
    --------
    >>> model = WekaLogistic().fit([[0], [0], [0], [0], [1], [1]], [0, 0, 0, 1, 0, 1])
    >>> model.predict_proba([[0], [1]]).round(3).tolist()
    [[0.75, 0.25], [0.5, 0.5]]
    """

    def __init__(
        self,
        ridge: float = 1e-8,
        *,
        categorical_features: ArrayLike | None = None,
        level_counts: ArrayLike | None = None,
    ) -> None:
        self.ridge = ridge
        self.categorical_features = categorical_features
        self.level_counts = level_counts

    def _check_parameters(self) -> None:
        check_real("ridge", self.ridge, 0, np.inf, include_maximum=False)

    def _compute_scaling(self, inputs: FloatArray) -> tuple[FloatArray, FloatArray]:
        row_count = len(inputs)
        means = inputs.sum(axis=0) / row_count
        deviations = np.sqrt(compute_squared_norms((inputs - means).T) / max(row_count - 1, 1))
        is_used = (inputs != inputs[0]).any(axis=0)
        max_distinct_count = MAX_DISTINCT_FRACTION * row_count
        for column in np.flatnonzero(self.level_counts_ > max(max_distinct_count, 2)):
            is_in_column = self._encoding.source_columns == column
            if is_used[is_in_column].sum() > max_distinct_count:
                is_used[is_in_column] = False
        return means, np.where(is_used, deviations, 0.0)

    def _fit_scaled(self, inputs: FloatArray, y: IntArray) -> None:
        log_counts = np.log(np.bincount(y) + 1)
        parameters = np.zeros((len(log_counts) - 1, inputs.shape[1] + 1))
        parameters[:, 0] = log_counts[:-1] - log_counts[-1]
        if len(parameters):
            minimize_loss(create_loss(inputs, y, float(self.ridge)), parameters.ravel())
        self.intercept_ = parameters[:, 0].copy()
        self.coef_ = parameters[:, 1:].copy()

    def _compute_probabilities(self, scores: FloatArray) -> FloatArray:
        logits = np.column_stack([scores, np.zeros(len(scores))])
        return np.asarray(softmax(logits, axis=1))
