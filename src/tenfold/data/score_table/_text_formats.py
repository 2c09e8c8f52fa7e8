"""Read a spreadsheet, or a CSV, ARFF, Markdown, LaTeX or whitespace table, as rows of text."""

import html
import re
from collections import Counter
from pathlib import Path

import numpy as np

from tenfold.data.readers import (
    Dialect,
    Row,
    TextFile,
    is_workbook,
    read_grid,
    read_sheet,
    read_table,
)
from tenfold.data.score_table._cell_parsing import contains_score, is_missing_score
from tenfold.data.score_table._keywords import get_column_role, is_summary_label
from tenfold.data.score_table._latex import is_latex, parse_latex_tables
from tenfold.data.score_table._summary_rows import BoldText
from tenfold.exceptions import TenfoldError, prefix_errors
lazy from tenfold.data._spec import ColumnRoles, ReadOptions

MAX_GIB = 0.1
_MARKDOWN_RULE = re.compile(r"(?m)^[ \t|:+]*-[- \t:]*[|+][-| \t:+]*$")
_ARFF_HEADER = re.compile(r"(?im)^[ \t]*@attribute\s")
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3}|_{1,3}|`)(?=\S)(.+?)(?<=[^\s\\])\1(?!\w)")
_BOLD_START = re.compile(r"(\*\*|__).+\1|<(?:b|strong)>")
_HTML_TAG = re.compile(r"<sup>.*?</sup>|</?(?:b|i|u|em|strong|ins|sub|span)\b[^>]*>")


def read_score_text(path: Path, encoding: str | None) -> str:
    """Return the text of a file within the size limit, or "" for a workbook."""
    with prefix_errors(path):
        return "" if is_workbook(path) else TextFile.from_path(path, MAX_GIB, encoding).read_text()


def read_text_rows(
    path: Path, sheet: str | None, encoding: str | None
) -> tuple[list[Row], list[str]]:
    """Return rows of equal length without markup, titles and footnotes included, and notes."""
    with prefix_errors(path):
        file = None if is_workbook(path) else TextFile.from_path(path, MAX_GIB, encoding)
        text = file.read_text() if file else ""
        if _ARFF_HEADER.search(text):
            rows = _read_arff_rows(path, encoding)
        elif is_latex(text):
            tables = parse_latex_tables(text)
            # Only Tenfold's own single table is known to be divided by columns.
            if text.count("\\tenfoldtable{\\caption{") == 1:
                tables = _join_panels(tables)
            rows = _concatenate_pages(tables)
        elif _MARKDOWN_RULE.search(text):
            rows = _concatenate_pages(_parse_markdown_tables(text))
        elif file and Dialect.from_file(file).delimiter == " ":
            rows = _parse_whitespace_table(text)
        else:
            rows = []
        notes = file.notes if file else read_sheet(path, sheet, MAX_GIB)[1]
    rows = rows or [
        list(map(_strip_cell_markup, row)) for row in read_grid(path, sheet, MAX_GIB, encoding)
    ]
    column_count = max(map(len, rows))
    return [row + [""] * (column_count - len(row)) for row in rows if any(row)], notes


def _read_arff_rows(path: Path, encoding: str | None) -> list[Row]:
    table = read_table(path, ReadOptions(max_gib=MAX_GIB, encoding=encoding), ColumnRoles())
    columns = [column.to_categorical() for column in table.columns]
    # The code -1 selects the final empty cell.
    cells = [np.array([*column.level_names, ""], dtype=object)[column.values] for column in columns]
    return [table.names, *np.column_stack(cells).tolist()]


def _strip_cell_markup(cell: str) -> str:
    """Remove bold markers, and the apostrophe that keeps a name from being a formula."""
    if cell[:1] not in ("*", "'"):
        return cell
    return _mark_bold(re.sub(r"^\*\*(.+)\*\*$|^'(?=[=+\-@])", r"\1", cell), cell)


def _mark_bold(text: str, markup: str) -> str:
    return BoldText(text) if _BOLD_START.match(markup) else text


def _join_panels(tables: list[list[Row]]) -> list[list[Row]]:
    """Join tables side by side if they repeat the first column under different headers."""
    panels: dict[tuple[str, ...], list[Row]] = {}
    for table in tables:
        if rows := [row for row in table if any(row[1:])]:
            panels.setdefault(tuple(rows[0]), rows[:1]).extend(rows[1:])
    first_columns = {tuple(row[0] for row in rows) for rows in panels.values()}
    if len(panels) < 2 or len(first_columns) > 1:
        return tables
    joined_rows = [
        [parts[0][0], *(cell for part in parts for cell in part[1:])]
        for parts in zip(*panels.values(), strict=True)
    ]
    titles = [row for row in tables[0] if not any(row[1:])]
    return [titles + joined_rows]


def _concatenate_pages(tables: list[list[Row]]) -> list[Row]:
    """Join tables that have the same header, as the pages of one table do."""
    tables = [
        rows for rows in tables if any(contains_score(cell) for row in rows for cell in row[1:])
    ]
    headings = {next(tuple(row) for row in rows if any(row[1:])) for rows in tables}
    if len(headings) > 1:
        raise TenfoldError(f"the file contains {len(headings)} different tables; keep one")
    if not tables:
        raise TenfoldError("the table contains no scores")
    return tables[0] + [row for rows in tables[1:] for row in rows if any(row[1:])]


def _parse_markdown_tables(text: str) -> list[list[Row]]:
    tables: list[list[Row]] = []
    title: list[Row] = []
    for block in re.split(r"\n\s*\n", text):
        lines = [line.strip() for line in block.split("\n") if not _MARKDOWN_RULE.fullmatch(line)]
        if _MARKDOWN_RULE.search(block):
            tables.append([*title, *(_parse_markdown_row(line) for line in lines)])
        elif tables and all("|" in line for line in lines if line):
            tables[-1] += map(_parse_markdown_row, lines)  # a blank line does not end the table
        title = [_parse_markdown_row(block.strip()) if "|" in block else [block]]
    return tables


def _parse_markdown_row(line: str) -> Row:
    cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line))
    return [_mark_bold(_strip_markdown(cell), cell) for cell in map(str.strip, cells)]


def _strip_markdown(cell: str) -> str:
    cell = re.sub(
        r"\[([^\]]+)\]\([^)]*\)", r"\1", _HTML_TAG.sub("", re.sub(r"<br ?/?>", " ", cell))
    )
    cell = re.sub(r"\$?\\pm\$?", "±", _EMPHASIS.sub(r"\2", cell))
    return html.unescape(re.sub(r"\\([^\w\s]|_)", r"\1", re.sub(r"^\$(.*)\$$", r"\1", cell)))


def _parse_whitespace_table(text: str) -> list[Row]:
    """Split text copied from a PDF. Names may contain spaces, so count the trailing scores."""
    text = re.sub(r" *(±|\+/-) *| +(?=%|\([\d.,]+%?\)|[*†‡•◦]+(?!\S))", r"\1", text)
    lines = [line for line in map(str.strip, text.split("\n")) if re.search(r"\w", line)]
    rows = [
        [quoted_text or token for quoted_text, token in re.findall(r'"([^"]*)"|(\S+)', line)]
        for line in lines
    ]
    counts = Counter(filter(None, map(_count_trailing_scores, rows)))
    if not counts:
        raise TenfoldError("the table contains no scores")
    score_count = counts.most_common(1)[0][0]
    body_index = next(
        index for index, row in enumerate(rows) if _count_trailing_scores(row) == score_count
    )
    header_index = max(
        (index for index in range(body_index) if len(rows[index]) >= score_count), default=None
    )
    if header_index is None:
        return rows
    for row in rows[header_index + 1 :]:
        if (
            _count_trailing_scores(row) != score_count
            and any(map(contains_score, row[1:]))
            and not _is_prose(row)
        ):
            raise TenfoldError(
                f"'{' '.join(row)}' does not end in {score_count} scores; "
                "separate the columns with commas"
            )
    if (
        any(len(row) == score_count for row in rows[body_index:])
        or len({*map(len, rows[header_index:])}) == 1
    ):
        return rows
    candidates = (re.split(r"\s{2,}", lines[header_index]), rows[header_index])
    names = next(
        (candidate for candidate in candidates if len(candidate) in (score_count, score_count + 1)),
        None,
    )
    if names is None:
        raise TenfoldError(
            f"'{lines[header_index]}' does not name {score_count} classifiers; "
            "separate the columns with commas"
        )
    body = [
        [" ".join(row[:-score_count]), *row[-score_count:]]
        if _count_trailing_scores(row) == score_count
        else [" ".join(row)]
        for row in rows[body_index:]
    ]
    # pandas prints the name of an index on a line of its own.
    if body_index > header_index + 1 and get_column_role(lines[body_index - 1]):
        names = [lines[body_index - 1], *names[-score_count:]]
    titles = [[line] for line in lines[:header_index]]
    return [*titles, ["", *names][-score_count - 1 :], *body]


def _is_prose(row: Row) -> bool:
    return is_summary_label(row[0]) or sum(cell.isalpha() for cell in row) > 3


def _count_trailing_scores(row: Row) -> int:
    for count, cell in enumerate(reversed(row)):
        if not (contains_score(cell) or is_missing_score(cell)):
            return count
    return len(row)
