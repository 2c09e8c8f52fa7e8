"""Write a study and its report so that a directory always holds one whole study."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from os import PathLike
from pathlib import Path

lazy import numpy as np

from tenfold._utils.transaction import lock_for_reading, open_transaction
from tenfold.api._validation import check_study
from tenfold.exceptions import TenfoldError
lazy from tenfold.report import check_report_directory, stage_report_files
lazy from tenfold.results import (
    Study,
    check_study_directory,
    contains_study,
    is_sweep,
    load_study,
    stage_study,
)

type StrPath = str | PathLike[str]

# Identifies the study that the directory's predictions and report belong to.
_FINGERPRINT_FILE = ".study.sha256"


def save_study(study: Study, out: StrPath) -> None:
    """Write a study's predictions, folds, scores and record, for `load_study` to read.

    An earlier study in `out` is replaced in one step, and its report is removed. Other files are
    left unchanged.

    Parameters
    ----------
    study : Study
    out : str or path
        The output directory. It is created if necessary.

    Examples
    --------
    >>> import tempfile, tenfold
    >>> study = tenfold.benchmark(["iris"], ["lda"], cv=2, n_jobs=1, cache=False)
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     save_study(study, directory)
    ...     list(tenfold.load_study(directory).classifiers)
    ['lda']
    """
    check_study(study)
    if "arguments" in study.record and "started_in" not in study.record:
        study = replace(
            study, record={**study.record, "started_in": locate_directory(Path(), Path(out))}
        )
    replace_study(study, Path(out), report_files=None)


def replace_study(study: Study, directory: Path, report_files: Mapping[str, bytes] | None) -> None:
    """Save `study` with `report_files`. With None, only a report of the same study is retained."""
    fingerprint = _compute_fingerprint(study)
    with open_transaction(directory) as transaction:
        _check_not_sweep(directory)
        if report_files is not None:
            stage_report_files(report_files, transaction)
        elif not _matches_fingerprint(directory, fingerprint):
            stage_report_files({}, transaction)
        stage_study(study, transaction)
        transaction.write_bytes(_FINGERPRINT_FILE, fingerprint)


def replace_report(study: Study, directory: Path, report_files: Mapping[str, bytes]) -> None:
    """Write the report of `study`, unless `directory` holds another study's predictions."""
    fingerprint = _compute_fingerprint(study)
    with open_transaction(directory) as transaction:
        _check_not_sweep(directory)
        if contains_study(directory) and not _matches_fingerprint(directory, fingerprint):
            raise TenfoldError(
                f"out={directory} holds the predictions of another study; choose another out=, "
                "or replace them with save_study first"
            )
        stage_report_files(report_files, transaction)
        transaction.write_bytes(_FINGERPRINT_FILE, fingerprint)


def check_output_directory(directory: Path) -> None:
    """Raise, before anything is fitted, if saving a run would overwrite a user's files."""
    with lock_for_reading(directory):
        check_study_directory(directory)
        _check_not_sweep(directory)
        check_report_directory(directory)


def check_report_only_directory(directory: Path) -> None:
    """Raise if `directory` holds a run or a sweep, whose report an unrelated one would replace."""
    if contains_study(directory) or is_sweep(directory):
        raise TenfoldError(f"{directory} holds a run's report; choose another --out")


def locate_directory(working_directory: Path, run_directory: Path) -> str:
    """Return `working_directory` relative to `run_directory`, so that a project can be moved."""
    try:
        path = os.path.relpath(working_directory.resolve(), run_directory.resolve())
    except ValueError:  # Windows has no relative path between two drives.
        return working_directory.resolve().as_posix()
    return Path(path).as_posix()


def _check_not_sweep(directory: Path) -> None:
    if is_sweep(directory):
        raise TenfoldError(f"{directory} holds a sweep; choose another out= for a single run")


def _matches_fingerprint(directory: Path, fingerprint: bytes) -> bool:
    path = directory / _FINGERPRINT_FILE
    if path.is_file() and path.read_bytes() == fingerprint:
        return True
    # Runs saved by version 0.1.0, and copies without hidden files, have no fingerprint file.
    try:
        return _compute_fingerprint(load_study(directory)) == fingerprint
    except TenfoldError:
        return False


def _compute_fingerprint(study: Study) -> bytes:
    """Hash a study's inputs and predictions. Saving and loading it does not change the result."""
    inputs = [
        [
            [name, info.fingerprint, info.splits_fingerprint]
            for name, info in study.datasets.items()
        ],
        [[name, info.fingerprint] for name, info in study.classifiers.items()],
        list(study.cell_results),
    ]
    digest = sha256(json.dumps(inputs).encode())
    for result in study.cell_results.values():
        digest.update(np.ascontiguousarray(result.prediction, dtype="<i4"))
        for values in (result.proba, result.score):
            if values is not None:
                digest.update(np.ascontiguousarray(values, dtype="<f8"))
    return f"{digest.hexdigest()}\n".encode()
