"""Sample parameter values from a search space."""

from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterSampler
lazy from scipy import stats

from tenfold.exceptions import TenfoldError

# Samples from an integer range repeat, and a duplicate must not count against the budget.
_OVERSAMPLING_FACTOR = 5


def sample_candidates(search: Mapping[str, object], budget: int, seed: int) -> list[dict[str, Any]]:
    """Sample at most `budget` distinct candidates; all of them if `search` has no more."""
    space = {name: _make_distribution(name, values) for name, values in search.items()}
    sample_count = _OVERSAMPLING_FACTOR * budget
    if all(isinstance(values, list) for values in space.values()):
        sample_count = min(budget, prod(map(len, space.values())))
    distinct_candidates = {}
    for sample in ParameterSampler(space, sample_count, random_state=seed):
        candidate = {name: _convert_sample(value, search[name]) for name, value in sample.items()}
        distinct_candidates[repr(candidate)] = candidate
        if len(distinct_candidates) == budget:
            break
    return list(distinct_candidates.values())


def _make_distribution(name: str, values: object) -> Any:
    if hasattr(values, "rvs"):
        return values
    if isinstance(values, list | tuple | range | np.ndarray) and len(values):
        return list(values)
    if isinstance(values, Mapping) and set(values) - {"log"} == {"low", "high"}:
        low, high = values["low"], values["high"]
        is_range = isinstance(low, int | float) and isinstance(high, int | float) and low < high
        if is_range and not values.get("log"):
            if _is_integer_range(values):
                return stats.randint(low, high + 1)
            return stats.uniform(low, high - low)
        if is_range and low > 0:
            return stats.loguniform(low, high)
    raise TenfoldError(
        f"the search space of {name} must be a list of values or a range such as "
        f"{{low: 0.1, high: 10, log: true}}, not {values!r}"
    )


def _is_integer_range(values: object) -> bool:
    if not isinstance(values, Mapping):
        return False
    return isinstance(values["low"], int) and isinstance(values["high"], int)


def _convert_sample(value: Any, values: object) -> object:
    """Convert a value sampled from `values` to a built-in type, rounded in an integer range."""
    if isinstance(value, np.generic):
        value = value.item()
    return round(value) if _is_integer_range(values) else value
