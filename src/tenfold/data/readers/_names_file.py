"""Take the columns of a .data file from the C4.5 .names file beside it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tenfold._utils.names import make_unique_name
from tenfold.data._value_parsing import get_canonical_key, normalize_label
from tenfold.data.readers._csv_dialect import Row
from tenfold.data.readers._declarations import ColumnDeclaration, DeclaredLayout
from tenfold.data.readers._table_detection import detect_layout
from tenfold.data.readers._text_file import read_text, strip_compression_suffix
from tenfold.exceptions import TenfoldError

NAMES_SUFFIXES = (".names", ".c45-names")
_DATA_SUFFIXES = (".data", ".test")
_COMMENT = re.compile(r"(?<!\\)\|.*")
# An entry ends at a period before whitespace, or at a line break that does not continue a list.
_ENTRY_END = re.compile(r"(?<!\\)\.(?:\s+|$)|(?<![,:\s])[ \t]*\n\s*+(?!,)")
_ATTRIBUTE = re.compile(r"((?:\\.|[^:\\])+):\s*(.+)", re.DOTALL)
_NUMERIC_TYPE = re.compile(r"continuous|real|integer|numeric|date|time(stamp)?", re.IGNORECASE)
_NOMINAL_TYPE = re.compile(r"discrete(\s+\d+)?|symbolic|nominal", re.IGNORECASE)
_IGNORED_TYPE = re.compile(r"ignore|label", re.IGNORECASE)


def find_names_layout(data_path: Path, head: Sequence[Row]) -> DeclaredLayout | None:
    """Return the layout that a .names file declares, or None if there is no such file.

    Most of UCI's .names files are free text, and are ignored.
    """
    data_path = strip_compression_suffix(data_path)
    if data_path.suffix.lower() not in _DATA_SUFFIXES:
        return None
    for names_path in filter(Path.is_file, map(data_path.with_suffix, NAMES_SUFFIXES)):
        try:
            columns = _parse_names(read_text(names_path))
        except TenfoldError:  # An empty or binary file declares nothing.
            continue
        if columns:
            return _build_layout(columns, names_path, head)
    return None


def _build_layout(
    columns: Sequence[ColumnDeclaration], names_path: Path, head: Sequence[Row]
) -> DeclaredLayout | None:
    layout = detect_layout(head, has_header=False, target=None)
    if len(layout.names) != len(columns):
        raise TenfoldError(
            f"{names_path.name} declares {len(columns)} columns with the class, but the table has "
            f"{len(layout.names)}; correct it, or set header to true or false to ignore it"
        )
    names = tuple(column.name for column in columns)
    first_row = head[layout.data_start]
    repeated_name_count = sum(
        get_canonical_key(cell) == get_canonical_key(name)
        for cell, name in zip(first_row, names, strict=False)
    )
    layout = replace(
        layout,
        data_start=layout.data_start + (2 * repeated_name_count >= len(names)),
        names=names,
        notes=(*layout.notes, f"The columns are named and typed by {names_path.name}."),
    )
    return DeclaredLayout(layout, columns, missing_tokens=("?", "N/A"))


def _parse_names(text: str) -> list[ColumnDeclaration]:
    """Return the columns, or an empty list if `text` does not have C4.5's syntax.

    The first entry lists the classes, which are the last column, or names the target attribute.
    """
    entries = [entry.strip() for entry in _ENTRY_END.split(_COMMENT.sub("", text))]
    entries = list(filter(None, entries))
    if len(entries) < 2:
        return []
    columns = []
    for entry in entries[1:]:
        if (column := _parse_attribute(entry)) is None:
            return []
        columns.append(column)
    classes = _split_values(entries[0])
    names = [column.name for column in columns]
    if len(classes) == 1:
        if classes[0] not in names:
            return []
        index = names.index(classes[0])
        columns[index] = replace(columns[index], role="target")
        return columns
    return [*columns, ColumnDeclaration(make_unique_name("class", names), "target", classes)]


def _parse_attribute(entry: str) -> ColumnDeclaration | None:
    if not (match := _ATTRIBUTE.fullmatch(entry)):
        return None
    name, attribute_type = _unescape_label(match[1]), match[2].removeprefix("[ordered]").strip()
    if _NUMERIC_TYPE.fullmatch(attribute_type):
        return ColumnDeclaration(name)
    if _IGNORED_TYPE.fullmatch(attribute_type):
        return ColumnDeclaration(name, "ignored")
    if _NOMINAL_TYPE.fullmatch(attribute_type):
        return ColumnDeclaration(name, levels=[])
    levels = _split_values(attribute_type)
    is_list = len(levels) > 1 or " " not in attribute_type
    return ColumnDeclaration(name, levels=levels) if is_list else None


def _split_values(text: str) -> list[str]:
    return [_unescape_label(value) for value in re.split(r"(?<!\\),", text) if value.strip()]


def _unescape_label(text: str) -> str:
    return normalize_label(re.sub(r"\\(.)", r"\1", text))
