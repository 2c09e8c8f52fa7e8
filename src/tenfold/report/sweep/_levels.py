"""Compare the levels of one swept setting, for each classifier, with the others held fixed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd

from tenfold.report.sweep._settings import REPLICATE_KEYS, format_setting, is_continuous
from tenfold.report.sweep._tables import Sweep
from tenfold.results import Perturbation, Study, compare_study
from tenfold.stats import Comparison, ComparisonOptions, MissingPolicy, compare_scores

# With more levels, only the pairs with the reference level are tested.
MAX_ALL_PAIRS_LEVELS = 8
_NEUTRAL_LEVELS = {field.name: format_setting(field.default) for field in fields(Perturbation)}


@dataclass(frozen=True, eq=False, kw_only=True)
class LevelSeries:
    """One classifier's scores at each level.

    Attributes
    ----------
    fixed_values : The values of `SweptSetting.fixed_keys`.
    scores : Datasets by levels, averaged over seeds.
    comparison : The test of the levels; None if the scores allow none.
    """

    classifier: str
    fixed_values: tuple[str, ...]
    scores: pd.DataFrame
    comparison: Comparison | None


@dataclass(frozen=True, eq=False, kw_only=True)
class SweptSetting:
    """A setting's `levels` in print order, and the level that the others are measured against."""

    key: str
    levels: list[str]
    reference_level: str
    fixed_keys: list[str]
    series: list[LevelSeries]

    @property
    def is_tested(self) -> bool:
        return any(series.comparison for series in self.series)


def compare_levels(sweep: Sweep) -> list[SweptSetting]:
    """Compare the levels of each swept setting, except those that only add seeds or cells."""
    keys = [key for key in sweep.settings[0] if key not in REPLICATE_KEYS]
    settings = (
        _compare_setting(sweep, key, [other for other in keys if other != key]) for key in keys
    )
    return [setting for setting in settings if setting.series]


def _compare_setting(sweep: Sweep, key: str, fixed_keys: list[str]) -> SweptSetting:
    values = [settings.get(key) for settings in sweep.settings]
    levels = list(dict.fromkeys(map(format_setting, values)))
    reference_level = _NEUTRAL_LEVELS[key] if _NEUTRAL_LEVELS.get(key) in levels else levels[0]
    if is_continuous(key, values):
        levels.sort(key=float)
    jobs_by_series: dict[tuple[str, tuple[str, ...]], dict[str, list[int]]] = {}
    for classifier in sweep.classifiers:
        for job, settings in enumerate(sweep.settings):
            if classifier in sweep.studies[job].classifiers:
                fixed_values = tuple(format_setting(settings.get(other)) for other in fixed_keys)
                jobs_by_level = jobs_by_series.setdefault((classifier, fixed_values), {})
                jobs_by_level.setdefault(format_setting(values[job]), []).append(job)
    all_series = []
    for (classifier, fixed_values), jobs_by_level in jobs_by_series.items():
        scores = _collect_scores(sweep, classifier, jobs_by_level)
        is_constant = (scores.nunique(axis=1, dropna=False) == 1).all()
        # A parameter of one classifier leaves the others unchanged.
        if (
            scores.empty
            or len(jobs_by_level) < 2
            or (is_constant and key.startswith("classifier."))
        ):
            continue
        comparison = _test_levels(sweep, classifier, jobs_by_level, scores, reference_level)
        all_series.append(
            LevelSeries(
                classifier=classifier,
                fixed_values=fixed_values,
                scores=scores.reindex(columns=levels),
                comparison=comparison,
            )
        )
    return SweptSetting(
        key=key,
        levels=levels,
        reference_level=reference_level,
        fixed_keys=fixed_keys,
        series=all_series,
    )


def _collect_scores(
    sweep: Sweep, classifier: str, jobs_by_level: Mapping[str, Sequence[int]]
) -> pd.DataFrame:
    """Return the datasets that every level ran, by levels. Seeds are not independent datasets."""
    columns = {
        level: pd.concat(sweep.scores[job][classifier] for job in jobs)
        .groupby(level=0, sort=False)
        .mean(skipna=False)
        for level, jobs in jobs_by_level.items()
    }
    return pd.concat(columns, axis=1, join="inner").dropna(how="all")


def _test_levels(
    sweep: Sweep,
    classifier: str,
    jobs_by_level: Mapping[str, Sequence[int]],
    scores: pd.DataFrame,
    reference_level: str,
) -> Comparison | None:
    analysis = sweep.jobs[0]
    scores = scores.dropna(axis=1, how="all")
    if analysis.options.missing is MissingPolicy.DROP:
        scores = scores.dropna()
    has_many_levels = scores.shape[1] > MAX_ALL_PAIRS_LEVELS
    if scores.empty or scores.shape[1] < 2 or (has_many_levels and reference_level not in scores):
        return None
    options = ComparisonOptions(
        control=reference_level if has_many_levels else None, alpha=analysis.options.alpha
    )
    if len(scores) > 1:
        lower_is_better = analysis.metric_definition.lower_is_better
        scores.attrs = {}
        return compare_scores(scores, options, lower_is_better=lower_is_better)
    if any(len(jobs_by_level[level]) > 1 for level in scores):
        return None
    studies = {level: sweep.studies[jobs_by_level[level][0]] for level in scores}
    study = _join_levels(studies, scores.index[0], classifier)
    comparison = study and compare_study(study, options, metric=analysis.metric)
    return comparison if comparison and comparison.decided_by else None


def _join_levels(studies: Mapping[str, Study], dataset: str, classifier: str) -> Study | None:
    """Return a study whose classifiers are the levels, or None if their test rows differ."""
    results = {
        level: study.get_cell_result(dataset, classifier) for level, study in studies.items()
    }
    # The smallest training sets give the corrected t-test its largest variance.
    index = min(
        (result.evaluation_index for result in results.values()),
        key=lambda item: item.train_sizes.sum(),
    )
    if not all(
        np.array_equal(getattr(result.evaluation_index, name), getattr(index, name))
        for result in results.values()
        for name in ("row_indices", "truth", "fold_bounds", "classes", "positive")
    ):
        return None
    first = next(iter(studies.values()))
    return Study(
        datasets={dataset: first.datasets[dataset]},
        classifiers=dict.fromkeys(results, first.classifiers[classifier]),
        cell_results={
            (dataset, level): replace(result, evaluation_index=index)
            for level, result in results.items()
        },
        protocol=first.protocol,
        failures=[],
        notes=[],
        record={},
        selected_metrics=first.selected_metrics,
    )
