"""Split a scikit-learn Pipeline into its steps, so that pipelines can share the leading ones."""

import sys
from collections.abc import Hashable
from typing import Any, NamedTuple

from tenfold.evaluation.fitting._classifier import Classifier
from tenfold.evaluation.fitting._introspection import compute_parameter_key

# With any other attribute, such as `memory` or callbacks, `Pipeline.fit` does more than a loop.
_PLAIN_ATTRIBUTES = {"memory": None, "verbose": False}


class SplitEstimator(NamedTuple):
    """The transformers of a Pipeline, each paired with its key, and its final estimator."""

    transformers: list[tuple[Hashable | None, Any]]
    final: Any


def split_pipeline(estimator: Any) -> SplitEstimator:
    """Split a plain Pipeline. Any other estimator, also a subclass, is its own final step."""
    transformers: list[tuple[Hashable | None, Any]] = []
    while _is_plain_pipeline(estimator):
        *steps, estimator = (step for _, step in estimator.steps)
        transformers += [(compute_parameter_key(s), s) for s in steps if not _is_passthrough(s)]
    return SplitEstimator(transformers, estimator)


def compute_first_step_key(classifier: Classifier) -> Hashable | None:
    """Return the key of the first step that is worth sharing, or None if there is none."""
    for step in (classifier.prep.select, classifier.prep.resample):
        if step is not None:
            return compute_parameter_key(step)
    return next((key for key, _ in split_pipeline(classifier.estimator).transformers), None)


def _is_plain_pipeline(estimator: Any) -> bool:
    if type(estimator) is not getattr(sys.modules.get("sklearn.pipeline"), "Pipeline", None):
        return False
    attributes = {**vars(estimator)}
    *steps, _ = attributes.pop("steps")
    # These are the defaults of the supported scikit-learn releases.
    if attributes.pop("transform_input") not in (None, ("X_val",)):
        return False
    names = {name for name, _ in estimator.steps}
    is_valid = len(names) == len(estimator.steps) and all(
        _is_passthrough(step) or (hasattr(step, "fit") and hasattr(step, "transform"))
        for _, step in steps
    )
    return is_valid and attributes == _PLAIN_ATTRIBUTES


def _is_passthrough(step: object) -> bool:
    return step is None or (isinstance(step, str) and step == "passthrough")
