"""A study's position among published classifiers: text, tables and a figure."""

lazy from tenfold.report.leaderboard._figure import build_leaderboard_figure
lazy from tenfold.report.leaderboard._section import build_leaderboard_blocks
lazy from tenfold.report.leaderboard._tables import build_position_table, build_ranking_tables
lazy from tenfold.report.leaderboard._text import describe_leaderboard, describe_splits

__all__ = [
    "build_leaderboard_blocks",
    "build_leaderboard_figure",
    "build_position_table",
    "build_ranking_tables",
    "describe_leaderboard",
    "describe_splits",
]
