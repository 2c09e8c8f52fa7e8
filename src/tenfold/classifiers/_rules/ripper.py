"""Induce and optimize RIPPER's rule set for one class against the rest."""

from dataclasses import dataclass

import numpy as np

from tenfold._utils.jit import compile_kernel
from tenfold.arrays import FloatArray, IntArray
from tenfold.classifiers._common.holdout import order_by_fold
from tenfold.classifiers._common.java_random import shuffle_array
from tenfold.classifiers._common.presorted import PresortedMatrix
from tenfold.classifiers._rules.decision_list import (
    NO_CONDITIONS,
    RuleConditions,
    count_first_rules,
    find_first_rules,
    pack_conditions,
)
from tenfold.classifiers._rules.description_length import (
    Coding,
    compute_added_bits,
    compute_error_bits,
    delete_rules,
    is_inaccurate,
)
from tenfold.classifiers._rules.rule_growing import (
    GrowingContext,
    grow_rule,
    prune_rule,
)

MAX_SURPLUS_BITS = 64  # over the shortest description so far
NO_LENGTHS = np.empty(0, np.intp)


@dataclass(frozen=True)
class RuleSetLearner:
    """Learns rules, as arrays of conditions, for the positive rows of a two-class `table`."""

    table: PresortedMatrix
    class_ranks: IntArray  # of each row of the whole table; the folds are stratified by them
    context: GrowingContext
    coding: Coding
    fold_count: int  # 0 turns pruning off
    random_state: IntArray

    def learn_rules(self, pass_count: int) -> tuple[list[FloatArray], IntArray]:
        """Return the rules after `pass_count` optimizations, and the rows in their next order."""
        rows = self.table.rows
        stratified_rows = self._stratify_rows(rows)
        rules = self._add_rules(stratified_rows, stratified_rows)
        if not (pass_count and self.fold_count):
            return rules, stratified_rows if rules else rows
        for _ in range(pass_count):
            rules = self._delete_rules(self._optimize_rules(rules))
        return rules, rows

    def _add_rules(self, rows: IntArray, stratified_rows: IntArray) -> list[FloatArray]:
        """Return new rules for `rows`, until no positives remain or a rule is rejected."""
        rules: list[FloatArray] = []
        bits = min_bits = compute_error_bits(self.coding, 0.0, 0.0)
        while True:
            growing_rows, pruning_rows = self._split_rows(stratified_rows)
            rule = self._fit_rule(NO_CONDITIONS, growing_rows, pruning_rows, by_accuracy=False)
            bits += self._compute_added_bits(rule, rows, np.zeros_like(rows), NO_LENGTHS)
            min_bits = min(min_bits, bits)
            uncovered_rows = self._remove_covered_rows(rule, rows)
            uncovered_positives = self._count_positives(uncovered_rows)
            positives = self._count_positives(rows) - uncovered_positives
            negatives = len(rows) - len(uncovered_rows) - positives
            if (
                bits > min_bits + MAX_SURPLUS_BITS
                or not positives
                or is_inaccurate(self.coding, float(positives), float(negatives))
            ):
                return rules
            rules.append(rule)
            if not uncovered_positives:
                return rules
            rows, stratified_rows = uncovered_rows, self._stratify_rows(uncovered_rows)

    def _optimize_rules(self, old_rules: list[FloatArray]) -> list[FloatArray]:
        """Return the best variant of each rule in turn, then rules for the positives left."""
        starts, conditions = pack_conditions(old_rules)
        rules: list[FloatArray] = []
        rows = self.table.rows
        stratified_rows = self._stratify_rows(rows)
        for index, rule in enumerate(old_rules):
            if len(self._remove_covered_rows(rule, rows)) == len(rows):
                rules.append(rule)
                stratified_rows = self._stratify_rows(stratified_rows)
                continue
            later_rules = RuleConditions(starts[index + 1 :], conditions)
            rules.append(self._select_variant(rule, stratified_rows, later_rules))
            rows = self._remove_covered_rows(rules[-1], rows)
            if not self._count_positives(rows):
                return rules
            stratified_rows = self._stratify_rows(rows)
        return rules + self._add_rules(rows, stratified_rows)

    def _select_variant(
        self, rule: FloatArray, stratified_rows: IntArray, later_rules: RuleConditions
    ) -> FloatArray:
        """Return `rule`, its revision or its replacement, whichever first adds fewest bits."""
        lengths = later_rules.starts[1:] - later_rules.starts[:-1]
        successors = find_first_rules(later_rules, self.table.X, stratified_rows)
        growing_rows, pruning_rows = self._split_rows(stratified_rows)
        pruning_rows = pruning_rows[successors[len(growing_rows) :] == len(lengths)]
        revision, replacement = (
            self._fit_rule(start, growing_rows, pruning_rows, by_accuracy=True)
            for start in (rule, NO_CONDITIONS)
        )
        old_bits, revision_bits, replacement_bits = (
            self._compute_added_bits(variant, stratified_rows, successors, lengths)
            for variant in (rule, revision, replacement)
        )
        if old_bits <= revision_bits and old_bits <= replacement_bits:
            return rule
        return revision if revision_bits <= replacement_bits else replacement

    def _delete_rules(self, rules: list[FloatArray]) -> list[FloatArray]:
        """Return `rules` without those that save no bits, checked from the last to the first."""
        packed, table = pack_conditions(rules), self.table
        counts = count_first_rules(packed, table.X, table.y, table.rows, 2)
        candidates = np.arange(len(rules) - 1, -1, -1)
        _, deleted = delete_rules(self.coding, counts, np.diff(packed.starts), candidates)
        return [rule for index, rule in enumerate(rules) if index not in deleted]

    def _fit_rule(
        self, start: FloatArray, growing_rows: IntArray, pruning_rows: IntArray, by_accuracy: bool
    ) -> FloatArray:
        rule = grow_rule(start, self.table, growing_rows, self.context)
        return prune_rule(rule, self.table.X, self.table.y, pruning_rows, by_accuracy)

    def _compute_added_bits(
        self, rule: FloatArray, rows: IntArray, successors: IntArray, lengths: IntArray
    ) -> float:
        table = self.table
        return compute_added_bits(rule, self.coding, table.X, table.y, rows, successors, lengths)

    def _remove_covered_rows(self, rule: FloatArray, rows: IntArray) -> IntArray:
        packed = RuleConditions(np.array([0, len(rule)]), rule)
        return rows.compress(find_first_rules(packed, self.table.X, rows) == 1)

    def _count_positives(self, rows: IntArray) -> int:
        return int(np.count_nonzero(self.table.y[rows]))

    def _stratify_rows(self, rows: IntArray) -> IntArray:
        if not self.fold_count:
            return rows
        return _shuffle_into_folds(rows, self.class_ranks, self.fold_count, self.random_state)

    def _split_rows(self, stratified_rows: IntArray) -> tuple[IntArray, IntArray]:
        """Return the rows for growing and, about one fold of them, the rows for pruning."""
        end = len(stratified_rows)
        if self.fold_count:
            end = end * (self.fold_count - 1) // self.fold_count
        return stratified_rows[:end], stratified_rows[end:]


@compile_kernel()
def _shuffle_into_folds(
    rows: IntArray, class_ranks: IntArray, fold_count: int, random_state: IntArray
) -> IntArray:
    """Shuffle the rows of each class in turn, and return them fold by fold."""
    order, length, rank = np.empty(len(rows), np.intp), 0, 0
    while length < len(rows):
        start = length
        for row in rows:
            if class_ranks[row] == rank:
                order[length] = row
                length += 1
        shuffle_array(random_state, order[start:length])
        rank += 1
    return order_by_fold(order, fold_count)
