"""Count the votes of one-against-one classifiers."""

import numpy as np

from tenfold.arrays import BoolArray, IntArray


def count_pair_votes(is_first_winner: BoolArray, class_count: int) -> IntArray:
    """Return the number of pairs that each class wins, as rows by classes.

    `is_first_winner` has a column for each of the pairs (0, 1), (0, 2), ..., (1, 2), ...
    """
    winners = np.where(is_first_winner, *np.triu_indices(class_count, 1))
    bins = winners + class_count * np.arange(len(winners))[:, None]
    return np.bincount(bins.ravel(), minlength=len(bins) * class_count).reshape(-1, class_count)
