"""The data that passes from one preprocessing step to the next."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tenfold.arrays import IntArray
from tenfold.evaluation.fitting._preprocessing.steps import Step

_BYTES_PER_VALUE = 8


@dataclass(eq=False, kw_only=True)
class TrainingSet:
    """The training rows of a fold, which each step updates in turn.

    Attributes
    ----------
    level_counts : For each column, its number of levels if it is passed as nominal codes, or 0.
    columns : Indices into `FoldPreprocessor.column_names`; None if a step derived new columns.
    steps : The steps that have been fitted and applied, in a list for each stage.
    """

    X: Any
    y: NDArray[Any]
    groups: IntArray | None
    level_counts: IntArray
    columns: IntArray | None
    steps: list[list[Step]]

    def apply_step(self, step: Step) -> None:
        self.X = step.transform(self.X)
        self.steps[-1].append(step)


def copy_data(data: Any) -> Any:
    """Return a copy of a `TrainingSet` or a table, which the next step may overwrite."""
    if isinstance(data, TrainingSet):
        return replace(data, X=copy_data(data.X), y=data.y.copy(), steps=list(data.steps))
    if type(data) is np.ndarray and data.dtype != object:
        return data.copy(order="K")  # as `deepcopy` would, at a third of the cost
    with suppress(TypeError):  # An iterator cannot be copied, and is never stored.
        return deepcopy(data)
    return data


def count_bytes(data: Any) -> int | None:
    """Estimate the size of a `TrainingSet` or a table. Return None for any other value."""
    if isinstance(data, TrainingSet):
        return count_bytes(data.X)
    if sparse.issparse(data):
        return 2 * _BYTES_PER_VALUE * int(data.nnz)
    if isinstance(data, list | tuple):
        return _BYTES_PER_VALUE * len(data)
    return _BYTES_PER_VALUE * int(prod(data.shape)) if hasattr(data, "shape") else None
