"""Recognize, by their names, the files that together are one dataset with a fixed split."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tenfold.data.readers import strip_compression_suffix
from tenfold.exceptions import TenfoldError

# NAME-10-1tra.dat, NAME-5dobscv-1tst.dat and NAME-5x2-1tra.dat.
_PARTITION_NAME = re.compile(
    r"(?P<name>.+)-(?P<scheme>(?:(?P<repeats>[1-9]\d*)x)?(?P<folds>[1-9]\d*)[a-z]*)"
    r"-(?P<number>\d+)(?P<role>tra|tst)(?P<suffix>\..+)",
    re.IGNORECASE,
)
_ROLE_BY_TOKEN = {
    **dict.fromkeys(("train", "training", "trn", "tra"), "train"),
    **dict.fromkeys(("test", "testing", "tst", "tes"), "test"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "validation"),
}
_TOKEN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# These mark a test file only as a suffix: adult.test beside adult.data, or a1a.t beside a1a.
_TEST_SUFFIX = re.compile(r"(?P<name>.+)\.(?:test|tst|t)(?P<suffix>\.\w+)?", re.IGNORECASE)
# In poker-hand-training-true.data, the word after the role is part of it.
_ROLE_QUALIFIER = re.compile(r"^-true\b")
_DOCUMENT_SUFFIXES = frozenset(
    {".py", ".ipynb", ".r", ".m", ".sh", ".md", ".log", ".json", ".yaml", ".yml", ".pdf", ".png"}
    | {".names", ".doc", ".html", ".ts", ".pkl", ".npy"}
)
_SEPARATORS = "._- "


class FileGroup(NamedTuple):
    """The files of one dataset.

    Attributes
    ----------
    paths : One file, or a training file and a test file for each fold in turn.
    variant : What distinguishes the group from another with the same name and directory.
    unused_paths : The validation files beside a training file and a test file.
    """

    name: str
    paths: tuple[Path, ...]
    variant: str
    unused_paths: tuple[Path, ...] = ()


def find_split_groups(paths: Iterable[Path]) -> list[FileGroup]:
    """Return the groups among `paths`. Only the files of one directory form a group."""
    partitions: dict[tuple[object, ...], list[Path]] = defaultdict(list)
    other_paths = []
    for path in paths:
        if match := _PARTITION_NAME.fullmatch(path.name):
            partitions[path.parent, *match.group("name", "scheme", "suffix")].append(path)
        elif path.suffix.lower() not in _DOCUMENT_SUFFIXES:
            other_paths.append(path)
    groups = [_group_partitions(members) for members in partitions.values() if len(members) > 1]
    return groups + _pair_files(other_paths)


def count_folds_per_repeat(path: Path) -> int | None:
    """Return the number of folds that the name of a KEEL partition file states."""
    match = _PARTITION_NAME.fullmatch(path.name)
    return int(match["folds"]) if match else None


def _group_partitions(paths: list[Path]) -> FileGroup:
    matches = [match for path in paths if (match := _PARTITION_NAME.fullmatch(path.name))]
    path_by_key = {
        (int(match["number"]), match["role"].lower()): path
        for match, path in zip(matches, paths, strict=True)
    }
    name, scheme, suffix = matches[0].group("name", "scheme", "suffix")
    numbers = sorted({number for number, _ in path_by_key})
    if len(numbers) > 1:  # One fold alone is a training file and a test file.
        fold_count, first = int(matches[0]["folds"]), min(numbers[0], 1)
        repeat_count = max(int(matches[0]["repeats"] or 1), (numbers[-1] - first) // fold_count + 1)
        numbers = list(range(first, first + min(fold_count * repeat_count, len(paths))))
    keys = [(number, role) for number in numbers for role in ("tra", "tst")]
    for number, role in keys:
        if (number, role) not in path_by_key:
            missing_path = paths[0].with_name(f"{name}-{scheme}-{number}{role}{suffix}")
            raise TenfoldError(f"the partitions of '{name}' lack the file {missing_path}")
    return FileGroup(name, tuple(path_by_key[key] for key in keys), variant=scheme)


def _pair_files(paths: list[Path]) -> list[FileGroup]:
    file_names = {path: strip_compression_suffix(path).name for path in paths}
    path_by_name = {(path.parent, name.lower()): path for path, name in file_names.items()}
    # By directory and by the text around the role: the file of each role.
    candidates: dict[tuple[Path, str, str], dict[str, Path]] = defaultdict(dict)
    for path, file_name in file_names.items():
        for token in _TOKEN.finditer(file_name):
            if role := _ROLE_BY_TOKEN.get(token[0].lower()):
                ending = _ROLE_QUALIFIER.sub("", file_name[token.end() :])
                candidates[path.parent, file_name[: token.start()], ending][role] = path
        if match := _TEST_SUFFIX.fullmatch(file_name):
            name, suffix = match["name"], match["suffix"] or ""
            for ending in (f".data{suffix}", suffix):
                if training_path := path_by_name.get((path.parent, f"{name}{ending}".lower())):
                    roles = candidates[path.parent, f"{name}.", suffix]
                    roles.setdefault("train", training_path)
                    roles["test"] = path
    groups = []
    for (directory, start, ending), roles in candidates.items():
        if "train" in roles and "test" in roles:
            middle, _, suffix = ending.rpartition(".") if "." in ending else (ending, "", "")
            parts = [part.strip(_SEPARATORS) for part in (start, middle)]
            name = "_".join(filter(None, parts)) or directory.resolve().name
            unused_paths = (roles["validation"],) if "validation" in roles else ()
            groups.append(FileGroup(name, (roles["train"], roles["test"]), suffix, unused_paths))
    return groups
