"""A table cell and its styles."""

from dataclasses import dataclass
from enum import StrEnum
from math import isnan


class CellStyle(StrEnum):
    """The meaning of a cell's color. A mark or a word always conveys it too."""

    GOOD = "good"
    FAIR = "fair"
    BAD = "bad"
    MUTED = "muted"
    # On the first cell of a footer row, which is separated by a rule and never sorted.
    SUMMARY = "summary"


@dataclass(frozen=True)
class TableCell:
    """One cell of a table.

    Attributes
    ----------
    text : What is printed.
    value : The number behind it, for sorting and for spreadsheets.
    mark : A superscript, which the caption explains.
    style : A color by meaning, such as a verdict.
    note : Shown on demand, where the format can.
    """

    text: str
    value: float | None = None
    bold: bool = False
    mark: str = ""
    style: str = ""
    note: str = ""


def make_number_cell(value: float, digits: int = 2, *, bold: bool = False) -> TableCell:
    """A number at a fixed precision; a dash if it is missing.

    >>> make_number_cell(-0.001).text
    '0.00'
    """
    if isnan(value):
        return TableCell("–")
    return TableCell(f"{value:z.{digits}f}", float(value), bold)
