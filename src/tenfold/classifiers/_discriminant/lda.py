"""scikit-learn's linear discriminant analysis, for tables with features constant in each class."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import discriminant_analysis
from sklearn.utils.validation import check_X_y


class LinearDiscriminantAnalysis(discriminant_analysis.LinearDiscriminantAnalysis):
    """scikit-learn's class of this name, whose predictions do not depend on rounding errors.

    The default solver ignores a feature without within-class variance only if the computed
    variance is exactly 0. After a shift, such as standardization, it is a rounding error, which the
    solver amplifies until that feature decides every prediction. Here the feature is always
    ignored, and its `means_` are 0. The parameters are those of scikit-learn's class.

    Examples
    --------
    >>> X = [[0, 0.1], [1, 0.1], [2, 0.1], [8, 0.7], [9, 0.7], [10, 0.7]]
    >>> LinearDiscriminantAnalysis().fit(X, [0, 0, 0, 1, 1, 1]).predict([[1, 0.7]])
    array([0])
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the classifier on `X` and the labels `y`."""
        if self.solver == "svd":
            matrix, labels = check_X_y(X, y, estimator=self)
            _, first_rows, codes = np.unique(labels, return_index=True, return_inverse=True)
            has_variance = (matrix != matrix[first_rows[codes]]).any(axis=0)
            if has_variance.any() and not has_variance.all():
                X = np.multiply(X, has_variance)
        super().fit(X, y)
        return self
