"""Select the target column, and check that it holds classes."""

import numpy as np

from tenfold._utils.names import split_words
from tenfold._utils.text import format_quoted
from tenfold.data._raw_table import RawColumn, RawTable
from tenfold.data._value_parsing import is_missing_token, parse_number
from tenfold.data.schema._categories import WithNotes
from tenfold.data.schema._identifiers import has_identifier_name
from tenfold.data.schema._roles import RoleIndices
from tenfold.exceptions import TenfoldError

MANY_CLASSES = 20
_TARGET_WORDS = frozenset(
    {"class", "classes", "classification", "classlabel", "clase", "classe", "klasse"}
    | {"target", "targets", "label", "labels", "outcome", "diagnosis", "species"}
)
# Words that can accompany a target word, as in "binaryClass" or "target_variable".
_QUALIFIER_WORDS = frozenset({"binary", "true", "variable", "var", "attribute", "name", "y"})
# These name a feature as often as they name the target.
_AMBIGUOUS_NAMES = frozenset({"status", "response", "result"})


def select_target(table: RawTable, roles: RoleIndices, *, has_classes: bool) -> WithNotes[int]:
    """Return the index of the declared target, or else infer it.

    If `has_classes`, the config lists the labels, so the values need not look like classes.
    """
    if roles.target is None:
        index, notes = _infer_target(table, roles, has_classes)
    else:
        index, notes = roles.target, []
    if index in (roles.group, roles.fold, roles.time) or index in roles.drop:
        raise TenfoldError(
            f"'{table.names[index]}' is the target, so it cannot be in drop, group, fold or time"
        )
    if not has_classes:
        _check_target(table, index, is_inferred=roles.target is None)
    return index, notes


def _infer_target(table: RawTable, roles: RoleIndices, has_classes: bool) -> WithNotes[int]:
    """Prefer the one column with a target's name, and otherwise the last column."""
    last_index = len(table.columns) - 1
    unavailable = roles.excluded | roles.keep
    named_indices, ambiguous_indices = [], []
    for index, column in enumerate(table.columns):
        if index in unavailable:
            continue
        if _has_target_name(column):
            named_indices.append(index)
        elif column.name.lower() in _AMBIGUOUS_NAMES:
            ambiguous_indices.append(index)
        elif column.name.lower() == "y" and _contains_classes(column) and not _has_x_column(table):
            named_indices.append(index)
    # A continuous "target" is still the target, and is refused; a "label" of row names is not.
    candidates = [
        index
        for index in named_indices
        if has_classes or _contains_classes(table.columns[index]) or index == last_index
    ] or [index for index in named_indices if _is_numeric(table.columns[index])]
    if not candidates:
        candidates = [
            index for index in ambiguous_indices if _contains_classes(table.columns[index])
        ]
        is_last_usable = _find_defect(table.columns[last_index], is_positional=True) is None
        if last_index not in candidates and (is_last_usable or not candidates):
            candidates.append(last_index)
    if len(candidates) > 1:
        names = format_quoted(table.names[index] for index in candidates)
        raise TenfoldError(f"each of {names} could be the target; set target to one of them")
    index = candidates[0]
    name = table.columns[index].name
    description = f"the last column, '{name}'" if index == last_index else f"'{name}', by its name"
    return index, [f"The target is {description}; set target to change it."]


def _check_target(table: RawTable, index: int, *, is_inferred: bool) -> None:
    """Refuse a measurement or an identifier, and name the more likely targets."""
    column = table.columns[index]
    is_positional = is_inferred and not _has_target_name(column)
    defect = _find_defect(column, is_positional=is_positional)
    if defect is None and is_inferred:
        defect = _describe_missing_labels(column)
    if defect is None:
        return
    is_last = is_inferred and index == len(table.columns) - 1
    subject = f"the last column, '{column.name}'," if is_last else f"the target '{column.name}'"
    message = f"{subject} {defect}; set target to the column of classes"
    if likely_names := _list_likely_targets(table, index):
        message += f"; likely candidates are {format_quoted(likely_names)}"
    raise TenfoldError(message)


