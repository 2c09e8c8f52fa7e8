"""Defer the parts of SciPy that scikit-learn imports at start-up and few estimators use.

They take a third of the import time. Only a process that runs one study gains: each forked worker
that needs one of them imports it again.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import override

from tenfold._utils.clock import exclude_time, read_clock

_SUBPACKAGES = frozenset(
    f"scipy.{name}"
    for name in ("integrate", "interpolate", "optimize", "spatial", "spatial.distance", "stats")
)


def defer_scipy_imports() -> None:
    """Make scikit-learn's imports of SciPy's large subpackages lazy, unless they have run."""
    if "sklearn" not in sys.modules:
        sys.meta_path.insert(0, _Finder())


class _ScikitLearnLoader(SourceFileLoader):
    @override
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__lazy_modules__"] = {"scipy", "scipy.optimize._linesearch", *_SUBPACKAGES}
        super().exec_module(module)


class _UntimedLoader(SourceFileLoader):
    """An import during a fit must not count as fit time."""

    @override
    def exec_module(self, module: ModuleType) -> None:
        start_time = read_clock()
        super().exec_module(module)
        exclude_time(read_clock() - start_time)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_scikit_learn = name.startswith("sklearn.")
        if not is_scikit_learn and name not in _SUBPACKAGES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is not None and type(spec.loader) is SourceFileLoader:
            loader_type = _ScikitLearnLoader if is_scikit_learn else _UntimedLoader
            spec.loader = loader_type(name, spec.loader.path)
        return spec
