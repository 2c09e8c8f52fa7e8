"""What a run in a new process leaves out to start quickly."""

import subprocess
import sys

RUN_AND_LIST_MODULES = """
import sys
from tenfold.cli.main import main
status = main(sys.argv[1:])
print(status, *sys.modules, file=sys.stderr)
"""


def run_in_new_process(directory, *arguments):
    command = [sys.executable, "-c", RUN_AND_LIST_MODULES, *arguments]
    process = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=True)
    status, *modules = process.stderr.splitlines()[-1].split()
    assert status == "0"
    return modules


def test_deferred_scipy_import_gives_same_predictions(tmp_path):
    classifiers = "classifier=[sklearn.linear_model.LogisticRegression,knn]"
    study = ("dataset=wine", classifiers, "cv.folds=3", "cache=false")
    modules = run_in_new_process(tmp_path, "run", *study, "figures=false", "out=run")
    assert "sklearn.linear_model" in modules and "scipy.optimize" not in modules
    # `verify` defers nothing, and its status is 0 only if every prediction is the same.
    assert "scipy.optimize" in run_in_new_process(tmp_path, "verify", "run")


def test_report_adds_figures_that_run_omitted(cli, tmp_path):
    out = tmp_path / "run"
    cli(f"run dataset=iris classifier=lda cv.folds=2 figures=false out={out}")
    assert (out / "tables" / "scores.csv").is_file() and not list(out.glob("figures/*"))
    assert "add the figures" in (out / "report.html").read_text()
    cli(f"report {out}")
    assert (out / "figures" / "roc.pdf").is_file()
    assert "add the figures" not in (out / "report.html").read_text()
