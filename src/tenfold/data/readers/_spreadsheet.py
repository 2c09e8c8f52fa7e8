"""Read one sheet of an Excel or OpenDocument workbook."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

import numpy as np
lazy from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from tenfold._utils.text import format_quoted
from tenfold.data._raw_table import RawColumn, RawTable, check_table_size, select_index
from tenfold.data._value_parsing import get_canonical_key, infer_decimal_separator, normalize_label
from tenfold.data.readers._table_cleanup import build_clean_table
from tenfold.data.readers._table_detection import detect_layout, read_head
from tenfold.data.readers._text_file import translate_read_errors
from tenfold.exceptions import TenfoldError
lazy from tenfold.data._spec import ColumnRoles, ReadOptions

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ZIP_SIGNATURE = b"PK\x03\x04"
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_DIMENSION_ELEMENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
# A sheet is a cover sheet if another has at least this many times its rows.
_COVER_SHEET_RATIO = 10
_LEGEND_SHEET_NAME = re.compile(
    r"(data |variable )?(legend|descriptions?|dictionary|info(rmation)?|notes?|key)"
    r"|read ?me|code ?book|meta ?data|about|cover|contents",
    re.IGNORECASE,
)
_MAX_HEADER_ROWS = 5
_MAX_LEGEND_NAME_COLUMNS = 4


def is_workbook(path: Path) -> bool:
    """Check the file's signature, since some programs export text with the suffix .xls."""
    with translate_read_errors(), path.open("rb") as stream:
        signature = stream.read(4)
    return signature in (_ZIP_SIGNATURE, _OLE_SIGNATURE) and path.suffix.lower() != ".zip"


def read_workbook(path: Path, options: ReadOptions, roles: ColumnRoles) -> RawTable:
    """Read the table on one sheet."""
    all_rows, sheet_notes = read_sheet(path, options.sheet, options.max_gib)
    row_indices = [
        index
        for index, row in enumerate(all_rows)
        if type(row[0]) is float or any(map(normalize_label, row))
    ]
    rows = [all_rows[index] for index in row_indices]
    _, head = read_head(enumerate([normalize_label(cell) for cell in row] for row in rows))
    layout = detect_layout(head, options.header, roles.target)
    columns = [_convert_cells(cells) for cells in zip(*rows[layout.data_start :], strict=True)]
    table = build_clean_table(columns, layout.names, (*sheet_notes, *layout.notes), options.decimal)
    first_index = row_indices[layout.data_start - 1] + 1 if layout.data_start else 0
    row_numbers = np.array(row_indices[layout.data_start :]) - first_index
    return replace(table, row_numbers=row_numbers[table.row_numbers])


