"""A finished grid of cells. Every score is derived from its predictions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
lazy from html import escape

import numpy as np
import pandas as pd

from tenfold._utils.text import format_count, join_sentences
from tenfold.arrays import FloatArray
from tenfold.exceptions import TenfoldError, check_known_names
from tenfold.results._disclosures import (
    compute_duplicate_fraction,
    describe_leaks,
    describe_pretrained,
)
from tenfold.results._metadata import CellFailure, ClassifierInfo, DatasetInfo, ProtocolInfo
from tenfold.results._predictions import CellResult, EvaluationIndex
from tenfold.results._reference import ReferenceScores
from tenfold.results._splits_storage import DatasetSplits
from tenfold.results._tables import (
    FOLDS_SCHEMA,
    PREDICTIONS_SCHEMA,
    build_folds_table,
    build_frame,
    build_predictions_table,
)
from tenfold.results.metrics import METRICS, BootstrapSamples, Metric, compute_recalls, get_metric


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """The predictions of every classifier on every dataset, as `tenfold.benchmark` returns them.

    Attributes
    ----------
    datasets, classifiers : Mapping
        The description of each dataset and classifier, by name.
    protocol : ProtocolInfo
        The description of the splits.
    cell_results : Mapping
        The finished cells, by (dataset, classifier).
    failures : sequence of CellFailure
        The failed cells, each with its cause.
    notes : sequence of str
        Remarks on the whole study, such as two datasets that share a cohort.
    record : Mapping
        The seed, the library versions and, for a command-line run, the config.
    cached_cell_count : int
        The number of cells that were read from the cache.
    splits : Mapping
        The training and test rows, by dataset. Empty for a run stored by version 0.1.0.
    reference : ReferenceScores or None
        The published scores that the report ranks the classifiers among.
    selected_metrics : Mapping
        The definitions of the run's `metric`, by name. A user's function is not stored.

    Examples
    --------
    >>> import tenfold
    >>> study = tenfold.benchmark(["iris"], ["lda"], cv=3, n_jobs=1, cache=False)
    >>> study.scores("kappa").shape, study.fold_scores("accuracy", "iris").shape
    ((1, 1), (3, 1))
    """

    datasets: Mapping[str, DatasetInfo]
    classifiers: Mapping[str, ClassifierInfo]
    protocol: ProtocolInfo
    cell_results: Mapping[tuple[str, str], CellResult]
    failures: Sequence[CellFailure]
    notes: Sequence[str]
    record: Mapping[str, Any]
    cached_cell_count: int = 0
    splits: Mapping[str, DatasetSplits] = field(default_factory=dict)
    reference: ReferenceScores | None = None
    selected_metrics: Mapping[str, Metric] = field(default_factory=dict)

    def get_metric(self, metric: str | Metric) -> Metric:
        """Return the definition of a built-in metric or of one that the run selected."""
        if isinstance(metric, str) and metric in self.selected_metrics:
            return self.selected_metrics[metric]
        return get_metric(metric)

    def get_cell_result(self, dataset: str, classifier: str) -> CellResult:
        """Return the predictions of one cell; raise `TenfoldError` if the cell failed."""
        check_known_names("dataset", [dataset], self.datasets)
        check_known_names("classifier", [classifier], self.classifiers)
        if (dataset, classifier) not in self.cell_results:
            raise TenfoldError(f"{classifier} failed on {dataset}, so it has no predictions there")
        return self.cell_results[dataset, classifier]

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """One row for each prediction, with the columns of `predictions.parquet`."""
        return build_frame(self.cell_results, PREDICTIONS_SCHEMA, build_predictions_table)

    @cached_property
    def folds(self) -> pd.DataFrame:
        """One row for each fit, with its times, tuned parameters, selected features and details."""
        return build_frame(self.cell_results, FOLDS_SCHEMA, build_folds_table)

    @cached_property
    def evaluation_indexes(self) -> dict[str, EvaluationIndex]:
        """The test rows of each dataset that has a finished cell."""
        return {
            dataset: result.evaluation_index for (dataset, _), result in self.cell_results.items()
        }

    @cached_property
    def duplicate_fractions(self) -> dict[str, float]:
        """By dataset, the fraction of test rows with a duplicate among their training rows."""
        return {
            name: compute_duplicate_fraction(info, self.evaluation_indexes[name])
            for name, info in self.datasets.items()
            if name in self.evaluation_indexes
        }

    def get_leaks(self, datasets: Iterable[str] | None = None) -> tuple[str, ...]:
        """Return the leak marks of the scores on `datasets` (default: all datasets)."""
        names = self.datasets if datasets is None else datasets
        return describe_leaks((self.datasets[name] for name in names), self.duplicate_fractions)

    def scores(self, metric: str | Metric = "accuracy") -> pd.DataFrame:
        """Compute the score of each cell.

        Parameters
        ----------
        metric : str or Metric, default="accuracy"
            A name from `tenfold list metrics`, or the result of `make_metric`.

        Returns
        -------
        pandas.DataFrame
            Datasets by classifiers; NaN if the cell failed or the metric is undefined for it.
        """
        if not isinstance(metric, str):
            return self._compute_scores(metric)
        if metric not in self._score_cache:
            self._score_cache[metric] = self._compute_scores(metric)
        return self._score_cache[metric].copy()

    @cached_property
    def metrics(self) -> list[str]:
        """The default and the selected metrics that are defined for at least one cell."""
        defaults = {name: metric for name, metric in METRICS.items() if metric.is_default}
        names = {**defaults, **self.selected_metrics}
        return [name for name in names if not np.isnan(self.scores(name).to_numpy()).all()]

    @cached_property
    def has_fold_scores(self) -> bool:
        """Whether a dataset has several folds with more than one test row."""
        return any(index.has_fold_scores for index in self.evaluation_indexes.values())

    def spread(self, metric: str | Metric = "accuracy") -> pd.DataFrame:
        """Compute the standard deviation over the repeats or, with one repeat, over the folds.

        Parameters
        ----------
        metric : str or Metric, default="accuracy"
            A name from `tenfold list metrics`, or the result of `make_metric`.

        Returns
        -------
        pandas.DataFrame
            Datasets by classifiers; NaN for a cell with fewer than two scores.
        """
        return self._map_cells(metric, self._compute_standard_deviation)

    def intervals(self, metric: str | Metric = "accuracy") -> tuple[pd.DataFrame, pd.DataFrame]:
        """Compute 95% bootstrap intervals, by resampling the groups, if any, or the test rows.

        Parameters
        ----------
        metric : str or Metric, default="accuracy"
            A name from `tenfold list metrics`, or the result of `make_metric`.

        Returns
        -------
        lower, upper : pandas.DataFrame
            The bounds, as datasets by classifiers.
        """
        definition = self.get_metric(metric)
        bounds: dict[CellResult, tuple[float, float]] = {}
        for dataset in self.datasets:
            if results := self._get_dataset_results(dataset):
                index = self.evaluation_indexes[dataset]
                samples = BootstrapSamples.from_index(index, self.protocol.seed)
                for result in results.values():
                    bounds[result] = definition.compute_interval(result, samples)
        lower = self._map_cells(metric, lambda _, result: bounds[result][0])
        upper = self._map_cells(metric, lambda _, result: bounds[result][1])
        return lower, upper

    def fold_scores(self, metric: str | Metric, dataset: str) -> pd.DataFrame:
        """Compute the score of each fold of one dataset.

        Parameters
        ----------
        metric : str or Metric
            A name from `tenfold list metrics`, or the result of `make_metric`.
        dataset : str
            The name of a dataset of the study.

        Returns
        -------
        pandas.DataFrame
            (repeat, fold) by classifiers.
        """
        check_known_names("dataset", [dataset], self.datasets)
        definition = self.get_metric(metric)
        fold_index = None
        if index := self.evaluation_indexes.get(dataset):
            levels = [index.fold_repeat, index.fold_number]
            fold_index = pd.MultiIndex.from_arrays(levels, names=["repeat", "fold"])
        results = self._get_dataset_results(dataset)
        columns = {name: definition.compute_fold_scores(result) for name, result in results.items()}
        scores = pd.DataFrame(columns, fold_index).reindex(columns=list(self.classifiers))
        return self._attach_metadata(scores, definition, [dataset])

    def recall_by_class(self) -> pd.DataFrame:
        """Compute the recall of each class.

        Returns
        -------
        pandas.DataFrame
            (dataset, class) by classifiers; NaN for a class without test rows.
        """
        frames = {}
        for dataset, info in self.datasets.items():
            recalls = {}
            for name, result in self._get_dataset_results(dataset).items():
                counts = result.compute_confusion_matrix().astype(float)
                recalls[name] = np.where(counts.any(axis=1), compute_recalls(counts), np.nan)
            frames[dataset] = pd.DataFrame(recalls, index=list(info.classes))
        return pd.concat(frames, names=["dataset", "class"]).reindex(columns=list(self.classifiers))

    def __repr__(self) -> str:
        return f"{self._format_heading()}\n{self.scores().round(4)}"

    def _repr_html_(self) -> str:
        return f"<p>{escape(self._format_heading())}</p>{self.scores().round(4).to_html()}"

    def _format_heading(self) -> str:
        sentences = [f"Accuracy under {self.protocol.description}"]
        if self.failures:
            sentences.append(f"{format_count(len(self.failures), 'cell')} failed; see .failures")
        pretrained = describe_pretrained(self.classifiers.values())
        return join_sentences(*sentences, *self.get_leaks(), pretrained)

    @cached_property
    def _score_cache(self) -> dict[str, pd.DataFrame]:
        return {}

    def _compute_scores(self, metric: str | Metric) -> pd.DataFrame:
        return self._map_cells(metric, Metric.score)

    def _compute_standard_deviation(self, metric: Metric, result: CellResult) -> float:
        if self.protocol.repeat_count == 1 and result.evaluation_index.has_fold_scores:
            scores = metric.compute_fold_scores(result)
        else:
            scores = metric.compute_repeat_scores(result)
        scores = scores[~np.isnan(scores)]
        return float(scores.std(ddof=1)) if len(scores) > 1 else np.nan

    def _get_dataset_results(self, dataset: str) -> dict[str, CellResult]:
        return {
            name: self.cell_results[dataset, name]
            for name in self.classifiers
            if (dataset, name) in self.cell_results
        }

    def _map_cells(
        self, metric: str | Metric, compute_value: Callable[[Metric, CellResult], float]
    ) -> pd.DataFrame:
        definition = self.get_metric(metric)
        values = np.full((len(self.datasets), len(self.classifiers)), np.nan)
        for row_index, dataset in enumerate(self.datasets):
            for column_index, classifier in enumerate(self.classifiers):
                if result := self.cell_results.get((dataset, classifier)):
                    values[row_index, column_index] = compute_value(definition, result)
        return self._build_score_frame(values, definition)

    def _build_score_frame(self, values: FloatArray, metric: Metric) -> pd.DataFrame:
        frame = pd.DataFrame(
            values,
            index=pd.Index(list(self.datasets), name="dataset"),
            columns=pd.Index(list(self.classifiers), name="classifier"),
        )
        return self._attach_metadata(frame, metric, self.datasets)

    def _attach_metadata(
        self, scores: pd.DataFrame, metric: Metric, datasets: Iterable[str]
    ) -> pd.DataFrame:
        """Set the `attrs` that `compare` reads when a user passes it `scores` without the study."""
        scores.attrs = {"metric": metric.name, "lower_is_better": metric.lower_is_better}
        if leaks := self.get_leaks(datasets):
            scores.attrs["leaks"] = leaks
        return scores


def collect_leaks(studies: Sequence[Study]) -> tuple[str, ...]:
    """Return the leak marks of several studies, with each dataset's largest duplicate fraction."""
    fractions: dict[str, float] = {}
    for study in studies:
        for name, fraction in study.duplicate_fractions.items():
            fractions[name] = max(fraction, fractions.get(name, 0.0))
    infos = (info for study in studies for info in study.datasets.values())
    return describe_leaks(infos, fractions)
