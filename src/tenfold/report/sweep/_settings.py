"""The kinds of swept setting, and how their keys and values are printed."""

from collections.abc import Sequence
from math import isfinite
from typing import Any

# Their values add seeds, datasets or classifiers. They are not levels to compare.
REPLICATE_KEYS = ("seed", "dataset", "files", "openml", "openml_task", "classifier")
PERTURBATION_LEGENDS = {
    "label_noise": "Label noise is the fraction of training labels that were made wrong",
    "missing_fraction": "The missing fraction is that of all feature values, removed at random",
    "train_fraction": "The train fraction is the part of each training set that was used",
}


def format_key(key: str) -> str:
    """Name a setting in a sentence: a perturbation in words, and any other by its key."""
    return key.replace("_", " ") if key in PERTURBATION_LEGENDS else key


def format_setting(value: object) -> str:
    if value is None:
        return "null"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def is_continuous(key: str, values: Sequence[Any]) -> bool:
    """Return whether `values` lie on a numeric scale, which seeds do not."""
    return key != "seed" and all(
        type(value) in (int, float) and isfinite(value) for value in values
    )
