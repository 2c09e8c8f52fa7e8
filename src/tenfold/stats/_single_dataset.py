"""Compare classifiers on a single dataset, pair by pair, adjusted for the number of pairs."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tenfold._utils.text import format_list
from tenfold._utils.validation import check_real
from tenfold.arrays import FloatArray, IntArray
from tenfold.exceptions import TenfoldError
from tenfold.stats._comparison import Comparison
from tenfold.stats._missing_scores import impute_worst
from tenfold.stats._options import (
    ComparisonOptions,
    MissingPolicy,
    PosthocProcedure,
    StatisticalTest,
)
from tenfold.stats._posthoc import build_bayesian_table, build_paired_posthoc
from tenfold.stats._score_matrix import ScoreMatrix, ScoreMetadata, contains_folds
from tenfold.stats.inference import (
    PairResult,
    Placements,
    compute_differences,
    run_bayesian_correlated_t_test,
    run_corrected_t_test,
    run_delong_test,
    run_five_by_two_f_test,
)

FOLD_TESTS = (StatisticalTest.CORRECTED_T, StatisticalTest.FIVE_BY_TWO)


def compare_folds(
    scores: pd.DataFrame,
    control: str | None = None,
    alpha: float = 0.05,
    lower_is_better: bool | None = None,
    *,
    test: str | None = None,
    posthoc: str = PosthocProcedure.HOLM,
    missing: str = MissingPolicy.WORST,
    test_to_train: float | None = None,
    rope: float | None = None,
) -> Comparison:
    """Compare classifiers by their scores in each fold of one dataset.

    Parameters
    ----------
    scores : DataFrame
        A row for each fold, indexed by fold or by (repeat, fold), as from `Study.fold_scores`.
    control, alpha, lower_is_better, posthoc
        As for `compare`.
    test : {"corrected_t", "5x2cv"}, optional
        By default "5x2cv" for five repeats of two folds, and otherwise "corrected_t".
    missing : {"worst", "drop", "error"}, default "worst"
        Under "worst", a classifier that lacks a fold's score ranks last and is not tested. "drop"
        leaves that fold out for all classifiers.
    test_to_train : float, optional
        The ratio of test rows to training rows; by default 1 / (folds in a repeat - 1).
    rope : float, optional
        Add the Bayesian correlated t-test, with this region of practical equivalence.

    Returns
    -------
    Comparison
        Ranks by mean score, pairwise tests and mean differences.

    Examples
    --------
    >>> folds = pd.DataFrame({"a": [0.82, 0.84, 0.8, 0.83, 0.81], "b": [0.8] * 5})
    >>> compare_folds(folds).posthoc["p"].round(3).tolist()
    [0.132]
    """
    options = ComparisonOptions(
        control=control, alpha=alpha, test=test, posthoc=posthoc, missing=missing, rope=rope
    )
    return compare_fold_scores(
        scores, options, lower_is_better=lower_is_better, test_to_train=test_to_train
    )


def compare_aucs(
    is_positive: ArrayLike,
    scores: Mapping[str, ArrayLike] | pd.DataFrame,
    control: str | None = None,
    alpha: float = 0.05,
) -> Comparison:
    """Run DeLong's paired test on one test set of independent rows, with Holm's correction.

    Parameters
    ----------
    is_positive : array-like of shape (row_count,)
        True or 1 for each row of the positive class, and otherwise False or 0.
    scores : mapping of str to array-like, or DataFrame
        For each classifier, a value for each row that is higher for the positive class.
    control, alpha
        As for `compare`.

    Returns
    -------
    Comparison
        Ranks by AUC, pairwise tests and AUC differences.

    Examples
    --------
    >>> result = compare_aucs([0, 0, 0, 1, 1, 1], {"a": range(6), "b": [1, 5, 2, 3, 0, 4]})
    >>> result.effects["difference"].round(3).tolist(), result.posthoc["p"].round(3).tolist()
    ([0.556], [0.077])
    """
    options = ComparisonOptions(control=control, alpha=alpha)
    labels = np.asarray(is_positive)
    if labels.ndim != 1 or not np.isin(labels, (0, 1)).all():
        raise TenfoldError("is_positive must be True or False for each row, such as y == 'ill'")
    labels = labels.astype(bool)
    if min(labels.sum(), (~labels).sum()) < 2:
        raise TenfoldError(
            "the DeLong test needs two positive and two negative rows, but is_positive has "
            f"{labels.sum()} and {(~labels).sum()}"
        )
    placements, aucs = [], {}
    for name, row_scores in scores.items():
        values = np.asarray(row_scores)
        if (
            values.shape != labels.shape
            or values.dtype.kind not in "biuf"
            or np.isnan(values).any()
        ):
            raise TenfoldError(f"'{name}' must have one number for each of the {len(labels)} rows")
        placements.append(Placements.from_scores(values.astype(float), labels))
        aucs[name] = placements[-1].auc
    table = pd.DataFrame(aucs, index=["the test set"])
    matrix = ScoreMatrix.from_frame(table, options, lower_is_better=False)
    return run_pairwise_tests(
        replace(matrix, metric="roc_auc"),
        options,
        StatisticalTest.DELONG,
        lambda a, b: run_delong_test([placements[a]], [placements[b]]),
    )


def compare_fold_scores(
    scores: pd.DataFrame,
    options: ComparisonOptions,
    *,
    lower_is_better: bool | None = None,
    test_to_train: float | None = None,
) -> Comparison:
    """Run `compare_folds` with its options as one object."""
    by_fold = ScoreMatrix.from_frame(
        scores, options, lower_is_better=lower_is_better, row_kind="fold"
    )
    matrix = _average_folds(by_fold, ScoreMetadata.from_frame(scores).dataset)
    fold_scores = by_fold.oriented_scores
    if len(fold_scores) < 2:
        return rank_without_test(matrix, options, "The scores of a single fold allow no test.")
    pairs = _select_complete_pairs(matrix, options.control)
    if not len(pairs):
        return rank_without_test(matrix, options, "No pair has the scores of every fold.")
    folds = scores.index.get_level_values("fold" if contains_folds(scores) else -1)
    ratio = _resolve_test_to_train(test_to_train, folds.nunique())
    is_five_by_two = len(fold_scores) == 10 and folds.value_counts().tolist() == [5, 5]
    if is_five_by_two:
        fold_scores = fold_scores[_get_repeat_order(scores.index, folds)]
    # The F test assumes halves; five repeats of two small test sets are not.
    test = _select_fold_test(options.test, allows_f_test=is_five_by_two and 0.8 < ratio < 1.25)

    def get_differences(a: int, b: int) -> FloatArray:
        return compute_differences(fold_scores[:, a], fold_scores[:, b], by_fold.tolerance)

    def test_pair(a: int, b: int) -> PairResult:
        differences = get_differences(a, b)
        t_result = run_corrected_t_test(differences, ratio)
        if test is StatisticalTest.FIVE_BY_TWO:
            return replace(run_five_by_two_f_test(differences), margin=t_result.margin)
        return t_result

    matrix = matrix.with_notes(
        f"The test is on {len(fold_scores)} folds, with a ratio of test rows to training rows of "
        f"{ratio:.3g}."
    )
    comparison = run_pairwise_tests(matrix, options, test, test_pair)
    if options.rope is None:
        return comparison
    probabilities = [
        run_bayesian_correlated_t_test(get_differences(a, b), ratio, options.rope) for a, b in pairs
    ]
    bayesian = build_bayesian_table(matrix, pairs, probabilities)
    return replace(comparison, rope=options.rope, bayesian=bayesian)


def rank_without_test(matrix: ScoreMatrix, options: ComparisonOptions, reason: str) -> Comparison:
    """Return the ranks only, with `reason` as a note."""
    return Comparison(matrix=matrix.with_notes(reason), options=options)


def run_pairwise_tests(
    matrix: ScoreMatrix,
    options: ComparisonOptions,
    test: StatisticalTest,
    test_pair: Callable[[int, int], PairResult],
) -> Comparison:
    """Test the pairs of a one-row `matrix`.

    `test_pair` takes two column indices, and its `difference` is one of oriented scores.
    """
    if options.posthoc in (PosthocProcedure.NEMENYI, PosthocProcedure.WILCOXON_HOLM):
        raise TenfoldError(f"posthoc='{options.posthoc}' needs several datasets; on one, use holm")
    pairs = _select_complete_pairs(matrix, options.control)
    results = [test_pair(a, b) for a, b in pairs]
    differences = np.array([result.difference for result in results], dtype=float)
    margins = np.array([result.margin for result in results])
    if matrix.lower_is_better:
        differences = 0.0 - differences  # unlike negation, this gives no -0.0
    names = matrix.scores.columns
    estimates = {
        "a": names[pairs[:, 0]],
        "b": names[pairs[:, 1]],
        "difference": differences,
        "low": differences - margins,
        "high": differences + margins,
    }
    return Comparison(
        matrix=matrix,
        options=options,
        decided_by=test,
        procedure=options.posthoc,
        posthoc=build_paired_posthoc(matrix, pairs, results, options),
        estimates=pd.DataFrame(estimates),
    )


def _average_folds(by_fold: ScoreMatrix, dataset: str) -> ScoreMatrix:
    """Return one row of means. A classifier that lacks a fold's score has none, and ranks last."""
    means = by_fold.scores.mean().to_frame(dataset).T
    if by_fold.imputed_mask is None:
        return replace(by_fold, scores=means)
    is_incomplete = by_fold.imputed_mask.any(axis=0, keepdims=True)
    if is_incomplete.all():
        raise TenfoldError(
            "no classifier has a score in every fold; set missing='drop' to compare the folds "
            "that have every score"
        )
    means = impute_worst(means.mask(is_incomplete), lower_is_better=by_fold.lower_is_better)
    return replace(by_fold, scores=means, imputed_mask=is_incomplete).with_notes(
        f"Ranked last and not tested, with no mean: {format_list(means.columns[is_incomplete[0]])}."
    )


