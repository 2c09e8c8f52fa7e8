"""Check a table's own means, ranks, counts of wins and bold entries against its scores."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from tenfold.exceptions import TenfoldError
from tenfold.stats._direction import infer_metric
from tenfold.stats._score_matrix import ScoreMetadata, contains_folds, convert_to_floats
from tenfold.stats.auditing._claims import MEANS, RANKS
from tenfold.stats.auditing._printed_number import PrintedNumber, infer_decimal_counts
from tenfold.stats.auditing._result import Audit, ClaimResult, ClaimVerdict
from tenfold.stats.auditing._summary_variants import (
    PrintedScores,
    ValueRange,
    Variant,
    iterate_count_variants,
    iterate_mean_variants,
    iterate_rank_variants,
)

BOLD, WIN_COUNTS = "bold", "win_counts"
_COUNT_QUANTITIES = ("wins", "ties", "losses")
_QUANTITY_NAMES = {MEANS: "mean", RANKS: "mean rank"}
# Tenfold prints this column for orientation; it does not compete for bold type.
_BASELINE_HEADING = "Majority"

type Summaries = Mapping[str, Mapping[str, str]]


def audit_table(
    scores: pd.DataFrame,
    summaries: Summaries,
    bold_entries: Collection[tuple[str, str]] = (),
    *,
    lower_is_better: bool | None = None,
) -> Audit:
    """Report which of a table's summary rows and bold entries follow from its scores.

    Parameters
    ----------
    scores : DataFrame
        A row for each dataset and a column for each classifier, as the paper prints them.
    summaries : mapping
        For "means", "ranks", "wins", "ties" and "losses", each classifier's printed number.
    bold_entries : collection of (dataset, classifier)
        The scores that are marked as the best of their row.
    lower_is_better : bool, optional
        By default what the table's metric implies or, without one, the direction that fits best.

    Returns
    -------
    Audit

    Examples
    --------
    >>> scores = pd.DataFrame({"a": [0.9, 0.8], "b": [0.8, 0.6]})
    >>> audit_table(scores, {"means": {"a": "0.85", "b": "0.90"}}).to_frame()["fit"].tolist()
    ['holds', 'inconsistent']
    """
    if contains_folds(scores):
        raise TenfoldError("an audit needs a row for each dataset, not for each fold")
    metadata = ScoreMetadata.from_frame(scores)
    table = convert_to_floats(scores).dropna(how="all").dropna(axis=1, how="all")
    decimal_counts = infer_decimal_counts(table, metadata.decimals)
    if lower_is_better is None:
        lower_is_better = metadata.lower_is_better
    if lower_is_better is None and (mention := infer_metric(table, metadata.metric)):
        lower_is_better = mention.lower_is_better
    results_by_sign = {}
    for sign in (1, -1) if lower_is_better is None else [-1 if lower_is_better else 1]:
        printed = PrintedScores.from_frame(table, decimal_counts, sign)
        results_by_sign[sign] = [
            *_check_summaries(printed, list(table.columns), summaries),
            *_check_bold_entries(printed, table, set(bold_entries)),
        ]
    sign = min(results_by_sign, key=lambda sign: _count_failures(results_by_sign[sign]))
    if not results_by_sign[sign]:
        raise TenfoldError(
            "the table has no row of means, ranks or wins and no bold scores to check; "
            "give the paper's figures with --claims"
        )
    notes = list(metadata.notes)
    if lower_is_better is None:
        direction = "higher" if sign > 0 else "lower"
        notes.append(f"The table names no metric; {direction} scores are taken to be better.")
    return Audit(claim_results=tuple(results_by_sign[sign]), notes=tuple(notes))


def _count_failures(results: Iterable[ClaimResult]) -> tuple[int, ...]:
    """Count the verdicts from the worst to the second best."""
    verdicts = [result.verdict for result in results]
    return tuple(verdicts.count(verdict) for verdict in reversed(list(ClaimVerdict)[1:]))


def _check_summaries(
    scores: PrintedScores, names: list[str], summaries: Summaries
) -> Iterator[ClaimResult]:
    names_with_counts = {name for key in _COUNT_QUANTITIES for name in summaries.get(key, ())}
    variants_by_test: dict[str, Iterable[Variant]] = {}
    if MEANS in summaries:
        variants_by_test[MEANS] = iterate_mean_variants(scores)
    if RANKS in summaries:
        variants_by_test[RANKS] = iterate_rank_variants(scores, summaries[RANKS].values())
    if names_with_counts:
        variants_by_test[WIN_COUNTS] = iterate_count_variants(scores, names, names_with_counts)
    for test, variants in variants_by_test.items():
        candidates = (list(_check_variant(test, variant, names, summaries)) for variant in variants)
        yield from min(candidates, key=_count_failures)


def _check_variant(
    test: str, variant: Variant, names: list[str], summaries: Summaries
) -> Iterator[ClaimResult]:
    description, ranges = variant
    for index, name in enumerate(names):
        results = []
        for key, values in ranges.items():
            if printed := PrintedNumber.parse(summaries.get(key, {}).get(name, "")):
                result = ClaimResult(
                    test=test,
                    subjects=(name,),
                    quantity=_QUANTITY_NAMES.get(key, key),
                    printed=printed.text,
                    recomputed=float(values.value[index]),
                    decimals=printed.decimals,
                    verdict=_get_verdict(printed, values, index),
                    variant=description,
                )
                results.append(result)
        yield from _check_counts_jointly(results, ranges, index) if test == WIN_COUNTS else results


def _get_verdict(printed: PrintedNumber, values: ValueRange, index: int) -> ClaimVerdict:
    if printed.covers(float(values.value[index])):
        return ClaimVerdict.HOLDS
    if printed.overlaps_range(np.array([values.low[index], values.high[index]])):
        return ClaimVerdict.ROUNDING
    return ClaimVerdict.INCONSISTENT


def _check_counts_jointly(
    results: list[ClaimResult], ranges: Mapping[str, ValueRange], index: int
) -> list[ClaimResult]:
    """Check the sum of the counts, and allow for ties that stand for insignificant differences."""
    counts = {result.quantity: float(result.printed) for result in results}
    total = sum(values.value[index] for values in ranges.values())
    failing_verdicts: tuple[ClaimVerdict, ...] = (ClaimVerdict.INCONSISTENT,)
    if len(counts) == len(_COUNT_QUANTITIES) and sum(counts.values()) != total:
        failing_verdicts += (ClaimVerdict.ROUNDING,)
        verdict = ClaimVerdict.INCONSISTENT
        note = f"the counts sum to {sum(counts.values()):g}, not {total:g}"
    elif all(count <= ranges[key].high[index] for key, count in counts.items() if key != "ties"):
        verdict = ClaimVerdict.UNDECIDED
        note = "The undecided counts are possible if only significant differences are counted"
    else:
        return results
    return [
        replace(result, verdict=verdict, note=note)
        if result.verdict in failing_verdicts
        else result
        for result in results
    ]


def _check_bold_entries(
    scores: PrintedScores, table: pd.DataFrame, entries: set[tuple[str, str]]
) -> Iterator[ClaimResult]:
    is_bold = np.array([[(row, name) in entries for name in table.columns] for row in table.index])
    if not is_bold.any():
        return
    is_compared = (table.columns != _BASELINE_HEADING) | is_bold.any(axis=0)
    compared_scores = replace(scores, values=np.where(is_compared, scores.values, np.nan))
    bold_scores = replace(scores, values=np.where(is_bold, scores.values, np.nan))
    better_counts, _ = compared_scores.count_better_and_tied()
    better_bold_counts, _ = bold_scores.count_better_and_tied()
    variant = "bold marks the best score of a row"
    # One row with unequal bold scores is a mistake; several are a convention.
    if (is_bold & (better_bold_counts > 0)).any(axis=1).sum() > 1:
        variant, better_counts = "bold marks the leading scores", better_counts - better_bold_counts
    for row, column in np.argwhere(is_bold & ~np.isnan(scores.values)):
        best_column = np.nanargmax(scores.sign * compared_scores.values[row])
        decimals = round(-np.log10(scores.units[column]))
        has_better_score = better_counts[row, column] > 0
        yield ClaimResult(
            test=BOLD,
            subjects=(str(table.index[row]), table.columns[column]),
            quantity="bold score",
            printed=f"{scores.values[row, column]:.{decimals}f}",
            recomputed=float(scores.values[row, best_column]),
            decimals=decimals,
            verdict=ClaimVerdict.INCONSISTENT if has_better_score else ClaimVerdict.HOLDS,
            variant=variant,
            note=f"the best is {table.columns[best_column]}" if has_better_score else "",
        )
