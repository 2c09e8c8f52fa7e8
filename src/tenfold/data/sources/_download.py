"""Download a file into the cache. An incomplete or corrupt download leaves no file."""

import hashlib
import shutil
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path
from threading import current_thread, main_thread
from zipfile import ZipFile

import requests
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from tenfold._utils.files import write_atomically
from tenfold.data._raw_table import check_table_size
from tenfold.data.readers import TABLE_SUFFIXES, get_format_suffix, translate_read_errors
from tenfold.data.sources._location import is_zip_url
from tenfold.data.sources._retry import RetryPolicy, TransientNetworkError, translate_request_error
from tenfold.exceptions import DatasetUnavailableError

_CHUNK_SIZE = 1 << 16
_RETRYABLE_CLIENT_ERRORS = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class HttpStatusError(DatasetUnavailableError):
    """The server answered with a status, such as 404, that a retry would not change."""


def download_file(
    url: str,
    path: Path,
    *,
    dataset_name: str,
    checksums: Mapping[str, str],
    max_gib: float,
    retry_policy: RetryPolicy,
) -> None:
    """Download `url` to `path`. Of a zip archive, only its one table is saved.

    `checksums` maps a hash algorithm to the expected digest of the saved file.
    """

    def attempt_download() -> None:
        with write_atomically(path) as temporary_path:
            try:
                _stream_to_file(url, temporary_path, dataset_name, max_gib, retry_policy)
            except requests.RequestException as error:
                raise translate_request_error(error) from error
            if is_zip_url(url):
                _extract_table_in_place(temporary_path, get_format_suffix(path), max_gib)
            _verify_checksums(temporary_path, checksums)

    retry_policy.run_request(url, attempt_download)


def compute_file_digest(path: Path, algorithm: str) -> str:
    """Hash the file's bytes as they are stored, without decompressing them."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, algorithm).hexdigest()


def _stream_to_file(
    url: str, path: Path, dataset_name: str, max_gib: float, retry_policy: RetryPolicy
) -> None:
    timeouts = (retry_policy.connect_timeout, retry_policy.read_timeout)
    with (
        _create_progress_bar() as progress,
        requests.get(url, stream=True, timeout=timeouts) as response,
        path.open("wb") as file,
    ):
        _check_status(url, response)
        content_length = response.headers.get("Content-Length", "")
        total_bytes = int(content_length) if content_length.isdecimal() else None
        check_table_size(total_bytes or 0, max_gib)
        task = progress.add_task(f"Downloading {dataset_name}", total=total_bytes)
        for chunk in response.iter_content(_CHUNK_SIZE):
            if file.tell() == 0 and chunk.lstrip().lower().startswith((b"<!doctype", b"<html")):
                raise TransientNetworkError("sent a web page instead of the file")
            file.write(chunk)
            check_table_size(file.tell(), max_gib)
            progress.update(task, completed=response.raw.tell() or file.tell())


def _create_progress_bar() -> Progress:
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        DownloadColumn(),
        console=console,
        transient=True,
        # Parallel downloads share one bar, which the main thread draws.
        disable=not console.is_interactive or current_thread() is not main_thread(),
    )


def _check_status(url: str, response: requests.Response) -> None:
    message = f"returned HTTP {response.status_code} {response.reason}"
    if response.status_code in _RETRYABLE_CLIENT_ERRORS or response.status_code >= 500:
        raise TransientNetworkError(message)
    if response.status_code != HTTPStatus.OK:
        raise HttpStatusError(f"{url} {message}")


def _extract_table_in_place(path: Path, expected_suffix: str, max_gib: float) -> None:
    """Replace the zip archive at `path` with the one table in it."""
    suffixes = (expected_suffix,) if expected_suffix in TABLE_SUFFIXES else TABLE_SUFFIXES
    with (
        write_atomically(path) as extracted_path,
        translate_read_errors(),
        ZipFile(path) as archive,
    ):
        members = [
            member
            for member in archive.infolist()
            if get_format_suffix(Path(member.filename)) in suffixes
            and not Path(member.filename).name.startswith(".")
        ]
        if len(members) != 1:
            raise DatasetUnavailableError(f"the archive contains {len(members)} tables, not one")
        check_table_size(members[0].file_size, max_gib)
        with archive.open(members[0]) as source, extracted_path.open("wb") as destination:
            shutil.copyfileobj(source, destination)


def _verify_checksums(path: Path, checksums: Mapping[str, str]) -> None:
    for algorithm, expected_digest in checksums.items():
        if compute_file_digest(path, algorithm) != expected_digest:
            raise TransientNetworkError(f"sent a file with the wrong {algorithm} checksum")
