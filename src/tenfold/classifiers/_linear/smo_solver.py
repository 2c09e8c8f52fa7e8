"""Sequential minimal optimization of a linear SVM: modification 1 of Keerthi et al. (2001).

The solver stops within a tolerance of the optimum, and rounding decides which pair it takes next.
The order of every sum and scan is therefore fixed, as the one that reproduces WEKA's weights.
"""

from typing import NamedTuple

import numpy as np

from tenfold._utils.jit import compile_kernel
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._common.java_random import shuffle_array
from tenfold.classifiers._linear.base import add_weighted_rows

MIN_RELATIVE_STEP = 1e-12
MAX_GRAM_VALUES = 2**25  # 256 MiB
MAX_ROWS_PER_COLUMN = 32  # with more, few rows are free and most of the Gram matrix is unused
GRAM_BLOCK_SIZE = 32  # columns that stay in the CPU cache while every row is multiplied by them
UP, LOW, FREE_COUNT = 0, 1, 2


class _Solver(NamedTuple):
    """The state of the solver, in the paper's terms.

    `errors` is F, which is kept current for the free rows (0 < alpha < C). `free_rows` lists
    those in order of entry. `bounds` has b_up and b_low, and `indices` has i_up, i_low and the
    number of free rows. `gram` is empty if kernel values are computed on demand.
    """

    X: FloatArray
    signs: FloatArray
    gram: FloatArray
    C: float
    tolerance: float
    alphas: FloatArray
    errors: FloatArray
    weights: FloatArray
    free_rows: IntArray
    bounds: FloatArray
    indices: IntArray


@compile_kernel()
def fit_class_pair(
    inputs: FloatArray,
    class_rows: tuple[IntArray, IntArray],
    random_state: IntArray,
    parameters: tuple[float, float],
    weights: FloatArray,
) -> float:
    """Train on the rows of the negative and the positive class, with `parameters` (C, tolerance).

    Add the solution to `weights`, which must be zero, and return the intercept.
    """
    negative_rows, positive_rows = class_rows
    row_count = len(negative_rows) + len(positive_rows)
    order = np.arange(row_count)
    shuffle_array(random_state, order)
    X = np.empty((row_count, inputs.shape[1]))
    signs = np.empty(row_count)
    indices = np.zeros(3, np.intp)
    for row in range(row_count):
        position = order[row] - len(negative_rows)
        source_row = positive_rows[position] if position >= 0 else negative_rows[order[row]]
        signs[row] = 1.0 if position >= 0 else -1.0
        indices[UP if position >= 0 else LOW] = row
        for column in range(X.shape[1]):
            X[row, column] = inputs[source_row, column]
    alphas, errors, bounds = np.zeros(row_count), np.zeros(row_count), np.zeros(2)
    errors[indices[UP]] = bounds[UP] = -1.0
    errors[indices[LOW]] = bounds[LOW] = 1.0
    C, tolerance = parameters
    free_rows = np.empty(row_count, np.intp)
    gram = _compute_gram_matrix(X)
    _optimize_multipliers(
        _Solver(X, signs, gram, C, tolerance, alphas, errors, weights, free_rows, bounds, indices)
    )
    return float(-(bounds[LOW] + bounds[UP]) / 2)


@compile_kernel()
def _compute_gram_matrix(X: FloatArray) -> FloatArray:
    row_count, column_count = X.shape
    if row_count > MAX_ROWS_PER_COLUMN * column_count or row_count**2 > MAX_GRAM_VALUES:
        return np.empty((0, 0))
    gram = np.zeros((row_count, row_count))
    for first_column in range(0, column_count, GRAM_BLOCK_SIZE):
        end_column = min(first_column + GRAM_BLOCK_SIZE, column_count)
        block = np.empty((end_column - first_column, row_count))
        for row in range(row_count):
            for column in range(first_column, end_column):
                block[column - first_column, row] = X[row, column]
        for row in range(row_count):
            add_weighted_rows(X[row, first_column:end_column], block, gram[row, : row + 1])
    for row in range(row_count):
        for other_row in range(row):
            gram[other_row, row] = gram[row, other_row]
    return gram


# Without reference counting, passing the solver's arrays to a function costs nothing.
@compile_kernel(_nrt=False, error_model="numpy")
def _optimize_multipliers(solver: _Solver) -> None:
    """Alternate between a pass over all rows and passes over the free rows, until none changes."""
    alphas, bounds = solver.alphas, solver.bounds
    examines_all = True
    while True:
        has_changed = False
        for row in range(len(alphas)):
            if examines_all or 0 < alphas[row] < solver.C:
                has_changed |= _examine_row(solver, row)
                if not examines_all and bounds[UP] > bounds[LOW] - 2 * solver.tolerance:
                    has_changed = False
                    break
        if examines_all and not has_changed:
            return
        examines_all = not has_changed


