"""Select the reader for a file.

The readers are imported lazily, because listing datasets and reading arrays do not need Arrow.
"""

import re
from collections.abc import Callable
from pathlib import Path

from tenfold.data._dataset import DEFAULT_MAX_GIB
from tenfold.data._raw_table import RawTable, check_table_size
from tenfold.data._value_parsing import normalize_label
from tenfold.data.readers._csv_dialect import Dialect, Row
from tenfold.data.readers._libsvm import is_libsvm, read_libsvm
from tenfold.data.readers._spreadsheet import (
    WORKBOOK_SUFFIXES,
    is_workbook,
    read_sheet,
    read_workbook,
)
from tenfold.data.readers._text_file import (
    COMPRESSION_OPENERS,
    TextFile,
    get_format_suffix,
    open_decompressed,
    translate_read_errors,
)
from tenfold.exceptions import TenfoldError, prefix_errors
lazy from tenfold.data._spec import ColumnRoles, ReadOptions
lazy from tenfold.data.readers._archive import decompress_file, extract_table
lazy from tenfold.data.readers._arff import read_arff
lazy from tenfold.data.readers._csv import read_csv
lazy from tenfold.data.readers._matlab import read_matlab
lazy from tenfold.data.readers._numpy_archive import read_numpy_archive
lazy from tenfold.data.readers._parquet import read_parquet
lazy from tenfold.data.readers._r_data import read_r_data
lazy from tenfold.data.readers._spss_stata import read_spss, read_stata

type _Reader = Callable[[Path, ReadOptions, ColumnRoles], RawTable]

_TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".data", ".dat", ".arff", ".libsvm", ".svm", ".svmlight")
_PARQUET_SUFFIXES = (".parquet", ".pq")
# The lambdas defer each import until its format is read.
_BINARY_READER_GETTERS: dict[str, Callable[[], _Reader]] = {
    ".mat": lambda: read_matlab,
    ".npz": lambda: read_numpy_archive,
    ".sav": lambda: read_spss,
    ".zsav": lambda: read_spss,
    ".dta": lambda: read_stata,
    ".rds": lambda: read_r_data,
    ".rda": lambda: read_r_data,
    ".rdata": lambda: read_r_data,
}
TABLE_SUFFIXES = (*_TEXT_SUFFIXES, *_PARQUET_SUFFIXES, *WORKBOOK_SUFFIXES, *_BINARY_READER_GETTERS)
_UNSUPPORTED_SUFFIXES = frozenset({".json", ".npy", ".pkl", ".pickle", ".pdf", ".h5", ".hdf5"})
# The LIBSVM collection names its files like a1a, a1a.t, dna.scale and dna.scale.tr.
_LIBSVM_COLLECTION_SUFFIXES = ("", ".txt", ".scale", ".t", ".tr", ".binary", ".train", ".test")
_SIGNATURE_BYTE_COUNT = 1 << 16
_MARKUP_START = re.compile(r"\s*<(!doctype|html|table|\?xml)\b", re.IGNORECASE)
_ARFF_START = re.compile(r"\s*@(relation|attribute)\b", re.IGNORECASE)


def read_table(path: Path, options: ReadOptions, roles: ColumnRoles) -> RawTable:
    """Read a file in any supported format.

    Readers assign no roles. They use `roles` to recognize a header and to preserve the spelling
    of the columns that it names.
    """
    suffix = get_format_suffix(path)
    if suffix in _UNSUPPORTED_SUFFIXES:
        raise TenfoldError(f"{suffix} files cannot be read; save the table as CSV, ARFF or Parquet")
    if suffix == ".zip":
        with (
            extract_table(path, TABLE_SUFFIXES, options) as (table_path, table_options),
            prefix_errors(table_path.name),
        ):
            return read_table(table_path, table_options, roles)
    if suffix in _BINARY_READER_GETTERS:
        return _read_binary_table(path, _BINARY_READER_GETTERS[suffix](), options, roles)
    if is_workbook(path):
        return read_workbook(path, options, roles)
    if suffix in _PARQUET_SUFFIXES:
        return read_parquet(path, options.max_gib)
    return _read_text_table(path, options, roles)


def is_table_file(path: Path) -> bool:
    """Return whether a file in a directory is a table: by its suffix, or as LIBSVM by its content.

    A zip archive is not, since it usually lies beside its unpacked contents.
    """
    suffix = get_format_suffix(path)
    if suffix in TABLE_SUFFIXES:
        return True
    if suffix not in _LIBSVM_COLLECTION_SUFFIXES or not path.is_file():
        return False
    with prefix_errors(path), open_decompressed(path) as stream:
        head = stream.read(_SIGNATURE_BYTE_COUNT).decode("utf-8-sig", errors="replace")
    complete_text, _, _ = head.rpartition(" ")  # The last token may be truncated.
    return is_libsvm(complete_text.splitlines())


def read_grid(
    path: Path | str,
    sheet: str | int | None = None,
    max_gib: float = DEFAULT_MAX_GIB,
    encoding: str | None = None,
) -> list[Row]:
    """Read a delimited file or a sheet as equally long rows of stripped text cells.

    Empty rows and columns are removed. Nothing else is interpreted: a title is still a row, and
    numbers keep their spelling.
    """
    path = Path(path)
    with prefix_errors(path):
        if is_workbook(path):
            cells, _ = read_sheet(path, sheet, max_gib)
            rows = [[normalize_label(cell) for cell in row] for row in cells]
        else:
            file = TextFile.from_path(path, max_gib, encoding)
            with file.open() as stream:
                rows = [row for _, row in Dialect.from_file(file).parse_rows(stream)]
        used_indices = sorted({index for row in rows for index, cell in enumerate(row) if cell})
        if not used_indices:
            raise TenfoldError("the file is empty")
    return [
        [row[index] if index < len(row) else "" for index in used_indices]
        for row in rows
        if any(row)
    ]


def _read_binary_table(
    path: Path, reader: _Reader, options: ReadOptions, roles: ColumnRoles
) -> RawTable:
    with translate_read_errors():
        check_table_size(path.stat().st_size, options.max_gib)
    if path.suffix.lower() not in COMPRESSION_OPENERS:
        return reader(path, options, roles)
    with decompress_file(path, options.max_gib) as decompressed_path:
        return reader(decompressed_path, options, roles)


def _read_text_table(path: Path, options: ReadOptions, roles: ColumnRoles) -> RawTable:
    """Select the reader by the first line, since the suffix of a text file is unreliable."""
    file = TextFile.from_path(path, options.max_gib, options.encoding)
    with file.open() as stream:
        first_line = next((line for line in stream if line.strip()[:1] not in ("", "%")), "")
    if _MARKUP_START.match(first_line):
        raise TenfoldError(
            "the file contains HTML or XML; open it in a spreadsheet and save it as xlsx"
        )
    with file.open() as stream:
        if is_libsvm(stream):
            return read_libsvm(file, options)
    reader = read_arff if _ARFF_START.match(first_line) else read_csv
    table = reader(file, options, roles)
    file.check_labels_unambiguous(table.columns)
    return table
