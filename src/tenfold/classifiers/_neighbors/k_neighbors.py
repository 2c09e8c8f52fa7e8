"""scikit-learn's k-nearest-neighbors classifier, with one search for every k in tuning."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn import neighbors
from sklearn.utils.extmath import weighted_mode

from tenfold._utils.validation import check_integer
from tenfold.arrays import FloatArray, IntArray, Outputs
from tenfold.classifiers._common.candidates import predict_by_group

# Neighbors beyond the largest k show whether a tie at the k-th one can change the vote.
_EXTRA_NEIGHBOR_COUNT = 4


class KNeighborsClassifier(neighbors.KNeighborsClassifier):
    """`sklearn.neighbors.KNeighborsClassifier`, with one neighbor search for every k in tuning.

    The parameters, fitted attributes and predictions are those of scikit-learn's class.

    Examples
    --------
    >>> KNeighborsClassifier(n_neighbors=1).fit([[0], [4]], [0, 1]).predict([[3]])
    array([1])
    """

    @classmethod
    def predict_candidates(
        cls, candidates: Sequence[Self], X: FloatArray, y: IntArray, X_test: FloatArray
    ) -> list[Outputs | None]:
        """Return the outputs of each candidate for `X_test`, or None where it must be fitted."""

        def predict_group(group: list[Self]) -> list[Outputs | None]:
            model = group[0].fit(X, y)
            # For other metrics, the brute-force vote has its own search, which orders ties anew.
            if model._fit_method == "brute" and model.effective_metric_ != "euclidean":
                return [None] * len(group)
            search = _NeighborSearch(model, X_test, max(item.n_neighbors for item in group))
            return [search.predict(item.n_neighbors, item.weights) for item in group]

        def get_variant(candidate: Self) -> bool:
            # From half of the rows on, algorithm="auto" searches by brute force.
            return check_integer("n_neighbors", candidate.n_neighbors, 1) >= len(X) // 2

        return predict_by_group(candidates, ("n_neighbors", "weights"), predict_group, get_variant)


class _NeighborSearch:
    """The nearest training rows of each row of `X`, from which any smaller k is predicted."""

    def __init__(self, model: KNeighborsClassifier, X: FloatArray, max_k: int) -> None:
        self._model, self._X = model, X
        neighbor_count = min(max_k + _EXTRA_NEIGHBOR_COUNT, model.n_samples_fit_)
        self._distances, self._codes = self._query_neighbors(X, neighbor_count)
        self._exact_results: dict[int, tuple[FloatArray, IntArray]] = {}

    def predict(self, k: int, weighting: object) -> Outputs | None:
        if k >= self._distances.shape[1] or weighting not in ("uniform", "distance"):
            return None
        distances, codes = self._find_neighbors(k)
        weights = (
            np.ones_like(distances) if weighting == "uniform" else _invert_distances(distances)
        )
        classes = self._model.classes_
        bins = codes + len(classes) * np.arange(len(codes))[:, None]
        votes = np.bincount(bins.ravel(), weights.ravel(), len(codes) * len(classes))
        probabilities = votes.reshape(-1, len(classes))
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        winners = probabilities.argmax(axis=1)
        if weighting == "distance":
            # `predict` adds the weights in another order, which can decide a close vote.
            is_close = probabilities >= probabilities.max(axis=1, keepdims=True) * (1 - 1e-9)
            if len(rows := np.flatnonzero(is_close.sum(axis=1) > 1)):
                distances, codes = self._query_exactly(rows, k)
                winners[rows] = weighted_mode(codes, _invert_distances(distances), axis=1)[
                    0
                ].ravel()
        return Outputs(classes[winners], probabilities)

    def _find_neighbors(self, k: int) -> tuple[FloatArray, IntArray]:
        """Return the distances and classes that a search for `k` neighbors finds."""
        distances, codes = self._distances[:, :k], self._codes[:, :k]
        rows = np.flatnonzero(self._distances[:, k] == distances[:, -1])
        is_tied = self._distances[rows] == distances[rows, -1:]
        has_other_class = is_tied & (self._codes[rows] != codes[rows, -1:])
        # Which of several equidistant rows a search keeps depends on k.
        rows = rows[has_other_class.any(axis=1) | is_tied[:, -1]]
        if len(rows):
            codes = codes.copy()
            codes[rows] = self._query_exactly(rows, k)[1]
        return distances, codes

    def _query_exactly(self, rows: IntArray, k: int) -> tuple[FloatArray, IntArray]:
        if self._model._fit_method != "brute":
            return self._query_neighbors(self._X[rows], k)
        # The rounding of a matrix product depends on its shape, so all rows are queried.
        if k not in self._exact_results:
            self._exact_results[k] = self._query_neighbors(self._X, k)
        distances, codes = self._exact_results[k]
        return distances[rows], codes[rows]

    def _query_neighbors(self, X: FloatArray, k: int) -> tuple[FloatArray, IntArray]:
        model = self._model
        if model._fit_method == "brute":
            distances, indices = model.kneighbors(X, k)
        else:
            distances, indices = model._tree.query(X, k)  # `kneighbors` adds only validation
        return distances, model._y[indices]


def _invert_distances(distances: FloatArray) -> FloatArray:
    """Return inverse distances. Where a row has neighbors at distance 0, only those count."""
    with np.errstate(divide="ignore"):
        weights = 1.0 / distances
    is_infinite = np.isinf(weights)
    return np.where(is_infinite.any(axis=1, keepdims=True), is_infinite, weights)
