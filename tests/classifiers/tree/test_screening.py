"""Screening must not change a model. Columns are screened only if a node has many cells."""

import numpy as np
import pytest

from tenfold.classifiers import C45, PART, JRip, REPTree, WekaBagging


def make_table(seed):
    random = np.random.default_rng(seed)
    y = np.arange(60) % (2 + seed % 2)
    X = np.maximum(np.round(random.normal(size=(60, 6)) + y[:, None] * random.random(6), 1), 0)
    X[:, 0] = random.integers(3, size=60)
    if seed % 3 == 0:
        X[random.random(60) < 0.1, 1] = np.nan
    return X, y


def fit_narrow_and_wide(model_class, seed, **parameters):
    X, y = make_table(seed)
    wide = np.tile(X, 800)
    return [
        (model_class(categorical_features=np.arange(0, len(t.T), 6), **parameters).fit(t, y), t)
        for t in (X, wide)
    ]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("model_class", [C45, PART, REPTree, WekaBagging])
def test_repeating_all_columns_does_not_change_probabilities(model_class, seed):
    (narrow_model, X), (wide_model, wide) = fit_narrow_and_wide(model_class, seed)
    np.testing.assert_allclose(wide_model.predict_proba(wide), narrow_model.predict_proba(X))


@pytest.mark.parametrize("seed", range(6))
def test_repeating_all_columns_does_not_change_first_jrip_rule(seed):
    # Later rules depend on the description length, which grows with the number of columns.
    (narrow_model, _), (wide_model, _) = fit_narrow_and_wide(JRip, seed, prune=False)
    expected = narrow_model.rules_[0].conditions
    assert len(expected)
    np.testing.assert_array_equal(wide_model.rules_[0].conditions, expected)
