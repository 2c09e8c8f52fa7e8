"""Rank a study among published scores, as a DataFrame."""

lazy import pandas as pd

from tenfold.api._validation import check_study
from tenfold.config import ReferenceLike, check_matching_datasets, load_reference
from tenfold.exceptions import TenfoldError
from tenfold.results import Leaderboard, Study
from tenfold.stats import ComparisonOptions


def build_leaderboard(
    study: Study, reference: ReferenceLike | None = None, *, paired: bool = False
) -> pd.DataFrame:
    """Rank a study's classifiers among published ones, by mean rank over the shared datasets.

    Parameters
    ----------
    study : Study
    reference : str, path or DataFrame, optional
        The published scores; see `benchmark`. By default, those that the study was run with.
    paired : bool, default False
        Use only the published columns that are known to have used the study's splits.

    Returns
    -------
    DataFrame
        Best first: `position`, `classifier`, `mean_rank`, the mean score on the published scale,
        `share_of_best` in percent, and `source`.

    Examples
    --------
    >>> import pandas as pd, tenfold
    >>> study = tenfold.benchmark(["iris"], ["lda"], n_jobs=1, cache=False)
    >>> published = pd.DataFrame({"A": [99.3], "B": [94.0]}, index=["Iris"])
    >>> build_leaderboard(study, published)["classifier"].tolist()
    ['A', 'lda', 'B']
    """
    check_study(study)
    scores = study.reference if reference is None else load_reference(reference)
    if scores is None:
        raise TenfoldError("the study was run without reference scores; pass reference")
    check_matching_datasets(scores, study.datasets)
    leaderboard = Leaderboard(study, scores, ComparisonOptions())
    if leaderboard.study_scores.empty:
        raise TenfoldError(f"the study has no score of metric={scores.metric} to rank")
    if paired and not leaderboard.paired_columns:
        reason = leaderboard.split_mismatch or "the reference declares no known_splits"
        raise TenfoldError(f"paired=True, but no published column has the same splits: {reason}")
    return leaderboard.to_frame((paired and leaderboard.paired) or leaderboard.overall)
