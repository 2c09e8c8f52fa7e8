import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import tenfold
from tenfold import Classifier, Prep, TenfoldError, Tuning


def make_cohort(seed=0, row_count=80):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "patient_id": random.permutation(row_count) // 2,
            "age": random.integers(30, 80, row_count),
            "marker": random.normal(size=row_count).round(3),
            "site": random.choice(["north", "south", "west"], row_count),
            "stage": pd.Categorical(random.choice([1, 2, 3], row_count), [3, 2, 1]),
            "smoker": random.random(row_count) < 0.4,
        }
    )
    risk = table["marker"] + (table["site"] == "west") + random.normal(size=row_count)
    table.loc[::9, "marker"] = np.nan
    table.loc[5, "site"] = "rare"
    return table.assign(outcome=np.where(risk > 0.5, "ill", "well"))


def make_user_pipeline(handle_unknown):
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown=handle_unknown), ["site", "stage"]),
        (make_pipeline(SimpleImputer(), StandardScaler()), ["age", "marker"]),
    )
    return make_pipeline(columns, LogisticRegression())


CLASSIFIERS = {
    "scaled": Classifier(LogisticRegression(), Prep(scale="standard", impute="median")),
    "tuned": Classifier(
        RidgeClassifier(),
        Prep(scale="minmax", select=SelectKBest()),
        search={"select__k": [2, 5], "alpha": [0.1, 30.0]},
        tuning=Tuning(folds=2),
        decision_threshold="g_mean",
    ),
    "resampled": Classifier(DecisionTreeClassifier(max_features=2), Prep(resample="random_over")),
    "nominal": tenfold.make_classifier("naive_bayes"),
    "categories": Classifier(HistGradientBoostingClassifier(max_iter=3, min_samples_leaf=4)),
    "pipeline": Classifier(make_user_pipeline("ignore"), decision_threshold="f1"),
    "fallback": Classifier(make_pipeline(StandardScaler(), LogisticRegression())),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize(("seed", "is_file"), [(0, False), (1, True), (2, False)])
def test_model_reproduces_each_fold_exactly(name, seed, is_file, tmp_path):
    source = table = make_cohort(seed)
    if is_file:
        table.to_csv(source := tmp_path / "cohort.csv", index=False)
    dataset = tenfold.load_dataset(source, target="outcome", classes=["well", "ill"])
    classifier = CLASSIFIERS[name]
    study = tenfold.benchmark(dataset, {name: classifier}, cv=2, seed=seed, n_jobs=1, cache=False)
    assert len(study.predictions) == len(table)
    for _, stored in study.predictions.groupby("fold"):
        rows = table.index.difference(stored["row"])
        model = tenfold.fit_model(dataset, classifier, seed=seed, rows=rows)
        new_rows = table.loc[stored["row"], table.columns[-2::-1]]
        assert model.predict(new_rows).tolist() == stored["prediction"].tolist()
        if hasattr(model, "predict_proba"):
            expected = np.stack(stored["proba"])[:, ::-1]
            np.testing.assert_array_equal(model.predict_proba(new_rows), expected)
        else:
            expected = np.stack(stored["score"])[:, 0]
            np.testing.assert_array_equal(model.decision_function(new_rows), expected)


@pytest.mark.parametrize(
    "labels",
    [[10, 2], ["10", "2"], [True, False], [0.5, 2.0], pd.Categorical([7, 3], [7, 3])],
    ids=repr,
)
def test_model_answers_in_the_users_labels(labels):
    X, y = np.array([[0.1], [5.3], [0.2], [5.1]]), pd.Series(labels).take([0, 1, 0, 1])
    prediction = tenfold.fit_model((X, y), "lda").predict(X).tolist()
    assert list(map(repr, prediction)) == list(map(repr, y.tolist()))


def test_model_equals_users_pipeline_and_works_with_scikit_learn():
    X = make_cohort().drop(columns="patient_id")
    y, pipeline = X.pop("outcome"), make_user_pipeline("ignore")
    model = clone(tenfold.fit_model((X[:40], y[:40]), pipeline)).fit(X, y)
    new_rows = X.assign(age=X["age"] + 0.5)  # The training column's integer dtype must not apply.
    expected = pipeline.fit(X, y).predict_proba(new_rows)
    assert is_classifier(model)
    np.testing.assert_array_equal(model.predict_proba(new_rows), expected)
    assert get_scorer("roc_auc")(model, new_rows, y) == roc_auc_score(y, expected[:, 1])


@pytest.mark.parametrize("name", ["scaled", "pipeline"])
def test_unseen_level_and_missing_code_are_missing_values(name):
    table = make_cohort()
    dataset = tenfold.load_dataset(table, target="outcome", missing={"age": -9})
    model = tenfold.fit_model(dataset, CLASSIFIERS[name])
    with pytest.warns(UserWarning, match="'east' in 'site' as missing"):
        probabilities = model.predict_proba(table[:2].assign(site="east", age=-9))
    expected = model.predict_proba(table[:2].assign(site=None, age=np.nan))
    np.testing.assert_array_equal(probabilities, expected)


def test_one_row_is_read_with_the_unit_of_the_training_data():
    table = make_cohort().assign(age=lambda table: table["age"].astype(str) + " years")
    model = tenfold.fit_model(tenfold.load_dataset(table, target="outcome"), "naive_bayes")
    np.testing.assert_allclose(model.predict_proba(table[:1]), model.predict_proba(table)[:1])
    with pytest.raises(TenfoldError, match="'age' is in months, but in years"):
        model.predict(table.assign(age=table["age"].str.replace("years", "months")))


def test_invalid_new_rows_are_refused():
    table = make_cohort()
    model = tenfold.fit_model(tenfold.load_dataset(table, target="outcome"), "naive_bayes")
    for new_rows, message in [
        (table.drop(columns="age"), "lacks 1 column of the training data: 'age'"),
        (table.assign(age="old"), "'age' holds 'old'"),
        (table.assign(age=np.inf), "infinite value"),
        (np.zeros((1, 2)), "has 2 columns, but the training data has 5 features"),
    ]:
        with pytest.raises(TenfoldError, match=message):
            model.predict(new_rows)


def test_model_is_not_fitted_on_the_test_file(tmp_path):
    table = make_cohort().drop(columns="patient_id")
    table[:50].to_csv(tmp_path / "old.csv", index=False)
    table[50:].to_csv(tmp_path / "new.csv", index=False)
    dataset = tenfold.load_dataset(tmp_path / "old.csv", test_file=tmp_path / "new.csv")
    study = tenfold.benchmark(dataset, "naive_bayes", cv="predefined", n_jobs=1, cache=False)
    probabilities = tenfold.fit_model(dataset, "naive_bayes").predict_proba(table[50:])
    np.testing.assert_array_equal(probabilities, np.stack(study.predictions["proba"]))


@pytest.mark.parametrize("positive", ["a", "b"])
def test_clone_applies_threshold_to_same_positive_class(positive):
    random = np.random.default_rng(0)
    y = random.choice(["a", "b"], 80)
    X = random.normal(size=(80, 2)) + (y == "a")[:, None]
    dataset = tenfold.load_dataset((X, y), positive=positive)
    model = tenfold.fit_model(dataset, tenfold.make_classifier("lda", decision_threshold=0.1))
    risks = model.predict_proba(X)[:, ["a", "b"].index(positive)]
    np.testing.assert_array_equal(clone(model).fit(X, y).predict(X) == positive, risks >= 0.1)
