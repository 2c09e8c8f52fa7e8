"""The sequence that every saved run follows: check the directory, fit, then save and report."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from tenfold.api._output_directory import check_output_directory
from tenfold.api._reports import StudyReport, save_with_report
from tenfold.api._validation import log_untuned_classifiers
from tenfold.evaluation import ExecutionOptions, StudyPlan, run_study
from tenfold.evaluation.executors import Local, count_workers
from tenfold.results import Study


def run_and_save(
    create_plan: Callable[[], StudyPlan],
    options: ExecutionOptions,
    directory: Path,
    extra_record: Mapping[str, object],
) -> StudyReport:
    study = run_for_directory(create_plan, options, directory, extra_record)
    return save_with_report(study, directory, count_report_cpus(options))


def run_for_directory(
    create_plan: Callable[[], StudyPlan],
    options: ExecutionOptions,
    directory: Path,
    extra_record: Mapping[str, object],
) -> Study:
    """`create_plan` reads the datasets, so it is called only if `directory` can be written."""
    check_output_directory(directory)
    plan = create_plan()
    log_untuned_classifiers(plan)
    study = run_study(plan, options)
    return replace(study, record={**study.record, **extra_record})


def count_report_cpus(options: ExecutionOptions) -> int:
    """A report may use as many cores as the fits on this machine did."""
    return count_workers(options.executor.n_jobs) if isinstance(options.executor, Local) else 1
