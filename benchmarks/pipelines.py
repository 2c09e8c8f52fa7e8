"""Users' own Pipelines beside a `cross_validate` loop over them. The same folds, one core."""

import warnings
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import tenfold
from benchmarks.forests import list_table_paths, read_table
from benchmarks.harness import CHEAP_ESTIMATORS, make_splitter, run_sklearn
from benchmarks.timing import Result, compute_agreement, measure_time
from tenfold.data import Dataset

MIN_CLASS_SIZE = 10  # so that each of ten folds tests every class


def run_benchmarks(quick: bool) -> Iterator[Result]:
    warnings.simplefilter("ignore")
    datasets, repeats = load_tables(150, 500, count=2 if quick else 6), 2 if quick else 5
    with threadpool_limits(1):
        run_tenfold(datasets[:1], 1)  # Exclude imports from the timings.
        seconds, accuracies = measure_time(lambda: run_tenfold(datasets, repeats), 2)
        peer_seconds, peer_accuracies = measure_time(
            lambda: run_sklearn(datasets, CHEAP_ESTIMATORS, repeats, 1), 2
        )
        folds = list(preprocess_folds(datasets, repeats))
        model_seconds, _ = measure_time(lambda: run_models(folds), 2)
    yield Result(
        f"Six cheap classifiers in the user's own Pipelines, {repeats} x 10 folds, one core",
        seconds,
        peer_seconds,
        "`cross_validate`",
        2.5,
        compute_agreement(accuracies.round(12), peer_accuracies.round(12)),
        f"answers are the accuracies of the folds; {format_names(datasets)}",
    )
    yield Result(
        "The final estimators' own fits and predictions, with no harness or preprocessing",
        model_seconds,
        peer_seconds,
        "`cross_validate`",
        note="the limit of any harness that runs them as given",
    )


def load_tables(min_rows: int, max_rows: int, count: int) -> list[Dataset]:
    """Return `count` tables of Fernández-Delgado et al., evenly spaced by their row counts.

    Without those tables, return bundled ones.
    """
    datasets = []
    for table in map(read_table, list_table_paths()):
        if len(table.y) > max_rows:
            break
        classes, y, class_sizes = np.unique(table.y, return_inverse=True, return_counts=True)
        if len(y) >= min_rows and class_sizes.min() >= MIN_CLASS_SIZE:
            features = tuple(f"x{index}" for index in range(table.X.shape[1]))
            labels = tuple(map(str, classes))
            datasets.append(Dataset(table.name, table.X, y, np.arange(len(y)), features, labels))
    if not datasets:
        return [tenfold.load_dataset(name) for name in ("iris", "wine", "sonar")[:count]]
    return [datasets[(2 * index + 1) * len(datasets) // (2 * count)] for index in range(count)]


def format_names(datasets: Sequence[Dataset]) -> str:
    return ", ".join(dataset.name for dataset in datasets)


def preprocess_folds(datasets: Sequence[Dataset], repeats: int) -> Iterator[tuple[Any, Any, Any]]:
    """Yield each fold's transformed training rows, their classes and the transformed test rows."""
    for dataset in datasets:
        for train, test in make_splitter(repeats).split(dataset.X, dataset.y):
            steps = make_pipeline(SimpleImputer(), StandardScaler()).fit(dataset.X[train])
            X, X_test = (steps.transform(dataset.X[indices]) for indices in (train, test))
            yield X, dataset.y[train], X_test


def run_models(folds: Sequence[tuple[Any, Any, Any]]) -> None:
    """Compute what a study stores: the probabilities and the scores of each fold."""
    with config_context(skip_parameter_validation=True):
        for template in CHEAP_ESTIMATORS.values():
            for X, y, X_test in folds:
                model = deepcopy(template).fit(X, y)
                for method in ("predict_proba", "decision_function"):
                    if hasattr(model, method):
                        getattr(model, method)(X_test)


def run_tenfold(datasets: Sequence[Dataset], repeats: int) -> Any:
    pipelines = {
        name: make_pipeline(SimpleImputer(), StandardScaler(), model)
        for name, model in CHEAP_ESTIMATORS.items()
    }
    study = tenfold.benchmark(datasets, pipelines, cv=make_splitter(repeats), n_jobs=1, cache=False)
    return np.array([study.fold_scores("accuracy", name).to_numpy().T for name in study.datasets])
