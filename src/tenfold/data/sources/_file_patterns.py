"""Expand paths, directories and globs to files, and name the datasets that they hold."""

import glob
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tenfold._utils.text import format_quoted
from tenfold.data.readers import is_table_file, strip_compression_suffix
from tenfold.data.sources._split_files import FileGroup, find_split_groups
from tenfold.exceptions import TenfoldError, format_suggestion

logger = logging.getLogger("tenfold")

# macOS and Excel create metadata and lock files beside the user's files.
_HIDDEN_PREFIXES = (".", "~$")


def find_file_datasets(patterns: Iterable[str | Path]) -> dict[str, dict[str, Any]]:
    """Return the source config of each dataset that `patterns` match, by dataset name.

    The files of a fixed split are one dataset. Datasets with the same name are distinguished by
    their directories, or else by their suffixes.
    """
    paths_by_target = {
        path.resolve(): path for pattern in patterns for path in _expand_pattern(pattern)
    }
    groups = _group_files(list(paths_by_target.values()))
    names = [group.name.replace(".", "_") for group in groups]  # A dot would split a config key.
    directory_names = [f"{group.paths[0].resolve().parent.name}_{group.name}" for group in groups]
    names = _replace_duplicates(names, directory_names)
    names = _replace_duplicates(names, [f"{group.name}_{group.variant}" for group in groups])
    for name, count in Counter(names).items():
        if count > 1:
            raise TenfoldError(f"{count} files have the dataset name '{name}'; rename them")
    for name, group in zip(names, groups, strict=True):
        for path in group.unused_paths:
            logger.warning(
                "%s: %s is not used; tuning uses folds of the training file.", name, path
            )
    return {name: _build_config(group) for name, group in zip(names, groups, strict=True)}


def find_one_file_dataset(pattern: str | Path) -> tuple[str, dict[str, Any]]:
    """Return the name and the source config of the only dataset that `pattern` matches."""
    configs = find_file_datasets([pattern])
    if len(configs) > 1:
        raise TenfoldError(
            f"'{pattern}' matches {len(configs)} datasets ({format_quoted(configs)}), "
            "but must match one"
        )
    return configs.popitem()


def _group_files(paths: Sequence[Path]) -> list[FileGroup]:
    group_by_path = {
        path: group
        for group in find_split_groups(paths)
        for path in (*group.paths, *group.unused_paths)
    }
    groups = []
    for path in paths:
        stem = strip_compression_suffix(path).stem
        variant = path.name.removeprefix(f"{stem}.")
        groups.append(group_by_path.get(path) or FileGroup(stem, (path,), variant))
    return list(dict.fromkeys(groups))


def _build_config(group: FileGroup) -> dict[str, Any]:
    paths = [str(path) for path in group.paths]
    if len(paths) > 2:
        return {"partitions": paths}
    return dict(zip(("file", "test_file"), paths, strict=False))


def _replace_duplicates(names: Sequence[str], alternatives: Sequence[str]) -> list[str]:
    """Replace each repeated name with its alternative, if that is unique."""
    alternatives = [alternative.replace(".", "_") for alternative in alternatives]
    name_counts = Counter(names)
    total_counts = name_counts + Counter(alternatives)
    return [
        alternative if name_counts[name] > 1 and total_counts[alternative] == 1 else name
        for name, alternative in zip(names, alternatives, strict=True)
    ]


def _expand_pattern(pattern: str | Path) -> list[Path]:
    path = Path(pattern).expanduser()
    if path.is_file():
        return [path]
    if path.is_dir():
        entries = _remove_hidden(path.iterdir())
        groups = find_split_groups(filter(Path.is_file, entries))
        split_paths = {member for group in groups for member in group.paths}
        paths = [*set(_list_table_files(entries)) - split_paths, *_list_split_files(entries)]
    elif glob.escape(str(path)) != str(path):
        entries = _remove_hidden(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
        paths = [entry for entry in entries if entry.is_file()]
    elif path.parent.is_dir() and (siblings := _list_table_files(path.parent.iterdir())):
        suggestion = format_suggestion(path.name, [sibling.name for sibling in siblings])
        raise TenfoldError(f"there is no file {path}; {suggestion}")
    else:
        raise TenfoldError(f"there is no file {path}")
    # Archives such as KEEL's and UCR's have a subdirectory for each dataset.
    for directory in filter(Path.is_dir, entries):
        paths += _list_split_files(_remove_hidden(directory.iterdir()))
    if not paths:
        raise TenfoldError(f"no data files were found in {pattern}")
    return sorted(set(paths))


def _remove_hidden(paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if not path.name.startswith(_HIDDEN_PREFIXES)]


def _list_table_files(entries: Iterable[Path]) -> list[Path]:
    return [path for path in entries if path.is_file() and is_table_file(path)]


def _list_split_files(entries: Iterable[Path]) -> list[Path]:
    """Return the files of fixed splits, whose suffixes (.test, .trn) need not name a format."""
    groups = find_split_groups(sorted(filter(Path.is_file, entries)))
    # Of the copies of one dataset in several formats, keep one, preferably of a known format.
    groups.sort(key=lambda group: not _list_table_files(group.paths))
    selected: dict[tuple[str, str], FileGroup] = {}
    for group in groups:
        selected.setdefault((group.name, group.variant if len(group.paths) > 2 else ""), group)
    return [path for group in selected.values() for path in group.paths]
