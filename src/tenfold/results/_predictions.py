"""The out-of-fold predictions of one cell, as the arrays that every score is derived from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any, Self

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray

NO_CLASS = -1


def record_file_hash(hashes: dict[str, str], path: str, file_hash: str) -> None:
    """Add `file_hash` to `hashes`. A file that changed between reads gets an unmatchable hash."""
    hashes[path] = file_hash if hashes.get(path, file_hash) == file_hash else "changed"


@dataclass(frozen=True, eq=False)
class FoldPredictions:
    """A classifier's output for consecutive folds from index `start`, in test order.

    `proba` and `score` have a column for each class of the dataset. `extras` holds the tuned
    parameters, selected features and details of the folds that have any, by fold. `file_hashes` has
    the hash of each file that the classifier read.
    """

    start: int
    prediction: IntArray
    proba: FloatArray | None
    score: FloatArray | None
    fit_time: FloatArray
    predict_time: FloatArray
    extras: dict[int, dict[str, Any]]
    warnings: tuple[str, ...] = ()
    file_hashes: dict[str, str] = field(default_factory=dict)

    @property
    def stop(self) -> int:
        return self.start + len(self.fit_time)

    @property
    def total_seconds(self) -> float:
        return float(self.fit_time.sum() + np.nansum(self.predict_time))

    @classmethod
    def join(cls, chunks: Sequence[Self]) -> Self:
        """Concatenate adjacent `chunks`. `proba` or `score` is None if any chunk lacks it."""
        chunks = sorted(chunks, key=lambda chunk: chunk.start)
        files_read: dict[str, str] = {}
        for chunk in chunks:
            for path, file_hash in chunk.file_hashes.items():
                record_file_hash(files_read, path, file_hash)
        return cls(
            start=chunks[0].start,
            prediction=np.concatenate([chunk.prediction for chunk in chunks]),
            proba=_concatenate_optional([chunk.proba for chunk in chunks]),
            score=_concatenate_optional([chunk.score for chunk in chunks]),
            fit_time=np.concatenate([chunk.fit_time for chunk in chunks]),
            predict_time=np.concatenate([chunk.predict_time for chunk in chunks]),
            extras={fold: extra for chunk in chunks for fold, extra in chunk.extras.items()},
            warnings=tuple(dict.fromkeys(text for chunk in chunks for text in chunk.warnings)),
            file_hashes=files_read,
        )


def _concatenate_optional(arrays: Sequence[FloatArray | None]) -> FloatArray | None:
    present = [array for array in arrays if array is not None]
    return np.concatenate(present) if len(present) == len(arrays) else None


@dataclass(frozen=True, eq=False)
class EvaluationIndex:
    """The test rows of one dataset in fold order, shared by all cells of the dataset.

    `row_indices`, `truth` and `groups` have an entry for each prediction; `fold_repeat` and
    `train_sizes` have one for each fold; fold `i` starts at `fold_bounds[i]`.
    """

    row_indices: IntArray
    truth: IntArray
    groups: IntArray | None
    fold_bounds: IntArray
    fold_repeat: IntArray
    train_sizes: IntArray
    classes: tuple[str, ...]
    positive: str | None

    @cached_property
    def test_sizes(self) -> IntArray:
        return np.diff(self.fold_bounds)

    @cached_property
    def fold_number(self) -> IntArray:
        """Each fold's number within its repeat."""
        repeat = self.fold_repeat
        return np.arange(len(repeat)) - np.searchsorted(repeat, repeat)

    @property
    def repeat_count(self) -> int:
        return int(self.fold_repeat[-1]) + 1

    @property
    def positive_code(self) -> int | None:
        if self.positive is None:
            return 1 if len(self.classes) == 2 else None
        return self.classes.index(self.positive)

    @property
    def has_fold_scores(self) -> bool:
        """Whether there are several folds, and they are not all single rows."""
        return len(self.test_sizes) > 1 and bool(self.test_sizes.max() > 1)

    def expand_fold_values(self, fold_values: IntArray) -> IntArray:
        """Repeat each fold's value for each of its predictions."""
        return np.repeat(fold_values, self.test_sizes)

    def count_rows(self, mask: BoolArray | None = None) -> int:
        """Return the number of distinct rows among the predictions, or among those in `mask`."""
        row_indices = self.row_indices if mask is None else self.row_indices[mask]
        return int(np.count_nonzero(np.bincount(row_indices)))

    @cached_property
    def sampling_units(self) -> tuple[IntArray, int]:
        """The code of each prediction's group or else row, and the number of codes."""
        units, codes = np.unique(
            self.row_indices if self.groups is None else self.groups, return_inverse=True
        )
        return codes.astype(np.int32), len(units)


@dataclass(frozen=True, eq=False)
class CellResult:
    """A finished cell. Classes are codes, and a prediction of `NO_CLASS` is an abstention."""

    evaluation_index: EvaluationIndex
    fold_predictions: FoldPredictions

    @property
    def classes(self) -> tuple[str, ...]:
        return self.evaluation_index.classes

    @property
    def positive(self) -> str | None:
        return self.evaluation_index.positive

    @property
    def repeat(self) -> IntArray:
        return self.evaluation_index.expand_fold_values(self.evaluation_index.fold_repeat)

    @property
    def fold(self) -> IntArray:
        return self.evaluation_index.expand_fold_values(self.evaluation_index.fold_number)

    @property
    def row_indices(self) -> IntArray:
        return self.evaluation_index.row_indices

    @property
    def groups(self) -> IntArray | None:
        return self.evaluation_index.groups

    @property
    def truth(self) -> IntArray:
        return self.evaluation_index.truth

    @property
    def prediction(self) -> IntArray:
        return self.fold_predictions.prediction

    @property
    def proba(self) -> FloatArray | None:
        return self.fold_predictions.proba

    @property
    def score(self) -> FloatArray | None:
        return self.fold_predictions.score

    def compute_confusion_indices(self) -> IntArray:
        """Return indices into a flat confusion matrix, whose last column is "no class"."""
        column_count = len(self.classes) + 1
        return (
            self.truth.astype(np.intp) * column_count
            + self.prediction.astype(np.intp) % column_count
        )

    @cached_property
    def confusion_by_repeat(self) -> IntArray:
        """Repeats by true classes by predicted classes, then "no class"."""
        shape = self.evaluation_index.repeat_count, len(self.classes), len(self.classes) + 1
        bins = self.repeat * shape[1] * shape[2] + self.compute_confusion_indices()
        return np.bincount(bins, minlength=prod(shape)).reshape(shape)

    @cached_property
    def fold_score_cache(self) -> dict[object, FloatArray]:
        """Where a metric that sorts the predictions keeps its score of each fold."""
        return {}

    def compute_confusion_matrix(self) -> IntArray:
        """Return the confusion matrix, summed over the repeats."""
        counts: IntArray = self.confusion_by_repeat.sum(axis=0)
        return counts

    def get_ranking_scores(self) -> FloatArray | None:
        """Return the values that rank rows for each class, as scikit-learn's scorers choose."""
        if len(self.classes) == 2:
            values = self.proba if self.score is None else self.score
        else:
            values = self.score if self.proba is None else self.proba
        # A class that is absent from a training set has no decision value, and ranks last.
        return None if values is None else np.where(np.isnan(values), -np.inf, values)

    def get_positive_scores(self) -> FloatArray | None:
        ranking, positive = self.get_ranking_scores(), self.evaluation_index.positive_code
        return None if ranking is None or positive is None else ranking[:, positive]
