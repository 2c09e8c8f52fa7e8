"""Export the splits of a study, so that another tool can run on the same folds."""

from os import PathLike
from pathlib import Path

import numpy as np

from tenfold.api._validation import check_study
from tenfold.data import Splits
from tenfold.evaluation.protocols import SPLITS_HEADER, write_splits_file
from tenfold.exceptions import TenfoldError
from tenfold.results import DatasetSplits, Study


def export_splits(study: Study, out: str | PathLike[str]) -> None:
    """Write the training and test rows of every fold as CSV.

    The columns are `dataset`, `repeat`, `fold`, `row` and `set`, and numbers start at 0.
    `make_protocol("predefined", file=out)` reads the file back.

    Parameters
    ----------
    study : Study
    out : str or path
        The file to write. An existing file is replaced only if it is such an export.

    Examples
    --------
    >>> import pathlib, tempfile, tenfold
    >>> study = tenfold.benchmark(["iris"], ["lda"], cv=2, n_jobs=1, cache=False)
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     export_splits(study, path := pathlib.Path(directory, "splits.csv"))
    ...     len(path.read_text().splitlines())
    301
    """
    check_study(study)
    path = Path(out).expanduser()
    if path.exists():
        with path.open("rb") as file:
            if file.read(len(SPLITS_HEADER)) not in (b"", SPLITS_HEADER.encode()):
                raise TenfoldError(f"{path} exists and is not a splits file; choose another out=")
    write_splits_file(
        path,
        {name: study.splits.get(name) or _recover_splits(study, name) for name in study.datasets},
    )


def _recover_splits(study: Study, name: str) -> DatasetSplits:
    """Derive the splits of a run without `splits.parquet` from its test rows, if they suffice."""
    info = study.datasets[name]
    if index := study.evaluation_indexes.get(name):
        source_rows, test = np.unique(index.row_indices, return_inverse=True)
        splits = Splits(
            row_count=len(source_rows),
            test=test,
            bounds=index.fold_bounds,
            repeat=index.fold_repeat,
            train={},
        )
        if splits.fingerprint == info.splits_fingerprint:
            return DatasetSplits(splits, source_rows)
    raise TenfoldError(
        f"the run does not store the training rows of '{name}'; run it again to store them"
    )
