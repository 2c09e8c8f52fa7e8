"""The kinds of metric, which differ in their input and in how they aggregate folds."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import ClassVar

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.results._predictions import CellResult, FoldPredictions
from tenfold.results.metrics._bootstrap import BootstrapSamples, compute_weighted_counts
from tenfold.results.metrics._curves import FoldCurves


@dataclass(frozen=True, kw_only=True)
class Metric(ABC):
    """A score of a cell. It is NaN if the classifier or the protocol cannot provide its input.

    Attributes
    ----------
    title : The name in a heading.
    noun : The name within a sentence.
    aliases : The names that it has elsewhere, for which an error suggests it.
    needs_positive : Whether the score depends on which class is positive.
    is_percentage : Whether reports multiply the score by 100.
    has_baseline : Whether the majority baseline is informative. Its sensitivity, for example, is
        always 0 or 1.
    is_default : Whether every study lists it; the others are listed if `metric` selects them.
    is_deterministic : Whether equal predictions give equal scores, which is not so for times.
    is_pooled : Whether the predictions of a repeat are pooled; otherwise folds are averaged.
    is_vectorized : Whether all bootstrap samples are scored at once, as reports' intervals need.
    """

    name: str
    title: str
    noun: str
    aliases: tuple[str, ...] = ()
    lower_is_better: bool = False
    bounds: tuple[float, float] = (0.0, 1.0)
    needs_positive: bool = False
    is_percentage: bool = False
    has_baseline: bool = True
    is_default: bool = True
    is_deterministic: ClassVar[bool] = True
    is_pooled: ClassVar[bool] = True
    is_vectorized: ClassVar[bool] = True

    @property
    def sign(self) -> int:
        """The factor that orients a score so that higher is better."""
        return -1 if self.lower_is_better else 1

    @property
    def decimal_count(self) -> int:
        """The number of decimals that reports print."""
        return 2 if self.is_percentage else 3

    def explain_missing_score(self) -> str:
        """Return why a finished cell can lack this score, as a clause."""
        return f"{self.title} was not measured"

    @abstractmethod
    def compute_pool_scores(
        self, result: CellResult, pool_codes: IntArray, samples: BootstrapSamples | None
    ) -> FloatArray:
        """Return scores as samples by pools. Folds with equal `pool_codes` are scored together."""

    def compute_fold_scores(self, result: CellResult) -> FloatArray:
        return self.compute_pool_scores(
            result, np.arange(len(result.evaluation_index.fold_repeat)), None
        ).ravel()

    def compute_repeat_scores(self, result: CellResult) -> FloatArray:
        return self.compute_pool_scores(result, result.evaluation_index.fold_repeat, None).ravel()

    def score(self, result: CellResult) -> float:
        return float(_compute_nanmean(self.compute_repeat_scores(result)))

    def compute_sample_scores(self, result: CellResult, samples: BootstrapSamples) -> FloatArray:
        """Return the score of each of the weighted `samples`, averaged over the repeats."""
        pool_codes = result.evaluation_index.fold_repeat
        batches = samples.iterate_batches(self._count_sums_per_sample(result))
        return np.concatenate(
            [
                _compute_nanmean(self.compute_pool_scores(result, pool_codes, batch))
                for batch in batches
            ]
        )

    def compute_interval(
        self, result: CellResult, samples: BootstrapSamples
    ) -> tuple[float, float]:
        """Return the 95% percentile interval of the score over the bootstrap `samples`."""
        if not self.is_deterministic:
            return np.nan, np.nan
        scores = self.compute_sample_scores(result, samples)
        scores = scores[~np.isnan(scores)]
        if not len(scores):
            return np.nan, np.nan
        lower, upper = np.quantile(scores, [0.025, 0.975])
        return float(lower), float(upper)

    def _count_sums_per_sample(self, result: CellResult) -> int:
        return result.evaluation_index.repeat_count * (len(result.classes) + 1) ** 2


@dataclass(frozen=True, kw_only=True)
class ConfusionMetric(Metric):
    """A function of the confusion matrix, pooled over a repeat as in WEKA."""

    formula: Callable[[FloatArray, int | None], FloatArray]

    def compute_repeat_scores(self, result: CellResult) -> FloatArray:
        return self.formula(
            result.confusion_by_repeat.astype(float), result.evaluation_index.positive_code
        )

    def compute_pool_scores(
        self, result: CellResult, pool_codes: IntArray, samples: BootstrapSamples | None
    ) -> FloatArray:
        class_count = len(result.classes)
        matrix_size = class_count * (class_count + 1)
        bins = (
            result.evaluation_index.expand_fold_values(pool_codes) * matrix_size
            + result.compute_confusion_indices()
        )
        counts = compute_weighted_counts(bins, (pool_codes[-1] + 1) * matrix_size, samples)
        counts = counts.reshape(len(counts), -1, class_count, class_count + 1)
        scores = self.formula(counts, result.evaluation_index.positive_code)
        return np.where(counts.any(axis=(-2, -1)), scores, np.nan)


@dataclass(frozen=True, kw_only=True)
class LossMetric(Metric):
    """The mean over rows of a loss on the probabilities."""

    loss: Callable[[FloatArray, IntArray], FloatArray]

    def explain_missing_score(self) -> str:
        return f"{self.title} needs probabilities"

    def compute_pool_scores(
        self, result: CellResult, pool_codes: IntArray, samples: BootstrapSamples | None
    ) -> FloatArray:
        if result.proba is None:
            return np.full((1, pool_codes[-1] + 1), np.nan)
        bins = result.evaluation_index.expand_fold_values(pool_codes)
        pool_count = pool_codes[-1] + 1
        row_counts = compute_weighted_counts(bins, pool_count, samples)
        losses = compute_weighted_counts(
            bins, pool_count, samples, self.loss(result.proba, result.truth)
        )
        return losses / np.where(row_counts > 0, row_counts, np.nan)


@dataclass(frozen=True, kw_only=True)
class CurveMetric(Metric):
    """An area under a curve, averaged over folds because their models' scores are not comparable.

    Pooling would give a model that knows only the priors an AUC of 0 under leave-one-out.
    """

    area: Callable[[FoldCurves], FloatArray]
    is_pooled: ClassVar[bool] = False

    def explain_missing_score(self) -> str:
        return (
            f"{self.title} needs probabilities or decision values, and test folds that hold "
            "more than one class, so leave-one-out cannot give it"
        )

    def compute_pool_scores(
        self, result: CellResult, pool_codes: IntArray, samples: BootstrapSamples | None
    ) -> FloatArray:
        if samples is not None:
            return average_by_pool(self._compute_fold_areas(result, samples), pool_codes)
        if self.area not in result.fold_score_cache:
            result.fold_score_cache[self.area] = self._compute_fold_areas(result, None)
        return average_by_pool(result.fold_score_cache[self.area], pool_codes)

    def _compute_fold_areas(
        self, result: CellResult, samples: BootstrapSamples | None
    ) -> FloatArray:
        index = result.evaluation_index
        fold_count, positive = len(index.fold_repeat), index.positive_code
        if index.test_sizes.max() == 1 or (ranking := result.get_ranking_scores()) is None:
            return np.full((1, fold_count), np.nan)
        fold_codes = index.expand_fold_values(np.arange(fold_count))
        areas = [
            self.area(FoldCurves(ranking[:, code], result.truth == code, fold_codes, samples))
            for code in (range(len(result.classes)) if positive is None else [positive])
        ]
        return _compute_nanmean(np.stack(areas, axis=-1))

    def _count_sums_per_sample(self, result: CellResult) -> int:
        # `FoldCurves` divides the samples further, so that it sorts the predictions only once.
        return len(result.evaluation_index.fold_repeat) * len(result.classes)


@dataclass(frozen=True, kw_only=True)
class TimeMetric(Metric):
    """The mean duration of a fold in seconds."""

    get_times: Callable[[FoldPredictions], FloatArray]
    lower_is_better: bool = True
    bounds: tuple[float, float] = (0.0, inf)
    has_baseline: bool = False
    is_deterministic: ClassVar[bool] = False
    is_pooled: ClassVar[bool] = False

    @property
    def decimal_count(self) -> int:
        return 5

    def compute_pool_scores(
        self, result: CellResult, pool_codes: IntArray, samples: BootstrapSamples | None
    ) -> FloatArray:
        return average_by_pool(self.get_times(result.fold_predictions)[None], pool_codes)


def _compute_nanmean(values: FloatArray) -> FloatArray:
    valid_counts = (~np.isnan(values)).sum(axis=-1)
    mean: FloatArray = np.nansum(values, axis=-1) / np.where(valid_counts > 0, valid_counts, np.nan)
    return mean


def average_by_pool(fold_scores: FloatArray, pool_codes: IntArray) -> FloatArray:
    starts = np.searchsorted(pool_codes, np.arange(pool_codes[-1] + 1))
    valid_counts = np.add.reduceat(~np.isnan(fold_scores), starts, axis=1, dtype=np.intp)
    sums: FloatArray = np.add.reduceat(np.nan_to_num(fold_scores), starts, axis=1)
    return sums / np.where(valid_counts > 0, valid_counts, np.nan)
