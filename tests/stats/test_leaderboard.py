import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata, wilcoxon
from statsmodels.stats.multitest import multipletests

from tenfold.stats import LeaderboardRanking


def make_field(study, published, decimals=1, is_truncated=False, **options):
    published = pd.DataFrame(published, dtype=float).add_prefix("published")
    return LeaderboardRanking(
        study_scores=pd.DataFrame(study, dtype=float).add_prefix("study"),
        published_scores=published,
        fill_values=published.mean(axis=1).to_numpy(),
        decimals=np.broadcast_to(decimals, published.shape[1]),
        is_truncated=is_truncated,
        **options,
    )


@pytest.mark.parametrize("lower_is_better", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_ranks_equal_scipy_on_rounded_scores(seed, lower_is_better):
    scores = np.random.default_rng(seed).uniform(70, 71, (12, 9))
    field = make_field(scores[:, :3], scores[:, 3:].round(1), lower_is_better=lower_is_better)
    expected = rankdata(scores.round(1) * (1 if lower_is_better else -1), axis=1)
    assert field.ranks.tolist() == expected.tolist()
    assert field.positions.tolist() == rankdata(expected.sum(axis=0), "min").tolist()


@pytest.mark.parametrize(
    ("score", "published", "decimals", "is_truncated"),
    [
        (200 / 3, 66.6, 1, True),
        (200 / 3, 66.7, 1, False),
        (100 * 0.58, 58, 1, True),
        (66.6, 67, 0, False),
    ],
)
def test_score_ties_with_its_printed_value(score, published, decimals, is_truncated):
    assert make_field([[score]], [[published]], decimals, is_truncated).ranks.tolist() == [
        [1.5, 1.5]
    ]


def test_missing_study_score_ranks_last_and_missing_published_score_is_row_mean():
    field = make_field([[np.nan], [75]], [[60, 80, np.nan]] * 2)
    assert field.ranks.tolist() == [[4, 3, 1, 2], [2, 4, 1, 3]]
    [test] = field.compare_with_leaders(0, [1])
    assert (test.wins, test.ties, test.losses) == (1, 0, 1)


def test_leader_tests_equal_scipy_and_statsmodels_without_unpublished_cells():
    scores = np.random.default_rng(0).normal([80, 81, 79, 83], 2, (20, 4)).round(4)
    scores[3, 2] = np.nan
    tests = make_field(scores[:, :1], scores[:, 1:], 4).compare_with_leaders(0, [1, 2, 3])
    expected = [wilcoxon(scores[:, 0], column, nan_policy="omit").pvalue for column in scores.T[1:]]
    assert [test.p for test in tests] == pytest.approx(expected)
    assert [test.adjusted_p for test in tests] == pytest.approx(
        multipletests(expected, method="holm")[1]
    )
    assert [test.wins + test.losses for test in tests] == [20, 19, 20]


def test_position_interval_covers_only_reachable_positions():
    published = [[90, 70, 10], [90, 50, 10]] * 5
    assert make_field([[60]] * 10, published).position_intervals.tolist() == [[2, 3]]
    assert make_field([[80]] * 10, published).position_intervals.tolist() == [[2, 2]]
