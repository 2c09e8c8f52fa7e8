"""Read ARFF, dense or sparse, and KEEL's variant of it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from tenfold._utils.text import format_list, format_quoted
from tenfold.arrays import FloatArray
from tenfold.data._raw_table import (
    ColumnName,
    RawColumn,
    RawTable,
    check_table_size,
    find_column_index,
)
from tenfold.data._value_parsing import match_levels, parse_numbers
from tenfold.data.readers._arff_syntax import (
    QUOTED_STRING,
    split_at_commas,
    split_sparse_row,
    split_tokens,
    split_weight,
    strip_comment,
    unquote_token,
)
from tenfold.data.readers._arrow import parse_delimited_text
from tenfold.data.readers._text_file import TextFile
from tenfold.exceptions import TenfoldError
lazy from tenfold.data._spec import ColumnRoles, ReadOptions

_ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED_STRING}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_KEEL_DECLARATION = re.compile(r"@(input|output)s?(?:\s+(.*))?$", re.IGNORECASE)
_OMITTED_LEVEL = "\0"  # Stands for the first level, which a sparse row omits.
_MISSING_VALUES = ("?", "<null>", "")


@dataclass(frozen=True)
class _Header:
    """The declarations above `@data`.

    Attributes
    ----------
    levels : By attribute index, the levels of a nominal attribute and None for a string or a date.
        Numeric attributes have no entry.
    alternative_levels : The levels if spaces in the declaration have the other meaning: they
        separate levels in WEKA, and can be part of a level in KEEL.
    allows_percent : Whether a declared level has an unquoted percent sign, which WEKA would take
        for the start of a comment.
    inputs, outputs : The names in KEEL's `@inputs` and `@outputs`.
    """

    names: Sequence[str]
    levels: Mapping[int, Sequence[str] | None]
    alternative_levels: Mapping[int, Sequence[str]]
    allows_percent: bool
    inputs: Sequence[str]
    outputs: Sequence[str]
    line_count: int


def read_arff(file: TextFile, options: ReadOptions, roles: ColumnRoles) -> RawTable:
    """Read an ARFF or KEEL file."""
    with file.open() as stream:
        header = _parse_header(stream)
    _, first_line = next(_iterate_data_lines(file, header), (None, None))
    if first_line is None:
        raise TenfoldError("the table has a header, but no rows")
    target, ignored_names = _resolve_keel_roles(header, roles.target)
    parser_notes: list[str] = []
    columns = None
    if not first_line.startswith("{"):
        file.check_matrix_size(len(header.names), options.max_gib)
        columns = _parse_with_arrow(file, header)
    if columns is None:
        columns, parser_notes = _parse_line_by_line(file, header, options.max_gib)
    return RawTable(
        tuple(columns),
        notes=(*file.notes, *parser_notes),
        target=target,
        ignored=ignored_names,
        decimal=".",
    )


def _parse_header(lines: Iterable[str]) -> _Header:
    names: list[str] = []
    levels: dict[int, Sequence[str] | None] = {}
    alternative_levels: dict[int, Sequence[str]] = {}
    allows_percent = False
    keel_names: dict[str, list[str]] = {"input": [], "output": []}
    for line_number, raw_line in enumerate(lines, 1):
        line = strip_comment(raw_line, allows_percent=True)
        keyword = line[:10].lower()
        if keyword.startswith("@data") and names:
            return _Header(
                names,
                levels,
                alternative_levels,
                allows_percent,
                inputs=keel_names["input"],
                outputs=keel_names["output"],
                line_count=line_number,
            )
        if match := _ATTRIBUTE.match(line):
            name, attribute_type = match.groups()
            if attribute_type.startswith("{") and "}" in attribute_type:
                declaration = attribute_type[1 : attribute_type.rfind("}")]
                levels[len(names)], alternative_levels[len(names)] = _parse_levels(declaration)
                allows_percent |= (
                    strip_comment(declaration, allows_percent=False) != declaration.strip()
                )
            elif attribute_type.lower().startswith(("string", "date")):
                levels[len(names)] = None
            elif not attribute_type.lower().startswith(("numeric", "real", "integer")):
                raise TenfoldError(
                    f"line {line_number}: the type {format_quoted([attribute_type])} "
                    "is not supported"
                )
            names.append(unquote_token(name))
        elif match := _KEEL_DECLARATION.match(line):
            tokens = split_at_commas(match[2] or "")
            keel_names[match[1].lower()] += [unquote_token(token) for token in tokens if token]
        elif line and not keyword.startswith("@relation"):
            raise TenfoldError(
                f"line {line_number} is not part of an ARFF header: {format_quoted([line])}"
            )
    raise TenfoldError("the file has no @data line")


def _parse_levels(declaration: str) -> tuple[list[str], list[str]]:
    """Return the more likely levels of a nominal attribute, and the alternative ones."""
    by_commas, by_tokens = (
        list(dict.fromkeys(map(unquote_token, split(declaration))))
        for split in (split_at_commas, split_tokens)
    )
    return (by_commas, by_tokens) if len(by_commas) > 1 else (by_tokens, by_commas)


def _resolve_keel_roles(
    header: _Header, requested_target: ColumnName | None
) -> tuple[str | None, tuple[str, ...]]:
    """Return the target that the header implies, and the attributes that are not inputs."""
    inputs = _match_attribute_names(header.inputs, header.names)
    outputs = _match_attribute_names(header.outputs, header.names)
    if not inputs and not outputs:
        return None, ()
    if inputs:
        non_inputs = [name for name in header.names if name not in inputs]
    else:
        non_inputs = [name for name in header.names if name in outputs]
    candidates = [name for name in header.names if name in outputs] or non_inputs
    target = candidates[0] if len(candidates) == 1 else None
    if requested_target is None and target is None:
        if not candidates:
            raise TenfoldError("@inputs lists every attribute and @outputs none; set target")
        raise TenfoldError(
            f"the header has {len(candidates)} possible targets ({format_quoted(candidates)}); "
            "set target to one of them"
        )
    index = None if requested_target is None else find_column_index(requested_target, header.names)
    effective_target = target if index is None else header.names[index]
    return target, tuple(name for name in non_inputs if name != effective_target)


def _match_attribute_names(declared_names: Sequence[str], names: Sequence[str]) -> set[str]:
    """Return the attribute names that `declared_names` refer to, tolerating another letter case."""
    matches = set(declared_names).intersection(names)
    indices = [find_column_index(name, names) for name in declared_names if name not in matches]
    return matches | {names[index] for index in indices if index is not None}


def _parse_with_arrow(file: TextFile, header: _Header) -> list[RawColumn] | None:
    """Return None unless the data section is plain CSV, as it is in most files."""
    columns = parse_delimited_text(
        file,
        dialect=None,
        skipped_line_count=header.line_count,
        column_count=len(header.names),
        text_indices=header.levels.keys(),
        is_ignorable_line=lambda line: not strip_comment(line, allows_percent=True),
    )
    if columns is None or any(level.startswith(("%", "{")) for level in columns[0].level_names):
        return None
    if not header.allows_percent and any(
        "%" in level and strip_comment(level, allows_percent=False) != level
        for column in columns
        for level in column.level_names
    ):
        return None
    try:
        return _apply_attribute_types(columns, header)
    except TenfoldError:
        return None


def _parse_line_by_line(
    file: TextFile, header: _Header, max_gib: float
) -> tuple[list[RawColumn], list[str]]:
    """Return the columns, and a note on the lines that have an extra comma."""
    dense_rows, sparse_lines, repaired_line_numbers = {}, {}, []
    first_weight = None
    for line_number, weighted_line in _iterate_data_lines(file, header):
        line, weight = split_weight(weighted_line)
        if first_weight is None:
            first_weight = weight
        if weight != first_weight:
            raise TenfoldError(
                f"line {line_number} has the row weight {weight:g}, but the first row has "
                f"{first_weight:g}; unequal weights are not supported"
            )
        if line.startswith("{"):
            sparse_lines[line_number] = line
            continue
        row = split_at_commas(line)
        if len(row) > len(header.names) == sum(map(bool, row)):
            row = list(filter(None, row))
            repaired_line_numbers.append(line_number)
        if len(row) != len(header.names):
            value_count = len(row) if "," in line else len(split_tokens(line))
            row = split_tokens(line)
            if len(row) != len(header.names):
                raise TenfoldError(
                    f"line {line_number} has {value_count} values "
                    f"for {len(header.names)} attributes"
                )
        dense_rows[line_number] = row
    notes = []
    if repaired_line_numbers:
        noun = "line" if len(repaired_line_numbers) == 1 else "lines"
        notes.append(f"Ignored an extra comma on {noun} {format_list(repaired_line_numbers)}.")
    if sparse_lines:
        return _parse_sparse(sparse_lines, dense_rows, header, max_gib), notes
    columns = [
        RawColumn.from_strings("", values) for values in zip(*dense_rows.values(), strict=True)
    ]
    return _apply_attribute_types(columns, header), notes


def _parse_sparse(
    sparse_lines: Mapping[int, str],
    dense_rows: Mapping[int, Sequence[str]],
    header: _Header,
    max_gib: float,
) -> list[RawColumn]:
    """Merge the rows by line number. An omitted value is 0, or the first level."""
    line_numbers = sorted([*sparse_lines, *dense_rows])
    check_table_size(8 * len(line_numbers) * len(header.names), max_gib)
    matrix = np.zeros((len(line_numbers), len(header.names)), order="F")
    # The code of each token, by attribute index.
    token_codes = {
        index: {_OMITTED_LEVEL if levels else "?": 0} for index, levels in header.levels.items()
    }
    for row, line_number in zip(matrix, line_numbers, strict=True):
        line = sparse_lines.get(line_number)
        try:
            if line is None:
                indices, tokens = list(range(len(header.names))), dense_rows[line_number]
            elif line.endswith("}"):
                entries = split_sparse_row(line)
                indices, tokens = list(map(int, entries[::2])), entries[1::2]
            else:
                raise TenfoldError(f"line {line_number} is a sparse row without a closing brace")
            values: list[float] = []
            for index, token in zip(indices, tokens, strict=True):
                if index in token_codes:
                    codes = token_codes[index]
                    values.append(codes.setdefault(token, len(codes)))
                    continue
                try:
                    values.append(float(token))
                except ValueError:
                    values.append(np.nan if token == "?" else float(unquote_token(token)))
            row[indices] = values
        except ValueError, IndexError:
            kind = "dense" if line is None else "sparse"
            raise TenfoldError(
                f"line {line_number} is not a {kind} row of these attributes: "
                f"{format_quoted([line or ','.join(dense_rows[line_number])])}"
            ) from None
    columns = [RawColumn("", column_values) for column_values in matrix.T]
    for index, codes in token_codes.items():
        columns[index] = RawColumn("", matrix[:, index].astype(np.intp), list(codes))
    return _apply_attribute_types(columns, header)


def _apply_attribute_types(columns: Sequence[RawColumn], header: _Header) -> list[RawColumn]:
    """Give each column the name and the type of its attribute."""
    converted_columns = []
    for index, (column, name) in enumerate(zip(columns, header.names, strict=True)):
        if column.levels is None:
            converted_columns.append(RawColumn(name, column.values))
            continue
        labels = [
            None if token in _MISSING_VALUES else unquote_token(token) for token in column.levels
        ]
        if index not in header.levels:
            converted_column = RawColumn(name, _parse_numbers(labels, name)[column.values])
        elif (levels := header.levels[index]) is None:
            converted_column = replace(column.rename_levels(labels), name=name)
        else:
            used_labels = set(filter(None, labels)) - {_OMITTED_LEVEL}
            alternative_levels = header.alternative_levels[index]
            if not used_labels.issubset(levels) and used_labels.issubset(alternative_levels):
                levels = alternative_levels
            labels = [levels[0] if label == _OMITTED_LEVEL else label for label in labels]
            column = column.rename_levels(_match_declared_levels(labels, levels, name), levels)
            converted_column = replace(column, name=name, declared=True)
        converted_columns.append(converted_column)
    return converted_columns


def _parse_numbers(labels: Sequence[str | None], name: str) -> FloatArray:
    values, is_invalid = parse_numbers([label or "" for label in labels], ".")
    if is_invalid.any():
        invalid_label = labels[int(is_invalid.argmax())]
        raise TenfoldError(
            f"the numeric attribute '{name}' contains {format_quoted([invalid_label])}"
        )
    return values


def _match_declared_levels(
    labels: Sequence[str | None], levels: Sequence[str], name: str
) -> list[str | None]:
    """Return the declared level of each label, tolerating another spelling of it."""
    present_labels = [label for label in labels if label is not None]
    matches = dict(zip(present_labels, match_levels(present_labels, levels), strict=True))
    if undeclared_labels := [label for label, match in matches.items() if label and match is None]:
        raise TenfoldError(
            f"the attribute '{name}' contains {format_quoted(undeclared_labels)}, "
            "which it does not declare"
        )
    return [None if label is None else matches[label] for label in labels]


def _iterate_data_lines(file: TextFile, header: _Header) -> Iterator[tuple[int, str]]:
    with file.open() as stream:
        for line_number, raw_line in islice(enumerate(stream, 1), header.line_count, None):
            if line := strip_comment(raw_line, allows_percent=header.allows_percent):
                yield line_number, line
