"""Parse files and in-memory objects into raw tables."""

lazy from tenfold.data.readers._csv_dialect import Dialect, Row
lazy from tenfold.data.readers._dispatch import TABLE_SUFFIXES, is_table_file, read_grid, read_table
lazy from tenfold.data.readers._in_memory import read_in_memory_features, read_in_memory_table
lazy from tenfold.data.readers._spreadsheet import is_workbook, read_sheet
lazy from tenfold.data.readers._text_file import (
    TextFile,
    get_format_suffix,
    open_decompressed,
    read_text,
    strip_compression_suffix,
    translate_read_errors,
)

__all__ = [
    "TABLE_SUFFIXES",
    "Dialect",
    "Row",
    "TextFile",
    "get_format_suffix",
    "is_table_file",
    "is_workbook",
    "open_decompressed",
    "read_grid",
    "read_in_memory_features",
    "read_in_memory_table",
    "read_sheet",
    "read_table",
    "read_text",
    "strip_compression_suffix",
    "translate_read_errors",
]
