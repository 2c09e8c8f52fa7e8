"""Build a dataset from a training table, and append the rows of a test table to it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tenfold._utils.text import format_count
from tenfold.arrays import IntArray
from tenfold.data._dataset import Dataset
from tenfold.data._raw_table import RawColumn, RawTable, concatenate_columns
from tenfold.data._source_format import SourceFormat
from tenfold.data._spec import DatasetSpec
from tenfold.data.schema._alignment import align_columns, encode_features, encode_labels
from tenfold.data.schema._builder import DatasetBuilder
from tenfold.data.schema._categories import WithNotes
from tenfold.data.schema._features import apply_missing_codes
from tenfold.data.schema._source_columns import can_restore_values
from tenfold.data.schema._subgroup_columns import encode_subgroup_column
from tenfold.data.schema._value_checks import check_finite_values
from tenfold.exceptions import TenfoldError, prefix_errors


def build_train_test_dataset(training: RawTable, test: RawTable, spec: DatasetSpec) -> Dataset:
    """Roles, types, levels, class order and the positive class come from `training` alone."""
    if spec.roles.fold is not None:
        raise TenfoldError("fold and test_file both define a split; set only one of them")
    builder = DatasetBuilder(training, spec)
    dataset = builder.build_dataset()
    with prefix_errors(f"the test file {spec.source.test_file}"):
        (test_set, test_table), notes = _encode_test_table(test, builder, dataset)
        check_finite_values(test_set)
        groups = _build_groups(builder, test_table.columns, dataset.groups)
        times = builder.build_times(builder.table, test_table)
    X = np.concatenate([dataset.X, test_set.X])
    rows = np.concatenate([dataset.rows, training.row_count + test_set.rows])
    subgroups = tuple(
        encode_subgroup_column(
            concatenate_columns([builder.table.columns[index], test_table.columns[index]]),
            index,
            builder.roles,
            rows,
        )
        for index in builder.roles.subgroups
    )
    return replace(
        dataset,
        X=X,
        y=np.concatenate([dataset.y, test_set.y]),
        rows=rows,
        subgroups=subgroups,
        classes=test_set.classes,
        positive=dataset.positive if len(test_set.classes) == 2 else None,
        groups=groups,
        times=times,
        test_fold=np.repeat([-1, 0], [len(dataset.y), len(test_set.y)]),
        splits=None,
        notes=(*dataset.notes, *(f"Test file: {note}" for note in (*test.notes, *notes))),
        source_format=SourceFormat(
            columns={
                index: column
                for index, column in dataset.source_format.columns.items()
                if can_restore_values(column, test_set.X[:, index])
            }
        ),
        source_matrix=X,
    )


def _encode_test_table(
    table: RawTable, builder: DatasetBuilder, dataset: Dataset
) -> WithNotes[tuple[Dataset, RawTable]]:
    """Return the labeled rows as a dataset, and as a table with the training table's columns."""
    roles, names, target_index = builder.roles, builder.table.names, builder.target_index
    required_names = [*dataset.features, names[target_index]]
    required_names += [names[i] for i in roles.subgroups if names[i] not in required_names]
    required_names += [names[index] for index in (roles.group, roles.time) if index is not None]
    table, notes = align_columns(table, names, required_names)

    def mask_missing_codes(index: int) -> RawColumn:
        codes = roles.get_missing_codes(index, is_target=index == target_index)
        column = table.columns[index]
        return apply_missing_codes(column, codes)[0] if codes else column

    labels, label_notes = encode_labels(
        mask_missing_codes(target_index), dataset.classes, builder.spec.roles.classes
    )
    row_indices = np.flatnonzero(labels.values >= 0)
    if unlabeled_count := table.row_count - len(row_indices):
        notes.append(f"Left out {format_count(unlabeled_count, 'unlabelled row')}.")
        table = table.take(row_indices)
    index_by_name = {name: index for index, name in enumerate(names)}
    X, feature_notes = encode_features(
        [mask_missing_codes(index_by_name[name]) for name in dataset.features],
        dataset,
        builder.spec.read.decimal or table.decimal or builder.table.decimal,
    )
    test_set = Dataset(
        dataset.name,
        X,
        labels.values[row_indices],
        row_indices,
        dataset.features,
        tuple(labels.level_names),
    )
    return (test_set, table), [*notes, *label_notes, *feature_notes]


def _build_groups(
    builder: DatasetBuilder, test_columns: Sequence[RawColumn], training_groups: IntArray | None
) -> IntArray | None:
    """Group the rows of both tables, so that a subject who is in both is reported as a leak."""
    identifiers = {column.name for column in builder.identifiers}
    pairs = list(zip(builder.table.columns, test_columns, strict=True))
    groups, _ = builder.build_groups(
        [
            concatenate_columns(pair)
            for pair in pairs
            if pair[0].name in identifiers and not all(map(_is_row_counter, pair))
        ],
        None if builder.roles.group is None else concatenate_columns(pairs[builder.roles.group]),
    )
    if groups is None and training_groups is not None:
        new_groups = training_groups.max() + 1 + np.arange(len(test_columns[0].values))
        return np.concatenate([training_groups, new_groups])
    return groups


def _is_row_counter(column: RawColumn) -> bool:
    """Return whether `column` numbers its own file's rows, so that it identifies no subject."""
    values = column.values
    is_increasing = column.levels is None and bool((values[1:] > values[:-1]).all())
    return is_increasing and values[0] in (0, 1) and values[-1] <= 1.1 * len(values)
