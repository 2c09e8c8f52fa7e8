"""Read the sparse text format of LIBSVM and SVMlight."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

lazy from sklearn.datasets import load_svmlight_file

from tenfold._utils.files import GIB
from tenfold.data._raw_table import RawColumn, RawTable, check_table_size
from tenfold.data.readers._text_file import TextFile, translate_parser_errors
from tenfold.exceptions import TenfoldError
lazy from tenfold.data._spec import ReadOptions

_SAMPLE_LINE_COUNT = 20
_ROW = re.compile(r"[-+\d.,eE]++(?:\s++qid:\d++)?(?:\s++\d++:[^\s:,;]++)*+")


def is_libsvm(lines: Iterable[str]) -> bool:
    """Return whether the first of `lines` are each a label and `index:value` pairs.

    >>> is_libsvm(["# comment", "-1", "+1 2:0.5 7:1"]), is_libsvm(["1 12:30 a"])
    (True, False)
    """
    has_pairs = False
    for row in islice(_iterate_rows(lines), _SAMPLE_LINE_COUNT):
        if not _ROW.fullmatch(row):
            return False
        has_pairs = has_pairs or ":" in row
    return has_pairs


def read_libsvm(file: TextFile, options: ReadOptions) -> RawTable:
    """Name each feature after its index in the file, so that separate files can be aligned."""
    with file.open() as stream:
        sample_rows = list(islice(_iterate_rows(stream), _SAMPLE_LINE_COUNT))
    if any("," in row for row in sample_rows):
        raise TenfoldError("a row has several labels; multi-label data is not supported")
    _check_size_before_parsing(file, sample_rows, options.max_gib)
    content = io.BytesIO(file.read_text().encode())
    with translate_parser_errors("LIBSVM"), content:
        sparse_matrix, labels = load_svmlight_file(content, zero_based=True)
    row_count, index_count = sparse_matrix.shape
    check_table_size(8 * row_count * index_count, options.max_gib)
    first_index = int(sparse_matrix.indices.min(initial=1))
    matrix = sparse_matrix[:, first_index:].toarray()
    names = [f"x{index}" for index in range(first_index, index_count)]
    columns = (*map(RawColumn, names, matrix.T, strict=True), RawColumn("class", labels))
    return RawTable(columns, notes=file.notes, target="class", matrix=matrix, is_sparse=True)


def _check_size_before_parsing(file: TextFile, sample_rows: Sequence[str], max_gib: float) -> None:
    """Count the rows only if the sample suggests that the dense matrix exceeds `max_gib`."""
    last_indices = (row.rpartition(":")[0].split()[-1] for row in sample_rows if ":" in row)
    row_size = 8 * max((int(index) for index in last_indices if index.isdigit()), default=0)
    estimated_row_count = file.size * len(sample_rows) / sum(map(len, sample_rows))
    if estimated_row_count * row_size > max_gib * GIB:
        with file.open() as stream:
            for row_count, _ in enumerate(_iterate_rows(stream), 1):
                check_table_size(row_count * row_size, max_gib)


def _iterate_rows(lines: Iterable[str]) -> Iterator[str]:
    return filter(None, (line.partition("#")[0].strip() for line in lines))
