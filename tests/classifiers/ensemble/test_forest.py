"""The tree ensembles against scikit-learn's trees, and their invariants."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_digits, make_classification
from sklearn.ensemble import BaggingClassifier, ExtraTreesClassifier, RandomForestClassifier
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from tenfold import classifiers
from tenfold.classifiers import Bagging, ExtraTrees, RandomForest
from tenfold.exceptions import TenfoldError

ENSEMBLES = [RandomForest, ExtraTrees, Bagging]


def make_table(class_count=3, row_count=400, missing_fraction=0.0, seed=0):
    """Return noisy columns with many, some and few distinct values, and row weights."""
    random = np.random.default_rng(seed)
    y = random.permutation(row_count) % class_count
    X = random.normal(size=(row_count, 4)) + random.normal(size=(class_count, 4))[y] * 0.6
    X[:, 2], X[:, 3] = X[:, 2].round(1), X[:, 3].round()
    X[random.random(X.shape) < missing_fraction] = np.nan
    return X, y, random.integers(500, 2000, size=row_count) / 1024


def make_single_tree(**parameters):
    defaults = {"bootstrap": False, "max_features": None, "n_bins": 2**16, "random_state": 0}
    return RandomForest(1, **defaults | parameters)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("class_count", [2, 3, 9])
@pytest.mark.parametrize("missing_fraction", [0, 0.15])
@pytest.mark.parametrize(
    "parameters",
    [
        {"max_depth": 3},
        {"min_samples_leaf": 4},
        {"min_samples_leaf": 0.1},
        {"min_samples_split": 40},
        {"min_weight_fraction_leaf": 0.03},
        {"min_impurity_decrease": 0.008},
        {"max_leaf_nodes": 9},
        {"ccp_alpha": 0.012},
        {"max_depth": 4, "class_weight": {0: 2.5}},
    ],
    ids=str,
)
def test_single_tree_equals_scikit_learn_tree(criterion, class_count, missing_fraction, parameters):
    X, y, weights = make_table(class_count, missing_fraction=missing_fraction)
    expected = DecisionTreeClassifier(criterion=criterion, random_state=0, **parameters)
    actual = make_single_tree(criterion=criterion, **parameters)
    # Only training rows are compared, since two features can tie on the same partition.
    np.testing.assert_allclose(
        actual.fit(X, y, weights).predict_proba(X),
        expected.fit(X, y, weights).predict_proba(X),
        atol=1e-9,
    )


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_thresholds_and_importances_equal_scikit_learn_tree(criterion):
    X, y, weights = make_table()
    parameters = {"criterion": criterion, "min_samples_leaf": 20}
    expected = DecisionTreeClassifier(random_state=0, **parameters).fit(X, y, weights)
    actual = make_single_tree(**parameters).fit(X, y, weights)
    unseen = np.random.default_rng(1).normal(size=(3000, 4))
    unseen[::5, 0] = np.nan
    np.testing.assert_allclose(actual.predict_proba(unseen), expected.predict_proba(unseen))
    np.testing.assert_allclose(actual.feature_importances_, expected.feature_importances_, 1e-5)


@pytest.mark.parametrize(
    ("actual", "expected", "parameters"),
    [
        (RandomForest, RandomForestClassifier, {"min_samples_leaf": 3}),
        (RandomForest, RandomForestClassifier, {"class_weight": {0: 6}, "max_samples": 0.2}),
        (
            RandomForest,
            RandomForestClassifier,
            {"class_weight": "balanced_subsample", "max_depth": 2},
        ),
        (ExtraTrees, ExtraTreesClassifier, {}),
        (ExtraTrees, ExtraTreesClassifier, {"class_weight": "balanced", "min_samples_leaf": 8}),
        (Bagging, BaggingClassifier, {"max_features": 0.5, "max_samples": 0.4, "bootstrap": False}),
    ],
)
def test_probabilities_differ_from_scikit_learn_as_two_seeds_do(actual, expected, parameters):
    X, y, _ = make_table(missing_fraction=0.05)
    y = y == 0
    ours, first, second = (
        model(n_estimators=count, random_state=seed, **parameters)
        .fit(X[:200], y[:200])
        .predict_proba(X[200:])
        for model, count, seed in ((actual, 1000, 0), (expected, 50, 1), (expected, 50, 2))
    )
    # Without bias the ratio is about 0.5: ours has little variance, and the mean halves theirs.
    assert np.abs(ours - (first + second) / 2).mean() < 0.85 * np.abs(first - second).mean()


def test_binned_forest_is_as_accurate_as_exact_forest():
    X, y = make_classification(6000, n_informative=6, random_state=0)
    binned, exact = (
        brier_score_loss(
            y[3000:],
            RandomForest(40, n_bins=n_bins, random_state=0)
            .fit(X[:3000], y[:3000])
            .predict_proba(X[3000:]),
        )
        for n_bins in (256, 2**16)
    )
    assert binned == pytest.approx(exact, rel=0.05)


@pytest.mark.parametrize("row_count", [5000, 70000])
def test_binning_isolates_class_narrower_than_one_bin(row_count):
    X = np.arange(row_count, dtype=float)[:, None]
    y = (X[:, 0] >= 1003) & (X[:, 0] < 1009)
    predictions = make_single_tree(n_bins=256).fit(X, y).predict(X)
    # Beyond 65,535 distinct values, two neighbors may share a code.
    assert np.count_nonzero(predictions != y) <= (2 if row_count > 2**16 else 0)


@pytest.mark.parametrize("model", [RandomForest(3, bootstrap=False), ExtraTrees(3)])
def test_fully_grown_trees_reproduce_training_labels(model):
    for seed in range(12):
        X, y, _ = make_table(2 + seed, 20 + 60 * seed, 0.1 * (seed % 3), seed)
        X[:, 0] = np.nextafter(np.float32(1), 2) + np.spacing(np.float32(1)) * np.arange(len(y))
        X = np.column_stack([X, np.full(len(y), np.nan), np.zeros(len(y))])
        probabilities = model.set_params(random_state=seed).fit(X, y).predict_proba(X)
        assert (probabilities[np.arange(len(y)), y] == 1).all()


@pytest.mark.parametrize("ensemble", ENSEMBLES)
def test_missingness_alone_separates_classes(ensemble):
    y = np.arange(200) % 2
    X = np.where(y, np.nan, 1.0)[:, None]
    assert ensemble(random_state=0).fit(X, y).predict_proba([[np.nan], [1]]).tolist() == [
        [0, 1],
        [1, 0],
    ]


@pytest.mark.parametrize("ensemble", ENSEMBLES)
def test_result_is_independent_of_threads_and_survives_pickling(ensemble):
    X, y, _ = make_table(missing_fraction=0.1)
    serial, threaded, reseeded = (
        ensemble(n_estimators=7, n_jobs=n_jobs, random_state=seed).fit(X[:300], y[:300])
        for n_jobs, seed in ((None, 0), (3, 0), (None, 1))
    )
    expected = serial.predict_proba(X)
    np.testing.assert_array_equal(threaded.predict_proba(X), expected)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(serial)).predict_proba(X), expected)
    assert not np.array_equal(reseeded.predict_proba(X), expected)


@pytest.mark.parametrize(
    "model",
    [
        RandomForest(5, class_weight="balanced", n_bins=16),
        ExtraTrees(5, min_samples_leaf=0.02),
        Bagging(DecisionTreeClassifier(ccp_alpha=0.01), max_features=0.5),
        Bagging(ExtraTreeClassifier(), random_state=np.random.RandomState(0)),
    ],
)
def test_out_of_fold_equals_refitting(model):
    X, y, _ = make_table(missing_fraction=0.002)
    model.set_params(random_state=model.random_state or 0)
    folds = list(KFold(4).split(X))
    folds.append((np.arange(500)[::-1] % 300, np.arange(300, 400)))  # unordered, with repeats
    expected = [
        clone(model).fit(X[train], y[train]).predict_proba(X[test]) for train, test in folds
    ]
    np.testing.assert_array_equal(model.out_of_fold(X, y, folds).proba, np.vstack(expected))
    assert model.out_of_fold(X, y, [(np.flatnonzero(y), np.arange(5))]) is None


@pytest.mark.parametrize("ensemble", ENSEMBLES)
def test_predict_candidates_equals_refitting(ensemble):
    X, y, _ = make_table(missing_fraction=0.02)
    candidates = [
        ensemble(
            n_estimators=4,
            bootstrap=True,
            random_state=0,
            max_features=features,
            max_samples=samples,
        )
        for features, samples in ((2, None), (0.5, None), (1, None), (1.0, None), (2, 1), (2, 1.0))
    ]
    outputs = ensemble.predict_candidates(candidates, X[:300], y[:300], X[300:])
    assert outputs[0] is outputs[1]
    for candidate, actual in zip(candidates, outputs, strict=True):
        candidate.fit(X[:300], y[:300])
        np.testing.assert_array_equal(actual.proba, candidate.predict_proba(X[300:]))
        np.testing.assert_array_equal(actual.prediction, candidate.predict(X[300:]))


@pytest.mark.parametrize("ensemble", ENSEMBLES)
def test_rows_of_zero_weight_are_ignored(ensemble):
    X, y, weights = make_table()
    model = ensemble(n_estimators=5, random_state=0).fit(X, y, weights * (y != 1))
    assert not model.predict_proba(X)[:, 1].any()


def test_log2_plus_one_selects_that_many_candidates():
    X, y = load_digits(return_X_y=True)
    named, explicit = (
        RandomForest(3, max_features=value, random_state=0).fit(X, y) for value in ("log2+1", 7)
    )
    np.testing.assert_array_equal(named.predict_proba(X), explicit.predict_proba(X))


def test_memory_does_not_grow_with_nodes_times_classes(measure_peak_bytes):
    X, y, _ = make_table(class_count=500, row_count=3000)
    dense_bytes = 10 * len(y) * 500 * 8
    assert measure_peak_bytes(RandomForest(10).fit, X, y) < dense_bytes / 20


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (RandomForest(0), "n_estimators must be an integer of at least 1, got 0"),
        (RandomForest(max_features="auto"), "max_features must be .* 'sqrt'.* got 'auto'"),
        (RandomForest(max_features=1.5), "max_features must be"),
        (RandomForest(ccp_alpha=-1), "ccp_alpha must be a number from 0"),
        (RandomForest(class_weight={0: -1}), "class_weight must be non-negative"),
        (ExtraTrees(criterion="gain"), "criterion must be 'gini' or"),
        (ExtraTrees(max_samples=0.5), "max_samples=0.5 requires bootstrap=True"),
        (Bagging(DecisionTreeClassifier(max_depth=0)), "max_depth must be"),
        (Bagging(KNeighborsClassifier()), "KNeighborsClassifier; use sklearn.ensemble.Bagging"),
        (Bagging(DecisionTreeClassifier(monotonic_cst=[1])), "estimator.monotonic_cst"),
    ],
)
def test_invalid_parameter_is_named(model, message):
    X, y, _ = make_table(row_count=20)
    with pytest.raises(TenfoldError, match=message):
        model.fit(X, y)


def test_bagging_accepts_tenfold_decision_tree():
    X, y, _ = make_table(row_count=60)
    actual, expected = (
        Bagging(tree_type(max_depth=2), random_state=0).fit(X, y).predict_proba(X)
        for tree_type in (classifiers.DecisionTreeClassifier, DecisionTreeClassifier)
    )
    np.testing.assert_array_equal(actual, expected)
