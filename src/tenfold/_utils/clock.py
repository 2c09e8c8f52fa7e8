"""The clock for fit and prediction times, which stops while kernels or deferred modules load.

That happens once in a process, so it would inflate the time of whichever fold came first.
"""

from time import perf_counter

_excluded_seconds = 0.0


def read_clock() -> float:
    """Return `perf_counter()` minus all the time that was excluded so far."""
    return perf_counter() - _excluded_seconds


def exclude_time(seconds: float) -> None:
    global _excluded_seconds
    _excluded_seconds += seconds
