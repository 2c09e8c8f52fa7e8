"""Choose parameters and a decision threshold inside a fold, from its training rows only."""

from dataclasses import dataclass, replace

import numpy as np

from tenfold.arrays import FoldIndices, IntArray, Outputs
from tenfold.data import Dataset
from tenfold.evaluation.fitting._classifier import Classifier, Tuning
from tenfold.evaluation.fitting._fitted_model import FittedModel
from tenfold.evaluation.fitting._fold_fitter import FoldFitter, round_trip_json
from tenfold.evaluation.fitting._inner_predictions import predict_inner_folds
from tenfold.evaluation.fitting._preprocessing.input_formats import DatasetTables
from tenfold.evaluation.fitting._preprocessing.prefix_cache import PrefixCache
from tenfold.evaluation.fitting._search import sample_candidates
from tenfold.evaluation.fitting._threshold import (
    DecisionThreshold,
    find_best_threshold,
    get_positive_index,
)
from tenfold.evaluation.protocols import Splits, make_stratified_folds, make_temporal_folds
from tenfold.exceptions import TenfoldError
from tenfold.results import (
    THRESHOLD_KEY,
    THRESHOLD_SCALE_KEY,
    CellResult,
    EvaluationIndex,
    FoldPredictions,
)
from tenfold.results.metrics import (
    ThresholdCriterion,
    get_metric,
    parse_threshold_rule,
)


def make_fold_fitter(
    classifier: Classifier,
    dataset: Dataset,
    seed: int,
    tables: DatasetTables | None = None,
    cache: PrefixCache | None = None,
) -> FoldFitter:
    """Return a fitter that includes the tuning and the decision threshold of `classifier`.

    Without an enabled `cache`, candidates share no work.
    """
    if classifier.is_tuned or classifier.decision_threshold is not None:
        return NestedFoldFitter(classifier, dataset, seed, tables, cache)
    return FoldFitter(classifier, dataset, seed, tables, cache)


@dataclass(frozen=True, kw_only=True)
class _Selection:
    """The best candidate of one fold, and a fitter for it."""

    parameters: dict[str, object]
    fitter: FoldFitter
    threshold: DecisionThreshold | None


