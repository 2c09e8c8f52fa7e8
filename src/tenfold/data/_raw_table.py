"""The columns of a source as they were read, before roles are assigned."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tenfold._utils.files import GIB
from tenfold._utils.names import find_name_index
from tenfold.arrays import BoolArray, IntArray
from tenfold.data._source_format import SourceColumn, SourceFormat
from tenfold.data._splits import Splits
from tenfold.data._value_parsing import normalize_label
from tenfold.exceptions import TenfoldError, make_unknown_name_error

type ColumnName = str | int  # A name or a position.

MAX_EXACT_INTEGER = 2**53  # float64 rounds larger integers, which would merge distinct identifiers.


@dataclass(frozen=True, slots=True)
class RawColumn:
    """One column, either numeric or categorical.

    Attributes
    ----------
    values : Numbers, with NaN for a missing value; or codes into `levels`, with -1 for one.
    levels : The text of each code. None for a numeric column.
    declared : Whether the source lists the levels, which fixes their order and spelling.
    source : The column's type in the source, if the source has typed columns.
    """

    name: str
    values: NDArray[Any]
    levels: Sequence[str] | None = None
    declared: bool = False
    source: SourceColumn | None = None

    @classmethod
    def from_strings(cls, name: str, strings: Iterable[str]) -> Self:
        """Build a categorical column from the text of each row."""
        level_codes: dict[str, int] = {}
        codes = [level_codes.setdefault(string, len(level_codes)) for string in strings]
        column = cls(name, np.array(codes, dtype=np.intp), list(level_codes))
        return column.rename_levels([normalize_label(level) for level in level_codes])

    @property
    def level_names(self) -> Sequence[str]:
        """The levels, or an empty sequence for a numeric column."""
        return self.levels or ()

    def count_levels(self) -> IntArray:
        """Return the number of rows of each level."""
        return np.bincount(self.values + 1, minlength=len(self.level_names) + 1)[1:]

    def get_missing_mask(self) -> BoolArray:
        """Return the mask of the missing values."""
        return np.isnan(self.values) if self.levels is None else self.values < 0

    def take(self, row_indices: IntArray) -> Self:
        """Return the rows at `row_indices`."""
        source = None if self.source is None else self.source.take(row_indices)
        return replace(self, values=self.values[row_indices], source=source)

    def to_categorical(self) -> Self:
        """Return a categorical column in which each distinct number is a level."""
        if self.levels is not None:
            return self
        distinct_values, codes = np.unique(self.values, return_inverse=True)
        codes[self.get_missing_mask()] = -1
        levels = [normalize_label(value) for value in distinct_values[~np.isnan(distinct_values)]]
        return replace(self, values=codes, levels=levels)

    def rename_levels(
        self, new_levels: Sequence[str | None], order: Iterable[str] | None = None
    ) -> Self:
        """Rename each level. Equal names merge, and None or a name outside `order` is missing."""
        if order is None:
            order = (level for level in new_levels if level is not None)
        levels = list(dict.fromkeys(order))
        level_codes: dict[str | None, int] = {level: code for code, level in enumerate(levels)}
        # The final -1 is selected by the code -1, so missing values stay missing.
        codes = np.array([*(level_codes.get(level, -1) for level in new_levels), -1], dtype=np.intp)
        return replace(self, values=codes[self.values], levels=levels)

    def remove_unused_levels(self) -> Self:
        """Remove the levels that no row has."""
        level_counts = zip(self.level_names, self.count_levels(), strict=True)
        return self.rename_levels([level if count else None for level, count in level_counts])

    def to_floats(self) -> NDArray[Any]:
        """Return the column of `Dataset.X`: numbers or codes, with NaN for a missing value."""
        if self.levels is None:
            return self.values
        return np.where(self.values < 0, np.nan, self.values)


@dataclass(frozen=True)
class RawTable:
    """Columns of equal length, and what the source declares about them.

    Attributes
    ----------
    notes : What the reader inferred or skipped.
    target : The column that the source declares as the target.
    ignored : The columns that the source declares not to be features.
    decimal : The decimal separator, if the source's numbers show one.
    has_row_names : Whether the first column is unnamed, as when pandas or R write their index.
    row_labels : The levels of a pandas index. They can be identifiers, but not features.
    first_position : The position of the first column in settings: 1 in a file, 0 in Python.
    matrix : An array of which the leading columns are views, so that it need not be copied.
    test_fold : The source's own split, as in `Dataset.test_fold`.
    splits : The source's own folds, as in `Dataset.splits`.
    source_format : The container of an in-memory table.
    row_numbers : The index of each row among the file's data rows, if the reader skipped some.
    is_sparse : Whether the format omits zeros, so that a column that the table lacks is all zeros.
    """

    columns: Sequence[RawColumn]
    notes: Sequence[str] = ()
    target: str | None = None
    ignored: Sequence[str] = ()
    decimal: str | None = None
    has_row_names: bool = False
    row_labels: Sequence[RawColumn] = ()
    first_position: int = 1
    matrix: NDArray[Any] | None = None
    test_fold: IntArray | None = None
    splits: Splits | None = None
    source_format: SourceFormat = field(default_factory=SourceFormat)
    is_sparse: bool = False
    row_numbers: IntArray | None = None

    def __post_init__(self) -> None:
        if not self.columns or not self.row_count:
            raise TenfoldError("the table has no rows")
        check_unique_names(self.names)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values)

    def find_column(self, column_name: ColumnName) -> int:
        """Return the index of a column, or raise an error that suggests the nearest name."""
        return select_index("column", column_name, self.names, self.first_position)

    def take(self, row_indices: IntArray) -> Self:
        """Return the rows at `row_indices`."""
        return replace(
            self,
            columns=tuple(column.take(row_indices) for column in self.columns),
            row_labels=tuple(column.take(row_indices) for column in self.row_labels),
            matrix=None,
            row_numbers=None if self.row_numbers is None else self.row_numbers[row_indices],
            test_fold=None if self.test_fold is None else self.test_fold[row_indices],
            splits=None if self.splits is None else self.splits.take(row_indices),
            source_format=self.source_format.take(row_indices),
        )


def concatenate_columns(columns: Sequence[RawColumn]) -> RawColumn:
    """Stack the rows of `columns`, matching levels by name. The first column gives the name."""
    name = columns[0].name
    if all(column.levels is None for column in columns):
        return RawColumn(name, np.concatenate([column.values for column in columns]))
    text_columns = [column.to_categorical() for column in columns]
    levels = list(dict.fromkeys(level for column in text_columns for level in column.level_names))
    codes = [column.rename_levels(column.level_names, levels).values for column in text_columns]
    is_declared = all(column.declared for column in columns)
    return RawColumn(name, np.concatenate(codes), levels, declared=is_declared)


def find_column_index(
    column_name: ColumnName, names: Sequence[str], first_position: int = 1
) -> int | None:
    """Return the index of a column that is given by name or by position, or None.

    A name takes precedence over a position. A negative position counts from the end.
    """
    if isinstance(column_name, str) or str(column_name) in names:
        return find_name_index(column_name, names)
    index = len(names) + column_name if column_name < 0 else column_name - first_position
    return index if 0 <= index < len(names) else None


def select_index(kind: str, name: ColumnName, names: Sequence[str], first_position: int = 1) -> int:
    """Like `find_column_index`, but raise an error that suggests the nearest name of a `kind`."""
    index = find_column_index(name, names, first_position)
    if index is None:
        raise make_unknown_name_error(kind, name, names)
    return index


def check_unique_names(names: Sequence[str]) -> None:
    """Raise an error if a column name is repeated."""
    if len(set(names)) < len(names):
        name, count = Counter(names).most_common(1)[0]
        raise TenfoldError(f"{count} columns have the duplicate name '{name}'; rename them")


def check_table_size(byte_count: float, max_gib: float) -> None:
    """Raise an error if a table of `byte_count` bytes exceeds `max_gib`."""
    if byte_count > max_gib * GIB:
        raise TenfoldError(
            f"the table takes more than the limit of {max_gib:g} GiB unpacked; "
            "raise max_gib if there is memory for it"
        )
