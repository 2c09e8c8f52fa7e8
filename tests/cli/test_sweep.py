import os
from itertools import accumulate
from pathlib import Path

import joblib
import pytest

import tenfold
from tenfold._utils.environment import get_cache_directory

SWEEP = "run -m dataset=[iris] classifier=[ib3,lda] cv.folds=3 out=out"


def test_sweep_shares_cache_and_writes_one_report(cli):
    result = cli(f"{SWEEP} classifier.ib3.k=1,3,25")
    assert result.status == 0
    assert len(list(get_cache_directory("cells").rglob("*.parquet"))) == 4
    k_values = [
        tenfold.load_study(f"out/{job}").classifiers["ib3"].parameters["k"] for job in range(3)
    ]
    assert k_values == ["1", "3", "25"]
    assert "25" in cli("report out metric=kappa").out

    assert cli(f"{SWEEP} classifier.ib3.k=1,3").status == 0
    assert "out/2" not in cli("verify out").out
    assert Path("out/2/run.json").exists()


def test_sweep_continues_after_invalid_job(cli):
    result = cli("run -m dataset=iris classifier=lda cv=group,holdout out=out")
    assert result.status == 1
    assert "Job 0 was refused" in result.err
    assert "cv=holdout" in result.out
    assert tenfold.load_study("out/1").protocol.name == "holdout"


BUSY = """
import os, time
from sklearn.naive_bayes import GaussianNB

class Busy(GaussianNB):
    def fit(self, X, y):
        started = time.time()
        time.sleep(0.5)
        with open("intervals.txt", "a") as intervals:
            print(started, time.time(), file=intervals)
        return super().fit(X, y)
"""


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_launchers_do_not_oversubscribe_cpus(launch, launcher):
    Path("busy.py").write_text(BUSY)
    study = "dataset=[iris] classifier=[busy.Busy] cv.folds=4 seed=1,2,3 out=out"
    environment = os.environ | {"LOKY_MAX_CPU_COUNT": "2"}
    process = launch(f"run -m {study} hydra/launcher={launcher}", env=environment)
    _, errors = process.communicate(timeout=300)
    assert process.returncode == 0, errors
    assert [tenfold.load_study(f"out/{job}").protocol.seed for job in range(3)] == [1, 2, 3]
    intervals = [
        map(float, line.split()) for line in Path("intervals.txt").read_text().splitlines()
    ]
    events = sorted(
        event for interval in intervals for event in zip(interval, (1, -1), strict=True)
    )
    assert len(intervals) == 12
    assert max(accumulate(step for _, step in events)) <= min(2, joblib.cpu_count())
