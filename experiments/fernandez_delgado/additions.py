"""Where classifiers that the paper lacks stand among its 179."""

from collections.abc import Sequence

from tenfold.data import Dataset
from tenfold.papers import Paper
from tenfold.report.document import Block, format_list
from tenfold.report.leaderboard import (
    build_leaderboard_figure,
    build_position_table,
    build_ranking_tables,
    describe_leaderboard,
)
from tenfold.report.reproduction import ReproductionSection
from tenfold.results import Leaderboard, ReferenceScores
from tenfold.stats import ComparisonOptions

_TITLE = "Beyond the paper"


def build_additions_section(
    paper: Paper, reference: ReferenceScores, datasets: Sequence[Dataset]
) -> ReproductionSection:
    classifiers = {name: paper.classifiers[name] for name in paper.settings["added"]}
    leaderboard = Leaderboard(
        paper.benchmark(datasets, classifiers), reference, ComparisonOptions()
    )
    paragraphs = describe_leaderboard(leaderboard)
    if leaderboard.study_scores.empty:
        return ReproductionSection(_TITLE, paragraphs)
    blocks: list[Block] = [
        build_leaderboard_figure(leaderboard),
        build_position_table(leaderboard),
        *build_ranking_tables(leaderboard),
    ]
    summary = [_describe_positions(leaderboard), *paragraphs[1:]]
    return ReproductionSection(_TITLE, blocks, summary=summary)


def _describe_positions(leaderboard: Leaderboard) -> str:
    field = leaderboard.overall
    positions = format_list(
        f"{field.names[index]} {field.positions[index]}"
        for index in field.order
        if index < field.study_count
    )
    return (
        f"Added untuned to the {field.published_count} published classifiers on "
        f"{len(field.ranks)} tables, the positions of {len(field.names)} are: {positions}."
    )
