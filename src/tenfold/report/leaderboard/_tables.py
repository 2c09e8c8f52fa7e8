"""The tables of a leaderboard. Each marks the published classifiers as published."""

import numpy as np

from tenfold._utils.text import join_sentences
from tenfold.report.comparison import make_p_value_cell
from tenfold.report.document import CellStyle, Row, Table, TableCell, make_number_cell
from tenfold.report.leaderboard._text import (
    describe_paired_columns,
    describe_ranking_method,
    describe_splits,
    divide_leaks,
    format_interval,
)
from tenfold.results import Leaderboard
from tenfold.results.metrics import get_metric
from tenfold.stats import POSITION_SAMPLE_COUNT, LeaderboardRanking

_LEADER_COUNT = 5
_EXTREME_DATASET_COUNT = 5
_MAX_SIDE_BY_SIDE_COLUMNS = 12


def build_ranking_tables(leaderboard: Leaderboard) -> list[Table]:
    """Build `leaderboard` and, if only some columns are paired, `leaderboard_paired`."""
    return [
        _build_ranking_table(leaderboard, field, label)
        for label, field in _label_fields(leaderboard).items()
    ]


def build_position_table(leaderboard: Leaderboard) -> Table:
    rows: list[Row] = [
        [
            field.names[index],
            label,
            make_number_cell(field.positions[index], 0),
            make_number_cell(len(field.names), 0),
            format_interval(field, index) or "–",
            make_number_cell(field.mean_ranks[index], 1),
        ]
        for label, field in _label_fields(leaderboard).items()
        for index in field.order
        if index < field.study_count
    ]
    columns = ["Classifier", "Against", "Position", "Of", "95% interval", "Mean rank"]
    caption = (
        f"Positions by mean rank, among the published classifiers of {leaderboard.reference.title} "
        "and those of this study. The interval is the central 95% of the position over "
        f"{POSITION_SAMPLE_COUNT:,} bootstrap samples of the datasets."
    )
    leaks = leaderboard.leaks
    return Table("reference_positions", "Positions", columns, rows, caption, leaks)


def build_leader_table(leaderboard: Leaderboard) -> Table:
    alpha, rows = leaderboard.options.alpha, list[Row]()
    for label, field in _label_fields(leaderboard).items():
        for index in range(field.study_count):
            rows += [
                [
                    field.names[index],
                    label,
                    test.leader,
                    *(make_number_cell(count, 0) for count in (test.wins, test.ties, test.losses)),
                    make_p_value_cell(test.p),
                    make_p_value_cell(test.adjusted_p, bold=test.adjusted_p <= alpha),
                ]
                for test in field.compare_with_leaders(index, field.list_leaders(_LEADER_COUNT))
            ]
    columns = ["Classifier", "Against", "Published leader", "Wins", "Ties", "Losses", "p", "Holm p"]
    caption = (
        "Two-sided Wilcoxon signed-rank tests over the datasets on which the leader has a "
        "published score, at the published precision. Holm's adjustment is over the leaders of "
        f"one ranking, for each classifier. Bold: significant at {alpha:g}."
    )
    title, leaks = "Against the published leaders", leaderboard.leaks
    return Table("reference_tests", title, columns, rows, caption, leaks)


