"""Select the split with the most information gain at a node of a REPTree.

As in WEKA, rounding decides between splits that tie, so no summation here may be reordered.
"""

from typing import NamedTuple

import numpy as np

from tenfold._utils.jit import compile_kernel
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._common.presorted import ROW_BITS, ROW_MASK, PresortedMatrix
from tenfold.classifiers._common.quicksort import sort_rows
from tenfold.classifiers._tree.entropy import (
    NATS_PER_BIT,
    TOLERANCE,
    compute_conditional_entropy,
    compute_midpoint,
    compute_x_log_x,
    fill_reciprocals,
    is_gain_below,
    sum_weights,
)
from tenfold.classifiers._tree.screening import ColumnScreen, screen_by_entropy
from tenfold.classifiers._tree.structure import LEAF


class GainBuffers(NamedTuple):
    """Reusable arrays with an element, or a row of class weights, for each occupied branch."""

    levels: IntArray
    proportions: FloatArray
    counts: FloatArray
    moving_counts: FloatArray  # the two sides of a threshold that moves up
    non_missing: FloatArray  # a column's class weights
    reciprocals: FloatArray  # of `non_missing`


class GainSplit(NamedTuple):
    """A split, with the class weights and the proportion of each of its branches.

    Values below `threshold` take the first branch of a numeric split.
    """

    column: int
    threshold: float
    counts: FloatArray
    proportions: FloatArray


def allocate_gain_buffers(table: PresortedMatrix) -> GainBuffers:
    branch_count = max(min(int(table.level_counts.max()), len(table.rows)), 2)
    return GainBuffers(
        np.zeros(branch_count, np.intp),
        np.empty(branch_count),
        np.empty((branch_count, table.n_classes)),
        np.empty((2, table.n_classes)),
        np.empty(table.n_classes),
        np.empty(table.n_classes),
    )


def presort_in_weka_order(table: PresortedMatrix, rows: IntArray) -> PresortedMatrix:
    """Return a table of `rows`, which may repeat, with equal values in WEKA's order.

    Missing values make weights fractional, and their sums then depend on this order. Every entry
    has a cell and an element of `values` of its own, so merging cells preserves the order.
    """
    X = table.X[rows]
    X.flags.writeable = False  # reuses the kernels compiled for validated matrices
    values = np.ascontiguousarray(np.where(np.isnan(X), np.inf, X).T)
    is_nominal = table.level_counts > 0
    orders = np.tile(np.arange(len(rows), dtype=np.int32), (X.shape[1], 1))
    orders[is_nominal] = values[is_nominal].argsort(axis=1, kind="stable")
    for column in np.flatnonzero(~is_nominal):
        sort_rows(values[column], orders[column])
    return table._replace(
        X=X,
        y=table.y[rows],
        values=np.take_along_axis(X.T, orders, axis=1).ravel(),
        bounds=np.arange(X.shape[1] + 1) * len(rows),
        rows=np.arange(len(rows)),
        cells=np.arange(X.size) << ROW_BITS | orders.ravel(),
    )


@compile_kernel()
def find_max_gain_split(
    table: PresortedMatrix, weights: FloatArray, totals: FloatArray, buffers: GainBuffers
) -> GainSplit:
    """Return the first split with the most gain. It has no branches if no split has any."""
    all_columns = 0, len(table.level_counts)
    start = int(np.intp(0))  # for a literal, numba would compile the scan a second time
    screen = screen_by_entropy(table, weights, totals, (0.0, 0.0))
    column, start, _, _ = _scan_columns(table, all_columns, start, weights, totals, screen, buffers)
    if column == LEAF:
        return GainSplit(column, 0.0, np.zeros((0, len(totals))), np.zeros(0))
    _, _, threshold, branch_count = _scan_columns(
        table, (column, column + 1), start, weights, totals, screen, buffers
    )
    level_count = table.level_counts[column]
    counts = np.zeros((max(level_count, 2), len(totals)))
    proportions = np.zeros(len(counts))
    for index in range(branch_count):
        branch = buffers.levels[index] if level_count else index
        proportions[branch] = buffers.proportions[index]
        for class_index in range(len(totals)):
            counts[branch, class_index] = buffers.counts[index, class_index]
    return GainSplit(column, threshold, counts, proportions)


# Without reference counting, which would cost more than the scan of a small node's column.
@compile_kernel(error_model="numpy", _nrt=False)
def _scan_columns(
    table: PresortedMatrix,
    column_range: tuple[int, int],
    first_cell: int,
    weights: FloatArray,
    totals: FloatArray,
    screen: ColumnScreen,
    buffers: GainBuffers,
) -> tuple[int, int, float, int]:
    """Return the best column, its first cell, its threshold and its number of occupied branches.

    `buffers` keeps the branches of the last column.
    """
    cells, values = table.cells, table.values
    best, best_gain = (LEAF, 0, 0.0, 0), TOLERANCE
    node_weight = sum_weights(totals)
    end = first_cell
    for column in range(column_range[0], column_range[1]):
        min_nats = (best_gain - TOLERANCE) * node_weight * NATS_PER_BIT
        if len(screen.max_scores) and screen.max_scores[column] < min_nats:
            end = screen.cell_ends[column]
            continue
        start = end
        while end < len(cells) and cells[end] >> ROW_BITS < table.bounds[column + 1]:
            end += 1
        missing_start = end
        while missing_start > start and np.isnan(values[cells[missing_start - 1] >> ROW_BITS]):
            missing_start -= 1
        if missing_start == start:
            continue
        # The minimum of the column if the cells omit it, as they do only in a complete table.
        minimum = values[table.bounds[column]] if end - start < len(table.rows) else np.nan
        level_count, threshold = table.level_counts[column], 0.0
        if level_count:
            branch_count = _count_levels(
                table, (start, missing_start), minimum, weights, totals, buffers
            )
        else:
            branch_count = 2
            threshold = _find_threshold(
                table, (start, missing_start), minimum, weights, totals, min_nats, buffers
            )
            if np.isnan(threshold):
                continue
        _distribute_missing(table, (missing_start, end), weights, branch_count, buffers)
        counts = buffers.counts
        gain = _compute_class_entropy(counts, branch_count)
        gain -= compute_conditional_entropy(counts, branch_count)
        if gain > best_gain:
            best_gain = gain
            best = column, start, threshold, branch_count
    return best


