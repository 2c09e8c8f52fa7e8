"""The sections of a study's report, in order. To add a section, add a `SectionBuilder`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tenfold._utils.text import join_sentences
from tenfold.report._limits import ReportLimits
from tenfold.report._table_options import DEFAULT_TABLE_OPTIONS, TableOptions
from tenfold.report.comparison import (
    build_comparison_figures,
    build_comparison_tables,
    build_rank_figure,
    describe_conclusion,
)
from tenfold.report.diagnostics import (
    FigureSelection,
    build_confusion_figures,
    build_curve_blocks,
    build_net_benefit_tables,
    build_validation_tables,
)
from tenfold.report.document import Block, Figure, Table
from tenfold.report.leaderboard import build_leaderboard_blocks
from tenfold.report.scores import (
    build_combined_table,
    build_interval_blocks,
    build_metrics_table,
    build_recall_table,
    build_scatter_figure,
    build_score_table,
    build_time_figure,
    build_time_table,
)
from tenfold.report.study._datasets import (
    build_dataset_table,
    build_leak_check_blocks,
    build_notes_tables,
    build_source_tables,
)
from tenfold.report.study._importance import build_importance_blocks
from tenfold.report.study._methods import Methods, build_methods
from tenfold.report.study._provenance import (
    build_classifier_table,
    build_failure_tables,
    build_provenance_tables,
    build_tuning_tables,
)
from tenfold.results import Leaderboard, Study, StudyAnalysis
from tenfold.results.metrics import METRICS


@dataclass(frozen=True)
class ReportContext:
    """The input of every section builder, with the values that several sections share."""

    analysis: StudyAnalysis
    figures_for: Sequence[str] | None
    limits: ReportLimits
    table_options: TableOptions
    leaderboard: Leaderboard | None = None  # Not read from `analysis`, which may be renamed.

    @property
    def study(self) -> Study:
        return self.analysis.study

    @property
    def has_one_dataset(self) -> bool:
        return len(self.study.datasets) == 1

    @cached_property
    def selection(self) -> FigureSelection:
        ranked = self.analysis.ranked_classifiers
        return FigureSelection(
            self.study, ranked, self.figures_for, self.limits, self.leaderboard is not None
        )

    @cached_property
    def interval_blocks(self) -> list[Block]:
        digits = self.table_options.digits
        return build_interval_blocks(self.study, self.analysis.metric, self.limits, digits)

    @cached_property
    def comparison_figures(self) -> list[Figure]:
        comparison = self.analysis.comparison
        return build_comparison_figures(comparison) if comparison else []

    @cached_property
    def methods(self) -> Methods:
        return build_methods(
            self.analysis,
            *self.analysis.other_analyses,
            leaderboard=self.leaderboard,
            has_validation=True,
        )


@dataclass(frozen=True)
class SectionBuilder:
    """A section. `block_names` has a glob pattern for each table and figure that it can contain."""

    title: str
    build: Callable[[ReportContext], Sequence[Block]]
    block_names: tuple[str, ...] = ()
    uses_display_names: bool = True


def build_test_tables(
    analysis: StudyAnalysis, options: TableOptions = DEFAULT_TABLE_OPTIONS
) -> list[Table]:
    if analysis.comparison is None:
        return []
    return build_comparison_tables(
        analysis.comparison, percent=analysis.metric_definition.is_percentage, digits=options.digits
    )


def _build_performance(context: ReportContext) -> list[Block]:
    """With one dataset, the intervals come first, since a ± over repeats understates them."""
    if not context.has_one_dataset:
        return []
    return [
        *context.interval_blocks,
        *build_curve_blocks(context.selection),
        *build_validation_tables(context.selection, context.table_options.digits),
    ]


def _build_validation(context: ReportContext) -> list[Table]:
    return (
        []
        if context.has_one_dataset
        else build_validation_tables(context.selection, context.table_options.digits)
    )


def _build_datasets(context: ReportContext) -> list[Block]:
    return [
        build_dataset_table(context.study),
        *build_source_tables(context.study),
        *build_notes_tables(context.study),
    ]


def _build_scores(context: ReportContext) -> list[Block]:
    analysis, options = context.analysis, context.table_options
    blocks: list[Block] = [build_score_table(analysis, options)]
    if analysis.other_metrics:
        blocks.append(build_combined_table([analysis, *analysis.other_analyses], options))
    if not context.has_one_dataset:
        blocks += context.interval_blocks
    return [*blocks, build_time_table(context.study)] if context.study.cell_results else blocks


def _build_tests(context: ReportContext) -> list[Block]:
    return [
        *context.comparison_figures[:1],
        *build_test_tables(context.analysis, context.table_options),
    ]


def _build_further_metrics(context: ReportContext) -> list[Block]:
    """Build the scores and tests of each metric after the first, named `NAME_METRIC`."""
    blocks: list[Block] = []
    for analysis in context.analysis.other_analyses:
        comparison, title = analysis.comparison, analysis.metric_definition.title
        sentences = describe_conclusion(comparison) if comparison else []
        blocks.append(join_sentences(title, analysis.no_comparison_reason or "", *sentences))
        table = build_score_table(analysis, context.table_options)
        blocks.append(replace(table, name=f"{table.name}_{analysis.metric}"))
        test_blocks: list[Table | Figure] = [*build_test_tables(analysis, context.table_options)]
        if comparison and len(comparison.scores) > 1:
            test_blocks.insert(0, build_rank_figure(comparison))
        blocks += [
            replace(block, name=f"{block.name}_{analysis.metric}", title=f"{title}: {block.title}")
            for block in test_blocks
        ]
    return blocks


def _build_figures(context: ReportContext) -> list[Block]:
    study, analysis = context.study, context.analysis
    ranked = analysis.ranked_classifiers
    blocks: list[Block] = [*context.comparison_figures[1:]]
    if analysis.comparison:
        blocks += build_scatter_figure(study, analysis.metric, ranked[0], ranked[1])
    blocks += build_time_figure(analysis)
    if not context.has_one_dataset:
        blocks += build_curve_blocks(context.selection)
    return [*blocks, *build_confusion_figures(context.selection)]


def _build_other_metrics(context: ReportContext) -> list[Block]:
    if not context.study.cell_results:
        return []
    return [
        build_metrics_table(context.analysis, context.table_options.digits),
        build_recall_table(context.study, context.limits, context.table_options.digits),
    ]


def _build_appendix(context: ReportContext) -> list[Block]:
    return [
        build_classifier_table(context.study),
        *build_tuning_tables(context.study, context.limits),
        *build_net_benefit_tables(context.selection),
    ]


_TEST_BLOCK_NAMES = ("critical_difference", "ranks", "tests", "posthoc", "effects", "bayesian")
_CURVE_NAMES = ("roc", "calibration", "calibration_*", "decision_curve")
_VALIDATION_NAMES = (
    "calibration",
    "diagnostic_accuracy",
    "subgroups",
    "characteristics",
    "characteristics_*",
)
SECTION_BUILDERS = (
    SectionBuilder(
        "Leaderboard",
        lambda context: build_leaderboard_blocks(context.leaderboard),
        (
            *("leaderboard", "leaderboard_paired"),
            *("reference_positions", "reference_tests", "reference_extremes", "reference_scores"),
        ),
        uses_display_names=False,  # A display name could equal a published one.
    ),
    SectionBuilder(
        "Performance", _build_performance, ("intervals", *_CURVE_NAMES, *_VALIDATION_NAMES)
    ),
    SectionBuilder("Datasets", _build_datasets, ("datasets", "dataset_notes")),
    SectionBuilder("Scores", _build_scores, ("scores", "combined", "intervals", "times")),
    SectionBuilder("Tests", _build_tests, _TEST_BLOCK_NAMES),
    SectionBuilder(
        "Scores and tests by further metrics",
        _build_further_metrics,
        tuple(f"{name}_{metric}" for name in ("scores", *_TEST_BLOCK_NAMES) for metric in METRICS),
    ),
    SectionBuilder(
        "Figures", _build_figures, ("wins", "scatter", "time", *_CURVE_NAMES, "confusion_*")
    ),
    SectionBuilder("Validation", _build_validation, _VALIDATION_NAMES),
    SectionBuilder(
        "Importance", lambda context: build_importance_blocks(context.analysis), ("importance",)
    ),
    SectionBuilder("Other metrics", _build_other_metrics, ("metrics", "recall")),
    SectionBuilder(
        "Failed cells", lambda context: build_failure_tables(context.study), ("failures",)
    ),
    SectionBuilder(
        "Leak checks",
        lambda context: build_leak_check_blocks(context.study),
        ("checks", "duplicates"),
    ),
    SectionBuilder("Methods", lambda context: [context.methods.paragraph]),
    SectionBuilder("References", lambda context: context.methods.references),
    SectionBuilder("Appendix", _build_appendix, ("classifiers", "tuning", "net_benefit")),
    SectionBuilder(
        "Provenance", lambda context: build_provenance_tables(context.study), ("run", "hashes")
    ),
)
STUDY_BLOCK_NAMES = tuple(name for builder in SECTION_BUILDERS for name in builder.block_names)
