"""Write the report of one study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tenfold.api._metric_selection import (
    MetricSelection,
    get_default_metric,
    get_recorded_settings,
    select_metrics,
)
from tenfold.api._output_directory import StrPath, replace_report, replace_study
from tenfold.api._validation import check_study
from tenfold.config import build_comparison_options, build_table_options
from tenfold.report import (
    REPORT_FILE,
    DisplayNames,
    TableOptions,
    check_display_names,
    render_document,
)
from tenfold.report.study import build_study_document, omit_figures
from tenfold.results import Study, StudyAnalysis, load_study, select_subset
from tenfold.stats import ComparisonOptions, MissingPolicy, PosthocProcedure


@dataclass(frozen=True)
class StudyReport:
    """A report that has been written: the analysis that it shows, and the path of its page."""

    analysis: StudyAnalysis
    path: Path
    table_options: TableOptions = field(default_factory=TableOptions)

    @property
    def study(self) -> Study:
        return self.analysis.study


def write_report(
    study: Study,
    out: StrPath,
    *,
    metric: MetricSelection = None,
    control: str | None = None,
    alpha: float = 0.05,
    test: str | None = None,
    posthoc: str = PosthocProcedure.HOLM,
    missing: str = MissingPolicy.WORST,
    rope: float | None = None,
    figures_for: Sequence[str] | None = None,
    display_names: Mapping[str, str] | None = None,
    digits: int | None = None,
    show_majority: bool = True,
) -> None:
    """Write a study's page, tables, figures, methods paragraph and bibliography.

    Parameters
    ----------
    study : Study
    out : str or path
        The output directory. It must not hold the predictions of another study.
    metric, control, alpha, test, posthoc, missing, rope
        See `compare`.
    figures_for : sequence of str, optional
        The datasets that get curves and confusion matrices. By default, the first six.
    display_names : mapping of str to str, optional
        The printed names of datasets and classifiers, in addition to the built-in ones.
    digits : int, optional
        The decimal count of the scores. By default 2 for percentages, and 3 otherwise.
    show_majority : bool, default=True
        Whether the score table has the column of the majority baseline.

    Examples
    --------
    >>> import tempfile, tenfold
    >>> study = tenfold.benchmark(["iris"], ["lda"], cv=2, n_jobs=1, cache=False)
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     write_report(study, directory, metric="kappa", figures_for=[])
    ...     Path(directory, "report.html").is_file()
    True
    """
    check_study(study)
    options = ComparisonOptions(
        control=control, alpha=alpha, test=test, posthoc=posthoc, missing=missing, rope=rope
    )
    study, metric_names = select_metrics(study, metric or get_default_metric(study))
    analysis = StudyAnalysis(study, options, metric_names[0], tuple(metric_names[1:]))
    table_options = _create_table_options(
        study, {}, display_names=display_names or {}, digits=digits, show_majority=show_majority
    )
    report = StudyReport(analysis, Path(out) / REPORT_FILE, table_options)
    replace_report(study, Path(out), _render_report(report, figures_for))


def rebuild_study_report(
    directory: StrPath,
    out: StrPath | None = None,
    *,
    metric: MetricSelection = None,
    figures_for: Sequence[str] | None = None,
    table_changes: Mapping[str, Any] | None = None,
    datasets: Sequence[str] | None = None,
    classifiers: Sequence[str] | None = None,
    **option_changes: Any,
) -> StudyReport:
    """Write the report of the run in `directory` to `out`, by default the same directory.

    `metric`, the `TableOptions` fields in `table_changes` and the `ComparisonOptions` fields in
    `option_changes` replace the run's settings. `datasets` and `classifiers` select a subset for
    the report; the stored predictions and scores stay whole.
    """
    study = load_study(directory)
    subset = select_subset(study, datasets, classifiers)
    analysis = create_analysis(subset, metric, **option_changes)
    output_directory = Path(directory if out is None else out)
    config = get_recorded_settings(study)
    table_options = _create_table_options(study, config, **table_changes or {})
    report = StudyReport(analysis, output_directory / REPORT_FILE, table_options)
    replace_report(study, output_directory, _render_report(report, figures_for))
    return report


def save_with_report(study: Study, directory: Path, n_jobs: int | None = None) -> StudyReport:
    """Save `study` and its report in one transaction, with the report settings of its record."""
    try:
        settings = get_recorded_settings(study)
        table_options = build_table_options(settings)
        report = StudyReport(create_analysis(study), directory / REPORT_FILE, table_options)
        report_files = _render_report(
            report, n_jobs=n_jobs, draws_figures=settings.get("figures") is not False
        )
    except Exception:
        # The fits are expensive, and `tenfold report` can try other settings.
        replace_study(replace(study, selected_metrics={}), directory, report_files={})
        raise
    replace_study(study, directory, report_files)
    return report


def create_analysis(
    study: Study, metric: MetricSelection = None, **option_changes: Any
) -> StudyAnalysis:
    """Analyze `study` with the metric and options that it was run with, unless they are passed."""
    config = dict(get_recorded_settings(study))
    if config.get("control") not in study.classifiers:  # A subset may omit the run's control.
        config["control"] = None
    options = build_comparison_options(config, **option_changes)
    study, metric_names = select_metrics(study, metric)
    return StudyAnalysis(study, options, metric_names[0], tuple(metric_names[1:]))


def _create_table_options(study: Study, config: Mapping[str, Any], **changes: Any) -> TableOptions:
    options = build_table_options(config, **changes)
    check_display_names(changes.get("display_names", {}), study.datasets, study.classifiers)
    return options


def _render_report(
    report: StudyReport,
    figures_for: Sequence[str] | None = None,
    n_jobs: int | None = None,
    *,
    draws_figures: bool = True,
) -> dict[str, bytes]:
    study, options = report.study, report.table_options
    names = DisplayNames.from_overrides(options.display_names, study.datasets, study.classifiers)
    document = build_study_document(
        report.analysis, figures_for=figures_for, options=options, names=names
    )
    if not draws_figures:
        document = omit_figures(document)
    return render_document(document, n_jobs=n_jobs, directory=report.path.parent)
