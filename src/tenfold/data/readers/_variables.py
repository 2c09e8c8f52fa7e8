"""Build a table from the named variables of a MATLAB, NumPy or R file.

A variable is a NumPy array, a SciPy sparse array, a DataFrame or a Series. None stands for one
that the format's library cannot read.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import pandas as pd

from tenfold._utils.names import make_unique_name
from tenfold._utils.text import format_quoted
from tenfold.data._raw_table import RawColumn, RawTable, check_table_size, select_index
from tenfold.data._value_parsing import normalize_label
from tenfold.data.readers._in_memory import convert_stored_frame, convert_values
from tenfold.exceptions import TenfoldError
lazy from tenfold.data._spec import ColumnRoles, ReadOptions

type Variables = Mapping[str, Any]

_FEATURES_NAME = re.compile(r"x|data|fea|feats?|features?|inputs?|samples|instances|images")
_LABELS_NAME = re.compile(r"y|gnd|gt|lab|(class|true)?labels?|targets?|class(es)?|outcome")
_COLUMN_NAMES_NAME = re.compile(r"(feature|col(umn)?|var(iable)?|attribute|gene)(s|names)")
# The part of a variable's name that marks its subset, as in X_train, testLabels or Xte.
_SUBSET_MARKERS = (
    re.compile(r"(?i)train(ing)?|(?<![a-z])(?:([xy]))?trn?(?![a-z])"),
    re.compile(r"(?i)test(ing)?|(?<![a-z])(?:([xy]))?(?:te|ts|tst)(?![a-z])"),
)
# A matrix is auxiliary if another has at least this many times its cells.
_AUXILIARY_SIZE_RATIO = 10


@dataclass(frozen=True)
class _Samples:
    """A matrix with a row for each sample, and its labels unless they are one of its columns."""

    matrix: Any
    labels: Any
    variable_names: Sequence[str]
    notes: Sequence[str] = ()


def build_table_from_variables(
    variables: Variables, options: ReadOptions, roles: ColumnRoles, unreadable_advice: str
) -> RawTable:
    """Select the features and the labels. `sheet` names the former, and `target` the latter.

    `unreadable_advice` is added to the error if the data may be in an unreadable variable.
    """
    subsets = [variables] if options.sheet is not None else _split_subsets(variables)
    samples = [_select_samples(subset, options, roles, unreadable_advice) for subset in subsets]
    row_counts = [subset.matrix.shape[0] for subset in samples]
    check_table_size(8 * sum(row_counts) * samples[0].matrix.shape[1], options.max_gib)
    _check_same_columns(samples)
    matrix = _concatenate_rows([subset.matrix for subset in samples])
    columns = _convert_matrix(matrix, variables)
    target = None
    if samples[0].labels is not None:
        target = make_unique_name(samples[0].variable_names[1], {column.name for column in columns})
        columns.append(
            convert_values(target, _concatenate_rows([subset.labels for subset in samples]))
        )
    used_names = [name for subset in samples for name in subset.variable_names]
    notes = list(samples[0].notes)
    if other_names := [name for name in variables if name not in used_names]:
        notes.append(
            f"Read {format_quoted(used_names)}, not {format_quoted(other_names)}; "
            "set sheet and target to choose."
        )
    return RawTable(
        tuple(columns),
        notes=tuple(notes),
        target=target,
        decimal=".",
        matrix=matrix if isinstance(matrix, np.ndarray) and matrix.dtype.kind in "fiub" else None,
        test_fold=np.repeat([-1, 0], row_counts) if len(samples) == 2 else None,
    )


def _split_subsets(variables: Variables) -> list[Variables]:
    """Return the training and the test variables if both have a matrix, or else all variables."""
    subsets: list[Variables] = [
        {name: value for name, value in variables.items() if marker.search(name)}
        for marker in _SUBSET_MARKERS
    ]
    if all(any(map(_is_matrix, subset.values())) for subset in subsets):
        return subsets
    return [variables]


def _select_samples(
    variables: Variables, options: ReadOptions, roles: ColumnRoles, unreadable_advice: str
) -> _Samples:
    matrices = {name: value for name, value in variables.items() if _is_matrix(value)}
    matrix_name = _select_matrix_name(matrices, options) if matrices else None
    labels_name = matrix_name and _select_labels_name(variables, matrix_name, roles)
    if labels_name is None or variables[labels_name] is None:
        unreadable_names = [name for name, value in variables.items() if value is None]
        if unreadable_names and not hasattr(variables.get(matrix_name or ""), "columns"):
            raise TenfoldError(
                f"{format_quoted(unreadable_names)} cannot be read; {unreadable_advice}"
            )
    if matrix_name is None:
        raise TenfoldError("the file contains no matrix or data frame")
    matrix = variables[matrix_name]
    if labels_name is None:
        if matrix.ndim > 2:
            raise TenfoldError(f"'{matrix_name}' has {matrix.ndim} dimensions, and no labels")
        return _Samples(matrix, None, [matrix_name])
    labels = _convert_labels(labels_name, variables[labels_name], matrix)
    notes = []
    if len(labels) != matrix.shape[0]:
        if len(labels) != matrix.shape[-1]:
            raise TenfoldError(
                f"'{labels_name}' has {len(labels)} labels, "
                f"but the shape of '{matrix_name}' is {matrix.shape}"
            )
        matrix = matrix.T
        notes.append(f"Transposed '{matrix_name}', since it has a column for each label.")
    elif matrix.shape == (len(labels), len(labels)):
        notes.append(f"'{matrix_name}' is square; its rows were read as the samples.")
    if matrix.ndim > 2:
        matrix = matrix.reshape(len(labels), -1)
    return _Samples(matrix, labels, [matrix_name, labels_name], notes)


def _select_matrix_name(matrices: Variables, options: ReadOptions) -> str:
    names = list(matrices)
    if options.sheet is not None:
        return names[select_index("variable", options.sheet, names)]
    names = [name for name in names if not _has_name(name, _LABELS_NAME)] or names
    names = [name for name in names if _has_name(name, _FEATURES_NAME)] or names
    sizes = {name: math.prod(matrices[name].shape) for name in names}
    max_size = max(sizes.values())
    names = [name for name in names if _AUXILIARY_SIZE_RATIO * sizes[name] > max_size]
    if len(names) > 1:
        raise TenfoldError(
            f"each of {format_quoted(names)} could be the table; set sheet to one of them"
        )
    return names[0]


def _select_labels_name(variables: Variables, matrix_name: str, roles: ColumnRoles) -> str | None:
    """Return None if the labels must be a column of the matrix."""
    matrix = variables[matrix_name]
    others = {name: value for name, value in variables.items() if name != matrix_name}
    if roles.target is not None and roles.target in getattr(matrix, "columns", ()):
        return None
    if roles.target in others:
        return str(roles.target)
    # A data frame usually contains its labels, so only a labels' name overrides that.
    is_frame = hasattr(matrix, "columns") and not _has_name(matrix_name, _FEATURES_NAME)
    lengths = matrix.shape[:1] if is_frame else (matrix.shape[0], matrix.shape[-1])
    labels_names = [name for name in others if _has_name(name, _LABELS_NAME)]
    for candidates in (labels_names, [] if is_frame else list(others)):
        for length in lengths:
            names = [
                name
                for name in candidates
                if others[name] is not None
                and length in others[name].shape
                and (name in labels_names or _has_repeated_values(others[name]))
            ]
            if len(names) > 1:
                raise TenfoldError(
                    f"each of {format_quoted(names)} could be the target; set target to one of them"
                )
            if names:
                return names[0]
        if labels_names and not is_frame:
            return labels_names[0]  # The caller reports why it is unusable.
    return None


def _convert_labels(name: str, labels: Any, matrix: Any) -> Any:
    """Return a vector. One-hot rows become class numbers from 1."""
    if labels.ndim == 1 and not hasattr(labels, "toarray"):
        return labels
    labels = labels.toarray() if hasattr(labels, "toarray") else np.asarray(labels)
    if not _is_matrix(labels):
        return labels.ravel()
    if labels.ndim == 2 and labels.dtype.kind in "fiub":
        for oriented_labels in (labels, labels.T):
            is_member = oriented_labels == 1
            if len(is_member) in matrix.shape and (is_member.sum(axis=1) == 1).all():
                return is_member.argmax(axis=1) + 1
    raise TenfoldError(f"'{name}' has the shape {labels.shape}, not one label for each row")


def _check_same_columns(samples: Sequence[_Samples]) -> None:
    if len(samples) == 1:
        return
    signatures = {
        (
            subset.labels is None,
            subset.matrix.shape[1],
            frozenset(getattr(subset.matrix, "columns", ())),
        )
        for subset in samples
    }
    if len(signatures) > 1:
        names = format_quoted(subset.variable_names[0] for subset in samples)
        raise TenfoldError(f"{names} differ in their columns or labels; set sheet to one of them")


def _concatenate_rows(arrays: Sequence[Any]) -> Any:
    arrays = [array.toarray() if hasattr(array, "toarray") else array for array in arrays]
    if len(arrays) == 1:
        return arrays[0]
    if all(hasattr(array, "iloc") for array in arrays):
        return pd.concat(arrays, ignore_index=True)
    return np.concatenate(arrays)


def _convert_matrix(matrix: Any, variables: Variables) -> list[RawColumn]:
    if hasattr(matrix, "columns"):
        return convert_stored_frame(matrix)
    names = [f"column_{index + 1}" for index in range(matrix.shape[1])]
    for name, value in variables.items():
        if _has_name(name, _COLUMN_NAMES_NAME) and np.shape(value) == (len(names),):
            stored_names = [normalize_label(item) for item in value]
            if all(stored_names) and len(set(stored_names)) == len(names):
                names = stored_names
    convert = RawColumn if matrix.dtype.kind in "fiub" else convert_values
    return list(map(convert, names, matrix.T, strict=True))


def _has_name(name: str, pattern: re.Pattern[str]) -> bool:
    """Match the last component of `name`, ignoring case, underscores and a subset marker."""
    for marker in _SUBSET_MARKERS:
        name = marker.sub(r"\2", name)
    component = name.strip(".").rpartition(".")[2]
    return pattern.fullmatch(component.lower().replace("_", "")) is not None


def _is_matrix(value: Any) -> bool:
    return value is not None and sum(length > 1 for length in value.shape) > 1


def _has_repeated_values(value: Any) -> bool:
    if _is_matrix(value) or hasattr(value, "toarray"):
        return False
    values = np.ravel(value).tolist()
    return 1 < len(set(values)) <= len(values) / 2
