"""Select the split at a node of a C4.5 tree."""

import math
from typing import NamedTuple

import numpy as np

from tenfold._utils.jit import compile_kernel
from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.classifiers._common.presorted import (
    ROW_BITS,
    ClassHistogram,
    PresortedMatrix,
    fill_histogram,
)
from tenfold.classifiers._tree.entropy import (
    NATS_PER_BIT,
    TOLERANCE,
    compute_entropy,
    compute_midpoint,
    count_cuts,
    find_best_cut,
    sum_weights,
    x_log_x,
)
from tenfold.classifiers._tree.screening import ColumnScreen, screen_by_entropy
from tenfold.classifiers._tree.structure import LEAF, is_at_most

AVERAGE_GAIN_TOLERANCE = 1e-3  # bits by which a split's gain may be below the average
# Each side of a cut needs this fraction of the mean class weight, up to MAX_SIDE_WEIGHT.
MIN_SIDE_FRACTION = 0.1
MAX_SIDE_WEIGHT = 25.0
MAX_LEVELS_PER_ROW = 0.3  # columns with more levels per row would inflate the average gain


class SplitContext(NamedTuple):
    """The parameters of the split search and its reusable buffers."""

    min_leaf: float
    min_gap: float
    in_average: BoolArray  # mask of the columns that enter the average gain
    histogram: ClassHistogram
    buffer: FloatArray  # 2 x classes
    candidates: FloatArray  # columns x (gain, gain ratio, threshold)


def make_split_context(table: PresortedMatrix, min_leaf: int, min_gap: float) -> SplitContext:
    in_average = table.level_counts < MAX_LEVELS_PER_ROW * len(table.rows) - TOLERANCE
    return SplitContext(
        min_leaf=float(min_leaf),
        min_gap=float(min_gap),
        in_average=in_average if in_average.any() else ~in_average,
        histogram=table.allocate_histogram(),
        buffer=np.empty((2, table.n_classes)),
        candidates=np.zeros((len(in_average), 3)),
    )


@compile_kernel()
def find_best_split(
    table: PresortedMatrix, weights: FloatArray, totals: FloatArray, context: SplitContext
) -> tuple[int, float]:
    """Return the column and threshold of the best gain ratio with at least average gain.

    The column is `LEAF` if no split qualifies.
    """
    limits = _get_cut_limits(sum_weights(totals), table.n_classes, context)
    screen = screen_by_entropy(table, weights, totals, limits)
    return _scan_columns(table, weights, totals, screen, context)


@compile_kernel(inline="always")
def _get_cut_limits(weight: float, class_count: int, context: SplitContext) -> tuple[float, float]:
    """Return the `limits` of `find_best_cut` for a column with this non-missing weight."""
    min_side = MIN_SIDE_FRACTION * weight / class_count
    if min_side < context.min_leaf + TOLERANCE:
        return context.min_leaf - TOLERANCE, context.min_gap
    return min(min_side, MAX_SIDE_WEIGHT) - TOLERANCE, context.min_gap


@compile_kernel(error_model="numpy", _nrt=False)
def _scan_columns(
    table: PresortedMatrix,
    weights: FloatArray,
    totals: FloatArray,
    screen: ColumnScreen,
    context: SplitContext,
) -> tuple[int, float]:
    histogram = context.histogram
    candidates = context.candidates
    weight = sum_weights(totals)
    gain_sum = 0.0
    gain_count = 0
    cell_index = 0
    for column in range(len(candidates)):
        candidates[column, 1] = 0.0
        is_screened = len(screen.max_scores) > 0 and screen.max_scores[column] < np.inf
        if is_screened and screen.max_scores[column] < math.log(max(screen.cut_counts[column], 1)):
            cell_index = screen.cell_ends[column]
            continue
        if (
            cell_index == len(table.cells)
            or table.cells[cell_index] >> ROW_BITS >= table.bounds[column + 1]
        ):
            continue
        first_bin, end_bin, cell_index = fill_histogram(
            table, column, cell_index, weights, totals, histogram
        )
        non_missing = sum_weights(histogram.non_missing)
        if table.level_counts[column]:
            gain = compute_entropy(histogram.non_missing)
            size_terms = 0.0
            large_branch_count = 0
            for bin_index in range(first_bin, end_bin):
                bin_weight = sum_weights(histogram.counts[bin_index])
                gain -= compute_entropy(histogram.counts[bin_index])
                size_terms += x_log_x(bin_weight)
                large_branch_count += bin_weight > context.min_leaf - TOLERANCE
            if large_branch_count < 2:
                continue
            if gain * non_missing < TOLERANCE * NATS_PER_BIT * weight:
                gain = 0.0
        else:
            limits = _get_cut_limits(non_missing, table.n_classes, context)
            margin = TOLERANCE * NATS_PER_BIT * weight
            if is_screened:
                cut_count = screen.cut_counts[column]
            else:
                cut_count = count_cuts(histogram, (first_bin, end_bin), limits)
            if not cut_count:
                continue
            cost = math.log(cut_count)  # description length of the chosen cut (Quinlan 1996)
            gain, bin_index, left_weight = find_best_cut(
                histogram, (first_bin, end_bin), limits, cost, margin, context.buffer
            )
            if bin_index < 0:
                continue
            gain -= cost
            size_terms = x_log_x(left_weight) + x_log_x(non_missing - left_weight)
            candidates[column, 2] = compute_midpoint(
                histogram.values[bin_index], histogram.values[bin_index + 1]
            )
        candidates[column, 0] = gain / weight / NATS_PER_BIT
        candidates[column, 1] = gain / (
            x_log_x(weight) - size_terms - x_log_x(weight - non_missing)
        )
        if context.in_average[column]:
            gain_sum = gain_sum + candidates[column, 0]
            gain_count = gain_count + 1
    best_column, best_ratio = LEAF, 0.0
    for column in range(len(candidates) if gain_count else 0):
        gain, ratio = candidates[column, 0], candidates[column, 1]
        if (
            ratio > best_ratio + TOLERANCE
            and gain >= gain_sum / gain_count - AVERAGE_GAIN_TOLERANCE
        ):
            best_column, best_ratio = column, ratio
    return best_column, candidates[best_column, 2]


@compile_kernel()
def find_floor_value(
    limit: float,
    tolerance: float,
    column: int,
    cells: IntArray,
    values: FloatArray,
    bounds: IntArray,
) -> float:
    """Return the greatest value of `column` in `cells` up to `limit` + `tolerance`."""
    floor_value = values[bounds[column]]
    low = 0
    high = len(cells)
    while low < high:
        middle = (low + high) // 2
        position = cells[middle] >> ROW_BITS
        if position < bounds[column]:
            low = middle + 1
        elif position < bounds[column + 1] and is_at_most(values[position], limit, tolerance):
            floor_value, low = values[position], middle + 1
        else:
            high = middle
    return float(floor_value)
