"""Fit the model that a study validated, from Python objects."""

import logging

import numpy as np
lazy from numpy.typing import ArrayLike

from tenfold.api._validation import log_untuned_classifiers
from tenfold.arrays import IntArray
from tenfold.config import ClassifierLike, DatasetLike, build_plan, load_dataset
from tenfold.data import Dataset
from tenfold.evaluation import FinalModel
from tenfold.evaluation.fitting import Tuning
from tenfold.evaluation.protocols import Predefined
from tenfold.exceptions import TenfoldError

logger = logging.getLogger("tenfold")


def fit_model(
    dataset: DatasetLike,
    classifier: ClassifierLike,
    *,
    seed: int = 1,
    tune: bool | Tuning = False,
    rows: ArrayLike | None = None,
) -> FinalModel:
    """Fit a classifier with the preprocessing, tuning and threshold that `benchmark` validates.

    Parameters
    ----------
    dataset : DatasetLike
        A `Dataset`, or a source that `load_dataset` accepts.
    classifier : ClassifierLike
        A built-in name, an import path, an estimator or a `Classifier`.
    seed : int, default 1
        As in `benchmark`.
    tune : bool or Tuning, default False
        As in `benchmark`. The search runs on inner folds of the training rows.
    rows : array of int, optional
        The training rows, numbered as in `Study.predictions` and `export_splits`. By default all
        rows, or the training rows of a dataset with one fixed split, such as a `test_file`.

    Returns
    -------
    FinalModel
        A fitted scikit-learn estimator. On a fold's training rows, it reproduces that fold.

    Examples
    --------
    >>> fit_model("iris", "lda").predict([[5.1, 3.5, 1.4, 0.2]]).tolist()
    ['Iris-setosa']
    """
    if not isinstance(dataset, Dataset):
        dataset = load_dataset(dataset)
    plan = build_plan([dataset], [classifier], "predefined", seed, tune=tune)
    log_untuned_classifiers(plan)
    [resolved_classifier] = plan.classifiers.values()
    row_indices = _select_default_rows(dataset) if rows is None else _find_rows(dataset, rows)
    uses_positive = resolved_classifier.is_tuned or resolved_classifier.decision_threshold
    model = FinalModel(resolved_classifier, plan.seed, dataset.positive if uses_positive else None)
    return model.fit_dataset(dataset, row_indices)


def _select_default_rows(dataset: Dataset) -> IntArray:
    if dataset.test_fold is not None:
        splits = Predefined().make_splits(dataset, seed=0)
        if len(splits) == 1:
            logger.warning(
                "%s: Fitted on the %d training rows of its fixed split.",
                dataset.name,
                splits.train_sizes[0],
            )
            return splits[0][0]
    return np.arange(len(dataset.y))


def _find_rows(dataset: Dataset, rows: ArrayLike) -> IntArray:
    """Convert row numbers in the source to indices into `dataset`."""
    source_rows = np.asarray(rows)
    if source_rows.ndim != 1 or not len(source_rows) or source_rows.dtype.kind not in "iu":
        raise TenfoldError("rows must be a non-empty list of row numbers")
    if len(absent_rows := source_rows[~np.isin(source_rows, dataset.rows)]):
        raise TenfoldError(
            f"rows has {absent_rows[0]}, which is not a labelled row of dataset '{dataset.name}'"
        )
    order = np.argsort(dataset.rows)
    return order[np.searchsorted(dataset.rows, source_rows, sorter=order)]
