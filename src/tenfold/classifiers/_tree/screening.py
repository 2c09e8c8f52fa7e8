"""Find the best score of each numeric column of a node by table lookups, to skip most columns.

Where a node has many more cells than possible class counts on one side of a cut, as in a wide
table, a criterion is tabulated once. The exact search then visits only the columns that can win.
"""

from typing import NamedTuple

import numpy as np

from tenfold._utils.jit import compile_kernel
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._common.presorted import ROW_BITS, ROW_MASK, PresortedMatrix
from tenfold.classifiers._tree.entropy import compute_entropy, compute_split_entropy, sum_weights

NO_CUT = -1.0  # below every score
MIN_CELLS_PER_SCORE = 16  # a score costs about as much as scanning half this many cells
MAX_SCORE_COUNT = 2**18  # a larger table would not stay in the CPU cache


class ColumnScreen(NamedTuple):
    """For each column, its best score, its number of cuts and the end of its cells.

    The score is infinite for a nominal column or one with missing values. The arrays are empty if
    the node was not screened.
    """

    max_scores: FloatArray
    cut_counts: IntArray
    cell_ends: IntArray


@compile_kernel()
def list_side_counts(table: PresortedMatrix, weights: FloatArray, totals: FloatArray) -> FloatArray:
    """Return each possible vector of class weights above a cut, or none if that is too costly."""
    score_count = 1.0
    for total in totals:
        score_count *= total + 1
    is_usable = score_count <= min(len(table.cells) / MIN_CELLS_PER_SCORE, MAX_SCORE_COUNT)
    if is_usable:
        for total in totals:
            is_usable &= total == int(total)
        for row in table.rows:
            is_usable &= weights[row] == int(weights[row])
    counts = np.empty((int(score_count) if is_usable else 0, len(totals)))
    for index in range(len(counts)):
        remainder = index
        for class_index in range(len(totals)):
            remainder, counts[index, class_index] = divmod(remainder, int(totals[class_index]) + 1)
    return counts


@compile_kernel()
def screen_by_entropy(
    table: PresortedMatrix, weights: FloatArray, totals: FloatArray, limits: tuple[float, float]
) -> ColumnScreen:
    """Screen by information gain, in nats times weight. `limits` are those of `find_best_cut`."""
    counts = list_side_counts(table, weights, totals)
    scores = np.full(len(counts), NO_CUT)
    if len(counts):
        weight, entropy = sum_weights(totals), compute_entropy(totals)
        for index in range(len(counts)):
            side_weight = sum_weights(counts[index])
            if min(side_weight, weight - side_weight) >= limits[0]:
                scores[index] = max(entropy - compute_split_entropy(counts[index], totals), 0.0)
    return screen_columns(table, weights, totals, scores, limits[1])


@compile_kernel()
def screen_columns(
    table: PresortedMatrix,
    weights: FloatArray,
    totals: FloatArray,
    scores: FloatArray,
    min_gap: float,
) -> ColumnScreen:
    """Look up every cut in `scores`, which has an element for each row of `list_side_counts`."""
    column_count = len(table.level_counts) if len(scores) else 0
    screen = ColumnScreen(
        np.empty(column_count), np.empty(column_count, np.intp), np.empty(column_count, np.intp)
    )
    if not column_count:
        return screen
    scores[0] = NO_CUT  # No row is above the cut; also looked up between equal values.
    strides = np.ones(len(totals), np.intp)
    for class_index in range(1, len(totals)):
        strides[class_index] = strides[class_index - 1] * (int(totals[class_index - 1]) + 1)
    row_steps = np.empty(len(table.y), np.intp)
    for row in table.rows:
        row_steps[row] = int(weights[row]) * strides[table.y[row]]

    # From the highest value down, so that the rows omitted from the cells are below every cut.
    cells, values, end = table.cells, table.values, len(table.cells)
    for column in range(column_count - 1, -1, -1):
        start, first_cell = end, table.bounds[column] << ROW_BITS
        max_score, cut_count, offset, upper = NO_CUT, 0, 0, -np.inf
        while start > 0 and cells[np.uint64(start - 1)] >= first_cell:
            start -= 1
            cell = cells[np.uint64(start)]  # unsigned skips the wraparound check
            value = values[np.uint64(cell >> ROW_BITS)]
            score = scores[np.uint64(offset * (value + min_gap < upper))]
            max_score = score if score > max_score else max_score
            cut_count += score >= 0
            offset += row_steps[np.uint64(cell & ROW_MASK)]
            upper = value
        if end - start < len(table.rows) and values[table.bounds[column]] + min_gap < upper:
            max_score = max(max_score, scores[offset])
            cut_count += scores[offset] >= 0
        if table.level_counts[column] or (
            start < end and np.isnan(values[cells[end - 1] >> ROW_BITS])
        ):
            max_score = np.inf
        screen.max_scores[column] = max_score
        screen.cut_counts[column] = cut_count
        screen.cell_ends[column] = end
        end = start
    return screen
