"""The conventions by which papers compute a table's means, ranks and counts of wins."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from tenfold.arrays import FloatArray, IntArray


class ValueRange(NamedTuple):
    """By classifier: the value from the printed scores, and its bounds before their rounding."""

    value: FloatArray
    low: FloatArray
    high: FloatArray


type Variant = tuple[str, dict[str, ValueRange]]


@dataclass(frozen=True)
class PrintedScores:
    """Scores, datasets by classifiers, with each column's last printed unit and the direction."""

    values: FloatArray
    units: FloatArray
    sign: int

    @classmethod
    def from_frame(cls, table: pd.DataFrame, decimal_counts: IntArray, sign: int) -> Self:
        return cls(table.to_numpy(dtype=float), 10.0 ** -decimal_counts.astype(float), sign)

    def compare_with(self, index: int) -> FloatArray:
        """Return 1 or -1 where a score is surely better or worse than column `index`, or else 0.

        A missing score is worse than any other.
        """
        is_missing = np.isnan(self.values)
        differences = self.sign * (self.values - self.values[:, [index]])
        is_distinct = np.abs(differences) > 0.499 * (self.units + self.units[index])
        by_presence = is_missing[:, [index]].astype(float) - is_missing
        return np.where(is_distinct, np.sign(differences), by_presence)

    def count_better_and_tied(self) -> tuple[FloatArray, FloatArray]:
        """Return, for each score, how many of its row are surely better, and how many may tie."""
        better_counts, tie_counts = np.zeros_like(self.values), np.full_like(self.values, -1)
        for index in range(self.values.shape[1]):
            signs = self.compare_with(index)
            better_counts += signs < 0
            tie_counts += signs == 0
        return better_counts, tie_counts

    def iterate_missing_policies(self) -> Iterator[tuple[str, Self]]:
        """Yield the whole table and, if scores are missing, its complete rows."""
        yield "", self
        is_complete = ~np.isnan(self.values).any(axis=1)
        if is_complete.any() and not is_complete.all():
            complete = type(self)(self.values[is_complete], self.units, self.sign)
            yield ", without the datasets that lack a score", complete


def iterate_mean_variants(scores: PrintedScores) -> Iterator[Variant]:
    for suffix, table in scores.iterate_missing_policies():
        means = np.nanmean(table.values, axis=0)
        # Scores may be truncated, which moves them toward zero by up to one unit.
        low = means - table.units * np.where((table.values < 0).any(axis=0), 1, 0.5)
        yield f"the arithmetic mean{suffix}", {"means": ValueRange(means, low, means + table.units)}


def iterate_rank_variants(scores: PrintedScores, printed: Iterable[str]) -> Iterator[Variant]:
    """Yield means and sums of ranks and, if the `printed` ones are whole or halves, orders."""
    are_positions = all(re.fullmatch(r"\d+(\.[05])?", text) for text in printed)
    for suffix, table in scores.iterate_missing_policies():
        better_counts, tie_counts = table.count_better_and_tied()
        ranks = [1 + better_counts + fraction * tie_counts for fraction in (0.5, 0, 1)]
        mean_ranks = ValueRange(*(values.mean(axis=0) for values in ranks))
        oriented = pd.DataFrame(table.sign * table.values)
        dense = oriented.rank(axis=1, method="dense", ascending=False, na_option="bottom")
        dense_means = dense.mean().to_numpy()
        _, means = next(iterate_mean_variants(table))
        variants = {
            "mean ranks, averaged over ties": mean_ranks,
            "mean ranks, without gaps after ties": ValueRange(*[dense_means] * 3),
            "rank sums": ValueRange(*(values.sum(axis=0) for values in ranks)),
        }
        if are_positions:
            variants |= {
                "the order of the mean ranks": _rank_ranges(mean_ranks, sign=-1),
                "the order of the mean scores": _rank_ranges(means["means"], table.sign),
            }
        yield from ((name + suffix, {"ranks": values}) for name, values in variants.items())


def iterate_count_variants(
    scores: PrintedScores, names: list[str], names_with_counts: Collection[str]
) -> Iterator[Variant]:
    """Yield wins, ties and losses. A column without counts is taken to be the control."""
    control_names = [name for name in names if name not in names_with_counts] or names
    for suffix, table in scores.iterate_missing_policies():
        better_counts, tie_counts = table.count_better_and_tied()
        for name in control_names:
            signs = table.compare_with(names.index(name))
            yield f"each column against {name}{suffix}", _count_signs(signs)
            yield f"{name} against each column{suffix}", _count_signs(-signs)
        signs = np.where(better_counts > 0, -1.0, tie_counts == 0)
        yield f"a win is the best score of a row{suffix}", _count_signs(signs)
        losses, ties = better_counts.sum(axis=0), tie_counts.sum(axis=0)
        wins = len(table.values) * (len(names) - 1) - losses - ties
        yield f"each column against all others{suffix}", _build_count_ranges(wins, ties, losses)


def _rank_ranges(values: ValueRange, sign: int) -> ValueRange:
    worst, best = (values.low, values.high) if sign > 0 else (-values.high, -values.low)
    oriented = sign * values.value
    return ValueRange(
        value=1 + (oriented > oriented[:, None]).sum(axis=1, dtype=float),
        low=1 + (worst > best[:, None]).sum(axis=1, dtype=float),
        high=(best >= worst[:, None]).sum(axis=1, dtype=float),
    )


def _count_signs(signs: FloatArray) -> dict[str, ValueRange]:
    return _build_count_ranges(*((signs == sign).sum(axis=0, dtype=float) for sign in (1, 0, -1)))


def _build_count_ranges(
    wins: FloatArray, ties: FloatArray, losses: FloatArray
) -> dict[str, ValueRange]:
    """A printed tie may be a win or a loss."""
    return {
        "wins": ValueRange(wins, wins, wins + ties),
        "ties": ValueRange(ties, np.zeros_like(ties), ties),
        "losses": ValueRange(losses, losses, losses + ties),
    }