class NestedFoldFitter(FoldFitter):
    """A `FoldFitter` that first chooses parameters, a threshold or both on inner folds."""

    def __init__(
        self,
        classifier: Classifier,
        dataset: Dataset,
        seed: int,
        tables: DatasetTables | None = None,
        cache: PrefixCache | None = None,
    ) -> None:
        super().__init__(classifier, dataset, seed, tables, cache)
        self._tuning = classifier.tuning or Tuning()
        self._fixed_threshold: DecisionThreshold | None = None
        self._criterion: ThresholdCriterion | None = None
        if classifier.decision_threshold is not None:
            positive_index = get_positive_index(dataset)
            rule = parse_threshold_rule(classifier.decision_threshold)
            if isinstance(rule, ThresholdCriterion):
                self._criterion = rule
            else:
                self._fixed_threshold = DecisionThreshold(rule, positive_index)
        parameter_sets: list[dict[str, object]] = [{}]
        if classifier.is_tuned:
            parameter_sets = sample_candidates(classifier.search, self._tuning.budget, seed)
        untuned = replace(classifier, tuning=None, inspect=None, importance=None)
        self._candidates = [
            (parameters, self._make_fitter(untuned.with_parameters(**parameters)))
            for parameters in parameter_sets
        ]

    def fit(self, train_indices: IntArray) -> FittedModel:
        """Tune on the rows at `train_indices`, then fit the best candidate on all of them."""
        selection = self._select_candidate(train_indices)
        model = selection.fitter.fit(train_indices)
        return replace(model, tuned_parameters=selection.parameters, threshold=selection.threshold)

    def fit_fold(self, index: int, fold: FoldIndices) -> FoldPredictions:
        """Tune and fit on the fold's training rows. The fit time includes the search."""
        start_time = self._cache.read_clock()
        selection = self._select_candidate(fold[0])
        search_seconds = self._cache.read_clock() - start_time
        tuned, threshold = selection.parameters, selection.threshold
        result = selection.fitter.fit_fold_with_threshold(index, fold, threshold)
        if threshold is not None:
            tuned = tuned | {THRESHOLD_KEY: threshold.value, THRESHOLD_SCALE_KEY: threshold.scale}
        return replace(
            result,
            fit_time=result.fit_time + search_seconds,
            extras={index: result.extras.get(index, {}) | {"tuned": round_trip_json(tuned)}},
        )

    def has_shortcut(self, splits: Splits) -> bool:
        """Return False, since each fold may choose another candidate."""
        return False

    def _make_fitter(self, classifier: Classifier) -> FoldFitter:
        return FoldFitter(classifier, self.dataset, self.seed, self._tables, self._cache)

    def _select_candidate(self, train_indices: IntArray) -> _Selection:
        classifier, threshold = self.classifier, self._fixed_threshold
        parameters, fitter = self._candidates[0]
        if classifier.is_tuned or self._criterion:
            parameters, fitter, inner_result = self._evaluate_candidates(train_indices)
            if self._criterion:
                positive_index = get_positive_index(self.dataset)
                threshold = find_best_threshold(inner_result, self._criterion, positive_index)
        if classifier.inspect or classifier.importance:
            fitter = self._make_fitter(
                replace(
                    fitter.classifier, inspect=classifier.inspect, importance=classifier.importance
                )
            )
        return _Selection(parameters=parameters, fitter=fitter, threshold=threshold)

    def _evaluate_candidates(
        self, train_indices: IntArray
    ) -> tuple[dict[str, object], FoldFitter, CellResult]:
        """Return the first of the best candidates. One that raises ValueError is skipped."""
        splits = self._make_inner_splits(train_indices)
        evaluation_index = build_evaluation_index(self.dataset, splits)
        metric = get_metric(self._tuning.metric)
        best_candidate, best_loss, errors = None, np.inf, []
        fitters = [fitter for _, fitter in self._candidates]
        outputs = predict_inner_folds(fitters, splits, uses_hook=self._cache.is_enabled)
        for (parameters, fitter), predictions in zip(self._candidates, outputs, strict=True):
            if isinstance(predictions, ValueError):
                errors.append(predictions)
                continue
            if self._fixed_threshold is not None:
                unchanged = Outputs(predictions.prediction, predictions.proba, predictions.score)
                prediction = self._fixed_threshold.apply_to_outputs(unchanged).prediction
                predictions = replace(predictions, prediction=prediction)
            result = CellResult(evaluation_index, predictions)
            loss = -metric.sign * metric.score(result)
            if loss < best_loss:
                best_candidate, best_loss = (parameters, fitter, result), loss
        if best_candidate is not None:
            return best_candidate
        if errors:
            raise errors[0]
        raise TenfoldError(
            f"tuning.metric='{metric.name}' is NaN for all {len(self._candidates)} candidates; "
            "it may require predict_proba or decision_function"
        )

    def _make_inner_splits(self, train_indices: IntArray) -> Splits:
        """Split the rows at `train_indices`. The folds hold indices into the whole dataset."""
        dataset = self.dataset
        groups = None if dataset.groups is None else dataset.groups[train_indices]
        fold_count = self._tuning.folds
        if dataset.times is None:
            random = np.random.RandomState(self.seed)
            folds = list(
                make_stratified_folds(dataset.y[train_indices], groups, fold_count, random)
            )
        else:
            folds = make_temporal_folds(dataset.times[train_indices], groups, fold_count)
        return Splits.from_folds(
            len(dataset.y), ((train_indices[train], train_indices[test]) for train, test in folds)
        )


def build_evaluation_index(dataset: Dataset, splits: Splits) -> EvaluationIndex:
    """Describe the rows that `splits` tests, fold by fold."""
    return EvaluationIndex(
        row_indices=dataset.rows[splits.test],
        truth=dataset.y[splits.test],
        groups=None if dataset.groups is None else dataset.groups[splits.test],
        fold_bounds=splits.bounds,
        fold_repeat=splits.repeat,
        train_sizes=splits.train_sizes,
        classes=dataset.classes,
        positive=dataset.positive,
    )
