"""The sentences of a leaderboard: the one to quote, and what must be disclosed with it."""

from tenfold._utils.leak_marks import format_leak_notice
from tenfold._utils.text import end_sentence, format_count, format_list, join_sentences
from tenfold.results import Leaderboard
from tenfold.results.metrics import get_metric
from tenfold.stats import LeaderboardRanking

_MAX_LISTED_NAMES = 200


def describe_leaderboard(leaderboard: Leaderboard | None) -> list[str]:
    """Return the paragraphs that open a report. The first is one sentence."""
    if leaderboard is None:
        return []
    reference = leaderboard.reference
    if leaderboard.study_scores.empty:
        noun = get_metric(reference.metric).noun
        return [f"The study has no {noun} to rank against {reference.title}."]
    unmatched_names = _list_unmatched_names(leaderboard)
    omission = f"Not in the published table, so not ranked: {format_list(unmatched_names)}"
    return [
        _describe_position(leaderboard),
        join_sentences(
            describe_splits(leaderboard),
            *reference.notes,
            _describe_failures(leaderboard),
            omission if unmatched_names else "",
        ),
    ]


def describe_splits(leaderboard: Leaderboard) -> str:
    """Say whether the published splits are known to be the study's."""
    known_splits = leaderboard.reference.known_splits
    if leaderboard.split_mismatch:
        return f"The published splits are not this study's: {leaderboard.split_mismatch}."
    if known_splits is None or not leaderboard.paired_columns:
        return "The published splits are not known to be this study's, so scores are not paired."
    if leaderboard.is_fully_paired:
        return join_sentences(
            "The published scores used this study's splits", known_splits.evidence
        )
    return join_sentences(
        f"Only the {describe_paired_columns(leaderboard)} used this study's splits, so the "
        "ranking among all is not paired",
        known_splits.evidence,
    )


def describe_paired_columns(leaderboard: Leaderboard) -> str:
    known_splits = leaderboard.reference.known_splits
    label = (known_splits and known_splits.label) or "published"
    return format_count(len(leaderboard.paired_columns), f"{label} classifier")


def describe_ranking_method(leaderboard: Leaderboard, field: LeaderboardRanking) -> str:
    missing_count = int(field.published_scores.isna().sum(axis=None))
    return join_sentences(
        f"Mean ranks by {get_metric(leaderboard.reference.metric).noun} over "
        f"{format_count(len(field.ranks), 'dataset')}, with this study's scores "
        f"{'truncated' if field.is_truncated else 'rounded'} to the published precision",
        f"Each dataset's mean published score replaces its missing ones ({missing_count:,} in all)"
        if missing_count
        else "",
        _describe_failures(leaderboard),
    )


def divide_leaks(leaderboard: Leaderboard) -> tuple[tuple[str, ...], str]:
    """Return the leak marks of a ranking, and a caption's notice of those that all entries share.

    On the very tables that were published, a leak concerns the published scores as well.
    """
    leaks = leaderboard.leaks
    return ((), format_leak_notice(leaks)) if leaderboard.has_published_tables else (leaks, "")


def describe_unmatched_datasets(leaderboard: Leaderboard) -> list[str]:
    matched_rows = set(leaderboard.published_names.values())
    unused_rows = [name for name in leaderboard.reference.scores.index if name not in matched_rows]
    return [
        f"{label}: {format_list(names, _MAX_LISTED_NAMES)}."
        for label, names in (
            ("Datasets of the study without published scores", _list_unmatched_names(leaderboard)),
            ("Published datasets that are not in the study", unused_rows),
        )
        if names
    ]


def format_ordinal(number: int) -> str:
    """Format a position.

    >>> [format_ordinal(number) for number in (1, 12, 23, 111)]
    ['1st', '12th', '23rd', '111th']
    """
    suffixes = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{suffixes.get(number % 10, 'th')}"


def format_interval(field: LeaderboardRanking, index: int) -> str:
    """Format a position's interval. One dataset cannot be resampled, so it gives none."""
    low, high = field.position_intervals[index]
    return f"{low} to {high}" if len(field.ranks) > 1 else ""


def _describe_position(leaderboard: Leaderboard) -> str:
    field, index = leaderboard.overall, leaderboard.subject_index
    name, other_count = field.names[index], field.study_count - 1
    others = f" and {format_count(other_count, 'other')} of this study" if other_count else ""
    pairing = "on the same splits" if leaderboard.is_fully_paired else "not paired"
    sentence = (
        f"By mean rank of {get_metric(leaderboard.reference.metric).noun} on "
        f"{format_count(len(field.ranks), 'dataset')}, {name} is "
        f"{_format_position(field, index, pairing)} beside the "
        f"{format_count(field.published_count, 'published classifier')} of "
        f"{leaderboard.reference.title}{others}"
    )
    if leaderboard.paired:
        sentence += (
            f", and {_format_position(leaderboard.paired, index)} beside the "
            f"{describe_paired_columns(leaderboard)} that used the same splits"
        )
    return end_sentence(sentence)


def _format_position(field: LeaderboardRanking, index: int, remark: str = "") -> str:
    interval = format_interval(field, index)
    details = "; ".join(filter(None, [interval and f"95% interval {interval}", remark]))
    position = f"{format_ordinal(int(field.positions[index]))} of {len(field.names)}"
    if (field.positions == field.positions[index]).sum() > 1:
        position = f"joint {position}"
    return f"{position} ({details})" if details else position


def _describe_failures(leaderboard: Leaderboard) -> str:
    if dropped_count := len(leaderboard.published_names) - len(leaderboard.study_scores):
        return (
            f"Left out for a missing score of the study: {format_count(dropped_count, 'dataset')}"
        )
    missing_count = int(leaderboard.study_scores.isna().sum(axis=None))
    return f"A missing score of the study ranks last ({missing_count})" if missing_count else ""


def _list_unmatched_names(leaderboard: Leaderboard) -> list[str]:
    return [name for name in leaderboard.study.datasets if name not in leaderboard.published_names]
