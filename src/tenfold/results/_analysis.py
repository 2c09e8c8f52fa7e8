"""The scores, baselines and statistical tests behind a study's report, each computed once."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from tenfold.exceptions import check_known_names
from tenfold.results._comparison import compare_study
from tenfold.results._leaderboard import Leaderboard
from tenfold.results._study import Study
from tenfold.results.metrics import Metric, compute_majority_score
from tenfold.stats import Comparison, ComparisonOptions, MissingPolicy


@dataclass(frozen=True)
class MeanScores:
    """Each classifier's mean over the same `datasets`; NaN if it lacks a score on any of them."""

    datasets: pd.Index
    means: pd.Series


@dataclass(frozen=True, eq=False)
class StudyAnalysis:
    """The analysis of `study` by one metric. Build it once and pass it to every output."""

    study: Study
    options: ComparisonOptions = field(default_factory=ComparisonOptions)
    metric: str = "accuracy"
    other_metrics: tuple[str, ...] = ()  # Each also gets a score table and tests.

    def __post_init__(self) -> None:
        for name in (self.metric, *self.other_metrics):
            self.study.get_metric(name)
        if self.options.control is not None:
            check_known_names("control", [self.options.control], self.study.classifiers)

    @property
    def metric_definition(self) -> Metric:
        return self.study.get_metric(self.metric)

    @cached_property
    def other_analyses(self) -> list[StudyAnalysis]:
        return [replace(self, metric=name, other_metrics=()) for name in self.other_metrics]

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self.study.scores(self.metric)

    @cached_property
    def majority_scores(self) -> dict[str, float]:
        """The majority baseline of each dataset with a finished cell, if the metric has one."""
        if not self.metric_definition.has_baseline:
            return {}
        return {
            name: compute_majority_score(
                self.metric_definition, index, self.study.datasets[name].class_sizes
            )
            for name, index in self.study.evaluation_indexes.items()
        }

    def compute_mean_scores(self, metric: str | None = None) -> MeanScores:
        """Average `metric` (default: that of the analysis) over the datasets that have scores.

        A classifier without a score on one of them has no mean, since skipping the dataset could
        favor it. Only `missing="drop"` skips the dataset, for all classifiers.
        """
        scores = self.study.scores(metric or self.metric)
        has_score = ~np.isnan(scores.to_numpy())
        is_included = has_score.any(axis=1)
        if self.options.missing is MissingPolicy.DROP:
            is_included &= has_score[:, has_score.any(axis=0)].all(axis=1)
        if not is_included.all():
            scores = scores[is_included]
        return MeanScores(datasets=scores.index, means=scores.mean(skipna=False))

    @cached_property
    def no_comparison_reason(self) -> str | None:
        """The sentences that explain why `comparison` is None."""
        has_score = self.scores.notna()
        has_score = has_score.loc[:, has_score.any()]
        control = self.options.control
        if not self.study.cell_results:
            return "Every cell failed, so there are no scores."
        if has_score.empty:
            return f"No cell has this metric. {self.metric_definition.explain_missing_score()}."
        if has_score.shape[1] == 1:
            return f"Only {has_score.columns[0]} has scores, so there is nothing to test."
        if control is not None and control not in has_score:
            return f"The control, {control}, has no scores, so nothing is tested."
        if self.options.missing is MissingPolicy.DROP and not has_score.all(axis=1).any():
            return (
                "No dataset has a score for every classifier, so nothing is tested. With "
                "missing=worst, a missing score ranks last."
            )
        return None

    @cached_property
    def comparison(self) -> Comparison | None:
        """The comparison over all datasets, if one is possible."""
        if self.no_comparison_reason is not None:
            return None
        return compare_study(self.study, self.options, metric=self.metric)

    @cached_property
    def leaderboard(self) -> Leaderboard | None:
        """The ranking among the study's reference scores, if it has any."""
        reference = self.study.reference
        return Leaderboard(self.study, reference, self.options) if reference else None

    @cached_property
    def dataset_comparisons(self) -> dict[str, Comparison]:
        """The comparison within each dataset that allows a test."""
        return {
            dataset: comparison
            for dataset in self.study.datasets
            if (comparison := self._compare_on_dataset(dataset)) and comparison.decided_by
        }

    @cached_property
    def ranked_classifiers(self) -> list[str]:
        """The classifiers with a finished cell: the control first, then the others by mean rank."""
        ranked = list(self.comparison.ranks.index) if self.comparison else []
        finished = dict.fromkeys(name for _, name in self.study.cell_results)
        candidates = dict.fromkeys([self.options.control, *ranked, *finished])
        return [name for name in candidates if name in finished]

    def _compare_on_dataset(self, dataset: str) -> Comparison | None:
        if len(self.study.datasets) == 1:
            return self.comparison
        control = self.options.control
        scored_classifiers = self.scores.loc[dataset].dropna().index
        if len(scored_classifiers) < 2 or (control and control not in scored_classifiers):
            return None
        # The other options apply to the test over datasets.
        options = ComparisonOptions(control=control, alpha=self.options.alpha)
        return compare_study(self.study, options, metric=self.metric, dataset=dataset)
