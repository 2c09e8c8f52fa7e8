"""A study's report, and the summary that a run prints."""

from collections.abc import Sequence
from dataclasses import replace

from tenfold._utils.text import format_count
from tenfold.exceptions import check_known_names
from tenfold.report._display_names import DisplayNames
from tenfold.report._limits import DEFAULT_LIMITS, ReportLimits
from tenfold.report._table_options import DEFAULT_TABLE_OPTIONS, TableOptions
from tenfold.report.document import Block, Document, Figure, Section, Table
from tenfold.report.leaderboard import build_position_table
from tenfold.report.scores import build_combined_table, build_score_table
from tenfold.report.study._sections import SECTION_BUILDERS, ReportContext, build_test_tables
from tenfold.report.study._summary import describe_study
from tenfold.results import Study, StudyAnalysis

_MAX_PRINTED_PAIRS = 15


def build_study_document(
    analysis: StudyAnalysis,
    *,
    figures_for: Sequence[str] | None = None,
    limits: ReportLimits = DEFAULT_LIMITS,
    options: TableOptions = DEFAULT_TABLE_OPTIONS,
    names: DisplayNames | None = None,
) -> Document:
    """Build the report, with machine names unless `names` is passed.

    `figures_for` names the datasets that get curves and confusion matrices.
    """
    context = machine_context = ReportContext(
        analysis, figures_for, limits, options, analysis.leaderboard
    )
    if names is not None:
        check_known_names("dataset", figures_for or (), analysis.study.datasets)
        figures_for = figures_for and [names.datasets[name] for name in figures_for]
        context = replace(
            context, analysis=names.rename_analysis(analysis), figures_for=figures_for
        )
    sections = [
        names.attach_machine_names(Section(builder.title, builder.build(context)))
        if names is not None and builder.uses_display_names
        else Section(builder.title, builder.build(machine_context))
        for builder in SECTION_BUILDERS
    ]
    summary = describe_study(context.analysis, analysis.leaderboard)
    return Document(_format_title(context.study), summary, sections, context.methods.files)


def omit_figures(document: Document) -> Document:
    """Return a study's report without its figures, and say how to get them."""
    sections = [
        Section(section.title, [block for block in section.blocks if not isinstance(block, Figure)])
        for section in document.sections
    ]
    note = "The run had figures=false. To add the figures, run tenfold report on this directory."
    return replace(document, summary=[*document.summary, note], sections=sections)


def build_terminal_summary(
    analysis: StudyAnalysis, options: TableOptions = DEFAULT_TABLE_OPTIONS
) -> list[Block]:
    """Build the scores, ranks, tests, failures and conclusion that a run prints."""
    test_tables = build_test_tables(analysis, options)
    tests = [_truncate_pairs(table) for table in test_tables if table.name != "effects"]
    if analysis.other_metrics:
        tests.append(build_combined_table([analysis, *analysis.other_analyses], options))
    if analysis.leaderboard and not analysis.leaderboard.study_scores.empty:
        tests.append(build_position_table(analysis.leaderboard))
    failures = [
        f"Failed: {failure.classifier} on {failure.dataset}: {failure.cause}"
        for failure in analysis.study.failures
    ]
    return [build_score_table(analysis, options), *tests, *failures, *describe_study(analysis)]


def _format_title(study: Study) -> str:
    classifiers, datasets = (
        next(iter(names)) if len(names) == 1 else format_count(len(names), noun)
        for names, noun in ((study.classifiers, "classifier"), (study.datasets, "dataset"))
    )
    return f"{'Comparison of ' if len(study.classifiers) > 1 else ''}{classifiers} on {datasets}"


def _truncate_pairs(table: Table) -> Table:
    if table.name not in ("posthoc", "bayesian") or len(table.rows) <= _MAX_PRINTED_PAIRS:
        return table
    omission = f"These are the first {_MAX_PRINTED_PAIRS} of {len(table.rows)} pairs in the report."
    return replace(
        table, rows=table.rows[:_MAX_PRINTED_PAIRS], caption=f"{omission} {table.caption}"
    )
