"""Validate command-line overrides and translate them to Hydra's grammar.

Hydra requires a `+` before a key that the YAML does not list, brackets around a single dataset,
and quotes around non-ASCII text. Tenfold's command line requires none of these.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tenfold.config._catalog import CONFIG_GROUPS, LIST_GROUPS, Catalog
from tenfold.exceptions import TenfoldError, check_known_names

# `classifier.NAME.prep` may be a name, which Hydra would replace when setting a key below it.
PREP_CHANGES_KEY = "prep_changes"
# Settings whose values are arbitrary strings: paths, column names and labels.
_STRING_KEYS = (
    *("out", "control", "reference", "file", "test_file"),
    *("target", "positive", "group", "fold", "time", "sheet"),
)
_STRING_LIST_KEYS = ("files", "classes", "drop", "keep", "nominal", "subgroups")
# Of these, the settings for which `false` and digits are strings too.
_ALWAYS_STRING_KEYS = ("out", "positive", "control")
_HYDRA_LITERAL = re.compile(r"""null|false|-?[1-9]\d*|0|'.*'|".*"|[{].*|""")
_LIST_ITEM = re.compile(r"""\s*('[^']*'|"[^"]*"|[^,]+)\s*(?:,|$)""")


@dataclass(frozen=True)
class Override:
    """A setting in Tenfold's syntax (`text`), with its equivalent in Hydra's."""

    text: str
    hydra_arguments: tuple[str, ...]

    @classmethod
    def from_hydra(cls, argument: str) -> Self:
        """Wrap an argument that Hydra generated for a job of a multirun."""
        key, separator, value = argument.removeprefix("++").partition("=")
        return cls(key.replace(f".{PREP_CHANGES_KEY}.", ".prep.") + separator + value, (argument,))

    @property
    def key(self) -> str:
        return self.text.partition("=")[0].lstrip("+~")

    @property
    def is_deletion(self) -> bool:
        return self.text.startswith("~")


def translate_overrides(
    texts: Iterable[str],
    catalog: Catalog,
    valid_keys: Collection[str] | None,
    *,
    multirun: bool = False,
) -> list[Override]:
    """Parse `texts`. A top-level key without a `+` prefix must be in `valid_keys`, if not None."""
    overrides = [
        Override(text, tuple(_translate_override(text, catalog, valid_keys, multirun)))
        for text in texts
    ]
    if {"suite", "dataset"} <= {override.text.partition("=")[0] for override in overrides}:
        raise TenfoldError(
            "suite= selects the datasets, so dataset= cannot; leave one out with '~dataset.NAME', "
            "or select some afterwards with tenfold report DIRECTORY 'dataset=[...]'"
        )
    return overrides


def list_hydra_arguments(overrides: Iterable[Override]) -> list[str]:
    return [argument for override in overrides for argument in override.hydra_arguments]


def quote_string(text: str) -> str:
    """Quote `text` for Hydra, which treats backslashes as escapes only before a quote."""
    escaped = re.sub(r"(\\+)(?='|\Z)", r"\1\1", text)
    return "'" + escaped.replace("'", "\\'") + "'"


def _translate_override(
    text: str, catalog: Catalog, valid_keys: Collection[str] | None, multirun: bool
) -> Iterator[str]:
    prefixed_key, separator, value = text.partition("=")
    key = prefixed_key.lstrip("+~")
    prefix, key_path = prefixed_key.removesuffix(key), re.split("[./@]", key)
    if prefix == "~" or key_path[0] == "hydra":
        yield text
        return
    if not separator:
        example = f"'files=[{text}]'" if "." in text else "seed=1"
        raise TenfoldError(f"'{text}' is not a setting; expected KEY=VALUE, such as {example}")
    if not prefix and valid_keys is not None:
        check_known_names("setting", key_path[:1], valid_keys)
    if key in LIST_GROUPS:
        yield from _translate_option_list(key, value, catalog, multirun, appends=prefix == "+")
    elif key.partition("@")[0] in CONFIG_GROUPS:
        for name in _split_option_names(value):
            catalog.get_file(key_path[0], name)
        yield text if "@" in key else f"{key}={value}"
    else:
        if key_path[-1] == "decision_threshold":  # Hydra's grammar has no unquoted ">=".
            value = ",".join(
                _quote_item(key, item.strip()) if re.search("[<>=%]", item) else item
                for item in value.split(",")
            )
        if key_path[0] == "classifier":
            key = re.sub(r"^(classifier\.[^.]+)\.prep\.", rf"\1.{PREP_CHANGES_KEY}.", key)
            if key_path[2:3] == ["search"]:
                yield f"++{key}=null"  # Hydra would merge the new search space into the old one.
        elif (
            len(key_path) == 1
            or key == "cv.file"
            or (len(key_path) == 3 and key_path[0] == "dataset")
        ):
            value = _quote_value(key_path[-1], value, multirun)
        yield f"++{key}={value}"


def _translate_option_list(
    group: str, value: str, catalog: Catalog, multirun: bool, *, appends: bool
) -> Iterator[str]:
    """Translate `dataset=` or `classifier=`. In a multirun, `value` may hold several lists."""
    choices = re.findall(r"\[[^\]]*\]|[^,\s]+", value) if multirun else [value]
    name_lists = [list(dict.fromkeys(_split_option_names(choice))) for choice in choices]
    if group == "classifier" and len(name_lists) == 1:
        option_names = [name for name in name_lists[0] if "." not in name]
        used_names = set(option_names)
        for import_path in (name for name in name_lists[0] if "." in name):
            name = import_path.rpartition(".")[2]
            if name in used_names:
                raise TenfoldError(
                    f"two classifiers are named '{name}'; add one as +classifier.NAME={{...}}"
                )
            used_names.add(name)
            yield f"++classifier.{name}={{_target_:{import_path}}}"
        name_lists = [option_names]
    for names in name_lists:
        _check_unique_packages([_get_option_file(group, name, catalog) for name in names])
    prefix = "+" if appends else ""
    yield f"{prefix}{group}=" + ",".join(f"[{','.join(names)}]" for names in name_lists)


def _get_option_file(group: str, name: str, catalog: Catalog) -> Path:
    if group == "dataset" and "." in name:
        raise TenfoldError(f"dataset '{name}' looks like a file; pass it as 'files=[{name}]'")
    return catalog.get_file(group, name)


def _check_unique_packages(paths: Iterable[Path]) -> None:
    """Hydra would silently merge two files that have the same `@package` directive."""
    path_by_package: dict[str, Path] = {}
    for path in paths:
        match = re.search(r"@package (\S+)", path.read_text(encoding="utf-8"))
        if match is None:
            continue
        first_path = path_by_package.setdefault(match[1], path)
        if first_path != path:
            raise TenfoldError(
                f"{first_path.name} and {path.name} both declare '{match[0]}'; change one"
            )


def _split_option_names(value: str) -> list[str]:
    return [name for name in re.findall(r"""[^\[\],\s'"]+""", value) if name != "null"]


def _quote_value(key: str, value: str, multirun: bool) -> str:
    """Quote the strings in `value`, if `key` takes a string or a list of strings."""
    if key not in _STRING_KEYS and key not in _STRING_LIST_KEYS:
        return value
    if key == "classes" and value.startswith("{"):  # The labels to merge, by class.
        return value
    if key in _STRING_LIST_KEYS and multirun and re.search(r"\]\s*,\s*\[", value):
        choices = re.findall(r"\[.*?\](?=,|$)", value)
        return ",".join(_quote_value(key, choice, multirun=False) for choice in choices)
    if value.startswith("[") and value.endswith("]"):
        return f"[{_quote_items(key, value[1:-1])}]"
    if key == "out" or (key in _STRING_KEYS and not multirun):
        return _quote_item(key, value)
    if multirun or "," not in value:
        return _quote_items(key, value)
    return f"[{_quote_items(key, value)}]"


def _quote_items(key: str, items: str) -> str:
    return ",".join(_quote_item(key, item.strip()) for item in _LIST_ITEM.findall(items))


def _quote_item(key: str, item: str) -> str:
    is_string = key in _ALWAYS_STRING_KEYS and re.fullmatch(r"false|\d+", item)
    if _HYDRA_LITERAL.fullmatch(item) and not is_string:
        return item
    return quote_string(item)
