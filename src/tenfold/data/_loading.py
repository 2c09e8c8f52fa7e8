"""Load a `Dataset` from its config or from in-memory data."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from tenfold.data._dataset import Dataset
from tenfold.data._raw_table import RawTable
from tenfold.data._spec import DatasetSpec, Pinned, SourceOptions
from tenfold.data.schema import build_dataset
from tenfold.exceptions import DatasetUnavailableError, TenfoldError, prefix_errors
lazy from tenfold.data._fixed_splits import load_with_test_file, read_partitions
lazy from tenfold.data.readers import read_in_memory_table, read_table
lazy from tenfold.data.sources import (
    DEFAULT_RETRY_POLICY,
    LocalSource,
    RetryPolicy,
    SourceKind,
    apply_openml_roles,
    check_online,
    conform_to_pinned,
    download_file,
    download_openml_dataset,
    fetch_description,
    fetch_task,
    fetch_task_splits,
    find_local_source,
    find_one_file_dataset,
    format_download_instructions,
    get_download_paths,
    verify_checksum,
)


def load_from_spec(spec: DatasetSpec, retry_policy: RetryPolicy = DEFAULT_RETRY_POLICY) -> Dataset:
    """Read the dataset from the first location that has it, downloading it if necessary."""
    source = spec.source
    if source.file and source.file.is_dir():
        spec = _resolve_directory(spec, source.file)
    with prefix_errors(spec.source.file or spec.name):
        if spec.source.partitions:
            return build_dataset(read_partitions(spec.source.partitions, spec), spec)
        is_openml = source.openml is not None or source.openml_task is not None
        if is_openml and not (source.pinned or source.file):
            return _load_from_openml(spec, retry_policy)
        local_source = find_local_source(spec.source) or _download_dataset(spec, retry_policy)
        if source.sha256:
            verify_checksum(local_source.paths[0], source.sha256)
        pinned = source.pinned
        if pinned is None:
            return _build_dataset(read_table(local_source.paths[0], spec.read, spec.roles), spec)
        try:
            table = _read_pinned_table(local_source, spec, pinned, retry_policy)
        except TenfoldError as error:
            raise DatasetUnavailableError(
                f"the copy {local_source.paths[0]} is not the expected table: {error}"
            ) from error
        # A bundled table can lack a column that the config drops.
        absent_names = set(pinned.columns) - set(table.names)
        dropped_names = [name for name in spec.roles.drop if name not in absent_names]
        return _build_dataset(table, spec.with_settings(drop=dropped_names))


def get_local_source(spec: DatasetSpec) -> SourceKind | None:
    """Return where the dataset is stored locally, or None if it needs a download."""
    local_source = find_local_source(spec.source)
    return local_source.kind if local_source else None


def load_from_memory(name: str, data: object, **settings: object) -> Dataset:
    """Build a dataset from (X, y), (X, y, groups) or a DataFrame, and dataset config keys.

    A C-contiguous float64 `X` is not copied: the dataset holds a read-only view of it.
    """
    spec = DatasetSpec.from_config(name, settings)
    with prefix_errors(name):
        if source_keys := settings.keys() & SourceOptions.model_fields:
            raise TenfoldError(f"{min(source_keys)} cannot be set for in-memory data")
        table, spec = read_in_memory_table(data, spec)
        return build_dataset(table, spec)


def _build_dataset(table: RawTable, spec: DatasetSpec) -> Dataset:
    test_file = spec.source.test_file
    return load_with_test_file(table, test_file, spec) if test_file else build_dataset(table, spec)


def _resolve_directory(spec: DatasetSpec, directory: Path) -> DatasetSpec:
    _, config = find_one_file_dataset(directory)
    if spec.source.test_file:
        config["test_file"] = spec.source.test_file
    return spec.with_settings(**{"file": None, **config})


def _load_from_openml(spec: DatasetSpec, retry_policy: RetryPolicy) -> Dataset:
    task_id, dataset_id = spec.source.openml_task, spec.source.openml
    task = None if task_id is None else fetch_task(task_id, retry_policy)
    dataset_id = task.dataset_id if task else dataset_id or 0
    spec = spec.with_settings(openml=dataset_id)
    local_source = find_local_source(spec.source) or _download_dataset(spec, retry_policy)
    description = fetch_description(dataset_id, retry_policy)
    table = read_table(local_source.paths[0], spec.read, spec.roles)
    citation = description.format_citation()
    if task:
        target = table.names[table.find_column(task.target)]
        description = description.model_copy(update={"targets": [target]})
        splits = fetch_task_splits(task, table.row_count, spec.read.max_gib, retry_policy)
        table = replace(table, splits=splits)
        citation += f" Task {task.id}, https://www.openml.org/t/{task.id}."
    return replace(
        _build_dataset(apply_openml_roles(table, description, spec.roles.target), spec),
        citation=spec.citation or citation,
        version=description.version,
        licence=description.licence,
    )


def _read_pinned_table(
    local_source: LocalSource, spec: DatasetSpec, pinned: Pinned, retry_policy: RetryPolicy
) -> RawTable:
    is_bundled = local_source.kind is SourceKind.BUNDLED
    has_header = is_bundled or spec.read.header is not False
    spec = spec.with_settings(target=pinned.target, header=has_header)
    tables = [read_table(path, spec.read, spec.roles) for path in local_source.paths]
    if local_source.kind is SourceKind.CACHE and spec.source.openml is not None:
        description = fetch_description(spec.source.openml, retry_policy, roles_only=True)
        tables = [apply_openml_roles(tables[0], description, spec.roles.target)]
    return conform_to_pinned(tables, pinned, is_bundled)


def _download_dataset(spec: DatasetSpec, retry_policy: RetryPolicy) -> LocalSource:
    pinned = spec.source.pinned
    local_source = LocalSource(SourceKind.CACHE, get_download_paths(spec.source))
    if not local_source.paths or (len(local_source.paths) > 1 and pinned is None):
        raise TenfoldError("set exactly one source: a file, an openml id or a url")
    instructions = format_download_instructions(spec.source)
    try:
        check_online()  # Before the slow import of the HTTP libraries.
        for index, path in enumerate(local_source.paths):
            if not path.is_file():
                _download_one_file(spec, index, path, retry_policy)
    except DatasetUnavailableError as error:
        raise DatasetUnavailableError(f"no local copy, and {error}; {instructions}") from error
    # The download may be in another format than expected.
    local_source = local_source._replace(paths=get_download_paths(spec.source))
    if pinned is not None and not pinned.sha256:
        try:
            _read_pinned_table(local_source, spec, pinned, retry_policy)
        except TenfoldError as error:
            for path in local_source.paths:  # Otherwise the wrong table would stay in the cache.
                path.unlink()
            raise DatasetUnavailableError(
                f"the download is not the expected table: {error}; {instructions}"
            ) from error
    return local_source


def _download_one_file(
    spec: DatasetSpec, index: int, path: Path, retry_policy: RetryPolicy
) -> None:
    source = spec.source
    if source.openml is not None:
        download = partial(download_openml_dataset, source.openml)
    else:
        download = partial(download_file, source.url[index])
    checksums = {"sha256": source.sha256} if source.sha256 else {}
    if source.pinned and source.pinned.sha256:
        checksums["sha256"] = source.pinned.sha256[index]
    download(
        path,
        dataset_name=spec.name,
        checksums=checksums,
        max_gib=spec.read.max_gib,
        retry_policy=retry_policy,
    )