def _select_complete_pairs(matrix: ScoreMatrix, control: str | None) -> IntArray:
    pairs = matrix.select_pairs(-matrix.oriented_scores[0], control)
    if matrix.imputed_mask is None:
        return pairs
    return np.asarray(pairs[~matrix.imputed_mask[0][pairs].any(axis=1)])


def _get_repeat_order(index: pd.Index, folds: pd.Index) -> IntArray:
    """Return the row indices sorted by repeat; without that level, by occurrence of each fold."""
    if "repeat" in index.names:
        repeats = index.get_level_values("repeat").to_numpy()
    else:
        repeats = pd.Series(folds).groupby(folds).cumcount().to_numpy()
    return np.argsort(repeats, kind="stable")


def _resolve_test_to_train(test_to_train: float | None, folds_per_repeat: int) -> float:
    if test_to_train is not None:
        return check_real(
            "test_to_train", test_to_train, 0, np.inf, include_minimum=False, include_maximum=False
        )
    if folds_per_repeat < 2:
        raise TenfoldError(
            "with one fold in each repeat the size of the test set is unknown; set "
            "test_to_train, such as 0.5 for a third of the rows"
        )
    return 1 / (folds_per_repeat - 1)


def _select_fold_test(test: StatisticalTest | None, *, allows_f_test: bool) -> StatisticalTest:
    valid_tests = [StatisticalTest.CORRECTED_T]
    if allows_f_test:
        valid_tests.insert(0, StatisticalTest.FIVE_BY_TWO)
    if test is None:
        return valid_tests[0]
    if test not in valid_tests:
        raise TenfoldError(
            f"test='{test}' does not fit folds of one dataset; use {' or '.join(valid_tests)}"
        )
    return test