def _has_target_name(column: RawColumn) -> bool:
    lowercase_name = column.name.lower()
    if len(lowercase_name) < 5 or lowercase_name[1:].isdecimal():  # Fast path for x0, x1, ...
        return False
    words = set(split_words(column.name))
    is_numbered = any(character.isdigit() for character in lowercase_name)
    return (
        not is_numbered
        and bool(words & _TARGET_WORDS)
        and words <= _TARGET_WORDS | _QUALIFIER_WORDS
    )


def _has_x_column(table: RawTable) -> bool:
    """Return whether a column named y is a coordinate."""
    return any(name.lower() == "x" for name in table.names)


def _contains_classes(column: RawColumn) -> bool:
    return _find_defect(column, is_positional=False) is None and not _is_constant(column)


def _is_constant(column: RawColumn) -> bool:
    non_missing = column.values[~column.get_missing_mask()]
    return len(non_missing) > 0 and bool((non_missing == non_missing[0]).all())


def _is_numeric(column: RawColumn) -> bool:
    if column.levels is None:
        return True
    values = _parse_levels(column)
    return not column.declared and 2 * sum(value is not None for value in values) > len(values)


def _parse_levels(column: RawColumn) -> list[float | None]:
    return [
        parse_number(level.replace(",", "."))
        for level in column.level_names[:1000]
        if not is_missing_token(level)
    ]


def _find_defect(column: RawColumn, *, is_positional: bool) -> str | None:
    """Return why the values are not classes, or None. A target by position is held to more."""
    is_numeric = _is_numeric(column)
    if column.levels is None:
        distinct_values = np.unique(column.values[~column.get_missing_mask()]).astype(np.float64)
        value_count = len(distinct_values)
        has_fractions = bool((distinct_values != np.floor(distinct_values)).any())
    else:
        value_count = sum(not is_missing_token(level) for level in column.level_names)
        has_fractions = is_numeric and any(value and value % 1 for value in _parse_levels(column))
    row_count = len(column.values)
    has_many_values = value_count > MANY_CLASSES
    is_mostly_distinct = 2 * value_count > row_count
    if has_fractions and (value_count > 10 or (value_count > 2 and is_mostly_distinct)):
        return f"is continuous: it holds {value_count:,} different numbers, not classes"
    if is_numeric and has_many_values and (is_positional or 4 * value_count > row_count):
        return f"looks continuous: it holds {value_count:,} different numbers, not classes"
    is_identifier = is_positional and value_count >= 10 and has_identifier_name(column)
    if is_identifier or (has_many_values and is_mostly_distinct):
        return f"holds {value_count:,} different values in {row_count:,} rows, not classes"
    return None


def _describe_missing_labels(column: RawColumn) -> str | None:
    """Detect the column of remarks, or the constant form status, that ends many exports."""
    missing_count, row_count = int(column.get_missing_mask().sum()), len(column.values)
    if 2 * missing_count > row_count and not _mentions_target(column):
        return f"is empty in {missing_count:,} of {row_count:,} rows"
    return "has only one class" if _is_constant(column) else None


def _list_likely_targets(table: RawTable, rejected_index: int) -> list[str]:
    max_value_count = min(MANY_CLASSES, table.row_count // 2)
    ranking = []
    for index, column in enumerate(table.columns):
        value_count = len(np.unique(column.values[:: 1 + table.row_count // 2000]))
        if index != rejected_index and 2 <= value_count <= max_value_count:
            sort_key = (not _mentions_target(column), column.levels is None, value_count)
            ranking.append((sort_key, column.name))
    return [name for _, name in sorted(ranking)[:4]]


def _mentions_target(column: RawColumn) -> bool:
    name = column.name.lower()
    return name == "y" or any(word in name for word in _TARGET_WORDS | _AMBIGUOUS_NAMES)
