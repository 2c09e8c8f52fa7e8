"""Areas under ROC and precision-recall curves, for all folds and bootstrap samples at once."""

from collections.abc import Callable

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.results.metrics._bootstrap import BootstrapSamples, iterate_weighted_counts

# The kinds of row in a step.
_POSITIVE, _HIGHER_NEGATIVE, _TIED_NEGATIVE = _KINDS = range(3)


class FoldCurves:
    """Each fold's curve as steps from its highest score down.

    A step ends after a score that a positive row has, or with its fold. `fold_codes` must be
    sorted. A fold without both classes has no curve, and its area is NaN.
    """

    def __init__(
        self,
        scores: FloatArray,
        is_positive: BoolArray,
        fold_codes: IntArray,
        samples: BootstrapSamples | None,
    ) -> None:
        # Twice as fast as lexsort: NumPy sorts floats with SIMD, and small integers by radix.
        order = np.argsort(-scores)
        small_codes = fold_codes.astype(np.min_scalar_type(fold_codes[-1]))
        order = order[np.argsort(small_codes[order], kind="stable")]
        scores, is_positive = scores[order], is_positive[order]
        ends_fold = np.append(fold_codes[1:] != fold_codes[:-1], True)
        ends_score = ends_fold | np.append(scores[1:] != scores[:-1], True)
        score_codes = ends_score.cumsum() - ends_score
        has_positive_score = (np.bincount(score_codes, is_positive) > 0)[score_codes]
        ends_step = ends_fold | (ends_score & has_positive_score)
        kinds = np.where(has_positive_score, _TIED_NEGATIVE, _HIGHER_NEGATIVE)
        kinds[is_positive] = _POSITIVE

        self._step_folds = fold_codes[ends_step]
        self._starts = np.searchsorted(self._step_folds, np.arange(fold_codes[-1] + 1))
        self._bins = np.empty(len(order), dtype=np.intp)
        self._bins[order] = kinds * len(self._step_folds) + ends_step.cumsum() - ends_step
        self._samples = samples

    def compute_roc_auc(self) -> FloatArray:
        """Return the areas as samples by folds."""

        def compute_area(positives: FloatArray, higher: FloatArray, tied: FloatArray) -> FloatArray:
            negatives = higher + tied
            positives_above = self._accumulate_by_fold(positives) - positives
            pair_counts = self._sum_by_fold(positives) * self._sum_by_fold(negatives)
            step_areas = negatives * positives_above + tied * positives / 2
            return self._normalize_area(step_areas, pair_counts)

        return self._map_batches(compute_area)

    def compute_average_precision(self) -> FloatArray:
        """Return the areas as samples by folds."""

        def compute_area(positives: FloatArray, higher: FloatArray, tied: FloatArray) -> FloatArray:
            negatives = higher + tied
            row_counts = self._accumulate_by_fold(positives + negatives)
            precision = self._accumulate_by_fold(positives) / np.maximum(row_counts, 1)
            totals = self._sum_by_fold(positives) * (self._sum_by_fold(negatives) > 0)
            return self._normalize_area(positives * precision, totals)

        return self._map_batches(compute_area)

    def _map_batches(self, compute_area: Callable[..., FloatArray]) -> FloatArray:
        """Call `compute_area` with the counts of each kind of row, as samples by steps."""
        bin_count = len(_KINDS) * len(self._step_folds)
        batches = iterate_weighted_counts(self._bins, bin_count, self._samples)
        return np.concatenate(
            [compute_area(*np.split(counts, len(_KINDS), axis=1)) for counts in batches]
        )

    def _sum_by_fold(self, values: FloatArray) -> FloatArray:
        return np.add.reduceat(values, self._starts, axis=1)

    def _accumulate_by_fold(self, counts: FloatArray) -> FloatArray:
        # Subtracting the previous fold's total at each start makes one cumulative sum restart.
        restarted = counts.copy()
        restarted[:, self._starts[1:]] -= self._sum_by_fold(counts)[:, :-1]
        return restarted.cumsum(axis=1, out=restarted)

    def _normalize_area(self, step_areas: FloatArray, totals: FloatArray) -> FloatArray:
        return self._sum_by_fold(step_areas) / np.where(totals > 0, totals, np.nan)
