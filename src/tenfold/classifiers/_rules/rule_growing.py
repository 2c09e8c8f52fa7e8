"""Grow one RIPPER rule by FOIL's information gain, and prune it on held-out rows."""

import math
from typing import NamedTuple

import numpy as np

from tenfold._utils.jit import compile_kernel
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._common.presorted import (
    ClassHistogram,
    PresortedMatrix,
    fill_histogram,
    filter_cells,
)
from tenfold.classifiers._rules.decision_list import (
    AT_LEAST,
    AT_MOST,
    COLUMN,
    EQUAL,
    FIELD_COUNT,
    OPERATOR,
    VALUE,
    compute_coverage,
)
from tenfold.classifiers._tree.entropy import NATS_PER_BIT
from tenfold.classifiers._tree.screening import ColumnScreen, list_side_counts, screen_columns

NEGATIVE, POSITIVE = range(2)  # the classes of a table for one rule set
NO_COLUMN = -1
SCREENING_MARGIN = 1e-6  # bits; exceeds the rounding error of a gain from tabulated logarithms


class GrowingContext(NamedTuple):
    """The parameter of the search for conditions, and its reusable arrays."""

    min_positives: float
    histogram: ClassHistogram
    unit_weights: FloatArray
    log_table: FloatArray  # log2(count + 1) for each count of rows


def make_growing_context(table: PresortedMatrix, min_positives: float) -> GrowingContext:
    return GrowingContext(
        min_positives=float(min_positives),
        histogram=table._replace(n_classes=2).allocate_histogram(),
        unit_weights=np.ones(len(table.y)),
        log_table=np.log2(np.arange(len(table.y) + 1) + 1),
    )


@compile_kernel()
def grow_rule(
    conditions: FloatArray, table: PresortedMatrix, rows: IntArray, context: GrowingContext
) -> FloatArray:
    """Return `conditions` extended until they cover no negatives of `rows`, or nothing gains."""
    X, y, level_counts, class_count, values, bounds, _, cells = table
    new_conditions = conditions
    while True:
        is_covered, totals = np.zeros(len(y), np.bool_), np.zeros(2)
        covered_rows = np.empty(len(rows), np.intp)
        for row in rows:
            if compute_coverage(new_conditions, X, row, 0.0):
                covered_rows[int(totals[NEGATIVE] + totals[POSITIVE])] = row
                is_covered[row] = True
                totals[y[row]] += 1
        if not totals[NEGATIVE] or not totals[POSITIVE]:
            return conditions
        rows = covered_rows[: int(totals[NEGATIVE] + totals[POSITIVE])]
        cells = filter_cells(cells, is_covered)
        subset = PresortedMatrix(X, y, level_counts, class_count, values, bounds, rows, cells)
        screen = _screen_by_gain(subset, totals, context)
        column, operator, value, positives = _find_best_condition(subset, totals, screen, context)
        if column == NO_COLUMN or positives < context.min_positives:
            return conditions
        extended = np.zeros((len(conditions) + 1, FIELD_COUNT))
        for index in range(len(conditions)):
            for field in range(FIELD_COUNT):
                extended[index, field] = conditions[index, field]
        extended[-1, COLUMN], extended[-1, OPERATOR], extended[-1, VALUE] = column, operator, value
        conditions, new_conditions = extended, extended[-1:]


@compile_kernel()
def _screen_by_gain(
    table: PresortedMatrix, totals: FloatArray, context: GrowingContext
) -> ColumnScreen:
    """Score each cut by the gain of its better side."""
    counts = list_side_counts(table, context.unit_weights, totals)
    base_bits = _compute_precision_bits(totals[POSITIVE], totals[NEGATIVE])
    scores = np.zeros(len(counts))
    for index in range(len(counts)):
        negatives, positives = counts[index, NEGATIVE], counts[index, POSITIVE]
        for _ in range(2):
            gain = _estimate_gain(positives, negatives, base_bits, context.log_table)
            scores[index] = max(scores[index], gain)
            negatives, positives = totals[NEGATIVE] - negatives, totals[POSITIVE] - positives
    return screen_columns(table, context.unit_weights, totals, scores, 0.0)


