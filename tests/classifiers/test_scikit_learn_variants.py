"""The classifiers that replace a scikit-learn class agree with that class."""

import warnings

import numpy as np
import pytest
from sklearn import linear_model, neighbors
from sklearn.datasets import load_wine, make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.preprocessing import scale

import tenfold
from tenfold.classifiers import QDA, LogisticRegression, NearestCentroid


@pytest.mark.parametrize("C", [0.01, 1.0, 10])
def test_logistic_regression_minimizes_objective_defined_by_c(C):
    X, y = make_classification(60, 5, flip_y=0.2, random_state=0)
    with warnings.catch_warnings(action="error"):
        model = tenfold.make_classifier("logistic_regression", C=C, tol=1e-10).estimator.fit(X, y)
    # The gradient of C * log_loss + |w|² / 2 is zero at the optimum.
    residuals = y - model.predict_proba(X)[:, 1]
    np.testing.assert_allclose(model.coef_[0], C * residuals @ X, atol=1e-4)


def test_logistic_regression_matches_scikit_learn_defaults():
    X, y = load_wine(return_X_y=True)
    X = scale(X)
    expected = linear_model.LogisticRegression(class_weight="balanced").fit(X, y).predict_proba(X)
    actual = LogisticRegression(class_weight="balanced").fit(X, y).predict_proba(X)
    np.testing.assert_array_equal(actual, expected)


def test_lda_matches_scikit_learn():
    X, y = load_wine(return_X_y=True, as_frame=True)
    model = tenfold.make_classifier("lda").estimator.fit(X, y)
    expected = LinearDiscriminantAnalysis().fit(X, y).predict_proba(X)
    np.testing.assert_array_equal(model.predict_proba(X), expected)


def test_lda_predictions_do_not_change_when_table_is_standardized():
    # In the training folds that lack its one other value, a column of ecoli is constant.
    dataset = tenfold.load_dataset("ecoli")
    tables = {"raw": (dataset.X, dataset.y), "standardized": (scale(dataset.X), dataset.y)}
    study = tenfold.benchmark(tables, ["lda"], cv=4, n_jobs=1, cache=False)
    raw, standardized = (study.get_cell_result(name, "lda").prediction for name in tables)
    np.testing.assert_array_equal(standardized, raw)
    assert study.scores().loc["standardized", "lda"] > 0.85


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("column_count", [6, 50])
def test_qda_matches_scikit_learn(class_count, column_count):
    X, y = make_classification(
        90, column_count, n_informative=4, n_classes=class_count, random_state=0
    )
    expected = QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.1).fit(X[:60], y[:60])
    actual = QDA().fit(X[:60], y[:60])
    for method in ("decision_function", "predict_proba", "predict"):
        np.testing.assert_allclose(
            getattr(actual, method)(X[60:]), getattr(expected, method)(X[60:]), atol=1e-8
        )


def test_qda_uses_pooled_variance_for_single_row_class():
    model = QDA(priors=[0.5, 0.5]).fit([[-1], [1], [10]], [0, 0, 1])
    pooled_variance = 2 / 3
    expected = 0.5 * (4**2 - 6**2 / pooled_variance - np.log(pooled_variance))
    assert model.decision_function([[4]]) == pytest.approx([expected])


def test_nearest_centroid_shrinks_table_of_mostly_constant_features():
    X = np.column_stack([[0, 1, 4, 5], np.zeros((4, 2)), [0, 0, 1, 1]])
    y = [0, 0, 1, 1]
    centroids = NearestCentroid(shrink_threshold=0.5).fit(X, y).centroids_
    np.testing.assert_array_equal(centroids[:, 1:], [[0, 0, 0], [0, 0, 1]])
    assert 0.5 < centroids[0, 0] < centroids[1, 0] < 4.5


def test_nearest_centroid_matches_scikit_learn():
    X, y = load_wine(return_X_y=True)
    expected = neighbors.NearestCentroid(shrink_threshold=0.5).fit(X, y).predict_proba(X)
    actual = NearestCentroid(shrink_threshold=0.5).fit(X, y).predict_proba(X)
    np.testing.assert_array_equal(actual, expected)
