import json
from pathlib import Path

import pandas as pd
import pytest

import tenfold
from tenfold._utils.environment import get_cache_directory

IRIS = "run dataset=[iris] classifier=[lda] out=out"
SMALL_RUN = "cv.folds=3 out=out"


def read_record(directory="out"):
    return json.loads(Path(directory, "run.json").read_text())


def test_run_prints_statistics_and_writes_same_predictions_as_python(cli):
    datasets, classifiers = ["iris", "sonar", "ionosphere"], ["la_svd", "svm", "lda"]
    result = cli(f"run dataset={','.join(datasets)} classifier=[{','.join(classifiers)}] out=out")
    assert result.status == 0
    assert all(text in result.out for text in ("ionosphere", "rank", "Friedman", "Holm"))
    study = tenfold.benchmark(datasets, classifiers, n_jobs=1, cache=False)
    pd.testing.assert_frame_equal(pd.read_parquet("out/predictions.parquet"), study.predictions)
    scores = pd.read_csv("out/scores.csv", index_col=["metric", "dataset", "classifier"])["value"]
    assert scores["accuracy", "sonar", "svm"] == pytest.approx(study.scores().loc["sonar", "svm"])
    assert read_record()["record"]["versions"]["scikit-learn"]
    assert Path("out/report.html").is_file()


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("rnu", "'run'"),
        ("run dataset=[irs] classifier=[lda]", "'iris'"),
        ("run dataset=[iris] classifier=[lad]", "'lda'"),
        ("run dataset=[iris]", "at least one classifier"),
        ("run dataset=[mine.csv] classifier=[lda]", "files=[mine.csv]"),
        ("run files=[absent.csv] classifier=[lda]", "absent.csv"),
        ("run dataset=[iris] classifier=[absent.Mine]", "No module named 'absent'"),
        (f"{IRIS} sede=2", "'seed'"),
        (f"{IRIS} --seed 2", "a setting is written as KEY=VALUE"),
        ("report out figure_for=iris", "did you mean 'figures_for'"),
        (f"{IRIS} cv=kfolds", "'kfold'"),
        (f"{IRIS} cv.fold=3", "'folds'"),
        (f"{IRIS} cv.folds=1", "at least 2"),
        (f"{IRIS} classifier.lda.solvr=svd", "'solver'"),
        (f"{IRIS} classifier.lda.prep.scal=minmax", "'scale'"),
        (f"{IRIS} classifier.svm.C=3", "not selected"),
        (f"{IRIS} +classifier.x={{target:a.B}}", "needs _target_"),
        (f"{IRIS} dataset.iris.targt=x", "'target'"),
        (f"{IRIS} target=x", "dataset.NAME.target"),
        (f"{IRIS} metric=acuracy", "'accuracy'"),
        (f"{IRIS} control=lad", "'lda'"),
        (f"{IRIS} alpha=5", "between 0 and 1"),
        (f"{IRIS} n_jobs=many", "n_jobs"),
        (f"{IRIS} cache=no", "true or false"),
        (f"{IRIS} failed_cells=wurst", "worst"),
        (f"{IRIS} timeout=0", "positive number"),
        (f"{IRIS} encoding=cp949", "dataset.NAME.encoding"),
        (f"{IRIS} seed=1,2", "-m"),
        (f"{IRIS} seed=[", "seed=["),
        (f"{IRIS} --multirn", "'--multirun'"),
        (f"{IRIS} -cd absent", "absent"),
        ("run -m dataset=[iris] classifier=[ib3] classifier.ib3.kk=1,3", "'k'"),
        ("run suite=uci99_small dataset=iris classifier=lda", "~dataset.NAME"),
        ("run experiment=sweep_k", "add -m"),
        ("report absent", "no Tenfold run"),
        ("reproduce la_sdv", "'la_svd'"),
    ],
)
def test_invalid_input_prints_one_line_with_hint(cli, command, hint):
    result = cli(command)
    assert result.status == 2
    [line] = result.err.splitlines()
    assert hint in line
    assert not Path("out").exists()


def test_overrides_need_no_plus_and_allow_repeated_classifier(cli):
    repeated = "+classifier@classifier.svm_c10=svm classifier.svm_c10.C=10 classifier.svm.tol=0.1"
    added = "+classifier.tree={_target_:sklearn.tree.DecisionTreeClassifier,max_depth:1}"
    scaling = "classifier.svm_c10.prep.scale=minmax classifier.svm.search.C=[1,10]"
    assert (
        cli(f"run dataset=iris classifier=svm {repeated} {added} {scaling} {SMALL_RUN}").status == 0
    )
    classifiers = tenfold.load_study("out").classifiers
    assert (classifiers["svm"].parameters["C"], classifiers["svm_c10"].parameters["C"]) == (
        "1.0",
        "10",
    )
    assert (classifiers["svm"].prep["scale"], classifiers["svm_c10"].prep["scale"]) == (
        "standard",
        "minmax",
    )
    assert (classifiers["svm"].parameters["tol"], classifiers["tree"].parameters["max_depth"]) == (
        "0.1",
        "1",
    )


