"""Grow a tree by information gain, and prune it on held-out rows."""

from typing import NamedTuple

import numpy as np

from tenfold._utils.java_random import create_state
from tenfold._utils.jit import compile_kernel
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._common.holdout import split_holdout
from tenfold.classifiers._common.presorted import PresortedMatrix
from tenfold.classifiers._tree.cell_partition import (
    NodePartition,
    RowBuffers,
    allocate_row_buffers,
    make_root_node,
    partition_node,
    select_branch_table,
)
from tenfold.classifiers._tree.entropy import TOLERANCE, sum_weights
from tenfold.classifiers._tree.gain_splitter import (
    GainBuffers,
    allocate_gain_buffers,
    find_max_gain_split,
    presort_in_weka_order,
)
from tenfold.classifiers._tree.prediction import allocate_trace, trace_row
from tenfold.classifiers._tree.structure import (
    CAPACITY_EXCEEDED,
    LEAF,
    Tree,
    count_branches,
    count_misclassified,
    grow_tree,
    store_child_counts,
)


class TreeOptions(NamedTuple):
    """The parameters of `REPTree`. A `fold_count` of 0 turns pruning off."""

    min_leaf: float
    max_depth: float
    fold_count: int


class PrunedTree(NamedTuple):
    """A tree whose `counts` are the sums of the class weights of both parts of the rows."""

    tree: Tree
    growing_counts: FloatArray
    holdout_counts: FloatArray


def fit_pruned_tree(
    table: PresortedMatrix, rows: IntArray, options: TreeOptions, seed: int
) -> PrunedTree:
    """Return the tree of `rows`, a sequence of `table.rows` that may repeat."""
    growing_rows, holdout_rows = split_holdout(
        rows, table.y, options.fold_count, create_state(seed)
    )
    if np.isnan(table.values[table.bounds[1:] - 1]).any():
        growing_set = presort_in_weka_order(table, growing_rows)
        weights = np.ones(len(growing_rows))
    else:
        multiplicities = np.bincount(growing_rows)
        growing_set = table.select_rows(np.flatnonzero(multiplicities))
        weights = multiplicities[growing_set.rows].astype(np.float64)
    root = make_root_node(growing_set, weights)
    row_buffers = allocate_row_buffers(growing_set.cells, len(growing_set.y))
    gain_buffers = allocate_gain_buffers(growing_set)

    def fill_nodes(tree: Tree) -> int:
        tree.counts[0] = np.bincount(table.y[growing_rows], minlength=table.n_classes)
        return _build_nodes(tree, growing_set, root, row_buffers, gain_buffers, options)

    tree = grow_tree(growing_set, 0.0, fill_nodes)
    holdout_counts, errors = _count_holdout_rows(tree, table.X, table.y, holdout_rows)
    if options.fold_count:
        _prune_nodes(tree, errors)
    return PrunedTree(
        tree._replace(counts=tree.counts + holdout_counts), tree.counts, holdout_counts
    )


@compile_kernel()
def _build_nodes(
    tree: Tree,
    table: PresortedMatrix,
    root: NodePartition,
    row_buffers: RowBuffers,
    gain_buffers: GainBuffers,
    options: TreeOptions,
) -> int:
    """Fill `tree` and return its node count, or `CAPACITY_EXCEEDED`."""
    stack = [(0, root, 0, 0)]
    node_count = 1
    while len(stack):
        node, parent, branch, depth = stack.pop()
        totals = tree.counts[node]
        if (
            sum_weights(totals) < 2 * options.min_leaf
            or count_misclassified(totals) < TOLERANCE
            or depth >= options.max_depth
        ):
            continue
        subset, weights = select_branch_table(table, parent, branch, row_buffers)
        split = find_max_gain_split(subset, row_buffers.weights, totals, gain_buffers)
        branch_count, large_branch_count = len(split.counts), 0
        for branch in range(branch_count):
            large_branch_count += sum_weights(split.counts[branch]) >= options.min_leaf
        if large_branch_count < 2:
            continue
        tree.column[node], tree.child[node] = split.column, node_count
        tree.threshold[node] = np.nextafter(split.threshold, -np.inf)
        node_count += branch_count
        if node_count > len(tree.column):
            return CAPACITY_EXCEEDED
        partition, _ = partition_node(tree, node, subset, weights, row_buffers)
        heaviest = store_child_counts(tree, node, split.counts)
        # The heaviest branch is grown last, so that few arrays of cells are alive at a time.
        for offset in range(branch_count):
            branch = (heaviest + offset) % branch_count
            child = tree.child[node] + branch
            # The splitter's proportions have WEKA's rounding.
            tree.proportion[child] = partition.rows.proportions[branch] = split.proportions[branch]
            stack.append((child, partition, branch, depth + 1))
    return node_count


@compile_kernel()
def _count_holdout_rows(
    tree: Tree, X: FloatArray, y: IntArray, rows: IntArray
) -> tuple[FloatArray, FloatArray]:
    """Return the class weights of `rows` at each node, and the weight that it misclassifies."""
    counts, errors = np.zeros(tree.counts.shape), np.zeros(len(tree.column))
    node_classes = np.empty(len(errors), np.intp)
    for node in range(len(errors)):
        node_classes[node] = np.argmax(tree.counts[node])
    trace = allocate_trace(len(errors))
    for row in rows:
        for index in range(trace_row(tree, X, row, trace)):
            node = trace.nodes[index]
            counts[node, y[row]] += trace.weights[index]
            voting_node = node if tree.proportion[node] else trace.parents[index]
            if y[row] != node_classes[voting_node]:
                errors[node] += trace.weights[index]
    return counts, errors


@compile_kernel()
def _prune_nodes(tree: Tree, errors: FloatArray) -> None:
    """Replace by a leaf, bottom up, each subtree that has no fewer `errors` than that leaf."""
    for node in range(len(errors) - 1, -1, -1):
        if tree.column[node] == LEAF:
            continue
        subtree_errors = 0.0
        for branch in range(count_branches(tree, node)):
            subtree_errors += errors[tree.child[node] + branch]
        if subtree_errors >= errors[node]:
            tree.column[node] = LEAF
        else:
            errors[node] = subtree_errors
