"""RIPPER, a decision list that is learned one class at a time."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tenfold._utils.java_random import create_state, next_int, next_int32, shuffle_array
from tenfold._utils.validation import check_boolean, check_integer, check_real
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._common.base import PresortedClassifier
from tenfold.classifiers._common.holdout import check_holdout_parameters
from tenfold.classifiers._common.presorted import PresortedMatrix
from tenfold.classifiers._common.quicksort import sort_rows
from tenfold.classifiers._common.text import format_number
from tenfold.classifiers._rules.base import DecisionListClassifier
from tenfold.classifiers._rules.decision_list import (
    NO_CONDITIONS,
    Rule,
    count_first_rules,
    find_first_rules,
    pack_conditions,
)
from tenfold.classifiers._rules.description_length import Coding, count_conditions
from tenfold.classifiers._rules.ripper import RuleSetLearner
from tenfold.classifiers._rules.row_seed import hash_arff_row, quote_arff_name
from tenfold.classifiers._rules.rule_growing import make_growing_context
from tenfold.exceptions import TenfoldError

ARFF_DECIMAL_COUNT = 6


class JRip(DecisionListClassifier, PresortedClassifier):
    """RIPPER, as in WEKA's JRip. Printing a fitted model prints its rules.

    Rules are learned for each class from the rarest up, and the most frequent class is the default.
    A rule is grown on part of the rows and pruned on the rest; description length decides when to
    stop and which variant of a rule to keep. A missing value satisfies no condition. The
    probabilities are the class proportions of the training rows that the first matching rule took.
    A printed rule shows its class, the number of those rows and its errors.

    Parameters
    ----------
    min_positives : float, default=2
        Minimum number of growing rows of its class that a rule covers (WEKA's -N).
    optimizations : int, default=2
        Number of optimization passes over each class's rules (WEKA's -O).
    prune : bool, default=True
        Whether to prune and optimize the rules. False is WEKA's -P.
    check_error : bool, default=True
        Whether to reject a rule that is wrong on half its rows or more. False is WEKA's -E.
    folds : int, default=3
        Number of folds, of which one is used for pruning (WEKA's -F).
    seed : int, default=1
        Seed of Java's random generator, which assigns the folds (WEKA's -S).
    weka_quirks : bool, default=False
        Whether to add to `seed` the hash of one training row's ARFF text, as WEKA does. The rules
        are then WEKA's, and depend on the names of the levels and the classes.
    categorical_features, level_counts : array-like, optional
        The nominal columns and their numbers of levels, as in `C45`.
    level_names : mapping of int to sequence of str, optional
        Names of the levels of coded columns, by column index, for `weka_quirks` and printing.
    class_names : sequence of str, optional
        Names of `classes_`, for `weka_quirks` and printing. A Tenfold run sets both.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        Class labels.
    rules_ : list of Rule
        The conditions, the class weights and the class of each rule, in order.

    References
    ----------
    Cohen (1995). Fast effective rule induction. Twelfth International Conference on Machine
    Learning, 115-123.

    Examples
    --------
    >>> print(JRip().fit([[x] for x in range(30)], ["low"] * 9 + ["high"] * 21))
    (x0 <= 8) => class=low (9.0/0.0)
     => class=high (21.0/0.0)
    """

    def __init__(
        self,
        min_positives: float = 2,
        optimizations: int = 2,
        *,
        prune: bool = True,
        check_error: bool = True,
        folds: int = 3,
        seed: int = 1,
        weka_quirks: bool = False,
        categorical_features: ArrayLike | None = None,
        level_counts: ArrayLike | None = None,
        level_names: Mapping[int, Sequence[str]] | None = None,
        class_names: Sequence[str] | None = None,
    ) -> None:
        self.min_positives = min_positives
        self.optimizations = optimizations
        self.prune = prune
        self.check_error = check_error
        self.folds = folds
        self.seed = seed
        self.weka_quirks = weka_quirks
        self.categorical_features = categorical_features
        self.level_counts = level_counts
        self.level_names = level_names
        self.class_names = class_names

    def _check_parameters(self) -> None:
        check_real("min_positives", self.min_positives, minimum=0)
        check_integer("optimizations", self.optimizations, minimum=0)
        check_boolean("check_error", self.check_error)
        check_boolean("weka_quirks", self.weka_quirks)
        check_holdout_parameters(self.prune, self.folds, self.seed)

    def _fit_presorted(self, table: PresortedMatrix) -> None:
        self._check_names()
        random_state = self._create_random_state(table)
        class_counts = table.count_classes()
        class_order = _order_classes(class_counts, next_int32(random_state))
        class_ranks = class_order.argsort()[table.y]
        context = make_growing_context(table, self.min_positives)
        condition_count = count_conditions(table._replace(y=np.zeros_like(table.y)), context)
        rows = table.rows
        conditions: list[FloatArray] = []
        rule_classes: list[int] = []
        for rank, class_index in enumerate(class_order[:-1].tolist()):
            is_positive = (table.y == class_index).astype(np.intp)
            positives = float(is_positive[rows].sum())
            if not positives:
                continue
            fraction = class_counts[class_index] / class_counts[class_order[rank:]].sum()
            learner = RuleSetLearner(
                table=table.select_rows(rows)._replace(y=is_positive, n_classes=2),
                class_ranks=class_ranks,
                context=context,
                coding=Coding(
                    positives,
                    len(rows) - positives,
                    float(fraction),
                    condition_count,
                    bool(self.check_error),
                ),
                fold_count=int(self.folds) if self.prune else 0,
                random_state=random_state,
            )
            class_rules, rows = learner.learn_rules(self.optimizations)
            first_rules = find_first_rules(pack_conditions(class_rules), table.X, rows)
            rows = rows[first_rules == len(class_rules)]
            conditions += class_rules
            rule_classes += [class_index] * len(class_rules)
        packed = pack_conditions(conditions)
        counts = count_first_rules(packed, table.X, table.y, table.rows, table.n_classes)
        conditions.append(NO_CONDITIONS)
        rule_classes.append(int(class_order[-1]))
        self._store_rules(list(map(Rule, conditions, counts, rule_classes, strict=True)), 0.0)

    def _create_random_state(self, table: PresortedMatrix) -> IntArray:
        if not self.weka_quirks:
            return create_state(self.seed)
        row = table.rows[next_int(create_state(self.seed), len(table.rows))]
        fields = []
        for column, value in enumerate(table.X[row].tolist()):
            if math.isnan(value):
                fields.append("?")
            elif table.level_counts[column]:
                fields.append(quote_arff_name(self._get_level_name(column, int(value))))
            else:
                fields.append(format_number(value, ARFF_DECIMAL_COUNT))
        fields.append(quote_arff_name(self._get_class_name(int(table.y[row]))))
        return create_state(hash_arff_row(fields) + int(self.seed))

    def _check_names(self) -> None:
        if self.class_names is not None and len(self.class_names) != len(self.classes_):
            raise TenfoldError(
                f"class_names must have {len(self.classes_)} entries, not {len(self.class_names)}"
            )
        level_counts = dict(enumerate(self.level_counts_.tolist()))
        for column, names in (self.level_names or {}).items():
            if len(names) < level_counts.get(column, 0):
                raise TenfoldError(
                    f"level_names[{column}] must have {level_counts[column]} entries, "
                    f"not {len(names)}"
                )

    def _get_level_name(self, column: int, code: int) -> str:
        if self.level_names is not None and column in self.level_names:
            return str(self.level_names[column][code])
        return super()._get_level_name(column, code)

    def _get_class_name(self, class_index: int) -> str:
        return str((self.classes_ if self.class_names is None else self.class_names)[class_index])

    def _format_lines(self, feature_names: Sequence[str]) -> Iterator[str]:
        for rule in self.rules_:
            conditions = self._format_conditions(rule, feature_names)
            antecedent = " and ".join(f"({condition})" for condition in conditions)
            weight = rule.counts.sum()
            errors = weight - rule.counts[rule.class_index]
            label = self._get_class_name(rule.class_index)
            yield f"{antecedent} => class={label} ({weight}/{errors})"


def _order_classes(class_counts: FloatArray, seed: int) -> IntArray:
    """Return the classes from the rarest up, with ties in WEKA's random order."""
    shuffled = np.arange(len(class_counts))
    shuffle_array(create_state(seed), shuffled)
    order = shuffled.astype(np.int32)
    sort_rows(class_counts[shuffled], order)
    return order.astype(np.intp)
