"""Hold out one stratified fold for pruning, with WEKA's random draws."""

import numpy as np
from numba.extending import register_jitable

from tenfold._utils.jit import compile_kernel
from tenfold._utils.stratification import group_by_class
from tenfold._utils.validation import check_boolean, check_integer
from tenfold.arrays import IntArray
from tenfold.classifiers._common.java_random import shuffle_array

MAX_JAVA_INT = 2**31 - 1

register_jitable(group_by_class)


def check_holdout_parameters(prune: object, folds: object, seed: object) -> None:
    check_boolean("prune", prune)
    check_integer("folds", folds, 2, MAX_JAVA_INT)
    check_integer("seed", seed, 0, MAX_JAVA_INT)


@compile_kernel()
def split_holdout(
    rows: IntArray, y: IntArray, fold_count: int, state: IntArray
) -> tuple[IntArray, IntArray]:
    """Return the training and the test rows of the first fold; 0 folds hold out none."""
    order = rows.copy()
    shuffle_array(state, order)
    if not fold_count:
        return order, order[:0]
    group_by_class(order, y)
    rows_by_fold = order_by_fold(order, fold_count)
    holdout_count = (len(order) + fold_count - 1) // fold_count
    shuffle_array(state, rows_by_fold[holdout_count:])
    return rows_by_fold[holdout_count:], rows_by_fold[:holdout_count]


@compile_kernel()
def order_by_fold(order: IntArray, fold_count: int) -> IntArray:
    """Return the rows fold by fold, where index `i` of `order` is in fold `i % fold_count`."""
    rows_by_fold = np.empty(len(order), np.intp)
    length = 0
    for fold in range(min(fold_count, len(order))):
        for index in range(fold, len(order), fold_count):
            rows_by_fold[length] = order[index]
            length += 1
    return rows_by_fold