def test_yaml_pipeline_accepts_overrides_and_rejects_duplicate_package(cli):
    Path("mine/classifier").mkdir(parents=True)
    for name in ("pipe", "copy"):
        Path(f"mine/classifier/{name}.yaml").write_text(
            "# @package classifier.pipe\n_target_: sklearn.pipeline.make_pipeline\n_args_:\n"
            "- {_target_: sklearn.preprocessing.MinMaxScaler, feature_range: [-1, 1]}\n"
            "- {_target_: sklearn.svm.SVC}\n"
        )
    assert "both declare" in cli("run -cd mine dataset=iris classifier=[pipe,copy]").err
    assert (
        cli(
            f"run -cd mine dataset=iris classifier=pipe classifier.pipe.svc__C=3 {SMALL_RUN}"
        ).status
        == 0
    )
    assert "SVC(C=3)" in tenfold.load_study("out").classifiers["pipe"].parameters["steps"]


def test_overrides_accept_unquoted_special_characters(cli, blobs):
    X, y = blobs()
    table = pd.DataFrame(X, columns=["a", "größe (cm)", "c", "d"])
    table.insert(0, "état final", pd.Series(y).map({0: "01", 1: "sain & sauf"}))
    table.to_csv("données (1).csv", index=False)
    settings = "'target=état final' positive=01 'drop=[größe (cm), c]' 'out=résultats=1'"
    assert cli(f"run 'files=[données (1).csv]' classifier=lda {settings}").status == 0
    [info] = tenfold.load_study("résultats=1").datasets.values()
    assert (info.name, info.feature_count, info.positive) == ("données (1)", 2, "01")


def test_classes_mapping_merges_labels(cli, blobs):
    X, y = blobs()
    labels = pd.Series(y).map({0: "never", 1: "former"})
    labels[(y == 1) & (labels.index % 3 == 0)] = "current"
    pd.DataFrame(X).add_prefix("x").assign(smoker=labels).to_csv("cohort.csv", index=False)
    classes = "'classes={ever:[former,current],never:[never]}'"
    assert cli(f"run files=cohort.csv target=smoker {classes} classifier=lda out=out").status == 0
    info = tenfold.load_study("out").datasets["cohort"]
    assert dict(zip(info.classes, info.class_sizes, strict=True)) == {
        "ever": (y == 1).sum(),
        "never": (y == 0).sum(),
    }


def test_init_writes_runnable_study_and_never_overwrites(cli):
    assert cli("init").status == 0
    result = cli("run -cd conf experiment=study dataset=[iris] cv.folds=3")
    assert result.status == 0
    assert tenfold.load_study("outputs/study").scores().loc["iris", "mine"] > 0.8
    Path("my_method.py").write_text("my work")
    assert cli("init").status == 2
    assert Path("my_method.py").read_text() == "my work"


def test_run_lists_failed_cell_and_returns_status_1(cli):
    result = cli(
        f"run dataset=[iris] classifier=[lda,knn] classifier.knn.n_neighbors=999 {SMALL_RUN}"
    )
    assert result.status == 1
    assert "n_neighbors" in result.out
    assert set(pd.read_parquet("out/predictions.parquet")["classifier"]) == {"lda"}


def test_run_preserves_user_files_in_output_directory(cli):
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    Path("out/scores.csv").write_text("mine too")
    assert cli(IRIS).status == 2
    assert Path("out/scores.csv").read_text() == "mine too"
    Path("out/scores.csv").unlink()
    assert [cli(IRIS).status, cli(IRIS).status] == [0, 0]
    assert Path("out/notes.txt").read_text() == "mine"


def test_report_needs_neither_data_nor_code(cli):
    cli("init")
    cli(f"run files=[data] classifier=[my_method.Mine,lda] {SMALL_RUN}")
    for file in ("my_method.py", "data/example.csv"):
        Path(file).unlink()
    result = cli("report out metric=mcc --control Mine alpha=0.1 out=again")
    assert result.status == 0
    assert "MCC" in Path("again/report.html").read_text()


def test_verify_lists_changed_cells_and_inputs(cli):
    cli("init")
    cli(f"run files=[data] classifier=[my_method.Mine,lda] {SMALL_RUN}")
    result = cli("verify out")
    assert result.status == 0
    assert "all 240 predictions are the same" in result.out

    table = pd.read_csv("data/example.csv")
    table.loc[:30, "length"] = 9.0
    table.to_csv("data/example.csv", index=False)
    record = read_record()
    record["record"]["versions"]["numpy"] = "1.0"
    Path("out/run.json").write_text(json.dumps(record))
    result = cli("verify out")
    assert result.status == 1
    assert all(text in result.out for text in ("lda on example", "the data of example", "was 1.0"))


def test_cache_clear_preserves_unrelated_files(cli):
    user_file = get_cache_directory() / "downloads" / "thesis.pdf"
    user_file.parent.mkdir()
    user_file.touch()
    tenfold.benchmark(["iris"], ["lda", "qda"], n_jobs=1)
    assert "2 files" in cli("cache").out
    assert cli("cache clear").status == 0
    assert tenfold.benchmark(["iris"], ["lda"], n_jobs=1).cached_cell_count == 0
    assert user_file.exists()


def test_list_and_help_print_available_names(cli):
    output = cli("list").out
    assert all(name in output for name in ("ionosphere", "optimized_mts", "5x2", "roc_auc"))
    assert cli("--help").out.startswith("Examples:")
