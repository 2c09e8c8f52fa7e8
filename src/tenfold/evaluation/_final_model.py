"""A classifier that is fitted as in a study's folds, as a scikit-learn estimator."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from tenfold._utils.random_state import use_global_seed
from tenfold.arrays import FloatArray, IntArray, Outputs
from tenfold.data import Dataset, convert_new_rows, load_from_memory
from tenfold.evaluation._task import get_thread_pools
from tenfold.evaluation.fitting import Classifier, make_fold_fitter, parse_class_labels
from tenfold.exceptions import TenfoldError
from tenfold.results import NO_CLASS


def _has_method(name: str) -> Any:
    def check_method(model: FinalModel) -> bool:
        return hasattr(getattr(model, "estimator_", model.classifier.estimator), name)

    return available_if(check_method)


class FinalModel(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn estimator with a classifier's preprocessing, tuning and decision threshold.

    `fit_model` returns a fitted one. Its methods match the columns of a DataFrame by name, and
    those of an array by position. An unseen level is a missing value, and issues a warning.

    Parameters
    ----------
    classifier : Classifier
    seed : int, default=1
        The seed of the study that validated `classifier`.
    positive : str, optional
        The positive class in `fit`, by default as `load_dataset` infers it. `fit_model` sets it if
        a threshold or a search may depend on it, so that a clone is fitted as the original was.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted as scikit-learn expects. They order the columns of `predict_proba`.
    feature_names_in_ : ndarray
        The columns that a table must have.
    estimator_ : Estimator
        The fitted estimator, which takes preprocessed rows.
    best_params_ : dict
        The values that tuning chose.
    decision_threshold_ : float or None
        The threshold on the positive class's probability or, without one, on its decision score.

    Examples
    --------
    >>> from tenfold import make_classifier
    >>> X, y = [[0.5], [1.5], [8.5], [9.5]], ["low", "low", "high", "high"]
    >>> FinalModel(make_classifier("lda")).fit(X, y).predict([[7.0]]).tolist()
    ['high']
    """

    def __init__(self, classifier: Classifier, seed: int = 1, positive: str | None = None) -> None:
        self.classifier = classifier
        self.seed = seed
        self.positive = positive

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit on in-memory data, which is read as `load_dataset` reads `(X, y, groups)`."""
        dataset = load_from_memory("data", (X, y, groups), positive=self.positive)
        return self.fit_dataset(dataset, np.arange(len(dataset.y)))

    def fit_dataset(self, dataset: Dataset, row_indices: IntArray) -> Self:
        """Fit on the rows of `dataset` at `row_indices`."""
        with self._use_fold_settings():
            model = make_fold_fitter(self.classifier, dataset, self.seed).fit(row_indices)
        self._model, self._labels = model, _restore_labels(dataset)
        self._class_order = np.argsort(self._labels)
        self.classes_ = self._labels[self._class_order]
        self.feature_names_in_ = np.array(dataset.features, dtype=object)
        self.n_features_in_ = len(dataset.features)
        self.estimator_ = model.estimator
        self.best_params_ = dict(model.tuned_parameters)
        self.decision_threshold_ = None if model.threshold is None else model.threshold.value
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the label of each row. If the estimator abstains, the label is None."""
        prediction = self._predict_table(X).prediction
        labels: NDArray[Any] = self._labels[prediction]
        if (prediction == NO_CLASS).any():
            labels = labels.astype(object)
            labels[prediction == NO_CLASS] = None
        return labels

    @_has_method("predict_proba")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> FloatArray:
        """Return the probability of each class of `classes_`."""
        return self._order_columns(self._predict_table(X).proba, "predict_proba")

    @_has_method("decision_function")  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> FloatArray:
        """Return the score of each class of `classes_`; of two classes, only the second's."""
        scores = self._order_columns(self._predict_table(X).score, "decision_function")
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def predict_outputs(self, new_rows: Dataset) -> Outputs:
        """Predict encoded rows. Codes and columns follow the training dataset's `classes`."""
        with self._use_fold_settings():
            return self._model.predict(new_rows)

    def _predict_table(self, X: Any) -> Outputs:
        check_is_fitted(self)
        new_rows = convert_new_rows(X, self._model.dataset)
        for note in new_rows.notes:
            warnings.warn(note, stacklevel=3)
        return self.predict_outputs(new_rows)

    def _order_columns(self, values: FloatArray | None, method: str) -> FloatArray:
        if values is None:
            raise TenfoldError(f"the estimator's {method} returned no value for each class")
        return values[:, self._class_order]

    @contextmanager
    def _use_fold_settings(self) -> Iterator[None]:
        """Use one thread and the seed, as a fold does, so that the results are identical."""
        with get_thread_pools().limit(limits=1), use_global_seed(self.seed):
            yield


def _restore_labels(dataset: Dataset) -> NDArray[Any]:
    """Return `dataset.classes` with the type that the user's labels have."""
    class_values = dataset.source_schema.class_values
    if all(name in class_values for name in dataset.classes):
        return np.array([class_values[name] for name in dataset.classes])
    return parse_class_labels(dataset.classes)
