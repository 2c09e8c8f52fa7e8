"""The array representation of a decision tree, and the routing of rows through it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tenfold._utils.jit import compile_kernel
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._common.presorted import PresortedMatrix
from tenfold.classifiers._tree.entropy import TOLERANCE, sum_weights

LEAF = -1
MISSING = -1
CAPACITY_EXCEEDED = 0


class Tree(NamedTuple):
    """Node `i` splits on `column[i]`, or is a `LEAF`; its children start at index `child[i]`.

    A numeric split has two children, the first for values up to `threshold[i]`. A nominal split has
    one child for each level. `counts[i]` are the class weights of the node's training rows, and
    `proportion[i]` is the fraction that the node receives of a row with a missing value.
    """

    column: IntArray
    threshold: FloatArray
    child: IntArray
    counts: FloatArray
    proportion: FloatArray
    level_counts: IntArray
    tolerance: float  # by which a value may exceed a threshold


class RowPartition(NamedTuple):
    """The rows of a node by branch: branch `b` has `rows[starts[b]:starts[b + 1]]`.

    Rows with a missing value form one more segment at the end. Branch `b` receives them with their
    weights multiplied by `proportions[b]`; they are stored once, since a split may have thousands
    of branches.
    """

    starts: IntArray
    rows: IntArray
    weights: FloatArray
    proportions: FloatArray


def allocate_tree(table: PresortedMatrix, tolerance: float, capacity_factor: int = 1) -> Tree:
    """Return a tree of leaves without rows. The default capacity suffices for any one path."""
    capacity = capacity_factor * (2 * len(table.rows) + int(table.level_counts.sum()) + 1)
    return Tree(
        column=np.full(capacity, LEAF),
        threshold=np.zeros(capacity),
        child=np.zeros(capacity, dtype=np.intp),
        counts=np.zeros((capacity, table.n_classes)),
        proportion=np.zeros(capacity),
        level_counts=table.level_counts,
        tolerance=tolerance,
    )


def grow_tree(table: PresortedMatrix, tolerance: float, fill_nodes: Callable[[Tree], int]) -> Tree:
    """Return the tree that `fill_nodes` writes. It returns a node count or `CAPACITY_EXCEEDED`."""
    capacity_factor = 1
    node_count = CAPACITY_EXCEEDED
    while node_count == CAPACITY_EXCEEDED:
        tree = allocate_tree(table, tolerance, capacity_factor)
        node_count = fill_nodes(tree)
        capacity_factor *= 8
    return tree._replace(
        column=tree.column[:node_count].copy(),
        threshold=tree.threshold[:node_count].copy(),
        child=tree.child[:node_count].copy(),
        counts=tree.counts[:node_count].copy(),
        proportion=tree.proportion[:node_count].copy(),
    )


def iter_nodes(tree: Tree) -> Iterator[tuple[int, int, int]]:
    """Yield each node with its parent and its depth, in preorder. The root is its own parent."""
    stack = [(0, 0, 0)]
    while stack:
        node, parent, depth = stack.pop()
        yield node, parent, depth
        if tree.column[node] != LEAF:
            children = range(tree.child[node], tree.child[node] + count_branches(tree, node))
            stack += [(child, node, depth + 1) for child in reversed(children)]


@compile_kernel(inline="always")
def count_branches(tree: Tree, node: int) -> int:
    return max(int(tree.level_counts[tree.column[node]]), 2)


@compile_kernel()
def is_at_most(value: float, threshold: float, tolerance: float) -> bool:
    """Return whether `value` is at most `threshold`, within `tolerance`. NaN is not."""
    # Adding `tolerance` to `threshold` would round otherwise than WEKA on six-decimal values.
    return value <= threshold or value - threshold < tolerance


@compile_kernel(inline="always")
def select_branch(value: float, is_nominal: bool, threshold: float, tolerance: float) -> int:
    if np.isnan(value):
        return MISSING
    return int(value) if is_nominal else int(not is_at_most(value, threshold, tolerance))


def make_root_partition(rows: IntArray, weights: FloatArray) -> RowPartition:
    """Return a partition with all `rows` in a single branch."""
    return RowPartition(np.array([0, len(rows), len(rows)]), rows, weights, np.ones(1))


@compile_kernel()
def get_branch_rows(partition: RowPartition, branch: int) -> tuple[IntArray, FloatArray]:
    """Return the row indices and weights of `branch`, including rows with a missing value."""
    starts, rows, weights, proportions = partition
    start = starts[branch]
    end = starts[branch + 1]
    missing_start = starts[-2]
    if missing_start == len(rows) or not proportions[branch]:
        return rows[start:end], weights[start:end]
    row_count = end - start + len(rows) - missing_start
    branch_rows = np.empty(row_count, np.intp)
    branch_weights = np.empty(row_count)
    for position in range(row_count):
        is_branch_row = start + position < end
        index = start + position if is_branch_row else len(rows) - row_count + position
        branch_rows[position] = rows[index]
        branch_weights[position] = weights[index] * (1.0 if is_branch_row else proportions[branch])
    return branch_rows, branch_weights


@compile_kernel(error_model="numpy")
def partition_rows(
    tree: Tree, node: int, X: FloatArray, y: IntArray, rows: IntArray, weights: FloatArray
) -> tuple[RowPartition, FloatArray]:
    """Partition `rows` by the split at `node`; also return the class weights of each branch."""
    column = tree.column[node]
    branch_count = count_branches(tree, node)
    is_nominal = tree.level_counts[column] > 0
    threshold = tree.threshold[node]
    row_segments = np.empty(len(rows), np.intp)
    starts = np.zeros(branch_count + 3, np.intp)
    counts = np.zeros((branch_count + 1, tree.counts.shape[1]))
    proportions = np.empty(branch_count)
    non_missing_weight = 0.0
    for index in range(len(rows)):
        branch = select_branch(X[rows[index], column], is_nominal, threshold, tree.tolerance)
        row_segments[index] = segment = branch_count if branch == MISSING else branch
        starts[segment + 2] += 1
        counts[segment, y[rows[index]]] += weights[index]
    for branch in range(branch_count):
        starts[branch + 2] += starts[branch + 1]
        non_missing_weight += sum_weights(counts[branch])
    for branch in range(branch_count):
        proportion = (
            sum_weights(counts[branch]) / non_missing_weight
            if non_missing_weight >= TOLERANCE
            else 1 / branch_count
        )
        proportions[branch] = proportion if proportion > TOLERANCE else 0.0
        for class_index in range(counts.shape[1]):
            counts[branch, class_index] += proportions[branch] * counts[branch_count, class_index]
    # starts[segment + 1] is the write cursor, and finishes at the end of the segment.
    partitioned_rows = np.empty(len(rows), np.intp)
    partitioned_weights = np.empty(len(rows))
    for index in range(len(rows)):
        position = starts[row_segments[index] + 1]
        partitioned_rows[position] = rows[index]
        partitioned_weights[position] = weights[index]
        starts[row_segments[index] + 1] += 1
    partition = RowPartition(starts[:-1], partitioned_rows, partitioned_weights, proportions)
    return partition, counts[:-1]


@compile_kernel()
def store_child_counts(tree: Tree, node: int, counts: FloatArray) -> int:
    """Store the class weights of the children of `node`; return the last largest branch."""
    heaviest, max_weight = 0, 0.0
    node_weight = sum_weights(tree.counts[node])
    for branch in range(len(counts)):
        weight = sum_weights(counts[branch])
        tree.proportion[tree.child[node] + branch] = (
            weight / node_weight if min(weight, node_weight) >= TOLERANCE else 0.0
        )
        for class_index in range(counts.shape[1]):
            tree.counts[tree.child[node] + branch, class_index] = counts[branch, class_index]
        if weight > max_weight - TOLERANCE:
            heaviest, max_weight = branch, weight
    return heaviest


@compile_kernel()
def count_misclassified(counts: FloatArray) -> float:
    """Return the weight outside the largest class."""
    max_weight = 0.0
    for class_index in range(len(counts)):
        max_weight = max(max_weight, counts[class_index])
    return sum_weights(counts) - max_weight
