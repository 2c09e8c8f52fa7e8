"""Assign each column of a table its role, and build the Dataset."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tenfold._utils.text import format_count, format_quoted
from tenfold.arrays import FloatArray, IntArray
from tenfold.data._dataset import Dataset
from tenfold.data._raw_table import RawColumn, RawTable, concatenate_columns
from tenfold.data._source_format import SourceFormat
from tenfold.data._source_schema import SourceSchema
from tenfold.data._spec import DatasetSpec
from tenfold.data._subgroups import SubgroupColumn
from tenfold.data._value_parsing import MISSING_VALUE_TOKENS, normalize_label
from tenfold.data.leakage import LABEL_COPY_CHECK, check_label_copies, check_subject_columns
from tenfold.data.schema._categories import WithNotes, mask_levels, sort_levels
from tenfold.data.schema._features import (
    apply_missing_codes,
    convert_to_nominal,
    find_unit,
    normalize_categories,
    parse_text_column,
)
from tenfold.data.schema._groups import (
    build_declared_groups,
    describe_ungrouped_repeats,
    infer_groups,
)
from tenfold.data.schema._identifiers import (
    IDENTIFIER_CHECK,
    find_text_exclusion_reason,
    has_identifier_name,
    has_many_levels,
    identifies_subjects,
)
from tenfold.data.schema._labels import parse_labels
from tenfold.data.schema._positive_class import select_positive_class
from tenfold.data.schema._roles import RoleIndices
from tenfold.data.schema._row_counters import find_row_counters
from tenfold.data.schema._source_columns import copy_column, copy_excluded_column, describe_feature
from tenfold.data.schema._subgroup_columns import encode_subgroup_column
from tenfold.data.schema._target import select_target
from tenfold.data.schema._times import rank_times
from tenfold.data.schema._value_checks import check_finite_values, check_sentinel_values
from tenfold.exceptions import TenfoldError

BLOCK_CELL_COUNT = 1 << 17

# Columns by their index in the table.
type Columns = Mapping[int, RawColumn]


def build_dataset(table: RawTable, spec: DatasetSpec) -> Dataset:
    """Build the Dataset that `spec` describes, and run the leak checks on it."""
    return DatasetBuilder(table, spec).build_dataset()


class DatasetBuilder:
    """Builds one Dataset and collects its notes. The input table is not modified.

    The constructor selects the target, and restricts `table` to the labeled rows.
    """

    def __init__(self, table: RawTable, spec: DatasetSpec) -> None:
        self.spec = spec
        self.notes = list(table.notes)
        self.roles = RoleIndices.from_roles(spec.roles, table)
        self.target_index = self._collect_notes(
            select_target(table, self.roles, has_classes=bool(spec.roles.classes))
        )
        target = table.columns[self.target_index]
        if spec.roles.target is None and table.target is not None:
            self.notes.append(f"The target is '{target.name}', as the source says.")
        missing_codes = self.roles.get_missing_codes(self.target_index, is_target=True)
        labels = self._collect_notes(parse_labels(target, spec.roles.classes, missing_codes))
        self.row_indices = np.flatnonzero(labels.values >= 0)
        self.labels = labels.take(self.row_indices)
        self.table = table
        self.identifiers: list[RawColumn] = []
        if unlabeled_count := table.row_count - len(self.row_indices):
            self.notes.append(f"Left out {format_count(unlabeled_count, 'unlabelled row')}.")
            self.table = table.take(self.row_indices)

    def build_dataset(self) -> Dataset:
        candidates = self._select_candidates()
        parsed, identifiers = self._separate_identifiers(candidates)
        features = self._finalize_features(parsed)
        columns = list(features.values())
        names = tuple(column.name for column in columns)
        X = self._build_matrix(columns)
        self.identifiers = [*identifiers, *self._find_excluded_identifiers()]
        group_column = None if self.roles.group is None else self.table.columns[self.roles.group]
        groups = self._collect_notes(self.build_groups(self.identifiers, group_column))
        positive = self._collect_notes(select_positive_class(self.labels, self.spec.roles.positive))
        leak_reasons = self.spec.source.pinned.leaky if self.spec.source.pinned else {}
        dataset = Dataset(
            name=self.spec.name,
            X=X,
            y=self.labels.values,
            rows=self.row_indices,
            features=names,
            classes=tuple(self.labels.level_names),
            levels={
                index: tuple(column.levels)
                for index, column in enumerate(columns)
                if column.levels is not None
            },
            positive=positive,
            groups=groups,
            test_fold=self._build_test_fold(),
            leaks=tuple(reason for name, reason in leak_reasons.items() if name in names),
            notes=tuple(self.notes),
            citation=self.spec.citation,
            max_gib=self.spec.read.max_gib,
            source_format=self._build_source_format(candidates, features),
            source_matrix=X,
            subgroups=self._build_subgroups(),
            source_schema=self._build_source_schema(candidates, features),
            times=self.build_times(self.table),
            splits=self.table.splits if self.roles.fold is None else None,
        )
        return replace(dataset, checks=self._run_checks(dataset, list(features)))

    def build_groups(
        self, identifiers: Sequence[RawColumn], group_column: RawColumn | None
    ) -> WithNotes[IntArray | None]:
        """Return the codes of the declared `group_column`, or else those of `identifiers`."""
        if group_column is not None:
            return build_declared_groups(group_column, identifiers)
        if self.spec.roles.group is False:
            return None, describe_ungrouped_repeats(identifiers)
        return infer_groups(identifiers)

    def build_times(self, *tables: RawTable) -> IntArray | None:
        """Rank the times of the rows of all `tables`, which have the same columns."""
        index = self.roles.time
        if index is None:
            return None
        column = concatenate_columns([table.columns[index] for table in tables])
        return rank_times(apply_missing_codes(column, self.roles.get_missing_codes(index))[0])

    def _build_subgroups(self) -> tuple[SubgroupColumn, ...]:
        columns = self.table.columns
        if self.target_index in self.roles.subgroups:
            raise TenfoldError(
                f"subgroups lists '{columns[self.target_index].name}', which is the target"
            )
        return tuple(
            encode_subgroup_column(columns[index], index, self.roles, self.row_indices)
            for index in self.roles.subgroups
        )

    def _collect_notes[T](self, result: WithNotes[T]) -> T:
        value, notes = result
        self.notes += notes
        return value

    def _select_candidates(self) -> Columns:
        """Return the columns that no declaration excludes, with missing-value codes applied."""
        ignored_indices = sorted(self.roles.ignored - self.roles.keep - {self.target_index})
        if ignored_indices:
            names = format_quoted(self.table.columns[index].name for index in ignored_indices)
            self.notes.append(
                f"Left out {names}, as the source says; list a column in keep to use it."
            )
        excluded_indices = self.roles.excluded | {self.target_index}
        candidates = {}
        for index, column in enumerate(self.table.columns):
            if index in excluded_indices:
                continue
            candidates[index] = column
            if self.roles.missing_codes and (codes := self.roles.get_missing_codes(index)):
                candidates[index] = self._collect_notes(apply_missing_codes(column, codes))
        return candidates

    def _separate_identifiers(self, candidates: Columns) -> tuple[Columns, list[RawColumn]]:
        """Parse the candidates. Return those that can be features, and the identifiers."""
        matrix = self.table.matrix
        if matrix is not None and matrix.shape[0] == matrix.shape[1]:
            exempt_indices = frozenset(candidates)  # A precomputed kernel needs every column.
        else:
            exempt_indices = self.roles.keep | self.roles.nominal
        parsed, reasons, numeric = {}, {}, {}
        for index, column in candidates.items():
            if index in exempt_indices:
                parsed[index] = self._parse_column(index, column)
            elif has_identifier_name(column):
                parsed[index], reasons[index] = column, "its name marks an identifier"
            else:
                parsed[index] = self._parse_column(index, column)
                if parsed[index].levels is None:
                    numeric[index] = parsed[index]
                elif reason := find_text_exclusion_reason(parsed[index], self.labels.values):
                    reasons[index] = reason
        reasons |= find_row_counters(
            numeric,
            self.labels.values,
            first_index=next((index for index in parsed if index not in reasons), 0),
            has_row_names=self.table.has_row_names,
        )
        identifiers = []
        for index, reason in sorted(reasons.items()):
            identifiers.append(parsed.pop(index))
            self.notes.append(
                f"Left out '{identifiers[-1].name}': {reason}. "
                "List it in keep to use it as a feature."
            )
        return parsed, identifiers

    def _parse_column(self, index: int, column: RawColumn) -> RawColumn:
        if index in self.roles.nominal:
            return convert_to_nominal(column)
        if column.levels is None or column.declared:
            return column
        return self._collect_notes(
            parse_text_column(
                column,
                self.row_indices,
                inferred_decimal=self.table.decimal,
                declared_decimal=self.spec.read.decimal,
            )
        )

    def _finalize_features(self, parsed: Columns) -> Columns:
        """Remove the empty columns, and normalize the levels of undeclared text columns."""
        features, empty_names = {}, []
        for index, column in parsed.items():
            if _is_empty(column):
                empty_names.append(column.name)
            elif column.levels is None or column.declared or index in self.roles.nominal:
                features[index] = column
            else:
                features[index] = self._collect_notes(normalize_categories(column))
                if index not in self.roles.keep and has_many_levels(column):
                    self.notes.append(
                        f"'{column.name}' is a nominal feature with "
                        f"{len(column.level_names):,} levels; "
                        "set group to it if it identifies subjects."
                    )
        if empty_names:
            self.notes.append(
                f"Left out {format_quoted(empty_names)}, where every value is missing."
            )
        if not features:
            message = " ".join(["no column is left to be a feature.", *self.notes[-1:]])
            raise TenfoldError(message.rstrip("."))
        return features

    def _build_matrix(self, features: Sequence[RawColumn]) -> FloatArray:
        """Return a read-only view of the user's array if it is unchanged, or else a new matrix."""
        matrix = self.table.matrix
        if matrix is not None and matrix.shape[1] == len(features):
            pairs = zip(features, self.table.columns, strict=False)
            if all(feature is original for feature, original in pairs):
                X = np.ascontiguousarray(matrix, dtype=np.float64).view()
                X.flags.writeable = False
                return X
        return _stack_columns([feature.to_floats() for feature in features])

    def _find_excluded_identifiers(self) -> list[RawColumn]:
        # Excluding an identifier, or making it the index, does not make its rows independent.
        columns, y = self.table.columns, self.labels.values
        identifiers = []
        for index in sorted((self.roles.drop | self.roles.ignored) - self.roles.keep):
            if index in self.roles.drop:
                is_identifier = has_identifier_name(columns[index])
            else:
                is_identifier = index != self.target_index and identifies_subjects(
                    columns[index], y
                )
            if is_identifier:
                identifiers.append(columns[index])
        identifiers += [level for level in self.table.row_labels if identifies_subjects(level, y)]
        return identifiers

    def _build_test_fold(self) -> IntArray | None:
        """Encode the fold column. A missing value, -1 or train marks a row that is never tested."""
        if self.roles.fold is None:
            splits = self.table.splits
            return self.table.test_fold if splits is None else splits.first_test_fold
        column = self.table.columns[self.roles.fold].to_categorical()
        column = sort_levels(
            mask_levels(
                column, [*MISSING_VALUE_TOKENS, "-1", "train", "training"]
            ).remove_unused_levels()
        )
        if not column.level_names:
            raise TenfoldError(f"the fold column '{column.name}' marks no row to be tested")
        return column.values

    def _build_source_format(self, candidates: Columns, features: Columns) -> SourceFormat:
        originals, source_format = self.table.columns, self.table.source_format
        source_columns = {}
        for feature_index, (index, feature) in enumerate(features.items()):
            is_nominal = index in self.roles.nominal
            if source := describe_feature(
                originals[index], candidates[index], feature, is_nominal=is_nominal
            ):
                source_columns[feature_index] = source
        excluded_columns = {
            position: copy_excluded_column(originals[index])
            for position, index in enumerate(candidates)
            if index not in features and source_format.container != "file"
        }
        return replace(source_format, columns=source_columns, excluded_columns=excluded_columns)

    def _build_source_schema(self, candidates: Columns, features: Columns) -> SourceSchema:
        target, class_values = self.table.columns[self.target_index], {}
        if self.table.source_format.container != "file":
            first_rows = np.unique(self.labels.values, return_index=True)[1]
            examples = copy_column(target.take(first_rows)).values
            for value in () if examples is None else examples.tolist():
                class_values[normalize_label(value)] = value
        return SourceSchema(
            column_names=tuple(self.table.names),
            target_name=target.name,
            missing_codes={
                column.name: self.roles.get_missing_codes(index)
                for index, column in (features.items() if self.roles.missing_codes else ())
            },
            units={
                column.name: unit
                for index, column in features.items()
                if column.levels is None
                and candidates[index].levels is not None
                and (unit := find_unit(candidates[index].remove_unused_levels()))
            },
            class_values=class_values,
            decimal=self.spec.read.decimal or self.table.decimal,
        )

    def _run_checks(self, dataset: Dataset, column_indices: Sequence[int]) -> tuple[str, ...]:
        """Check the values and look for leaks. Return the description of each leak check run."""
        feature_indices = {index: position for position, index in enumerate(column_indices)}
        exempt = {feature_indices[index] for index in feature_indices.keys() & self.roles.keep}
        nominal = {feature_indices[index] for index in feature_indices.keys() & self.roles.nominal}
        missing_value_indices = check_finite_values(dataset)
        check_sentinel_values(dataset, exempt)
        has_enough_rows = check_label_copies(dataset, missing_value_indices, exempt)
        check_subject_columns(dataset, exempt | nominal)
        return (IDENTIFIER_CHECK, LABEL_COPY_CHECK) if has_enough_rows else (IDENTIFIER_CHECK,)


def _is_empty(column: RawColumn) -> bool:
    if column.levels is not None:
        return not column.levels
    first_value = column.values[0]
    is_first_nan = first_value != first_value  # Only NaN differs from itself.
    return bool(is_first_nan and column.get_missing_mask().all())


def _stack_columns(columns: Sequence[NDArray[Any]]) -> FloatArray:
    """Build a C-ordered matrix in blocks that fit in the CPU cache."""
    X = np.empty((len(columns[0]), len(columns)))
    block_height = max(2048, BLOCK_CELL_COUNT // len(columns))
    block_width = max(1, BLOCK_CELL_COUNT // min(block_height, len(X)))
    for top in range(0, len(X), block_height):
        rows = slice(top, top + block_height)
        for left in range(0, len(columns), block_width):
            block = [column[rows] for column in columns[left : left + block_width]]
            X[rows, left : left + block_width] = np.array(block, dtype=np.float64).T
    return X
