"""The jobs of a sweep, side by side in tables."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import asdict, dataclass
from functools import cached_property
from math import nan
from typing import Any

import pandas as pd

from tenfold._utils.text import format_list, join_sentences
from tenfold.report._captions import ScoreFormat, describe_positive_classes, describe_tuning
from tenfold.report._table_options import TableOptions
from tenfold.report.comparison import describe_conclusion
from tenfold.report.document import Block, Row, Table
from tenfold.report.scores import (
    build_majority_legend,
    make_failed_cell,
    make_majority_cell,
    make_score_cells,
    mark_against_baseline,
)
from tenfold.report.sweep._settings import PERTURBATION_LEGENDS, format_setting
from tenfold.results import Perturbation, Study, StudyAnalysis, collect_leaks

_MAX_ROWS = 2000


@dataclass(frozen=True)
class Sweep:
    """The swept settings of each job, and its analysis under the classifiers' `display_names`."""

    settings: Sequence[Mapping[str, Any]]
    jobs: Sequence[StudyAnalysis]
    table_options: TableOptions
    display_names: Mapping[str, str]

    @property
    def score_format(self) -> ScoreFormat:
        return ScoreFormat(self.jobs[0].metric_definition, self.table_options.digits)

    @cached_property
    def studies(self) -> list[Study]:
        return [job.study for job in self.jobs]

    @cached_property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for settings in self.settings for key in settings)) or ["job"]

    @cached_property
    def labels(self) -> list[list[str]]:
        """The values of the swept settings in each job."""
        return [
            [format_setting(settings.get(key) if settings else job) for key in self.keys]
            for job, settings in enumerate(self.settings)
        ]

    @cached_property
    def classifiers(self) -> list[str]:
        return list(dict.fromkeys(name for study in self.studies for name in study.classifiers))

    @cached_property
    def scores(self) -> list[pd.DataFrame]:
        return [job.scores.reindex(columns=self.classifiers) for job in self.jobs]

    @cached_property
    def means(self) -> pd.DataFrame:
        """Jobs by classifiers. NaN if a classifier lacks a score on any dataset of the job."""
        return pd.DataFrame([scores.mean(skipna=False) for scores in self.scores])

    @cached_property
    def leaks(self) -> tuple[str, ...]:
        return collect_leaks(self.studies)

    @cached_property
    def caption(self) -> str:
        return self.describe_scores({tuple(study.datasets) for study in self.studies})

    def describe_scores(self, dataset_lists: Set[tuple[str, ...]]) -> str:
        """State the metric, the datasets that were averaged, the protocol and the tuning."""
        studies, metric = self.studies, self.score_format.metric
        scope = "over the datasets of each row"
        if len(dataset_lists) == 1:
            [names] = dataset_lists
            scope = (
                f"on {names[0]}" if len(names) == 1 else f"averaged over {format_list(names, 5)}"
            )
        tunings = dict.fromkeys(map(describe_tuning, studies))
        positives = (
            dict.fromkeys(map(describe_positive_classes, studies)) if metric.needs_positive else ()
        )
        return join_sentences(
            f"{self.score_format.title} {scope}, under {self.describe_protocols()}"
            + ("; lower is better" if metric.lower_is_better else ""),
            *(tunings if len(tunings) == 1 else ["The jobs differ in what was tuned"]),
            *(text for key, text in PERTURBATION_LEGENDS.items() if key in self.keys),
            *positives,
        )

    def describe_protocols(self) -> str:
        return " or ".join(dict.fromkeys(map(self.describe_protocol, self.studies)))

    def describe_protocol(self, study: Study) -> str:
        """Describe the protocol without the swept perturbations, whose levels label the scores."""
        perturbation = study.protocol.perturbation
        constants = {
            key: value for key, value in asdict(perturbation).items() if key not in self.keys
        }
        description = study.protocol.description.removesuffix(perturbation.format_suffix())
        return description + Perturbation(**constants).format_suffix()

    def build_mean_table(self) -> Table:
        rows = [self._build_row(job) for job in range(len(self.jobs))]
        caption = join_sentences(
            self.caption,
            "The best of each row is bold" if len(self.classifiers) > 1 else "",
            build_majority_legend(rows, self._has_majority_column),
            "There is no mean where a dataset has no score"
            if self.means.isna().any(axis=None)
            else "",
        )
        title = f"{self.score_format.title} by setting"
        return Table("sweep", title, self._columns, rows, caption, self.leaks)

    def build_dataset_tables(self) -> list[Block]:
        datasets = dict.fromkeys(name for scores in self.scores for name in scores.index)
        row_keys = [
            (dataset_name, job_index)
            for dataset_name in datasets
            for job_index, job_scores in enumerate(self.scores)
            if dataset_name in job_scores.index
        ]
        if len(row_keys) == len(self.jobs):
            return []
        rows = [
            [dataset_name, *self._build_row(job, dataset_name)]
            for dataset_name, job in row_keys[:_MAX_ROWS]
        ]
        omission = (
            f"The first {_MAX_ROWS:,} of {len(row_keys):,} rows. "
            if len(row_keys) > _MAX_ROWS
            else ""
        )
        caption = join_sentences(
            f"Under {self.describe_protocols()}",
            f"{omission}Each job's own report has the spreads, intervals and tests",
            build_majority_legend(rows, self._has_majority_column),
        )
        title, columns = f"{self.score_format.title} on each dataset", ["Dataset", *self._columns]
        return [Table("sweep_datasets", title, columns, rows, caption, self.leaks)]

    def build_test_table(self) -> Table:
        rows = [
            [
                *label,
                join_sentences(*describe_conclusion(job.comparison))
                if job.comparison
                else job.no_comparison_reason or "",
            ]
            for label, job in zip(self.labels, self.jobs, strict=True)
        ]
        caption = "Each job is tested by itself, with no correction for the number of jobs."
        columns = [*self.keys, "Conclusion"]
        return Table("sweep_tests", "What each job finds", columns, rows, caption, self.leaks)

    def build_failure_tables(self) -> list[Block]:
        rows = [
            [*label, failure.dataset, failure.classifier, failure.cause]
            for label, study in zip(self.labels, self.studies, strict=True)
            for failure in study.failures
        ]
        columns = [*self.keys, "Dataset", "Classifier", "Cause"]
        return [Table("failures", "Failed cells", columns, rows)] if rows else []

    @cached_property
    def _columns(self) -> list[str]:
        return [*self.keys, *(["Majority"] if self._has_majority_column else []), *self.classifiers]

    @cached_property
    def _has_majority_column(self) -> bool:
        return self.table_options.show_majority and any(job.majority_scores for job in self.jobs)

    def _build_row(self, job: int, dataset: str | None = None) -> Row:
        """A job's scores on one dataset, or their means."""
        study, score_format, baseline_scores = (
            self.studies[job],
            self.score_format,
            self.jobs[job].majority_scores,
        )
        scores = self.means.iloc[job] if dataset is None else self.scores[job].loc[dataset]
        datasets = list(study.datasets) if dataset is None else [dataset]
        baseline_score = sum(baseline_scores.get(name, nan) for name in datasets) / len(datasets)
        causes = {
            failure.classifier: failure.cause
            for failure in study.failures
            if failure.dataset in datasets
        }
        cells = (
            make_failed_cell(causes[name])
            if name in causes
            else mark_against_baseline(score_format, cell, scores[name], baseline_score)
            for name, cell in zip(
                self.classifiers, make_score_cells(score_format, scores), strict=True
            )
        )
        return [
            *self.labels[job],
            *(
                [make_majority_cell(score_format, baseline_score)]
                if self._has_majority_column
                else []
            ),
            *cells,
        ]
