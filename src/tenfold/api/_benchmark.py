"""Run a study from Python objects."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from tenfold.api._validation import log_untuned_classifiers
from tenfold.config import (
    DEFAULT_METRIC,
    ClassifierLike,
    CrossValidationLike,
    DatasetLike,
    MetricLike,
    OneOrMany,
    ReferenceLike,
    build_plan,
    choose_tuning_metric,
    record_arguments,
    resolve_metrics,
)
from tenfold.evaluation import ExecutionOptions, run_study
from tenfold.evaluation.executors import Executor, InProcess, Local
from tenfold.evaluation.fitting import Tuning
from tenfold.results import Perturbation, Study
lazy from tenfold.api._execution import run_and_save
lazy from tenfold.api._output_directory import locate_directory


def benchmark(
    datasets: OneOrMany[DatasetLike],
    classifiers: OneOrMany[ClassifierLike],
    *,
    cv: CrossValidationLike = "kfold",
    seed: int = 1,
    label_noise: float = 0.0,
    missing_fraction: float = 0.0,
    train_fraction: float = 1.0,
    tune: bool | Tuning = False,
    metric: MetricLike | Sequence[MetricLike] = DEFAULT_METRIC,
    n_jobs: int | Executor | None = None,
    cache: bool = True,
    timeout: float | None = None,
    out: str | PathLike[str] | None = None,
    reference: ReferenceLike | None = None,
) -> Study:
    """Cross-validate every classifier on every dataset.

    Parameters
    ----------
    datasets : list or dict of DatasetLike
        Built-in names, paths, OpenML ids and `Dataset` objects. A dictionary names each one, and
        also accepts `(X, y)`, `(X, y, groups)` and DataFrames.
    classifiers : list or dict of ClassifierLike
        Built-in names, import paths, estimators and `Classifier` objects. A dictionary names each.
    cv : CrossValidationLike, default "kfold"
        A protocol or its name, a fold count, a scikit-learn splitter, or a list of
        (training indices, test indices).
    seed : int, default 1
        Seeds the splits, and each estimator whose `random_state` is None.
    label_noise : float, default 0
        The fraction of rows that have a wrong label in training. Test labels are unchanged.
    missing_fraction : float, default 0
        The fraction of feature values to remove at random, in training and test rows.
    train_fraction : float, default 1
        The fraction of each training set to use, stratified and with groups kept whole.
    tune : bool or Tuning, default False
        Search each classifier's parameter space inside each fold. A `Tuning` sets the budget.
    metric : MetricLike or list, default "accuracy"
        The metrics that the report ranks and tests; `tune=True` optimizes the first. Each is a
        name, an import path such as `"my_metrics.cost:lower"`, or the result of `make_metric`.
    n_jobs : int or Executor, optional
        The worker count, by default one per core, or an executor such as `Dask`. With 1 and no
        `timeout`, everything runs in this process, where a debugger works.
    cache : bool, default True
        Read and write cached cells.
    timeout : float, optional
        The time limit, in seconds, for all folds of one cell.
    out : str or path, optional
        A directory for the predictions, the scores and the report.
    reference : str, path or DataFrame, optional
        Published scores, datasets by classifiers, that the report ranks the classifiers among:
        a table, a YAML file that describes one, or `"fernandez_delgado"`.

    Returns
    -------
    Study
        A classifier that fails does not raise: its cell is NaN and is listed in `Study.failures`.

    Examples
    --------
    >>> benchmark(["iris"], ["lda"], cache=False).scores("accuracy").round(2)
    classifier   lda
    dataset...
    iris        0.98
    """
    executor: Executor
    if isinstance(n_jobs, Executor):
        executor = n_jobs
    elif n_jobs == 1 and timeout is None:
        executor = InProcess()
    else:
        executor = Local(n_jobs)
    metrics = resolve_metrics(metric)
    # A time metric requires each fold to be fitted separately.
    shortcuts = all(definition.is_deterministic for definition in metrics.values())
    options = ExecutionOptions(executor=executor, cache=cache, timeout=timeout, shortcuts=shortcuts)
    if tune is True:
        tune = Tuning(metric=choose_tuning_metric(next(iter(metrics.values()))))
    perturbation = Perturbation(
        label_noise=label_noise, missing_fraction=missing_fraction, train_fraction=train_fraction
    )
    arguments: dict[str, Any] = {
        "datasets": datasets,
        "classifiers": classifiers,
        "cv": cv,
        "seed": seed,
        "tune": tune,
        "perturbation": perturbation,
    }
    create_plan = partial(build_plan, **arguments, reference=reference, metrics=metrics)
    record = {"metric": list(metrics), "timeout": timeout, **record_arguments(arguments)}
    if out is None:
        plan = create_plan()
        log_untuned_classifiers(plan)
        study = run_study(plan, options)
        return replace(study, record={**study.record, **record})
    record["started_in"] = locate_directory(Path(), Path(out))
    return run_and_save(create_plan, options, Path(out), record).study
