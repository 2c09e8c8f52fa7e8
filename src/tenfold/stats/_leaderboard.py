"""Rank a study's classifiers among published ones, at the precision that was published."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tenfold.arrays import FloatArray, IntArray
from tenfold.stats._options import PosthocProcedure
from tenfold.stats.inference import adjust_p_values, compute_midranks, run_wilcoxon_test

POSITION_SAMPLE_COUNT = 2000
# In units of the last printed digit. 100 * 0.58 is below 58, and must not be truncated to 57.9.
_ROUND_OFF_MARGIN = 1e-7


@dataclass(frozen=True)
class LeaderTest:
    """One classifier against one published leader. `adjusted_p` is Holm's, over the leaders."""

    leader: str
    wins: int
    ties: int
    losses: int
    p: float
    adjusted_p: float


@dataclass(frozen=True, eq=False, kw_only=True)
class LeaderboardRanking:
    """The study's classifiers, followed by published ones. Arrays are in that order.

    A score of the study meets each published column as that column would have printed it, so
    equal predictions tie. A missing score of the study ranks last.

    Attributes
    ----------
    study_scores, published_scores : The same datasets by classifiers, on the published scale.
    fill_values : For each dataset, the value that replaces a missing published score.
    decimals : The printed decimals of each published column.
    is_truncated : Whether the study's scores are truncated to `decimals` instead of rounded.
    seed : Seeds the bootstrap.
    """

    study_scores: pd.DataFrame
    published_scores: pd.DataFrame
    fill_values: FloatArray
    decimals: IntArray
    is_truncated: bool
    lower_is_better: bool = False
    seed: int = 1

    @property
    def study_count(self) -> int:
        return int(self.study_scores.shape[1])

    @property
    def published_count(self) -> int:
        return int(self.published_scores.shape[1])

    @cached_property
    def names(self) -> list[str]:
        return [*self.study_scores.columns, *self.published_scores.columns]

    @cached_property
    def scores(self) -> FloatArray:
        """Datasets by classifiers, with the missing published scores filled."""
        published = self.published_scores.to_numpy()
        filled = np.where(np.isnan(published), self.fill_values[:, None], published)
        return np.hstack([self.study_scores.to_numpy(), filled])

    @cached_property
    def ranks(self) -> FloatArray:
        """The rank of each classifier on each dataset. Tied classifiers share their mean rank."""
        count = self.study_count
        rounded = self._orient_scores(
            self._quantize_scores(self.scores[:, :count], 10.0 ** self.decimals.max())
        )
        study_ranks = (rounded[:, None, :] > rounded[:, :, None]).sum(axis=2) + 0.5
        study_ranks += (rounded[:, None, :] == rounded[:, :, None]).sum(axis=2) / 2
        published_ranks = compute_midranks(-self._orient_scores(self.scores[:, count:]))
        for index in range(count):
            losses = (1 - np.sign(self._compute_differences(index))) / 2
            study_ranks[:, index] += losses.sum(axis=1)
            published_ranks += 1 - losses
        return np.hstack([study_ranks, published_ranks])

    @cached_property
    def mean_ranks(self) -> FloatArray:
        return np.asarray(self.ranks.mean(axis=0))

    @cached_property
    def positions(self) -> IntArray:
        """One plus the number of classifiers with a lower mean rank."""
        return np.searchsorted(np.sort(self.mean_ranks), self.mean_ranks) + 1

    @cached_property
    def order(self) -> list[int]:
        """The indices of the classifiers, best first."""
        return list(np.argsort(self.mean_ranks, kind="stable").tolist())

    @cached_property
    def ratios_to_best(self) -> FloatArray:
        """The mean ratio of each score to its dataset's best; NaN where a ratio has no meaning."""
        best_scores = np.nanmax(self.scores, axis=1, keepdims=True)
        if self.lower_is_better or np.nanmin(self.scores) < 0 or not best_scores.all():
            return np.full(len(self.names), np.nan)
        return np.asarray((self.scores / best_scores).mean(axis=0))

    @cached_property
    def position_intervals(self) -> IntArray:
        """For each classifier of the study, the central 95% of its position over the samples."""
        dataset_count = len(self.ranks)
        weights = np.random.default_rng(self.seed).multinomial(
            dataset_count, np.full(dataset_count, 1 / dataset_count), POSITION_SAMPLE_COUNT
        )
        rank_sums = weights.astype(float) @ self.ranks
        positions = [
            (rank_sums < rank_sums[:, [index]]).sum(axis=1) + 1 for index in range(self.study_count)
        ]
        return np.quantile(positions, [0.025, 0.975], axis=1, method="inverted_cdf").T.astype(int)

    def list_leaders(self, count: int) -> list[int]:
        """Return the indices of the `count` best published classifiers."""
        return [index for index in self.order if index >= self.study_count][:count]

    def compare_with_leaders(self, index: int, leaders: Sequence[int]) -> list[LeaderTest]:
        """Run Wilcoxon's test against each leader, on the datasets where its score is published."""
        columns = np.array(leaders) - self.study_count
        differences = self._compute_differences(index)[:, columns]
        # A failed cell is the largest loss.
        largest_difference = np.abs(differences[np.isfinite(differences)]).max(initial=0)
        differences = np.maximum(differences, -largest_difference - 1)
        is_published = self.published_scores.notna().to_numpy()[:, columns]
        samples = [column[mask] for column, mask in zip(differences.T, is_published.T, strict=True)]
        p = np.array([run_wilcoxon_test(sample).p for sample in samples])
        ascending, adjusted_p = np.argsort(p), np.empty(len(p))
        pairs = np.array([(index, leader) for leader in leaders])[ascending]
        adjusted_p[ascending] = adjust_p_values(p[ascending], pairs, PosthocProcedure.HOLM)
        return [
            LeaderTest(
                self.names[leader],
                wins=int((sample > 0).sum()),
                ties=int((sample == 0).sum()),
                losses=int((sample < 0).sum()),
                p=float(p[position]),
                adjusted_p=float(adjusted_p[position]),
            )
            for position, (leader, sample) in enumerate(zip(leaders, samples, strict=True))
        ]

    def _orient_scores(self, scores: FloatArray) -> FloatArray:
        return np.where(np.isnan(scores), -np.inf, -scores if self.lower_is_better else scores)

    def _quantize_scores(self, scores: FloatArray, scale: FloatArray) -> FloatArray:
        """Return `scores` as printed, in units of the last digit, which is 1 / `scale`."""
        offset = _ROUND_OFF_MARGIN + (0.0 if self.is_truncated else 0.5)
        return np.asarray(np.sign(scores) * np.floor(np.abs(scores) * scale + offset))

    def _compute_differences(self, index: int) -> FloatArray:
        """Return by how much the classifier at `index` is better than each published one."""
        scale = 10.0 ** self.decimals.astype(np.float64)
        printed = self._quantize_scores(self.scores[:, [index]], scale)
        differences = np.round(printed - self.scores[:, self.study_count :] * scale, 4) / scale
        return self._orient_scores(differences)