@compile_kernel(inline="always")
def _count_levels(
    table: PresortedMatrix,
    cell_range: tuple[int, int],
    minimum: float,
    weights: FloatArray,
    totals: FloatArray,
    buffers: GainBuffers,
) -> int:
    """Fill `buffers` with the occupied levels and their class weights; return their number."""
    counts, is_omitted = buffers.counts, not np.isnan(minimum)
    branch_count, current_value = int(is_omitted), minimum
    if is_omitted:
        buffers.levels[0] = int(minimum)
        for class_index in range(len(totals)):
            counts[0, class_index] = totals[class_index]
    for index in range(cell_range[0], cell_range[1]):
        value, row = table.values[table.cells[index] >> ROW_BITS], table.cells[index] & ROW_MASK
        if value != current_value:
            buffers.levels[branch_count] = int(value)
            for class_index in range(len(totals)):
                counts[branch_count, class_index] = 0.0
            branch_count, current_value = branch_count + 1, value
        counts[branch_count - 1, table.y[row]] += weights[row]
        if is_omitted:
            counts[0, table.y[row]] -= weights[row]
    return branch_count


@compile_kernel(inline="always")
def _find_threshold(
    table: PresortedMatrix,
    cell_range: tuple[int, int],
    minimum: float,
    weights: FloatArray,
    totals: FloatArray,
    min_nats: float,
    buffers: GainBuffers,
) -> float:
    """Return the first threshold with the most gain, and put its sides in `buffers.counts`.

    The result may be NaN or another threshold if no gain, times the weight, reaches `min_nats`.
    """
    cells, values, y, sides = table.cells, table.values, table.y, buffers.moving_counts
    is_omitted = not np.isnan(minimum)
    for class_index in range(len(totals)):
        sides[1, class_index] = 0.0
    for index in range(np.uint64(cell_range[0]), np.uint64(cell_range[1])):
        row = np.uint64(cells[index] & ROW_MASK)  # unsigned skips the wraparound check
        sides[1, np.uint64(y[row])] += weights[row]
    for class_index in range(len(totals)):
        sides[0, class_index] = totals[class_index] - sides[1, class_index] if is_omitted else 0.0
        buffers.non_missing[class_index] = sides[0, class_index] + sides[1, class_index]
    fill_reciprocals(buffers.non_missing, buffers.reciprocals)
    weight, left_weight = sum_weights(buffers.non_missing), sum_weights(sides[0])
    class_entropy = _compute_class_entropy(sides, 2)
    best_gain, threshold, lower = -np.inf, np.nan, minimum
    for index in range(np.uint64(cell_range[0]), np.uint64(cell_range[1])):
        value = values[np.uint64(cells[index] >> ROW_BITS)]
        if value > lower and not is_gain_below(
            min_nats, sides[0], left_weight, buffers.non_missing, weight, buffers.reciprocals
        ):
            gain = class_entropy - compute_conditional_entropy(sides, 2)
            if gain > best_gain:
                middle = compute_midpoint(lower, value)
                best_gain, threshold = gain, middle if middle > lower else value
                for class_index in range(len(totals)):
                    buffers.counts[0, class_index] = sides[0, class_index]
                    buffers.counts[1, class_index] = sides[1, class_index]
        lower, row = value, np.uint64(cells[index] & ROW_MASK)
        left_weight += weights[row]
        sides[0, np.uint64(y[row])] += weights[row]
        sides[1, np.uint64(y[row])] -= weights[row]
    return threshold


@compile_kernel(inline="always")
def _distribute_missing(
    table: PresortedMatrix,
    cell_range: tuple[int, int],
    weights: FloatArray,
    branch_count: int,
    buffers: GainBuffers,
) -> None:
    """Set the proportions of the branches, and add the rows of `cell_range` to each."""
    counts, proportions = buffers.counts, buffers.proportions
    total_weight = 0.0
    for branch in range(branch_count):
        proportions[branch] = 0.0
        for class_index in range(counts.shape[1]):
            proportions[branch] += counts[branch, class_index]
        total_weight += proportions[branch]
    for branch in range(branch_count):
        proportions[branch] /= total_weight
        for index in range(cell_range[0], cell_range[1]):
            row = table.cells[index] & ROW_MASK
            counts[branch, table.y[row]] += proportions[branch] * weights[row]


@compile_kernel(inline="always")
def _compute_class_entropy(counts: FloatArray, branch_count: int) -> float:
    """Return the entropy in bits of the class over the first `branch_count` rows of `counts`."""
    nats = total_weight = 0.0
    for class_index in range(counts.shape[1]):
        class_weight = 0.0
        for branch in range(branch_count):
            class_weight += counts[branch, class_index]
        nats -= compute_x_log_x(class_weight)
        total_weight += class_weight
    return (nats + compute_x_log_x(total_weight)) / (total_weight * NATS_PER_BIT)
