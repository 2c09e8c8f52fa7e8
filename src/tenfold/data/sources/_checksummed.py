"""Files that a dataset's `sha256` pins: verify a local copy, and download many in parallel."""

import hashlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import lru_cache
from io import BufferedIOBase
from pathlib import Path
from typing import cast

lazy from rich.console import Console
lazy from rich.progress import Progress

from tenfold._utils.environment import is_offline
from tenfold.data._spec import DatasetSpec
from tenfold.data.sources._location import find_local_source, get_download_paths
from tenfold.data.sources._retry import DEFAULT_RETRY_POLICY, RetryPolicy
from tenfold.exceptions import DatasetUnavailableError, TenfoldError
lazy from tenfold.data.readers import open_decompressed
lazy from tenfold.data.sources._download import compute_file_digest, download_file

_THREAD_COUNT = 8


def verify_checksum(path: Path, expected_digest: str) -> None:
    """Raise an error unless `expected_digest` is the SHA-256 of `path`, decompressed or not."""
    digest = _get_digest(path)
    if digest != expected_digest and compute_file_digest(path, "sha256") != expected_digest:
        raise DatasetUnavailableError(
            f"the copy {path} has the sha256 {digest}, but {expected_digest} is expected; "
            "replace or delete it"
        )


def prefetch_files(
    specs: Iterable[DatasetSpec], retry_policy: RetryPolicy = DEFAULT_RETRY_POLICY
) -> None:
    """Download or hash, in parallel, the file of each dataset that has a `sha256`.

    This stops at the first failure and raises nothing: loading that dataset reports the cause.
    """
    pinned_specs = [spec for spec in specs if spec.source.sha256 and len(spec.source.url) == 1]
    if len(pinned_specs) < 2:
        return
    absent_count = sum(find_local_source(spec.source) is None for spec in pinned_specs)
    if absent_count and is_offline():
        return
    pool = ThreadPoolExecutor(_THREAD_COUNT)
    try:
        futures = [pool.submit(_fetch_file, spec, retry_policy) for spec in pinned_specs]
        with Progress(console=Console(stderr=True), disable=not absent_count) as progress:
            description = f"Downloading {absent_count} of {len(futures)} tables"
            task = progress.add_task(description, total=len(futures))
            for future in as_completed(futures):
                future.result()
                progress.advance(task)
    except TenfoldError:
        return
    finally:
        pool.shutdown(cancel_futures=True)


def _fetch_file(spec: DatasetSpec, retry_policy: RetryPolicy) -> None:
    if local_source := find_local_source(spec.source):
        _get_digest(local_source.paths[0])
        return
    download_file(
        spec.source.url[0],
        get_download_paths(spec.source)[0],
        dataset_name=spec.name,
        checksums={"sha256": spec.source.sha256},
        max_gib=spec.read.max_gib,
        retry_policy=retry_policy,
    )


def _get_digest(path: Path) -> str:
    status = path.stat() if path.is_file() else None
    return _compute_digest(path, status and (status.st_ino, status.st_size, status.st_ctime_ns))


@lru_cache(maxsize=4096)
def _compute_digest(path: Path, file_version: object) -> str:
    """`file_version` is only a part of the cache key."""
    with open_decompressed(path) as stream:
        return hashlib.file_digest(cast(BufferedIOBase, stream), "sha256").hexdigest()
