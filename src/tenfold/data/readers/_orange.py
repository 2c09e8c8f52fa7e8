"""Parse Orange's headers: rows of names, types and flags, or one row of names like `cD#name`."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from tenfold._utils.text import format_count
from tenfold.data._value_parsing import normalize_label
from tenfold.data.readers._csv_dialect import Row
from tenfold.data.readers._declarations import ColumnDeclaration, DeclaredLayout, Role
from tenfold.data.readers._table_detection import DetectedLayout

_NUMERIC_TYPES = ("c", "continuous", "n", "numeric", "t", "time", "")
_NOMINAL_TYPES = ("d", "discrete", "categorical")
_TEXT_TYPES = ("s", "string", "text", "basket")
_ROLES_BY_FLAG: dict[str, Role] = {
    "class": "target",
    "c": "target",
    "meta": "ignored",
    "m": "ignored",
    "ignore": "ignored",
    "i": "ignored",
    "weight": "weight",
    "w": "weight",
}
_MAX_TITLE_ROWS = 8
_MISSING_TOKENS = ("?", "", "~", ".", "nan", "NA")
_PREFIXED_NAME = re.compile(r"([cimw][CDNST]?|[CDNST][cimw]?)#(.+)")
_UNESCAPED_SPACE = re.compile(r"(?<!\\) +")


def parse_orange_header(head: Sequence[Row], *, has_tab_suffix: bool) -> DeclaredLayout | None:
    """Return the layout if `head`, the first non-empty rows, has an Orange header."""
    for title_count in range(_MAX_TITLE_ROWS + 1):
        # Further down, only a spelled-out flag distinguishes a header from data.
        header = _parse_header_rows(head[title_count:], has_tab_suffix and not title_count)
        if header is None and not title_count and head and _has_prefixed_names(head[0]):
            header = 1, [_declare_prefixed_column(name) for name in head[0]]
        if header is not None:
            row_count, columns = header
            names = tuple(column.name for column in columns)
            notes = (f"Skipped {format_count(title_count, 'row')} above the table.",)
            layout = DetectedLayout(title_count + row_count, names, notes if title_count else ())
            return DeclaredLayout(layout, columns, _MISSING_TOKENS, allows_short_rows=True)
    return None


def _parse_header_rows(
    head: Sequence[Row], has_tab_suffix: bool
) -> tuple[int, list[ColumnDeclaration]] | None:
    """Return the number of header rows at the start of `head`, and the columns."""
    if len(head) < 2:
        return None
    names, types, flags = head[0], head[1], head[2] if len(head) > 2 else []
    if len(names) < max(2, len(types), len(flags)) or not any(names):
        return None
    if not all(map(_is_flag_cell, flags)):  # An empty row of types or flags is not in `head`.
        is_types_row_empty = all(map(_is_flag_cell, types)) and not all(types)
        types, flags = ([], types) if is_types_row_empty else (types, [])
    if _are_header_rows(types, flags, head[-1], has_tab_suffix):
        cells = zip_longest(names, types, flags, fillvalue="")
        return 1 + bool(types) + bool(flags), [_declare_column(*column) for column in cells]
    return None


def _are_header_rows(types: Row, flags: Row, data_row: Row, has_tab_suffix: bool) -> bool:
    """Single letters can be data, so they need the suffix .tab or a flag that is spelled out."""
    keywords = (*_NUMERIC_TYPES, *_NOMINAL_TYPES, *_TEXT_TYPES)
    if not all(cell in keywords or " " in cell for cell in types):
        return False
    if any(len(flag) > 1 and flag in _ROLES_BY_FLAG for cell in flags for flag in cell.split()):
        return has_tab_suffix or not types or any(cell and cell in keywords for cell in types)
    if not (has_tab_suffix and any(cell and cell in keywords for cell in types)):
        return False
    return not all(cell in keywords or " " in cell for cell in data_row)


def _is_flag_cell(cell: str) -> bool:
    return all(flag in _ROLES_BY_FLAG or "=" in flag for flag in _split_tokens(cell))


def _has_prefixed_names(names: Row) -> bool:
    """A single name such as "S#1" is not enough, unless its prefix has a role."""
    prefixes = [match[1] for name in names if (match := _PREFIXED_NAME.fullmatch(name))]
    return len(prefixes) == len(names) or not all(map(str.isupper, prefixes))


def _declare_prefixed_column(name: str) -> ColumnDeclaration:
    match = _PREFIXED_NAME.fullmatch(name)
    prefix, name = match.groups() if match else ("", name)
    column_type = "".join(filter(str.isupper, prefix)).lower()
    return _declare_column(name, column_type, "".join(filter(str.islower, prefix)))


def _declare_column(name: str, column_type: str, flags: str) -> ColumnDeclaration:
    default_role: Role = "ignored" if column_type in _TEXT_TYPES else "feature"
    roles = (_ROLES_BY_FLAG[flag] for flag in _split_tokens(flags) if flag in _ROLES_BY_FLAG)
    levels = None
    if column_type in _NOMINAL_TYPES:
        levels = []
    elif " " in column_type:
        levels = _split_tokens(column_type)
    return ColumnDeclaration(normalize_label(name), next(roles, default_role), levels)


def _split_tokens(cell: str) -> list[str]:
    tokens = filter(None, _UNESCAPED_SPACE.split(cell))
    return [normalize_label(token.replace("\\ ", " ")) for token in tokens]
