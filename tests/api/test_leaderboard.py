import csv
from pathlib import Path

import pandas as pd
import pytest

import tenfold
from tenfold.config import load_run_config, load_suite_config

TABLE = "dataset,Strong,lda,Weak\nIris,99.9,90.0,20.0\nwine,100.0,,30.0\nother,1.5,2.5,3.5\n"
DESCRIPTION = """
file: table.csv
title: Smith (2020)
metric: accuracy
known_splits: {protocol: kfold, folds: 3, seed: 1, columns: "[SW]*", label: rerun}
"""


@pytest.fixture(scope="module")
def study():
    return tenfold.benchmark(["iris", "wine"], ["lda"], cv=3, n_jobs=1, cache=False)


def read_rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def test_run_ranks_among_reference_and_report_rebuilds_without_its_file(cli):
    Path("table.csv").write_text(TABLE)
    Path("my reference.yaml").write_text(DESCRIPTION)
    result = cli(
        "run dataset=[iris,wine,glass] classifier=lda cv.folds=3 n_jobs=1 out=run "
        "'reference=my reference.yaml'"
    )
    assert result.status == 0, result
    rows = read_rows("run/tables/leaderboard.csv")
    assert [(row["position"], row["classifier"], row["source"]) for row in rows] == [
        ("1", "Strong", "published, same splits"),
        ("2", "lda", "this study"),
        ("3", "lda", "published, not paired"),
        ("4", "Weak", "published, same splits"),
    ]
    assert len(read_rows("run/tables/leaderboard_paired.csv")) == 3
    page = Path("run/report.html").read_text("utf-8")
    assert "on 2 datasets, lda is 2nd of 4" in page
    assert "without published scores: glass" in page
    assert "not in the study: other" in page
    methods = " ".join(Path("run/methods.tex").read_text("utf-8").split())
    assert "mean ranks over 2 datasets together with the 3 published classifiers" in methods

    Path("table.csv").unlink()
    assert cli("report run --out again").status == 0
    assert read_rows("again/tables/leaderboard.csv") == rows
    assert cli("verify run").status == 0


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("seed: 1", "seed: 2", "they need cv=kfold cv.folds=3 seed=2"),
        ("label: rerun", "fingerprints: {Iris: abc}", "iris is not known to be the published"),
    ],
)
def test_other_splits_or_tables_are_not_paired(study, workspace, old, new, reason):
    Path("table.csv").write_text(TABLE)
    Path("reference.yaml").write_text(DESCRIPTION.replace(old, new))
    sources = set(tenfold.build_leaderboard(study, "reference.yaml")["source"])
    assert sources == {"this study", "published, not paired"}
    with pytest.raises(tenfold.TenfoldError, match=reason):
        tenfold.build_leaderboard(study, "reference.yaml", paired=True)


@pytest.mark.parametrize(
    ("text", "metric"),
    [
        ("dataset,Good,Bad\niris,0.999,0.2\nwine,1.000,0.3\n", "accuracy"),
        ("Error rate (%)\ndataset,Good,Bad\niris,0.1,80.0\nwine,0.0,70.0\n", "error"),
    ],
)
def test_reference_metric_and_scale_are_detected(study, workspace, text, metric):
    Path("table.csv").write_text(text)
    leaderboard = tenfold.build_leaderboard(study, "table.csv")
    assert leaderboard["classifier"].tolist() == ["Good", "lda", "Bad"]
    assert f"mean_{metric}" in leaderboard


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("absent.csv", "neither a file nor a built-in name: fernandez_delgado"),
        (pd.DataFrame({"A": [0.5]}, ["wine"]), "none of the datasets 'iris'"),
        (pd.DataFrame({"A": [0.5], "B": [50.0]}, ["iris"]), "'A' has fractions"),
        (pd.DataFrame({"A": [0.5, 0.6]}, ["iris", "iris"]), "'iris' has two rows"),
        (pd.DataFrame({"A": [500.0]}, ["iris"]), "too large"),
    ],
)
def test_invalid_reference_is_refused(reference, message):
    with pytest.raises(tenfold.TenfoldError, match=message):
        tenfold.benchmark(["iris"], ["lda"], reference=reference)


def test_large_leaderboard_has_no_figures_per_dataset(blobs, tmp_path):
    datasets = {f"table{seed}": blobs(rows=20, seed=seed) for seed in range(21)}
    reference = pd.DataFrame({"A": 0.55}, list(datasets))
    tenfold.benchmark(datasets, ["lda"], cv=2, n_jobs=1, reference=reference, out=tmp_path)
    assert {path.stem for path in tmp_path.glob("figures/*.png")} == {"leaderboard", "time"}


def test_suites_compose_and_accept_overrides():
    counts = {"uci99": 99, "uci99_small": 66, "medical14": 14, "builtin": 12}
    assert {name: len(load_suite_config(name).dataset) for name in counts} == counts
    config = load_run_config(["suite=uci99", "cv=loo", "~dataset.letter", "reference=null"])
    assert (config.build_protocol().name, len(config.dataset), config.reference) == (
        "loo",
        98,
        None,
    )
    with pytest.raises(tenfold.TenfoldError, match="uci99"):
        tenfold.benchmark_suite("uci9", ["lda"])


def test_builtin_suite_runs_offline():
    study = tenfold.benchmark_suite("builtin", ["majority"], cv=2, n_jobs=1, cache=False)
    assert study.scores().notna().sum().item() == 12


@pytest.mark.full
def test_uci99_keeps_every_column_and_c45_ties_with_j48(data_directory):
    study = tenfold.benchmark_suite("uci99", ["c45"])
    manifest = pd.read_csv(data_directory / "fernandez-delgado/MANIFEST.csv", index_col="name")
    for name, info in study.datasets.items():
        expected = (*manifest.loc[name, ["rows", "features"]], 0, None)
        assert (
            info.row_count,
            info.feature_count,
            info.nominal_feature_count,
            info.group_count,
        ) == expected
    for paired, count in ((True, 85), (False, 180)):
        ranks = tenfold.build_leaderboard(study, paired=paired).set_index("classifier")["mean_rank"]
        assert (len(ranks), ranks["c45"]) == (count, ranks["J48_weka"])