@compile_kernel(inline="always")
def _estimate_gain(
    positives: float, negatives: float, base_bits: float, log_table: FloatArray
) -> float:
    """Return the gain to within `SCREENING_MARGIN`."""
    bits = log_table[np.uint64(positives)] - log_table[np.uint64(positives + negatives)]
    return float(positives * (bits - base_bits))


@compile_kernel(error_model="numpy", _nrt=False)
def _find_best_condition(
    table: PresortedMatrix, totals: FloatArray, screen: ColumnScreen, context: GrowingContext
) -> tuple[int, int, float, float]:
    """Return the column, operator, value and positives of the first condition of most gain."""
    histogram, log_table = context.histogram, context.log_table
    counts, non_missing = histogram.counts, histogram.non_missing
    base_bits = _compute_precision_bits(totals[POSITIVE], totals[NEGATIVE])
    best, best_gain = (NO_COLUMN, EQUAL, 0.0, 0.0), 0.0
    cell_index = 0
    for column in range(len(table.level_counts)):
        if len(screen.max_scores) and screen.max_scores[column] < best_gain - SCREENING_MARGIN:
            cell_index = screen.cell_ends[column]
            continue
        first_bin, end_bin, cell_index = fill_histogram(
            table, column, cell_index, context.unit_weights, totals, histogram
        )
        is_nominal = table.level_counts[column] > 0
        lower_positives = lower_negatives = 0.0
        for bin_index in range(first_bin, end_bin):
            bin_positives, bin_negatives = counts[bin_index, POSITIVE], counts[bin_index, NEGATIVE]
            for side in range(1 if is_nominal else 2):
                if is_nominal:
                    operator, positives, negatives = EQUAL, bin_positives, bin_negatives
                elif side == 0:
                    operator = AT_LEAST
                    positives = non_missing[POSITIVE] - lower_positives
                    negatives = non_missing[NEGATIVE] - lower_negatives
                else:
                    lower_positives += bin_positives
                    lower_negatives += bin_negatives
                    operator, positives, negatives = AT_MOST, lower_positives, lower_negatives
                estimate = _estimate_gain(positives, negatives, base_bits, log_table)
                if estimate < best_gain - SCREENING_MARGIN:
                    continue
                gain = positives * (_compute_precision_bits(positives, negatives) - base_bits)
                if gain > best_gain:
                    best_gain = gain
                    best = column, operator, histogram.values[bin_index], positives
    return best


@compile_kernel()
def _compute_precision_bits(positives: float, negatives: float) -> float:
    return math.log((positives + 1) / (positives + negatives + 1)) / NATS_PER_BIT


@compile_kernel()
def prune_rule(
    conditions: FloatArray, X: FloatArray, y: IntArray, rows: IntArray, by_accuracy: bool
) -> FloatArray:
    """Return the shortest prefix of `conditions` with the best score on `rows`.

    The score is the Laplace estimate of the precision, or the accuracy if `by_accuracy`. The empty
    prefix is always scored by its precision.
    """
    if not len(rows):
        return conditions
    counts = np.zeros((len(conditions) + 1, 2))  # the rows that each prefix covers
    for row in rows:
        for length in range(len(conditions) + 1):
            if length and not compute_coverage(conditions[length - 1 : length], X, row, 0.0):
                break
            counts[length, y[row]] += 1
    best_length, best_score = 0, 0.0
    for length in range(len(counts)):
        negatives, positives = counts[length, NEGATIVE], counts[length, POSITIVE]
        if by_accuracy and length:
            score = (positives + counts[0, NEGATIVE] - negatives) / len(rows)
        else:
            score = (positives + 1) / (positives + negatives + 2)
        if score > best_score:
            best_length, best_score = length, score
    return conditions[:best_length]
