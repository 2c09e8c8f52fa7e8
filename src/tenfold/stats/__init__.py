"""Statistical comparison of classifiers: a table of scores in, test results out."""

lazy from tenfold.stats._across_datasets import compare, compare_scores
lazy from tenfold.stats._comparison import Comparison, Relation
lazy from tenfold.stats._direction import infer_metric
lazy from tenfold.stats._leaderboard import POSITION_SAMPLE_COUNT, LeaderboardRanking
lazy from tenfold.stats._options import (
    ComparisonOptions,
    MissingPolicy,
    PosthocProcedure,
    StatisticalTest,
)
lazy from tenfold.stats._score_matrix import ScoreMatrix, contains_folds, convert_to_floats
lazy from tenfold.stats._single_dataset import (
    FOLD_TESTS,
    compare_aucs,
    compare_folds,
    rank_without_test,
    run_pairwise_tests,
)
lazy from tenfold.stats.auditing import (
    Audit,
    ClaimVerdict,
    PrintedNumber,
    audit,
    infer_decimal_counts,
)

__all__ = [
    "FOLD_TESTS",
    "POSITION_SAMPLE_COUNT",
    "Audit",
    "ClaimVerdict",
    "Comparison",
    "ComparisonOptions",
    "LeaderboardRanking",
    "MissingPolicy",
    "PosthocProcedure",
    "PrintedNumber",
    "Relation",
    "ScoreMatrix",
    "StatisticalTest",
    "audit",
    "compare",
    "compare_aucs",
    "compare_folds",
    "compare_scores",
    "contains_folds",
    "convert_to_floats",
    "infer_decimal_counts",
    "infer_metric",
    "rank_without_test",
    "run_pairwise_tests",
]
