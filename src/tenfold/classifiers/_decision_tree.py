"""scikit-learn's decision tree, with one tree for every pruning strength in tuning."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn import tree

from tenfold._utils.validation import check_real
from tenfold.arrays import FloatArray, IntArray, Outputs
from tenfold.classifiers._common.candidates import predict_by_group


class DecisionTreeClassifier(tree.DecisionTreeClassifier):
    """`sklearn.tree.DecisionTreeClassifier`, with one tree for every `ccp_alpha` in tuning.

    The parameters, fitted attributes and predictions are those of scikit-learn's class.

    Examples
    --------
    >>> DecisionTreeClassifier(max_depth=1).fit([[0], [4]], [0, 1]).predict([[3]])
    array([1])
    """

    ccp_alpha: float
    random_state: int | np.random.RandomState | None

    @classmethod
    def predict_candidates(
        cls, candidates: Sequence[Self], X: FloatArray, y: IntArray, X_test: FloatArray
    ) -> list[Outputs | None]:
        """Return the outputs of each candidate for `X_test`, or None where it must be fitted."""
        matrix, test_matrix = X.astype(np.float32), X_test.astype(np.float32)
        # The input check also finds the columns with missing values.
        checks_input = not (np.isfinite(matrix).all() and np.isfinite(test_matrix).all())
        generator = np.random.RandomState()

        def predict_group(group: list[Self]) -> Sequence[Outputs | None]:
            model, alphas = group[0], [candidate.ccp_alpha for candidate in group]
            if getattr(model, "categorical_features", None) is not None:
                return [None] * len(group)
            model.ccp_alpha = 0.0
            if isinstance(model.random_state, int):
                generator.seed(model.random_state)  # A tenth of the cost of a new generator.
                model.random_state = generator
            unpruned_tree = model.fit(matrix, y, check_input=checks_input).tree_
            results = []
            for alpha in alphas:
                check_real("ccp_alpha", alpha, minimum=0)
                model.tree_, model.ccp_alpha = unpruned_tree, alpha
                model._prune_tree()
                probabilities = model.predict_proba(test_matrix, check_input=checks_input)
                results.append(Outputs(model.classes_[probabilities.argmax(axis=1)], probabilities))
            return results

        return predict_by_group(candidates, ("ccp_alpha",), predict_group)
