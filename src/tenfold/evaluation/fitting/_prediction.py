"""Get a fitted estimator's outputs, validate them, and convert them to the dataset's classes."""

import warnings
from typing import Any

import numpy as np

from tenfold.arrays import FloatArray, IntArray, Outputs
from tenfold.evaluation.fitting._capabilities import EstimatorCapabilities, PredictionRule
from tenfold.evaluation.fitting._parameter_binding import ClassEncoding
from tenfold.evaluation.fitting._preprocessing.step_data import copy_data
from tenfold.results import NO_CLASS

PROBABILITY_TOLERANCE = 1e-3


class InvalidPredictionError(Exception):
    """An estimator returned a value that cannot be a prediction, a probability or a score."""


def compute_outputs(estimator: Any, X: object, capabilities: EstimatorCapabilities) -> Outputs:
    """Call the estimator's prediction methods, skipping `predict` where another one implies it."""
    probabilities = _call_optional_method(estimator, "predict_proba", X)
    scores = _call_optional_method(estimator, "decision_function", X)
    if capabilities.scores_class_pairs and np.ndim(scores) == 2:
        scores = None
    rule = capabilities.prediction_rule
    if rule is PredictionRule.MAX_SCORE and scores is not None:
        columns = scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(np.intp)
    elif rule is PredictionRule.MAX_PROBABILITY or (
        rule is PredictionRule.MAX_PROBABILITY_UNLESS_TIED and not _has_tied_maxima(probabilities)
    ):
        columns = np.argmax(probabilities, axis=1)
    else:
        return Outputs(estimator.predict(X), probabilities, scores)
    return Outputs(np.asarray(estimator.classes_)[columns], probabilities, scores)


def _has_tied_maxima(probabilities: FloatArray) -> bool:
    """Rounding may tie the probabilities of classes that `predict` still distinguishes."""
    is_maximum = probabilities == probabilities.max(axis=1, keepdims=True)
    return bool(np.count_nonzero(is_maximum) != len(probabilities))


def _call_optional_method(estimator: object, method: str, X: Any) -> Any:
    if not hasattr(estimator, method):
        return None
    try:
        # A pipeline may transform its input in place.
        return getattr(estimator, method)(copy_data(X))
    except NotImplementedError:
        return None


def decode_outputs(
    outputs: Outputs, row_count: int, encoding: ClassEncoding, column_values: object = None
) -> Outputs:
    """Validate `outputs`, and express them as indices and columns of `encoding.classes`.

    `column_values` is the estimator's `classes_`; without it, the columns follow `encoding.values`.
    """
    class_count = len(encoding.classes)
    columns = encoding.class_indices
    if column_values is not None:
        columns = columns[_find_value_indices("classes_ contains", column_values, encoding)]
    shape = row_count, len(columns)

    def expand_columns(values: FloatArray, fill_value: float) -> FloatArray:
        expanded = np.full((row_count, class_count), fill_value)
        expanded[:, columns] = values
        return expanded

    prediction = _decode_prediction(outputs.prediction, row_count, encoding)
    probabilities = scores = None
    if outputs.proba is not None:
        validated = _validate_probabilities(outputs.proba, shape)
        probabilities = None if validated is None else expand_columns(validated, 0.0)
    if outputs.score is not None:
        scores = expand_columns(_validate_scores(outputs.score, shape), np.nan)
    return Outputs(prediction, probabilities, scores)


def _decode_prediction(prediction: Any, row_count: int, encoding: ClassEncoding) -> IntArray:
    """Return indices into `encoding.classes`; a masked prediction becomes `NO_CLASS`."""
    values = np.asarray(prediction)
    if values.shape not in ((row_count,), (row_count, 1)):
        raise InvalidPredictionError(f"predict returned shape {values.shape} for {row_count} rows")
    is_predicted = np.ones(row_count, dtype=bool)
    if isinstance(prediction, np.ma.MaskedArray):
        is_predicted = ~np.ma.getmaskarray(prediction).ravel()
    indices = _find_value_indices("predict returned", values.ravel()[is_predicted], encoding)
    decoded = np.full(row_count, NO_CLASS, dtype=np.min_scalar_type(-len(encoding.classes)))
    decoded[is_predicted] = encoding.class_indices[indices]
    return decoded


def _find_value_indices(source: str, values: object, encoding: ClassEncoding) -> IntArray:
    array = np.asarray(values)
    matches = array[:, None] == encoding.values
    indices: IntArray = matches.argmax(axis=1)
    is_valid = matches[np.arange(len(array)), indices]
    if not is_valid.all():
        expected = encoding.values.tolist()
        description = f"the codes 0 to {expected[-1]}" if encoding.has_codes else str(expected)
        raise InvalidPredictionError(
            f"{source} {array[~is_valid].tolist()[0]!r}, which is not among the classes that the "
            f"estimator was fitted on ({description})"
        )
    return indices


def _validate_probabilities(probabilities: object, shape: tuple[int, int]) -> FloatArray | None:
    values: FloatArray = np.asarray(probabilities, dtype=np.float64)
    if values.shape != shape:
        raise InvalidPredictionError(f"predict_proba returned shape {values.shape}, not {shape}")
    row_sums = np.einsum("ij->i", values)  # On few columns, `sum` is five times slower.
    if not (row_sums > 0).all():
        # OneVsRestClassifier does this for a row that no class claims. The predictions are valid.
        warnings.warn(
            "predict_proba returned no probabilities for some rows, so none are kept", stacklevel=1
        )
        return None
    max_deviation = np.abs(row_sums - 1).max()
    if not (max_deviation <= PROBABILITY_TOLERANCE and values.min() >= -PROBABILITY_TOLERANCE):
        raise InvalidPredictionError(
            "predict_proba returned negative values, or rows that do not sum to 1"
        )
    return values


def _validate_scores(scores: object, shape: tuple[int, int]) -> FloatArray:
    values: FloatArray = np.asarray(scores, dtype=np.float64)
    row_count, class_count = shape
    if class_count == 2 and values.shape in ((row_count,), (row_count, 1)):
        values = values.reshape(-1, 1) * [-1, 1]
    if values.shape != shape:
        raise InvalidPredictionError(
            f"decision_function returned shape {values.shape}, not {shape}"
        )
    if np.isnan(values).any():
        raise InvalidPredictionError("decision_function returned NaN")
    return values
