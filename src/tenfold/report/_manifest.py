"""Write a report's files without overwriting or deleting a file of the user's."""

import logging
import re
from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatch
from hashlib import sha256
from itertools import count
from pathlib import Path

from tenfold._utils.transaction import DirectoryTransaction, open_transaction
from tenfold.exceptions import TenfoldError

log = logging.getLogger("tenfold")
REPORT_FILE, WORKBOOK_FILE = "report.html", "tables.xlsx"
METHODS_FILE, BIBLIOGRAPHY_FILE = "methods.tex", "references.bib"
SUFFIXES = {"tables": (".csv", ".md", ".tex"), "figures": (".pdf", ".png", ".svg")}
# Each file of the report with its checksum, in the format of `sha256sum`.
MANIFEST_FILE = ".report.sha256"
_MANIFEST_LINE = re.compile(r"^([0-9a-f]{64})  ((?:tables/|figures/)?[\w-]+\.\w+)$", re.MULTILINE)


def check_unmanaged_files(out: Path, block_names: Collection[str] = ()) -> None:
    """Refuse a user's file that has one of the report's fixed names or matches `block_names`."""
    patterns = [name for name in block_names if "*" in name]
    names = [
        f"{subdirectory}/{path.name}"
        for subdirectory, suffixes in SUFFIXES.items()
        for path in sorted((out / subdirectory).glob("*"))
        # A second dot marks an edited copy, such as `confusion_iris.edited.svg`.
        if path.suffix in suffixes and "." not in path.stem
        if path.stem in block_names or any(fnmatch(path.stem, pattern) for pattern in patterns)
    ]
    names += [METHODS_FILE, BIBLIOGRAPHY_FILE]
    _check_overwritable(out, [REPORT_FILE, WORKBOOK_FILE, *names], _read_manifest(out))


def write_files(files: Mapping[str, bytes], out: Path) -> None:
    with open_transaction(out) as transaction:
        stage_report_files(files, transaction)


def stage_report_files(files: Mapping[str, bytes], transaction: DirectoryTransaction) -> None:
    """Make `files` the report of the transaction's directory; without files, remove the report.

    A file of the earlier report is deleted or replaced only if its checksum is unchanged. An
    edited file is kept, and is renamed if the new report needs its name.
    """
    out = transaction.directory
    manifest_entries = _read_manifest(out)
    changed = [name for name, content in files.items() if _read_if_exists(out / name) != content]
    _check_overwritable(out, changed, manifest_entries)
    for name, checksums in manifest_entries.items():
        content = _read_if_exists(out / name)
        if content is None or content == files.get(name):
            continue
        if _compute_checksum(content) not in checksums:
            if name in files:
                _rename_edited_file(out / name)
        elif name not in files:
            transaction.remove(name)
    for name in changed:
        transaction.write_bytes(name, files[name])
    if files:
        lines = [f"{_compute_checksum(files[name])}  {name}\n" for name in sorted(files)]
        transaction.write_bytes(MANIFEST_FILE, "".join(lines).encode())
    else:
        transaction.remove(MANIFEST_FILE)


def _read_manifest(out: Path) -> dict[str, list[str]]:
    """The checksums that each file of the earlier report may have."""
    manifest_entries: dict[str, list[str]] = {}
    manifest = (_read_if_exists(out / MANIFEST_FILE) or b"").decode(errors="replace")
    for checksum, name in _MANIFEST_LINE.findall("\n".join(manifest.splitlines())):
        manifest_entries.setdefault(name, []).append(checksum)
    return manifest_entries


def _check_overwritable(
    out: Path, names: Iterable[str], manifest_entries: Mapping[str, object]
) -> None:
    for subdirectory in (out, *(out / name for name in SUFFIXES)):
        if subdirectory.exists() and not subdirectory.is_dir():
            raise TenfoldError(f"{subdirectory} is a file, but the report needs a directory there")
    for name in names:
        path = out / name
        if path.is_dir() or (name not in manifest_entries and (path.exists() or path.is_symlink())):
            raise TenfoldError(
                f"{path} is not from a Tenfold report, and would be overwritten; move it, or "
                "choose another out="
            )


def _rename_edited_file(path: Path) -> None:
    names = (f"{path.stem}.edited{n if n > 1 else ''}{path.suffix}" for n in count(1))
    backup_path = next(
        candidate for candidate in map(path.with_name, names) if not candidate.exists()
    )
    path.rename(backup_path)
    log.warning("%s had been edited; that version is now %s", path, backup_path.name)


def _read_if_exists(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _compute_checksum(content: bytes) -> str:
    return sha256(content).hexdigest()
