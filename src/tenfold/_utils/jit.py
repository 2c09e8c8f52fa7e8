"""Compile inner loops with numba. Import this only from a module that has such a loop."""

import ast
from collections.abc import Callable, Iterator
from functools import cache, partial
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec, resolve_name
from typing import Any, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

from tenfold._utils.clock import exclude_time, read_clock


class _CompilationListener(event.Listener):
    """Excludes from `read_clock` the time under numba's reentrant compiler lock."""

    def __init__(self) -> None:
        self._start_times: list[float] = []

    def on_start(self, _: object) -> None:
        self._start_times.append(read_clock())

    def on_end(self, _: object) -> None:
        exclude_time(read_clock() - self._start_times.pop())


event.register("numba:compiler_lock", _CompilationListener())  # type: ignore[no-untyped-call]


class _KernelCache(FunctionCache):
    """Loads machine code without the 0.3 s of imports that numba needs only to compile."""

    def load_overload(self, signature: object, target_context: Any) -> Any:
        target_context.refresh = partial(rtsys.initialize, target_context)
        try:
            return super().load_overload(signature, target_context)  # type: ignore[no-untyped-call]
        finally:
            del target_context.refresh


def compile_kernel[F: Callable[..., Any]](**options: Any) -> Callable[[F], F]:
    """Like `numba.njit`, but cached on disk and keeping the function's type."""

    def decorate_function(function: F) -> F:
        # numba names its cache after the function, and misses an edit in another file.
        function.__qualname__ += f"_{hash_module_source(function.__module__)}"
        kernel: Any = numba.njit(nogil=True, **options)(function)
        kernel._cache = _KernelCache(function)  # type: ignore[no-untyped-call]
        return cast(F, kernel)

    return decorate_function


@cache
def hash_module_source(module_name: str) -> str:
    """Hash a module and everything that it imports from its own top-level package."""
    sources: dict[str, str] = {}
    pending_names = [module_name]
    while pending_names:
        name = pending_names.pop()
        if name not in sources:
            sources[name], imported_names = _read_module(name)
            pending_names.extend(imported_names)
    return sha256(repr(sorted(sources.items())).encode()).hexdigest()[:8]


@cache
def _read_module(name: str) -> tuple[str, list[str]]:
    """Return a module's source and its imports from the same top-level package."""
    spec = find_spec(name)
    if spec is None or not isinstance(spec.loader, SourceFileLoader):
        return "", []
    source = spec.loader.get_source(name) or ""
    return source, list(_find_imports(source, spec.parent or "", name.partition(".")[0]))


def _find_imports(source: str, package: str, top_level: str) -> Iterator[str]:
    """Yield the modules of `top_level` that `source` imports, eagerly or lazily."""
    for node in _iterate_statements(ast.parse(source)):
        if isinstance(node, ast.Import):
            names = (alias.name for alias in node.names)
            yield from (name for name in names if name.partition(".")[0] == top_level)
        elif isinstance(node, ast.ImportFrom):
            name = resolve_name("." * node.level + (node.module or ""), package)
            if name.partition(".")[0] != top_level:
                continue
            yield name
            spec = find_spec(name)
            if spec is not None and spec.submodule_search_locations is not None:
                yield from (f"{name}.{alias.name}" for alias in node.names)


def _iterate_statements(parent: ast.AST) -> Iterator[ast.AST]:
    """Yield the module-level statements, including those inside `if` and `try` blocks."""
    for node in ast.iter_child_nodes(parent):
        yield node
        if isinstance(node, ast.If | ast.Try | ast.ExceptHandler):
            yield from _iterate_statements(node)