def build_extremes_table(leaderboard: Leaderboard) -> Table:
    """The datasets on which the quoted classifier has its best and worst ranks."""
    field, index = leaderboard.overall, leaderboard.subject_index
    published, digits = field.published_scores, _get_digit_count(field)
    best_scores = published.min(axis=1) if field.lower_is_better else published.max(axis=1)
    order = np.argsort(field.ranks[:, index], kind="stable")
    count = min(_EXTREME_DATASET_COUNT, len(order) // 2) or 1
    rows: list[Row] = [
        [
            published.index[row],
            label,
            make_number_cell(field.ranks[row, index], 1),
            make_number_cell(field.scores[row, index], digits),
            make_number_cell(published.iloc[row].median(), digits),
            make_number_cell(best_scores.iloc[row], digits),
        ]
        for label, selected in (("strongest", order[:count]), ("weakest", order[count:][-count:]))
        for row in selected
    ]
    name = field.names[index]
    columns = ["Dataset", "Group", "Rank", name, "Published median", "Published best"]
    caption = f"{_get_score_title(leaderboard)}, and the rank among {len(field.names)} classifiers."
    title, leaks = f"Where {name} is strongest and weakest", leaderboard.leaks
    return Table("reference_extremes", title, columns, rows, caption, leaks)


def build_side_by_side_table(leaderboard: Leaderboard) -> Table:
    field = leaderboard.overall
    is_abridged = field.published_count > _MAX_SIDE_BY_SIDE_COLUMNS
    leaders = field.list_leaders(_LEADER_COUNT if is_abridged else field.published_count)
    names = [field.names[index] for index in leaders]
    digits = [_get_digit_count(field)] * field.study_count
    digits += [min(leaderboard.reference.decimals[name], digits[0]) for name in names]
    scores = np.hstack([field.study_scores, field.published_scores[names]])
    rows: list[Row] = [
        [dataset, *map(make_number_cell, row, digits, strict=True)]
        for dataset, row in zip(field.study_scores.index, scores.tolist(), strict=True)
    ]
    columns = ["Dataset", *field.study_scores.columns, *(f"{name} (published)" for name in names)]
    caption = join_sentences(
        _get_score_title(leaderboard),
        f"The published columns are from {leaderboard.reference.title}"
        + (f", and are the best {len(names)} of {field.published_count}" if is_abridged else ""),
        describe_splits(leaderboard),
    )
    title, leaks = "Scores beside the published ones", leaderboard.leaks
    return Table("reference_scores", title, columns, rows, caption, leaks)


def _label_fields(leaderboard: Leaderboard) -> dict[str, LeaderboardRanking]:
    pairing = "same splits" if leaderboard.is_fully_paired else "not paired"
    fields = {
        f"all {leaderboard.overall.published_count} published, {pairing}": leaderboard.overall
    }
    if leaderboard.paired:
        fields[f"{describe_paired_columns(leaderboard)}, same splits"] = leaderboard.paired
    return fields


def _build_ranking_table(leaderboard: Leaderboard, field: LeaderboardRanking, label: str) -> Table:
    frame, reference = leaderboard.to_frame(field), leaderboard.reference
    rows: list[Row] = []
    for index, values in zip(field.order, frame.to_numpy().tolist(), strict=True):
        position, classifier, mean_rank, mean_score, share_of_best, source = values
        is_study = index < field.study_count
        rows.append(
            [
                make_number_cell(position, 0, bold=is_study),
                TableCell(classifier, bold=is_study, style=CellStyle.GOOD if is_study else ""),
                make_number_cell(mean_rank, 2),
                make_number_cell(mean_score, _get_digit_count(field)),
                make_number_cell(share_of_best, 1),
                TableCell(source, bold=is_study),
            ]
        )
    leaks, shared_leak_notice = divide_leaks(leaderboard)
    caption = join_sentences(
        describe_ranking_method(leaderboard, field),
        "share_of_best is the mean percentage of each dataset's best score",
        f"The published scores are from {reference.title}",
        *reference.notes,
        shared_leak_notice,
    )
    name = "leaderboard" if field is leaderboard.overall else "leaderboard_paired"
    return Table(name, f"Leaderboard against {label}", list(frame.columns), rows, caption, leaks)


def _get_digit_count(field: LeaderboardRanking) -> int:
    return min(int(field.decimals.max()) + 1, 4)


def _get_score_title(leaderboard: Leaderboard) -> str:
    reference = leaderboard.reference
    return get_metric(reference.metric).title + (" (%)" if reference.factor == 100 else "")
