"""The format-independent model of a report: sections, tables and figures."""

lazy from tenfold._utils.text import format_count, format_list
lazy from tenfold.report.document._blocks import (
    Block,
    Document,
    DrawFunction,
    Figure,
    Row,
    Section,
    Table,
    format_full_caption,
)
lazy from tenfold.report.document._machine_names import restore_machine_names
lazy from tenfold.report.document._table_cell import CellStyle, TableCell, make_number_cell
lazy from tenfold.report.document._table_layout import TableLayout, make_unique_slugs
lazy from tenfold.report.document._templates import load_template

__all__ = [
    "Block",
    "CellStyle",
    "Document",
    "DrawFunction",
    "Figure",
    "Row",
    "Section",
    "Table",
    "TableCell",
    "TableLayout",
    "format_count",
    "format_full_caption",
    "format_list",
    "load_template",
    "make_number_cell",
    "make_unique_slugs",
    "restore_machine_names",
]
