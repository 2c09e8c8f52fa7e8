"""Partition the sorted cells of a node among its branches, so that no child sorts again."""

from typing import NamedTuple

import numpy as np

from tenfold._utils.jit import compile_kernel
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._common.presorted import ROW_MASK, PresortedMatrix
from tenfold.classifiers._tree.structure import (
    RowPartition,
    Tree,
    get_branch_rows,
    make_root_partition,
    partition_rows,
)


class NodePartition(NamedTuple):
    """The rows and cells of a node. Segment `b` of `rows` has `cells[starts[b]:starts[b + 1]]`."""

    rows: RowPartition
    starts: IntArray
    cells: IntArray


class RowBuffers(NamedTuple):
    """Reusable arrays with an element for each row of the whole table."""

    weights: FloatArray
    branches: IntArray
    cell_counts: IntArray


@compile_kernel()
def allocate_row_buffers(cells: IntArray, row_count: int) -> RowBuffers:
    cell_counts = np.zeros(row_count, np.intp)
    for index in range(len(cells)):
        cell_counts[cells[index] & ROW_MASK] += 1
    return RowBuffers(np.empty(row_count), np.empty(row_count, np.intp), cell_counts)


def make_root_node(table: PresortedMatrix, weights: FloatArray) -> NodePartition:
    """Return a partition with `table.rows` and their `weights` in a single branch."""
    starts = np.array([0, len(table.cells), len(table.cells)])
    return NodePartition(make_root_partition(table.rows, weights), starts, table.cells)


@compile_kernel()
def select_branch_table(
    table: PresortedMatrix, parent: NodePartition, branch: int, buffers: RowBuffers
) -> tuple[PresortedMatrix, FloatArray]:
    """Return the subset of `table` in `branch` and its weights; also fill `buffers.weights`."""
    rows, weights = get_branch_rows(parent.rows, branch)
    cells = parent.cells[parent.starts[branch] : parent.starts[branch + 1]]
    if parent.rows.proportions[branch]:
        cells = _merge_cells(cells, parent.cells[parent.starts[-2] :])
    for index in range(len(rows)):
        buffers.weights[rows[index]] = weights[index]
    X, y, level_counts, class_count, values, bounds, _, _ = table
    return PresortedMatrix(X, y, level_counts, class_count, values, bounds, rows, cells), weights


@compile_kernel()
def partition_node(
    tree: Tree, node: int, subset: PresortedMatrix, weights: FloatArray, buffers: RowBuffers
) -> tuple[NodePartition, FloatArray]:
    """Partition `subset` by the split at `node`; also return the class weights of each branch."""
    partition, counts = partition_rows(tree, node, subset.X, subset.y, subset.rows, weights)
    starts, cells = _partition_cells(subset.cells, partition, buffers.cell_counts, buffers.branches)
    return NodePartition(partition, starts, cells), counts


@compile_kernel()
def _partition_cells(
    cells: IntArray, partition: RowPartition, row_cell_counts: IntArray, row_branches: IntArray
) -> tuple[IntArray, IntArray]:
    """Partition `cells` stably by the branch of their row; return the offsets and the cells."""
    starts = np.zeros(len(partition.starts) + 1, np.intp)
    partitioned_cells = np.empty(len(cells), np.intp)
    for branch in range(len(partition.starts) - 1):
        starts[branch + 2] = starts[branch + 1]
        for index in range(partition.starts[branch], partition.starts[branch + 1]):
            starts[branch + 2] += row_cell_counts[partition.rows[index]]
            row_branches[partition.rows[index]] = branch
    if len(partition.starts) == 4 and starts[3] == len(cells):
        # Two branches without missing values: cursors in registers are three times as fast.
        left, right = 0, starts[2]
        for index in range(len(cells)):
            is_right = row_branches[np.uint64(cells[index] & ROW_MASK)]
            partitioned_cells[np.uint64(left + is_right * (right - left))] = cells[index]
            left, right = left + 1 - is_right, right + is_right
        return starts[1:], partitioned_cells
    for index in range(len(cells)):
        cursor = np.uint64(row_branches[cells[index] & ROW_MASK] + 1)
        partitioned_cells[np.uint64(starts[cursor])] = cells[index]
        starts[cursor] += 1
    return starts[:-1], partitioned_cells


@compile_kernel()
def _merge_cells(branch_cells: IntArray, missing_cells: IntArray) -> IntArray:
    """Merge two sorted arrays of cells."""
    if not len(missing_cells):
        return branch_cells
    cells = np.empty(len(branch_cells) + len(missing_cells), np.intp)
    branch_index = 0
    missing_index = 0
    for index in range(len(cells)):
        if missing_index == len(missing_cells) or (
            branch_index < len(branch_cells)
            and branch_cells[branch_index] < missing_cells[missing_index]
        ):
            cells[index] = branch_cells[branch_index]
            branch_index = branch_index + 1
        else:
            cells[index] = missing_cells[missing_index]
            missing_index = missing_index + 1
    return cells