def read_sheet(
    path: Path, sheet: str | int | None, max_gib: float
) -> tuple[list[list[Any]], list[str]]:
    """Return the rows of `sheet`, or of the first visible sheet with a table, and notes."""
    _check_workbook_size(path, max_gib)
    load_merged_cells = path.suffix.lower() != ".ods"  # Calamine lacks this for OpenDocument.
    try:
        with path.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)
        if sheet is not None:
            index = select_index("sheet", sheet, workbook.sheet_names)
            selected_sheet = workbook.get_sheet_by_index(index, load_merged_cells=load_merged_cells)
            return _read_rows(selected_sheet, load_merged_cells), []
        visible_sheets = [
            workbook.get_sheet_by_name(metadata.name, load_merged_cells=load_merged_cells)
            for metadata in workbook.sheets_metadata
            if metadata.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as error:
        raise TenfoldError(f"the workbook cannot be read: {error}") from error
    selected_sheet, notes = _select_table_sheet(visible_sheets)
    return _read_rows(selected_sheet, load_merged_cells), notes


def _select_table_sheet(sheets: Sequence[CalamineSheet]) -> tuple[CalamineSheet, list[str]]:
    """Return the first sheet that is not empty, a cover or a legend, and a note on the rest."""
    sheets = [sheet for sheet in sheets if sheet.height and sheet.width]
    if not sheets:
        raise TenfoldError("the file is empty")
    unmarked_sheets = [sheet for sheet in sheets if not _LEGEND_SHEET_NAME.fullmatch(sheet.name)]
    max_height = max(sheet.height for sheet in unmarked_sheets or sheets)
    table_sheets = [
        sheet
        for sheet in unmarked_sheets
        if sheet.width > 1 and _COVER_SHEET_RATIO * sheet.height > max_height
    ]
    candidates = table_sheets or sheets
    selected_sheet = next(
        (sheet for sheet in candidates if not _is_legend(sheet, sheets)), candidates[0]
    )
    other_names = [sheet.name for sheet in sheets if sheet is not selected_sheet]
    if not other_names:
        return selected_sheet, []
    note = (
        f"Read the sheet {format_quoted([selected_sheet.name])}, "
        f"not {format_quoted(other_names)}; set sheet to choose."
    )
    return selected_sheet, [note]


def _is_legend(sheet: CalamineSheet, sheets: Sequence[CalamineSheet]) -> bool:
    """Return whether a column of `sheet` lists most headings of a larger sheet, each once."""
    larger_sheets = [
        other for other in sheets if other.height * other.width > sheet.height * sheet.width
    ]
    if not larger_sheets:
        return False
    rows = sheet.to_python(nrows=_COVER_SHEET_RATIO * max(other.width for other in larger_sheets))
    columns = islice(zip(*rows, strict=True), _MAX_LEGEND_NAME_COLUMNS)
    cell_counts = [Counter(_list_text_keys(column)) for column in columns]
    for other in larger_sheets:
        for row in other.to_python(nrows=_MAX_HEADER_ROWS):
            headings = set(_list_text_keys(row))
            match_count = max(sum(counts[key] == 1 for key in headings) for counts in cell_counts)
            if match_count >= 2 and 2 * match_count >= len(headings) > other.width / 2:
                return True
    return False


def _list_text_keys(cells: Sequence[Any]) -> list[str | float]:
    return [get_canonical_key(cell) for cell in cells if type(cell) is str and cell]


def _read_rows(sheet: CalamineSheet, has_merged_cells: bool) -> list[list[Any]]:
    """A cell that is merged down a column, such as a patient id, is repeated in each row."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    if not rows:
        return rows
    merged_ranges = sheet.merged_cell_ranges if has_merged_cells else None
    for (top, left), (bottom, right) in merged_ranges or ():
        if left == right and left < len(rows[0]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    _, first_column_index = sheet.start or (0, 0)
    return [row[first_column_index:] for row in rows] if first_column_index else rows


def _convert_cells(cells: Sequence[Any]) -> RawColumn:
    cell_types = set(map(type, cells))
    if cell_types <= {float, int}:
        return RawColumn("", np.array(cells, dtype=np.float64))
    text_cells = [cell for cell in cells if type(cell) is str]
    if cell_types <= {float, int, str} and not any(text_cells):
        return RawColumn("", np.array([np.nan if cell == "" else cell for cell in cells]))
    labels = [normalize_label(cell) for cell in cells]
    if float in cell_types and infer_decimal_separator(text_cells) == ",":
        # The text cells have decimal commas, so the numeric cells must be formatted likewise.
        labels = [
            label.replace(".", ",") if type(cell) is float else label
            for cell, label in zip(cells, labels, strict=True)
        ]
    return RawColumn.from_strings("", labels)


def _check_workbook_size(path: Path, max_gib: float) -> None:
    """A sheet is loaded as a dense rectangle, so one distant cell can exhaust the memory."""
    check_table_size(path.stat().st_size, max_gib)
    if not is_zipfile(path):
        return
    with translate_read_errors(), ZipFile(path) as archive:
        check_table_size(sum(member.file_size for member in archive.infolist()), max_gib)
        for name in archive.namelist():
            if not (name.startswith("xl/worksheets/") and name.endswith(".xml")):
                continue
            with archive.open(name) as stream:
                match = _DIMENSION_ELEMENT.search(stream.read(4096))
            if match:
                check_table_size(8 * _parse_column_letters(match[1]) * int(match[2]), max_gib)


def _parse_column_letters(letters: bytes) -> int:
    """
    >>> _parse_column_letters(b"AB")
    28
    """
    column_number = 0
    for letter in letters:
        column_number = 26 * column_number + letter - ord("A") + 1
    return column_number
