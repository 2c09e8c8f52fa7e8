"""Apply the column types and roles that an Orange header or a C4.5 .names file declares."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tenfold._utils.text import format_quoted
from tenfold.data._raw_table import ColumnName, RawColumn, RawTable
from tenfold.data._value_parsing import get_canonical_key, is_number, match_levels
from tenfold.data.readers._table_detection import DetectedLayout
from tenfold.exceptions import TenfoldError

type Role = Literal["feature", "target", "ignored", "weight"]


@dataclass(frozen=True)
class ColumnDeclaration:
    """One column. `levels` is None unless it is nominal, and empty if they are not listed."""

    name: str
    role: Role = "feature"
    levels: Sequence[str] | None = None


@dataclass(frozen=True)
class DeclaredLayout:
    """A layout with a declaration for each column, and the format's missing-value tokens."""

    layout: DetectedLayout
    columns: Sequence[ColumnDeclaration] = ()
    missing_tokens: Sequence[str] = ()
    allows_short_rows: bool = False  # Whether a row can omit its trailing missing values.

    @property
    def nominal_indices(self) -> set[int]:
        return {index for index, column in enumerate(self.columns) if column.levels is not None}

    def apply_declarations(self, table: RawTable, requested_target: ColumnName | None) -> RawTable:
        """Return `table` with the declared levels and roles."""
        if not self.columns:
            return table
        declarations = {column.name: column for column in self.columns}
        columns, targets, ignored_names = [], [], []
        for column in table.columns:
            declaration = declarations.get(column.name, ColumnDeclaration(column.name))
            columns.append(self._convert_column(column, declaration.levels))
            if declaration.role == "target":
                targets.append(column.name)
            if declaration.role == "weight" and len(np.unique(column.values)) > 1:
                raise TenfoldError(
                    f"'{column.name}' gives the rows unequal weights, which is not supported"
                )
            if declaration.role != "feature":
                ignored_names.append(column.name)
        if len(targets) > 1 and requested_target is None:
            raise TenfoldError(
                f"the header has {len(targets)} targets ({format_quoted(targets)}); "
                "set target to one of them"
            )
        if requested_target is not None:
            targets = [table.names[table.find_column(requested_target)]]
        if not targets:  # The last column would be inferred, even if it is ignored.
            columns.sort(key=lambda column: column.name not in ignored_names)
        return replace(
            table,
            columns=tuple(columns),
            target=targets[0] if targets else None,
            ignored=tuple(name for name in ignored_names if name not in targets),
        )

    def _convert_column(self, column: RawColumn, levels: Sequence[str] | None) -> RawColumn:
        if column.levels is None and levels is None:
            return column
        column = column.to_categorical()
        exact_labels = set(levels or ())
        matches = match_levels(column.level_names, exact_labels)
        labels = [
            None if label in self.missing_tokens and label not in exact_labels else match or label
            for label, match in zip(column.level_names, matches, strict=True)
        ]
        # Unlisted words are nominal anyway, and their spellings should be merged like any others.
        if levels is None or not (levels or any(map(is_number, column.level_names))):
            return column.rename_levels(labels)
        unlisted_levels = sorted(set(filter(None, labels)) - exact_labels, key=_get_sort_key)
        return replace(column.rename_levels(labels, [*levels, *unlisted_levels]), declared=True)


def _get_sort_key(label: str) -> tuple[float, str]:
    key = get_canonical_key(label)
    return (key if isinstance(key, float) else np.inf), label
