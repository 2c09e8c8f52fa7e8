"""Convert the target column to classes."""

from collections.abc import Mapping, Sequence

import numpy as np

from tenfold._utils.text import format_count, format_quoted
from tenfold.data._raw_table import RawColumn
from tenfold.data._value_parsing import (
    BLANK_TOKENS,
    MISSING_VALUE_WORDS,
    get_canonical_key,
    is_missing_token,
    is_number,
)
from tenfold.data.schema._categories import WithNotes, mask_levels, merge_spellings, sort_levels
from tenfold.exceptions import TenfoldError

type ClassSpellings = Mapping[str, tuple[str, ...]]

# YAML reads these unquoted words as booleans.
_YAML_BOOLEAN_WORDS = {"True": ("yes", "on"), "False": ("no", "off")}


def parse_labels(
    column: RawColumn, classes: ClassSpellings, missing_codes: Sequence[str]
) -> WithNotes[RawColumn]:
    """Return a column whose levels are the ordered classes. An unlabeled row is missing."""
    if column.levels is None and np.isinf(column.values).any():
        raise TenfoldError(f"the target '{column.name}' holds an infinite value")
    blanks = () if column.declared else BLANK_TOKENS
    labels = mask_levels(column.to_categorical(), [*missing_codes, *blanks]).remove_unused_levels()
    notes: list[str] = []
    if classes:
        labels = _apply_declared_classes(labels, classes)
    elif column.declared:
        if len({get_canonical_key(label) for label in labels.level_names}) < len(
            labels.level_names
        ):
            notes.append(
                f"Some classes of '{column.name}' differ only by case or spaces; "
                "the source declares them apart."
            )
    elif column.levels is not None:
        labels, missing_value_notes = _resolve_missing_value_words(labels)
        labels, spelling_notes = merge_spellings(labels, "classes")
        labels = sort_levels(labels)
        notes += missing_value_notes + spelling_notes
    if len(labels.level_names) < 2:
        content = (
            f"only one class, {format_quoted(labels.level_names)}"
            if labels.level_names
            else "no labels"
        )
        raise TenfoldError(f"the target '{column.name}' has {content}; it needs at least 2 classes")
    class_sizes = zip(labels.level_names, labels.count_levels(), strict=True)
    if singletons := [label for label, size in class_sizes if size == 1]:
        notes.append(
            f"Only one row has the class {format_quoted(singletons)}, "
            "so it cannot be learned and tested."
        )
    return labels, notes


def matches_label(label: str, setting_value: str) -> bool:
    """Return whether a value from the config refers to `label`."""
    return get_canonical_key(label) in (
        get_canonical_key(setting_value),
        *_YAML_BOOLEAN_WORDS.get(setting_value, ()),
    )


def _apply_declared_classes(labels: RawColumn, classes: ClassSpellings) -> RawColumn:
    class_names = find_classes(labels.level_names, classes)
    unknown_labels = [
        label
        for label, name in zip(labels.level_names, class_names, strict=True)
        if name is None and not is_missing_token(label)
    ]
    if unknown_labels:
        raise TenfoldError(
            f"the target '{labels.name}' holds {format_quoted(unknown_labels)}, "
            "which classes does not list"
        )
    if empty_classes := [name for name in classes if name not in class_names]:
        raise TenfoldError(f"classes lists {format_quoted(empty_classes)}, which no row has")
    return labels.rename_levels(class_names, classes)


def find_classes(labels: Sequence[str], classes: ClassSpellings) -> list[str | None]:
    """Return the declared class that each of `labels` spells, or None."""
    class_by_spelling = {
        spelling: name for name, spellings in classes.items() for spelling in (name, *spellings)
    }
    return [_find_class(label, class_by_spelling) for label in labels]


def _find_class(label: str, class_by_spelling: Mapping[str, str]) -> str | None:
    if label in class_by_spelling:
        return class_by_spelling[label]
    for spelling, name in class_by_spelling.items():
        if matches_label(label, spelling):
            return name
    return None


def _resolve_missing_value_words(labels: RawColumn) -> WithNotes[RawColumn]:
    """Read NA as missing if it is rare or among numbers. None, or a frequent NA, is a class."""
    other_labels = [label for label in labels.level_names if not is_missing_token(label)]
    are_others_numeric = all(map(is_number, other_labels))
    missing_labels, notes = [], []
    for label, size in zip(labels.level_names, labels.count_levels().tolist(), strict=True):
        if label.lower() not in MISSING_VALUE_WORDS:
            continue
        is_plausible_class = label.lower() == "none" or 10 * size >= len(labels.values)
        subject = f"{format_quoted([label])} in '{labels.name}' ({format_count(size, 'row')})"
        if len(other_labels) < 2 or (is_plausible_class and not are_others_numeric):
            notes.append(
                f"{subject} was read as a class; if it means no label, list it in missing."
            )
        else:
            notes.append(f"{subject} was read as no label; if it is a class, list it in classes.")
            missing_labels.append(label)
    new_levels = [None if label in missing_labels else label for label in labels.level_names]
    return labels.rename_levels(new_levels), notes
