"""A study's conclusion, with warnings on leaks, failures and baselines."""

from collections.abc import Iterator

from tenfold._utils.leak_marks import format_leak_notice
from tenfold._utils.text import format_count, format_list, join_sentences
from tenfold.report._captions import ScoreFormat, describe_protocol
from tenfold.report.comparison import describe_conclusion
from tenfold.report.leaderboard import describe_leaderboard
from tenfold.results import Leaderboard, StudyAnalysis, describe_pretrained
from tenfold.results.metrics import is_no_better


def describe_study(analysis: StudyAnalysis, leaderboard: Leaderboard | None = None) -> list[str]:
    """Return the conclusion, then the warnings. `leaderboard` replaces that of `analysis`."""
    comparison = analysis.comparison
    sentences = (
        describe_conclusion(comparison)
        if comparison
        else [_describe_single_classifier(analysis), analysis.no_comparison_reason or ""]
    )
    return list(
        filter(
            None,
            [
                *describe_leaderboard(leaderboard or analysis.leaderboard),
                join_sentences(*sentences[:2]),
                join_sentences(*sentences[2:]),
                *_iterate_warnings(analysis),
            ],
        )
    )


def _describe_single_classifier(analysis: StudyAnalysis) -> str:
    scores, score_format = (
        analysis.scores.dropna(axis=1, how="all").dropna(),
        ScoreFormat(analysis.metric_definition),
    )
    if scores.shape[1] != 1:
        return ""
    if len(scores) < len(analysis.scores):
        return ""  # A mean that skips a missing score would mislead.
    scope = f"on {scores.index[0]}" if len(scores) == 1 else f"over {len(scores)} datasets"
    value = score_format.format_with_unit(scores.iloc[:, 0].mean())
    return (
        f"The {'mean ' if len(scores) > 1 else ''}{score_format.metric.noun} of "
        f"{scores.columns[0]} {scope} is {value}, "
        f"under {describe_protocol(analysis.study)}"
    )


def _iterate_warnings(analysis: StudyAnalysis) -> Iterator[str]:
    study = analysis.study
    if notice := format_leak_notice(study.get_leaks()):
        yield f"{notice} These scores may be too good."
    if study.failures and study.cell_results:
        cells = format_count(len(study.datasets) * len(study.classifiers), "cell")
        names = format_list(dict.fromkeys(failure.classifier for failure in study.failures))
        yield f"{len(study.failures):,} of {cells} failed ({names})."
    no_better_cells = [
        f"{name} on {dataset}"
        for dataset, baseline_score in analysis.majority_scores.items()
        for name, score in analysis.scores.loc[dataset].items()
        if is_no_better(analysis.metric_definition, score, baseline_score)
    ]
    if no_better_cells:
        yield f"No better than always naming the largest class: {format_list(no_better_cells, 4)}."
    yield from study.notes
    yield describe_pretrained(study.classifiers.values())
