"""Random forests, extremely randomized trees and bagged trees."""

from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils.class_weight import compute_class_weight

from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._decision_tree import DecisionTreeClassifier as TenfoldDecisionTree
from tenfold.classifiers._ensemble.forest.base import TreeEnsemble
from tenfold.classifiers._ensemble.forest.parameters import (
    check_parameters,
    resolve_draw_count,
    resolve_feature_count,
)
from tenfold.classifiers._ensemble.forest.sampling import RowSampler
from tenfold.exceptions import TenfoldError

type ClassWeight = dict[Any, float] | str | None

_DEFAULT_TREE = DecisionTreeClassifier()
_TREE_TYPES = (DecisionTreeClassifier, ExtraTreeClassifier, TenfoldDecisionTree)
_BAGGING_ALTERNATIVE = (
    "use sklearn.ensemble.BaggingClassifier (in a config: "
    "classifier.bagging._target_=sklearn.ensemble.BaggingClassifier)"
)


class RandomForest(TreeEnsemble):
    """Trees on bootstrap samples that split on the best of a random subset of the features.

    Breiman (2001). Random forests. Machine Learning 45(1), 5-32.

    The parameters not listed here mean what they do in scikit-learn's `RandomForestClassifier`.

    Parameters
    ----------
    max_features : int, float, "sqrt", "log2", "log2+1" or None
        The number of candidate features at each split. "log2+1" is `int(log2(features)) + 1`.
    n_bins : int
        A node of more than 64 rows divides its range of a feature's ranks into at most this many
        bins, and splits between bins. Smaller nodes try every threshold.

    Examples
    --------
    >>> model = RandomForest(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb"))
    >>> model.predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = "sqrt",
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        bootstrap: bool = True,
        n_jobs: int | None = None,
        random_state: Any = None,
        class_weight: ClassWeight = None,
        ccp_alpha: float = 0.0,
        max_samples: float | None = None,
        n_bins: int = 256,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_features = max_features
        self.max_leaf_nodes = max_leaf_nodes
        self.min_impurity_decrease = min_impurity_decrease
        self.bootstrap = bootstrap
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.class_weight = class_weight
        self.ccp_alpha = ccp_alpha
        self.max_samples = max_samples
        self.n_bins = n_bins

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.max_samples is not None and not self.bootstrap:
            raise TenfoldError(f"max_samples={self.max_samples!r} requires bootstrap=True")

    def _get_tree_parameters(self) -> Any:
        return self

    def _has_random_thresholds(self) -> bool:
        return False

    def _make_sampler(self, y: IntArray, sample_weight: FloatArray | None) -> RowSampler:
        balances_samples = self.bootstrap and self.class_weight == "balanced_subsample"
        weights = sample_weight
        if self.class_weight is not None and not balances_samples:
            rule = "balanced" if self.class_weight == "balanced_subsample" else self.class_weight
            weights = _apply_class_weight(rule, self.classes_, y, sample_weight)
        total_weight = len(y) if weights is None else weights.sum()
        return RowSampler(
            y=y,
            draw_count=resolve_draw_count(self.max_samples, len(y), total_weight),
            bootstrap=self.bootstrap,
            draw_weights=weights if self.bootstrap else None,
            row_weights=None if self.bootstrap else weights,
            balances_samples=balances_samples,
        )


class ExtraTrees(RandomForest):
    """Trees on all rows that split on the best of one random threshold per candidate feature.

    Geurts, Ernst and Wehenkel (2006). Extremely randomized trees. Machine Learning 63(1), 3-42.

    The parameters are those of `RandomForest`, except that `bootstrap` is False by default and
    that there is no `n_bins`: thresholds are drawn from the values themselves.

    Examples
    --------
    >>> model = ExtraTrees(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb"))
    >>> model.predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = "sqrt",
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        bootstrap: bool = False,
        n_jobs: int | None = None,
        random_state: Any = None,
        class_weight: ClassWeight = None,
        ccp_alpha: float = 0.0,
        max_samples: float | None = None,
    ) -> None:
        super().__init__(
            n_estimators,
            criterion=criterion,
            max_depth=max_depth,
            min_samples_split=min_samples_split,
            min_samples_leaf=min_samples_leaf,
            min_weight_fraction_leaf=min_weight_fraction_leaf,
            max_features=max_features,
            max_leaf_nodes=max_leaf_nodes,
            min_impurity_decrease=min_impurity_decrease,
            bootstrap=bootstrap,
            n_jobs=n_jobs,
            random_state=random_state,
            class_weight=class_weight,
            ccp_alpha=ccp_alpha,
            max_samples=max_samples,
        )

    def _has_random_thresholds(self) -> bool:
        return True


