"""Store the arguments of `benchmark` as JSON, so that `tenfold verify` can repeat the call."""

import inspect
import sys
from collections.abc import Mapping
from functools import partial
from itertools import accumulate
from math import isfinite
from os import PathLike, fspath
from typing import Any

import numpy as np

from tenfold.config._instantiation import import_target
from tenfold.exceptions import TenfoldError


class _UnrecordableError(Exception):
    """A value that no import path and arguments can restore."""


def record_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return the record's `arguments` or, if one cannot be stored, its `unrecorded_reason`."""
    recorded = {}
    for key, value in arguments.items():
        try:
            if key == "datasets":
                _check_dataset_sources(value)
            recorded[key] = _encode_value(value)
        except _UnrecordableError as error:
            return {"unrecorded_reason": f"the argument `{key}` has {error}"}
        except RecursionError:
            return {"unrecorded_reason": f"the argument `{key}` refers to itself"}
    return {"arguments": recorded}


def restore_arguments(recorded: Mapping[str, Any]) -> dict[str, Any]:
    """Import and call what `recorded` names, so it must be trusted like code."""
    return {key: _decode_value(value) for key, value in recorded.items()}


def _check_dataset_sources(datasets: object) -> None:
    """A table in memory is never copied into a record, not even one of nested lists."""
    if isinstance(datasets, Mapping):
        datasets = list(datasets.values())
    for source in datasets if isinstance(datasets, list | tuple) else [datasets]:
        if not isinstance(source, str | int | PathLike):
            raise _UnrecordableError("data in memory, where a name or a path could be stored")


def _encode_value(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not isfinite(value):
        return _encode_call(float, str(value))
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, list):
        return [_encode_value(item) for item in value]
    if isinstance(value, tuple):
        return _encode_call(tuple, list(value))
    if isinstance(value, range):
        return _encode_call(range, value.start, value.stop, value.step)
    if isinstance(value, Mapping):
        return _encode_call(dict, [list(item) for item in value.items()])
    if isinstance(value, PathLike):
        return {"import": "pathlib.Path", "arguments": [fspath(value)], "keywords": {}}
    if isinstance(value, partial):
        return _encode_call(partial, value.func, *value.args, **value.keywords)
    if callable(value) and hasattr(value, "__name__"):  # A class, a function or a NumPy ufunc.
        return {"import": _find_import_path(value)}
    return _encode_call(type(value), **_get_constructor_arguments(value))


def _encode_call(target: type, /, *arguments: object, **keywords: object) -> dict[str, Any]:
    return {
        "import": _find_import_path(target),
        "arguments": _encode_value(list(arguments)),
        "keywords": {key: _encode_value(value) for key, value in keywords.items()},
    }


def _get_constructor_arguments(value: Any) -> dict[str, Any]:
    type_name = type(value).__name__
    if getattr(value, "pretrained", False) is True:
        raise _UnrecordableError("a pretrained classifier")
    if not hasattr(value, "__dict__"):
        raise _UnrecordableError(f"an object of type {type_name}")
    try:
        if hasattr(value, "get_params"):
            return dict(value.get_params(deep=False))
        return {name: getattr(value, name) for name in inspect.signature(type(value)).parameters}
    except AttributeError, TypeError, ValueError:
        raise _UnrecordableError(
            f"an object of type {type_name}, whose attributes are not its constructor's arguments"
        ) from None


def _find_import_path(target: Any) -> str:
    """Return the shortest path, since private modules move between a library's releases."""
    name, module_name = target.__name__, getattr(target, "__module__", None) or ""
    if module_name != "__main__":
        for package in accumulate(module_name.split("."), "{}.{}".format):
            module = sys.modules.get(package)
            is_exported = package == module_name or name in getattr(module, "__all__", ())
            if is_exported and getattr(module, name, None) is target:
                return f"{package}.{name}"
    raise _UnrecordableError(f"{name}, which is not defined at the top of an importable module")


def _decode_value(value: Any) -> Any:
    if isinstance(value, list):
        return [_decode_value(item) for item in value]
    if not isinstance(value, dict):
        return value
    target = import_target(value["import"])
    if "arguments" not in value:
        return target
    arguments, keywords = _decode_value(value["arguments"]), restore_arguments(value["keywords"])
    try:
        return target(*arguments, **keywords)
    except Exception as error:
        raise TenfoldError(
            f"cannot instantiate {value['import']}: {type(error).__name__}: {error}"
        ) from error