@compile_kernel(inline="always")
def _examine_row(solver: _Solver, row: int) -> bool:
    """Take a step with `row` if it violates the optimality conditions; return whether it moved."""
    bounds, indices = solver.bounds, solver.indices
    is_up, is_low = _get_index_sets(solver, row)
    if not (is_up and is_low):
        output = 0.0
        for column in range(len(solver.weights)):
            output += solver.weights[column] * solver.X[row, column]
        solver.errors[row] = output - solver.signs[row]
        _update_bounds(solver, row)
    low_violation = bounds[LOW] - solver.errors[row] if is_up else 0.0
    up_violation = solver.errors[row] - bounds[UP] if is_low else 0.0
    if max(low_violation, up_violation) <= 2 * solver.tolerance:
        return False
    return _take_step(solver, indices[LOW if low_violation > up_violation else UP], row)


@compile_kernel(inline="always")
def _get_index_sets(solver: _Solver, row: int) -> tuple[bool, bool]:
    """Return whether `row` counts toward b_up, and whether it counts toward b_low."""
    can_increase, can_decrease = solver.alphas[row] < solver.C, solver.alphas[row] > 0
    return (can_increase, can_decrease) if solver.signs[row] > 0 else (can_decrease, can_increase)


@compile_kernel(inline="always")
def _update_bounds(solver: _Solver, row: int) -> None:
    is_up, is_low = _get_index_sets(solver, row)
    error = solver.errors[row]
    if is_up and error < solver.bounds[UP]:
        solver.bounds[UP], solver.indices[UP] = error, row
    if is_low and error > solver.bounds[LOW]:
        solver.bounds[LOW], solver.indices[LOW] = error, row


@compile_kernel(inline="always")
def _get_kernel_values(solver: _Solver, first: int, second: int, row: int) -> tuple[float, float]:
    """Return the dot products of `row` with the rows `first` and `second`."""
    if len(solver.gram):
        return solver.gram[first, row], solver.gram[second, row]
    X = solver.X
    first_total = second_total = 0.0
    for column in range(X.shape[1]):
        first_total += X[first, column] * X[row, column]
        second_total += X[second, column] * X[row, column]
    return first_total, second_total


@compile_kernel(_nrt=False, error_model="numpy")
def _take_step(solver: _Solver, first: int, second: int) -> bool:
    """Optimize the multipliers of two rows jointly; return whether they moved."""
    alphas, signs, errors, C = solver.alphas, solver.signs, solver.errors, solver.C
    old_first, old_second = alphas[first], alphas[second]
    if signs[first] != signs[second]:
        low, high = max(0.0, old_second - old_first), min(C, C + old_second - old_first)
    else:
        low, high = max(0.0, old_first + old_second - C), min(C, old_first + old_second)
    if first == second or low >= high:
        return False
    k11, k12 = _get_kernel_values(solver, first, second, first)
    _, k22 = _get_kernel_values(solver, first, second, second)
    curvature = 2 * k12 - k11 - k22
    slope = signs[second] * (errors[first] - errors[second])
    if curvature < 0:
        new_second = min(max(old_second - slope / curvature, low), high)
    else:  # the rows are equal, so the objective is linear
        new_second = high if slope > 0 else low
    if abs(new_second - old_second) < MIN_RELATIVE_STEP * (
        new_second + old_second + MIN_RELATIVE_STEP
    ):
        return False
    new_first = min(max(old_first + signs[first] * signs[second] * (old_second - new_second), 0), C)
    _set_multiplier(solver, first, new_first)
    _set_multiplier(solver, second, new_second)
    first_step = signs[first] * (new_first - old_first)
    second_step = signs[second] * (new_second - old_second)
    for column in range(len(solver.weights)):
        solver.weights[column] = (
            solver.weights[column]
            + first_step * solver.X[first, column]
            + second_step * solver.X[second, column]
        )
    min_error, max_error, min_row, max_row = np.inf, -np.inf, 0, 0
    for index in range(solver.indices[FREE_COUNT] - 1, -1, -1):  # the newest row wins a tie
        row = solver.free_rows[index]
        first_value, second_value = _get_kernel_values(solver, first, second, row)
        error = errors[row] + (first_step * first_value + second_step * second_value)
        errors[row] = error
        if error < min_error:
            min_error, min_row = error, row
        if error > max_error:
            max_error, max_row = error, row
    solver.bounds[UP], solver.indices[UP] = min_error, min_row
    solver.bounds[LOW], solver.indices[LOW] = max_error, max_row
    if not 0 < new_first < C:
        errors[first] += first_step * k11 + second_step * k12
        _update_bounds(solver, first)
    if not 0 < new_second < C:
        errors[second] += first_step * k12 + second_step * k22
        _update_bounds(solver, second)
    return True


@compile_kernel(inline="always")
def _set_multiplier(solver: _Solver, row: int, alpha: float) -> None:
    """Set the multiplier of `row`, and add the row to `free_rows` or remove it."""
    was_free, is_free = 0 < solver.alphas[row] < solver.C, 0 < alpha < solver.C
    solver.alphas[row] = alpha
    if was_free == is_free:
        return
    count = solver.indices[FREE_COUNT]
    if is_free:
        solver.free_rows[count] = row
        solver.indices[FREE_COUNT] = count + 1
        return
    is_after_row = False
    for index in range(count - 1):
        is_after_row |= solver.free_rows[index] == row
        if is_after_row:
            solver.free_rows[index] = solver.free_rows[index + 1]
    solver.indices[FREE_COUNT] = count - 1
