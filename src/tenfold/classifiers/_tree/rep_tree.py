"""A decision tree with reduced-error pruning."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tenfold._utils.validation import check_integer, check_real
from tenfold.arrays import FloatArray
from tenfold.classifiers._common.base import PresortedClassifier
from tenfold.classifiers._common.holdout import check_holdout_parameters
from tenfold.classifiers._common.presorted import PresortedMatrix
from tenfold.classifiers._common.text import PrintableClassifier, format_number
from tenfold.classifiers._tree.prediction import add_probabilities
from tenfold.classifiers._tree.reduced_error import PrunedTree, TreeOptions, fit_pruned_tree
from tenfold.classifiers._tree.structure import LEAF, iter_nodes


class BaseREPTree(PresortedClassifier, PrintableClassifier):
    """Base class for classifiers that are made of REPTrees."""

    min_leaf: float
    max_depth: int | None
    prune: bool
    folds: int
    seed: int

    def _check_parameters(self) -> None:
        check_real("min_leaf", self.min_leaf, minimum=1)
        if self.max_depth is not None:
            check_integer("max_depth", self.max_depth)
        check_holdout_parameters(self.prune, self.folds, self.seed)

    def _make_tree_options(self) -> TreeOptions:
        return TreeOptions(
            min_leaf=float(self.min_leaf),
            max_depth=float(self.max_depth or math.inf),
            fold_count=int(self.folds) if self.prune else 0,
        )

    def _average_probabilities(self, trees: Sequence[PrunedTree], X: FloatArray) -> FloatArray:
        proba = np.zeros((len(X), len(self.classes_)))
        for pruned_tree in trees:
            add_probabilities(pruned_tree.tree, X, proba)
        return proba / len(trees)

    def _format_tree(self, pruned_tree: PrunedTree, feature_names: Sequence[str]) -> Iterator[str]:
        tree = pruned_tree.tree
        for node, parent, depth in iter_nodes(tree):
            line = ""
            if node != parent:
                column, branch = int(tree.column[parent]), int(node - tree.child[parent])
                threshold = format_number(np.nextafter(tree.threshold[parent], np.inf), 2)
                line = "|   " * (depth - 1) + feature_names[column]
                if self.level_counts_[column]:
                    line += f" = {self._get_level_name(column, branch)}"
                else:
                    line += f" {('<', '>=')[branch]} {threshold}"
            if tree.column[node] == LEAF:
                vote = int(tree.counts[node if tree.counts[node].any() else parent].argmax())
                growing = _format_weights(pruned_tree.growing_counts[node], vote)
                holdout = _format_weights(pruned_tree.holdout_counts[node], vote)
                line += f" : {self.classes_[vote]} ({growing}) [{holdout}]"
            if line:
                yield line


class REPTree(BaseREPTree):
    """WEKA's REPTree. Printing a fitted model prints its tree.

    One of `folds` stratified folds is held out. The tree is grown on the others by information
    gain, and a subtree becomes a leaf unless it makes fewer errors on the held-out rows. Both parts
    then count toward the probabilities. A row with a missing value follows every branch with a
    proportional weight. A printed leaf shows its class, then its weight and its misclassified
    weight: in parentheses for the growing rows, in brackets for the held-out rows.

    Parameters
    ----------
    min_leaf : float, default=2
        Minimum number of rows in at least two branches of a split (WEKA's -M).
    max_depth : int, optional
        Maximum depth of the tree (WEKA's -L).
    prune : bool, default=True
        Whether to hold out rows and prune. False is WEKA's -P.
    folds : int, default=3
        Number of folds, of which one is held out (WEKA's -N).
    seed : int, default=1
        Seed of Java's random generator, which assigns the folds (WEKA's -S).
    categorical_features, level_counts : array-like, optional
        The nominal columns and their numbers of levels, as in `C45`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        Class labels.
    tree_ : PrunedTree
        The nodes and their class weights, as arrays.

    References
    ----------
    Quinlan (1987). Simplifying decision trees. International Journal of Man-Machine Studies 27(3),
    221-234.

    Examples
    --------
    >>> print(REPTree().fit([[x] for x in range(12)], ["low"] * 6 + ["high"] * 6))
    x0 < 5 : low (4/0) [1/0]
    x0 >= 5 : high (4/0) [3/1]
    """

    def __init__(
        self,
        min_leaf: float = 2,
        max_depth: int | None = None,
        *,
        prune: bool = True,
        folds: int = 3,
        seed: int = 1,
        categorical_features: ArrayLike | None = None,
        level_counts: ArrayLike | None = None,
    ) -> None:
        self.min_leaf = min_leaf
        self.max_depth = max_depth
        self.prune = prune
        self.folds = folds
        self.seed = seed
        self.categorical_features = categorical_features
        self.level_counts = level_counts

    def _fit_presorted(self, table: PresortedMatrix) -> None:
        self.tree_ = fit_pruned_tree(table, table.rows, self._make_tree_options(), self.seed)

    def _predict_proba_validated(self, X: FloatArray) -> FloatArray:
        return self._average_probabilities([self.tree_], X)

    def _format_lines(self, feature_names: Sequence[str]) -> Iterator[str]:
        return self._format_tree(self.tree_, feature_names)


def _format_weights(counts: FloatArray, vote: int) -> str:
    """Format the total weight and the weight outside the class `vote`."""
    return f"{format_number(counts.sum(), 2)}/{format_number(counts.sum() - counts[vote], 2)}"
