import os
import sys
from pathlib import Path

import hydra
import pytest

from tenfold.api import run_sweep
from tenfold.config import (
    Catalog,
    RunConfig,
    launch_multirun,
    load_run_config,
    parse_overrides,
    prepare_multirun,
)

IRIS = ["dataset=iris", "classifier=lda"]
FORMAT_1_KEYS = (
    "dataset classifier cv executor seed tune tuning metric control alpha out n_jobs timeout cache"
    " shortcuts paper"
)


@pytest.fixture
def catalog(workspace):
    """Two config directories that both replace the built-in `lda`."""
    for name, tolerance in (("first", "1e-2"), ("second", "1e-1")):
        Path(name, "classifier").mkdir(parents=True)
        Path(name, "classifier/lda.yaml").write_text(
            "# @package classifier.lda\n"
            "_target_: sklearn.discriminant_analysis.LinearDiscriminantAnalysis\n"
            f"tol: {tolerance}\n"
        )
    return Catalog([Path("first"), Path("second")])


def test_config_round_trips_with_format_1_keys():
    config = load_run_config([*IRIS, "+note=mine"])
    stored = config.to_dict()
    assert list(stored) == list(RunConfig.from_dict(stored).to_dict())
    optional_keys = (
        "failed_cells reference label_noise missing_fraction train_fraction digits show_majority "
        "display_names figures"
    )
    assert set(stored) == {*FORMAT_1_KEYS.split(), *optional_keys.split(), "note"}
    format_1 = {key: stored[key] for key in FORMAT_1_KEYS.split()}
    assert RunConfig.from_dict(format_1).failed_cells == "worst"


def test_user_configs_take_precedence_in_single_run(catalog):
    assert load_run_config(IRIS, catalog).classifier["lda"]["tol"] == 0.01
    assert catalog.load_option("classifier", "lda")["tol"] == 0.01
    assert "tol" not in load_run_config(IRIS).classifier["lda"]


def test_user_configs_take_precedence_in_sweep(catalog, capsys):
    process_state = list(sys.argv), dict(os.environ)
    sweep = ["classifier.lda.prep.scale=minmax,standard", "cv.folds=2", "n_jobs=1", "out=out"]
    report = run_sweep([*IRIS, *sweep], catalog)
    assert [job.study.classifiers["lda"].parameters["tol"] for job in report.jobs] == ["0.01"] * 2
    assert report.jobs[0].settings == {"classifier.lda.prep.scale": "minmax"}
    assert "classifier.lda.prep.scale=minmax" in report.jobs[0].study.record["overrides"]
    assert capsys.readouterr().out == ""
    assert (sys.argv, dict(os.environ)) == process_state


@pytest.mark.filterwarnings("ignore:The version_base parameter")
def test_composition_preserves_calling_hydra_application(workspace):
    Path("application.yaml").write_text("answer: 42")
    with hydra.initialize_config_dir(str(workspace), version_base=None):
        assert load_run_config(IRIS).seed == 1
        assert hydra.compose("application").answer == 42


def test_encoding_is_copied_to_each_file(workspace):
    Path("table.csv").touch()
    config = load_run_config(["files=table.csv", "encoding=cp949"])
    assert config.dataset["table"]["encoding"] == "cp949"


@pytest.mark.parametrize("value", ["[âge (y),sex]", "âge (y),sex"])
def test_subgroup_names_need_no_quotes(workspace, value):
    Path("table.csv").touch()
    config = load_run_config(["files=table.csv", f"subgroups={value}"])
    assert config.dataset["table"]["subgroups"] == ["âge (y)", "sex"]


def test_override_replaces_sweep_parameter_of_experiment(workspace):
    overrides = parse_overrides(["experiment=sweep_k", "seed=7", "classifier.ib3.k=1,2"], Catalog())
    jobs = []
    launch_multirun(prepare_multirun(Catalog(), overrides), jobs.append)
    assert [(job.config.seed, job.config.classifier.ib3.k) for job in jobs] == [(7, 1), (7, 2)]
