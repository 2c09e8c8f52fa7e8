from functools import partial
from pathlib import Path

import pytest
from sklearn.naive_bayes import GaussianNB

import tenfold
from tenfold.exceptions import TenfoldError


@pytest.mark.parametrize(
    "function",
    [
        tenfold.build_leaderboard,
        partial(tenfold.export_splits, out="out"),
        partial(tenfold.save_study, out="out"),
        partial(tenfold.write_report, out="out"),
    ],
)
@pytest.mark.parametrize(
    ("study", "expected"),
    [("first", r"load_study\('first'\)"), (Path("first"), "not a path"), ({}, "not dict")],
)
def test_use_case_rejects_argument_that_is_not_a_study(function, study, expected):
    with pytest.raises(TenfoldError, match=expected):
        function(study)


@pytest.mark.parametrize("tune", [True, False])
def test_benchmark_warns_of_empty_search_space_only_when_tuning(caplog, tune):
    classifiers = {"mine": GaussianNB(), "lda": "lda"}
    tenfold.benchmark("iris", classifiers, cv=2, tune=tune, n_jobs=1)
    assert ("the search space is empty: mine." in caplog.text) == tune


def test_fit_model_warns_of_empty_search_space(caplog):
    tenfold.fit_model("iris", GaussianNB(), tune=True)
    assert "the search space is empty: GaussianNB." in caplog.text


def test_run_warns_of_empty_search_space(cli):
    result = cli("run dataset=iris classifier=majority tune=true cv.folds=2 figures=false out=out")
    assert result.status == 0
    assert "the search space is empty: majority." in result.err