class Bagging(TreeEnsemble):
    """Decision trees, each on a random sample of the rows and a random subset of the features.

    Breiman (1996). Bagging predictors. Machine Learning 24(2), 123-140.

    The parameters not listed here mean what they do in scikit-learn's `BaggingClassifier`.

    Parameters
    ----------
    estimator : DecisionTreeClassifier, ExtraTreeClassifier or None
        Supplies the parameters of the trees; it is never fitted. None is a fully grown tree.
    n_bins : int
        As in `RandomForest`.

    Examples
    --------
    >>> model = Bagging(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb"))
    >>> model.predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 10,
        *,
        max_samples: float | None = None,
        max_features: float = 1.0,
        bootstrap: bool = True,
        n_jobs: int | None = None,
        random_state: Any = None,
        n_bins: int = 256,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.n_bins = n_bins

    def _check_parameters(self) -> None:
        super()._check_parameters()
        tree = self._get_tree_parameters()
        # A subclass may override `fit`, which would be ignored.
        if type(tree) not in _TREE_TYPES:
            raise TenfoldError(
                f"Bagging supports only decision trees, got estimator={type(tree).__name__}; "
                + _BAGGING_ALTERNATIVE
            )
        for name in ("monotonic_cst", "categorical_features"):
            if getattr(tree, name, None) is not None:
                raise TenfoldError(
                    f"Bagging does not support estimator.{name}; {_BAGGING_ALTERNATIVE}"
                )
        check_parameters(vars(tree))

    def _get_tree_parameters(self) -> Any:
        return _DEFAULT_TREE if self.estimator is None else self.estimator

    def _has_random_thresholds(self) -> bool:
        return bool(self._get_tree_parameters().splitter == "random")

    def _count_tree_features(self) -> int:
        return resolve_feature_count(self.max_features, self.n_features_in_)

    def _make_sampler(self, y: IntArray, sample_weight: FloatArray | None) -> RowSampler:
        row_weights = None if self.bootstrap else sample_weight
        if (class_weight := self._get_tree_parameters().class_weight) is not None:
            row_weights = _apply_class_weight(class_weight, self.classes_, y, row_weights)
        draw_weights = sample_weight if self.bootstrap else None
        total_weight = len(y) if draw_weights is None else draw_weights.sum()
        return RowSampler(
            y=y,
            draw_count=resolve_draw_count(self.max_samples, len(y), total_weight),
            bootstrap=self.bootstrap,
            draw_weights=draw_weights,
            row_weights=row_weights,
            balances_samples=False,
        )


def _apply_class_weight(
    class_weight: ClassWeight, classes: Any, y: IntArray, sample_weight: FloatArray | None
) -> FloatArray:
    """Return `sample_weight` times the weight of each row's class."""
    with np.errstate(divide="ignore"):
        class_weights = compute_class_weight(
            class_weight, classes=classes, y=classes[y], sample_weight=sample_weight
        )
    # "balanced" gives infinity to a class whose rows all have weight 0.
    weights = np.nan_to_num(class_weights, posinf=0)[y]
    if sample_weight is not None:
        weights *= sample_weight
    if weights.min() < 0 or not weights.any():
        raise TenfoldError(
            f"class_weight must be non-negative and not all zero, got {class_weight!r}"
        )
    return np.asarray(weights)
