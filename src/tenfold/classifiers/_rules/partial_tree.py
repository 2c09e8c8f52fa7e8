"""Induce PART's rules, each from a partial C4.5 tree."""

import numpy as np

from tenfold._utils.jit import compile_kernel
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._common.presorted import PresortedMatrix
from tenfold.classifiers._rules.decision_list import (
    AT_MOST,
    COLUMN,
    EQUAL,
    FIELD_COUNT,
    MISSING_FRACTION,
    OPERATOR,
    VALUE,
    Rule,
    compute_coverage,
)
from tenfold.classifiers._tree.builder import split_node
from tenfold.classifiers._tree.cell_partition import (
    NodePartition,
    RowBuffers,
    allocate_row_buffers,
    make_root_node,
)
from tenfold.classifiers._tree.entropy import NATS_PER_BIT, TOLERANCE, compute_entropy, sum_weights
from tenfold.classifiers._tree.pruning import (
    PRUNING_MARGIN,
    Confidence,
    estimate_leaf_errors,
    make_confidence_level,
)
from tenfold.classifiers._tree.splitter import SplitContext
from tenfold.classifiers._tree.structure import LEAF, Tree, allocate_tree, count_branches

UNEXPANDED = -2  # in `Tree.column`
NO_NODE = -1


def induce_rules(
    table: PresortedMatrix, context: SplitContext, tolerance: float, confidence: float, prune: bool
) -> list[Rule]:
    """Return the rules, in order. Each rule's rows are removed before the next is induced."""
    tree = allocate_tree(table, tolerance)
    buffers = allocate_row_buffers(table.cells, len(table.y))
    confidence_level = make_confidence_level(confidence)
    remaining, weights = table, np.ones(len(table.rows))
    rules = []
    while len(remaining.rows):
        tree.counts[0] = np.bincount(table.y[remaining.rows], weights, table.n_classes)
        root = make_root_node(remaining, weights)
        path = _build_partial_tree(tree, table, root, buffers, context, confidence_level, prune)
        conditions, leaf = _extract_rule(tree, path)
        rules.append(Rule(conditions, tree.counts[leaf].copy(), int(tree.counts[leaf].argmax())))
        uncovered = _compute_uncovered_fractions(conditions, table.X, remaining.rows, tolerance)
        is_left = uncovered > TOLERANCE
        remaining = remaining.select_rows(remaining.rows[is_left])
        weights = (weights * uncovered)[is_left]
    return rules


@compile_kernel()
def _build_partial_tree(
    tree: Tree,
    table: PresortedMatrix,
    root: NodePartition,
    buffers: RowBuffers,
    context: SplitContext,
    confidence_level: Confidence,
    prune: bool,
) -> IntArray:
    """Expand nodes until a split survives pruning; return the split nodes from the root down."""
    stack = [(0, root)][:0]  # empty, with an item type that numba can infer
    node = branch = int(np.intp(0))  # for a literal, numba would compile the callees a second time
    parent, node_count = root, 1
    while node != NO_NODE:
        tree.column[node], tree.child[node] = LEAF, node_count
        partition, _ = split_node(tree, node, table, parent, branch, buffers, context)
        if tree.column[node] != LEAF:
            node_count += count_branches(tree, node)
            for child in range(tree.child[node], node_count):
                tree.column[child] = UNEXPANDED
            stack.append((node, partition))
        node = NO_NODE
        while len(stack):
            split, parent = stack[-1]
            node = _select_next_child(tree, split, context.min_leaf)
            branch = node - tree.child[split]
            if node != NO_NODE or not (prune and _is_leaf_better(tree, split, confidence_level)):
                break
            tree.column[split], node_count = LEAF, tree.child[split]
            stack.pop()
    path = np.empty(len(stack), np.intp)
    for depth in range(len(stack)):
        path[depth] = stack[depth][0]
    return path


@compile_kernel()
def _select_next_child(tree: Tree, node: int, min_leaf: float) -> int:
    """Return the unexpanded child with the least entropy and `min_leaf` rows, or `NO_NODE`."""
    best_child, min_entropy = NO_NODE, np.inf
    for child in range(tree.child[node], tree.child[node] + count_branches(tree, node)):
        weight = sum_weights(tree.counts[child])
        if tree.column[child] == UNEXPANDED and weight >= min_leaf - TOLERANCE:
            entropy = compute_entropy(tree.counts[child]) / weight / NATS_PER_BIT
            if entropy < min_entropy - TOLERANCE:
                best_child, min_entropy = child, entropy
    return best_child


@compile_kernel()
def _is_leaf_better(tree: Tree, node: int, confidence_level: Confidence) -> bool:
    """Return whether to replace `node`, whose children are all leaves, by a leaf."""
    errors = 0.0
    for child in range(tree.child[node], tree.child[node] + count_branches(tree, node)):
        errors += estimate_leaf_errors(tree.counts[child], confidence_level)
    return estimate_leaf_errors(tree.counts[node], confidence_level) < errors + PRUNING_MARGIN


@compile_kernel()
def _extract_rule(tree: Tree, path: IntArray) -> tuple[FloatArray, int]:
    """Return the conditions that lead to the heaviest expanded leaf, and that leaf."""
    conditions = np.empty((len(path), FIELD_COUNT))
    leaf, leaf_weight, length = 0, 0.0, 0
    for depth in range(len(path) - 1, -1, -1):
        node = path[depth]
        best_child, best_weight = NO_NODE, 0.0
        for child in range(tree.child[node], tree.child[node] + count_branches(tree, node)):
            weight = sum_weights(tree.counts[child]) if tree.column[child] == LEAF else leaf_weight
            if tree.column[child] != UNEXPANDED and weight > best_weight + TOLERANCE:
                best_child, best_weight = child, weight
        if tree.column[best_child] == LEAF:
            leaf, leaf_weight, length = best_child, best_weight, depth + 1
        branch = best_child - tree.child[node]
        is_nominal = tree.level_counts[tree.column[node]] > 0
        conditions[depth, COLUMN] = tree.column[node]
        conditions[depth, OPERATOR] = EQUAL if is_nominal else AT_MOST + branch
        conditions[depth, VALUE] = branch if is_nominal else tree.threshold[node]
        conditions[depth, MISSING_FRACTION] = tree.proportion[best_child]
    return conditions[:length], leaf


@compile_kernel()
def _compute_uncovered_fractions(
    conditions: FloatArray, X: FloatArray, rows: IntArray, tolerance: float
) -> FloatArray:
    fractions = np.empty(len(rows))
    for index in range(len(rows)):
        fractions[index] = 1 - compute_coverage(conditions, X, rows[index], tolerance)
    return fractions
