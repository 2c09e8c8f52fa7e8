"""The CSV file in which splits are exchanged with other tools."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
lazy import pandas as pd

from tenfold._utils.csv_text import escape_formula, format_csv
from tenfold._utils.files import write_atomically
from tenfold._utils.names import normalize_name
from tenfold._utils.text import format_quoted
from tenfold.arrays import IntArray
from tenfold.data import Dataset, DatasetSpec, Splits, get_canonical_key
from tenfold.exceptions import TenfoldError, make_unknown_name_error
lazy from tenfold.data.readers import read_table
lazy from tenfold.data.schema import parse_numeric_text
lazy from tenfold.results import DatasetSplits

SPLITS_HEADER = "dataset,repeat,fold,row,set\n"
# With more folds in a repeat, as under leave-one-out, the training rows are listed only where they
# are not all the other rows. Otherwise the file's size would be quadratic in the row count.
MAX_FOLDS_WITH_TRAINING_ROWS = 100


def write_splits_file(path: Path, splits_by_dataset: Mapping[str, DatasetSplits]) -> None:
    """Write a line for each use of a row in a fold."""
    with write_atomically(path) as temporary_path, temporary_path.open("wb") as file:
        file.write(SPLITS_HEADER.encode())
        for name, (splits, source_rows) in splits_by_dataset.items():
            file.writelines(text.encode() for text in _format_folds(name, splits, source_rows))


def read_splits_file(path: Path) -> pd.DataFrame:
    """Read and validate a splits file. Only the columns fold and row are required."""
    spec = DatasetSpec.from_config("splits", {"header": True, "nominal": ["dataset"]})
    table = read_table(path, spec.read, spec.roles)
    columns = {normalize_name(column.name): column for column in table.columns}
    if not {"fold", "row"} <= columns.keys():
        raise TenfoldError(
            f"the file must have the columns fold and row, but has {format_quoted(table.names)}"
        )
    frame = pd.DataFrame({"repeat": 0, "is_test": True}, index=pd.RangeIndex(table.row_count))
    for name in ("repeat", "fold", "row", "dataset", "set"):
        if (column := columns.get(name)) is None:
            continue
        if column.get_missing_mask().any():
            raise TenfoldError(f"the column '{name}' has an empty cell")
        if name == "dataset":
            column = column.to_categorical()
            frame[name] = pd.Categorical.from_codes(column.values, pd.Index(column.level_names))
        elif name == "set":
            column = column.to_categorical().remove_unused_levels()
            roles = [str(get_canonical_key(level)) for level in column.level_names]
            if invalid_roles := sorted(set(roles) - {"train", "test"}):
                raise TenfoldError(
                    f"the column 'set' must hold train or test, not {format_quoted(invalid_roles)}"
                )
            frame["is_test"] = (np.array(roles) == "test")[column.values]
        else:
            column = column if column.levels is None else parse_numeric_text(column)
            is_integer = column.levels is None and (np.abs(column.values) < 2**31).all()
            if not is_integer or (column.values % 1).any():
                raise TenfoldError(f"the column '{name}' must hold an integer in every line")
            frame[name] = column.values.astype(np.intp)
    return frame


def select_dataset_splits(frame: pd.DataFrame, dataset: Dataset) -> Splits:
    """Return the splits that the lines of a splits file give for `dataset`."""
    if "dataset" in frame:
        frame = _select_dataset_lines(frame, dataset.name)
    source_rows = frame["row"].to_numpy()
    order = np.argsort(dataset.rows)
    positions = np.searchsorted(dataset.rows, source_rows, sorter=order)
    row_indices = order[np.minimum(positions, len(order) - 1)]
    if (is_unknown := dataset.rows[row_indices] != source_rows).any():
        raise TenfoldError(
            f"the dataset has no labelled row {source_rows[is_unknown][0]}; its rows are numbered "
            f"{dataset.rows.min()} to {dataset.rows.max()}"
        )
    return Splits.from_assignments(
        len(order),
        repeat=frame["repeat"].to_numpy(),
        fold=frame["fold"].to_numpy(),
        row=row_indices,
        is_test=frame["is_test"].to_numpy(),
    )


def _format_folds(name: str, splits: Splits, source_rows: IntArray) -> Iterator[str]:
    fold_numbers = np.arange(len(splits)) - np.searchsorted(splits.repeat, splits.repeat)
    lists_training_rows = fold_numbers.max() < MAX_FOLDS_WITH_TRAINING_ROWS
    name = format_csv([[name]]).rstrip("\n")
    for index, (repeat, fold) in enumerate(zip(splits.repeat, fold_numbers, strict=True)):
        sets = {"test": splits.test[splits.bounds[index] : splits.bounds[index + 1]]}
        if lists_training_rows or index in splits.train:
            sets = {"train": splits[index][0], **sets}
        prefix = f"{name},{repeat},{fold}"
        for role, row_indices in sets.items():
            yield "".join(f"{prefix},{row},{role}\n" for row in source_rows[row_indices].tolist())


def _select_dataset_lines(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """Match any spelling of `name`, unless the spellings are datasets with splits of their own."""
    exact_names = [name, escape_formula(name)]
    keys = set(map(get_canonical_key, exact_names))
    names = frame["dataset"].cat.categories
    spellings = [spelling for spelling in names if get_canonical_key(spelling) in keys]
    lines = frame[frame["dataset"].isin(spellings)]
    if len(spellings) > 1 and lines.duplicated(["repeat", "fold", "row"]).any():
        lines = lines[lines["dataset"].isin(exact_names)]
    if lines.empty:
        raise make_unknown_name_error("dataset", name, names)
    return lines
