"""Whole commands on one medical cohort, small and large: each feature, and each later command."""

import shlex
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.commands import TENFOLD
from benchmarks.fixed_costs import run_command
from benchmarks.timing import Result, measure_time

STUDY = "run files=cohort.csv target=died positive=yes metric=roc_auc cache=false"
BASELINES = "classifier=[logistic_regression,naive_bayes]"
COMMANDS = {
    "Ten folds, with calibration and net benefit": f"{STUDY} {BASELINES} drop=day out=plain",
    "`cv=repeated`": f"{STUDY} {BASELINES} drop=day cv=repeated",
    "`group=`": f"{STUDY} {BASELINES} drop=day group=site",
    "`cv=temporal`": f"{STUDY} {BASELINES} cv=temporal time=day",
    "`test_file=`": f"{STUDY} {BASELINES} drop=day cv=predefined test_file=external.csv",
    "`subgroups=`": f"{STUDY} {BASELINES} drop=day subgroups=[sex,site]",
    "`decision_threshold=`": f"{STUDY} {BASELINES} drop=day decision_threshold=sensitivity>=0.9",
    "`importance=permutation`": f"{STUDY} {BASELINES} drop=day importance=permutation",
    "`label_noise=`": f"{STUDY} {BASELINES} drop=day label_noise=0.1",
    "Own estimator": f"{STUDY} classifier=sklearn.linear_model.RidgeClassifier drop=day out=own",
    "`tenfold predict`": "predict plain external.csv classifier=logistic_regression out=risks.csv",
    "`tenfold report`": "report plain metric=f1 out=rebuilt",
    "`tenfold merge`": "merge plain own out=merged",
    "`tenfold verify`": "verify plain",
    "`tenfold splits`": "splits plain",
    "`tenfold stats`": "stats plain",
}


def run_benchmarks(quick: bool) -> Iterator[Result]:
    for row_count in (500,) if quick else (500, 200_000):
        with tempfile.TemporaryDirectory() as directory_name:
            directory = Path(directory_name)
            for seed, name in enumerate(("cohort", "external")):
                simulate_cohort(row_count, seed).to_csv(directory / f"{name}.csv", index=False)
            for description, arguments in COMMANDS.items():
                command = (TENFOLD, *shlex.split(arguments))
                repeats = 2 if row_count <= 500 else 1  # The first may compile kernels.
                seconds, _ = measure_time(partial(run_command, command, directory), repeats)
                yield Result(f"{description}, {row_count:,} rows", seconds)


def simulate_cohort(row_count: int, seed: int) -> pd.DataFrame:
    """Return 20 markers, one with missing values, two nominal columns, a day and the outcome."""
    random = np.random.default_rng(seed)
    markers = random.normal(size=(row_count, 20)).round(2)
    risks = 1 / (1 + np.exp(1.5 - markers[:, 0] - 0.5 * markers[:, 1]))
    markers[random.random(row_count) < 0.1, 2] = np.nan
    return (
        pd.DataFrame(markers)
        .add_prefix("marker")
        .assign(
            sex=random.choice(["F", "M"], row_count),
            site=random.choice(list("ABCDEFGHIJKL"), row_count),
            day=random.integers(365, size=row_count),
            died=np.where(random.random(row_count) < risks, "yes", "no"),
        )
    )
