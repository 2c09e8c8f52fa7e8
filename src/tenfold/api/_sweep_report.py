"""Write the report over the jobs of a sweep."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from tenfold._utils.transaction import lock_for_reading, open_transaction
from tenfold.api._metric_selection import MetricSelection, get_recorded_metrics, select_metrics
from tenfold.api._output_directory import StrPath, check_report_only_directory
from tenfold.config import build_comparison_options, build_table_options
from tenfold.report import (
    REPORT_FILE,
    DisplayNames,
    TableOptions,
    check_display_names,
    render_document,
    stage_report_files,
)
from tenfold.report.document import Document
from tenfold.report.sweep import build_sweep_document
from tenfold.results import Study, load_sweep
lazy from tenfold.config import Override, parse_override_values


class SweepJob(NamedTuple):
    """A finished job, with the values of the settings that differ between the jobs."""

    settings: Mapping[str, Any]
    study: Study


@dataclass(frozen=True)
class SweepReport:
    """A sweep's report that has been written. `job_errors` maps a job's index to its error."""

    jobs: list[SweepJob]
    document: Document
    path: Path
    job_errors: Mapping[int, str] = field(default_factory=dict)

    @property
    def has_failures(self) -> bool:
        return bool(self.job_errors) or any(job.study.failures for job in self.jobs)


def rebuild_sweep_report(
    directory: StrPath,
    out: StrPath | None = None,
    *,
    metric: MetricSelection = None,
    imports_metric: bool = False,
    table_changes: Mapping[str, Any] | None = None,
    **option_changes: Any,
) -> SweepReport:
    """Write the report of the sweep in `directory`. See `rebuild_study_report`.

    Only the process that ran the jobs sets `imports_metric`, which trusts their stored `metric`.
    """
    directory = Path(directory)
    output_directory = directory if out is None else Path(out)
    # The lock keeps another sweep from starting between reading the jobs and writing the report.
    with lock_for_reading(directory):
        studies = load_sweep(directory)
        if imports_metric:
            metric = get_recorded_metrics(studies[0])
        first_study, metric_names = select_metrics(studies[0], metric)
        studies = [
            replace(study, selected_metrics=first_study.selected_metrics) for study in studies
        ]
        jobs, config = _describe_jobs(studies), studies[0].record["config"]
        options = build_comparison_options(config, **option_changes)
        table_options, names = _resolve_table_options(studies, table_changes or {})
        document = build_sweep_document(
            jobs, options, metric_names[0], table_options=table_options, names=names
        )
        with open_transaction(output_directory) as transaction:
            if output_directory.resolve() != directory.resolve():
                check_report_only_directory(output_directory)
            files = render_document(document, directory=output_directory)
            stage_report_files(files, transaction)
    return SweepReport(jobs, document, output_directory / REPORT_FILE)


def _resolve_table_options(
    studies: list[Study], changes: Mapping[str, Any]
) -> tuple[TableOptions, DisplayNames]:
    datasets = dict.fromkeys(name for study in studies for name in study.datasets)
    classifiers = dict.fromkeys(name for study in studies for name in study.classifiers)
    options = build_table_options(studies[0].record["config"], **changes)
    check_display_names(changes.get("display_names", {}), datasets, classifiers)
    return options, DisplayNames.from_overrides(options.display_names, datasets, classifiers)


def _describe_jobs(studies: list[Study]) -> list[SweepJob]:
    all_settings = [_get_job_settings(study) for study in studies]
    swept_keys = [
        key
        for key, first_value in all_settings[0].items()
        if any(settings.get(key) != first_value for settings in all_settings)
    ]
    if len(studies) == 1:  # The others were refused, so only its settings identify the job.
        swept_keys = [key for key in all_settings[0] if key != "out"]
    return [
        SweepJob({key: settings.get(key) for key in swept_keys}, study)
        for settings, study in zip(all_settings, studies, strict=True)
    ]


def _get_job_settings(study: Study) -> dict[str, Any]:
    if "settings" in study.record:
        return dict(study.record["settings"])
    # Version 0.1.0 stored only Hydra's arguments.
    return parse_override_values([Override.from_hydra(text) for text in study.record["overrides"]])
