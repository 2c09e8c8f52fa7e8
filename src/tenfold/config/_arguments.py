"""Build a `StudyPlan` from the arguments of `benchmark`."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from os import PathLike, fspath
from pathlib import Path
from typing import Any
from typing import Protocol as TypingProtocol

lazy from numpy.typing import ArrayLike

from tenfold._utils.text import format_list
from tenfold.config._factories import (
    DatasetSource,
    is_file_pattern,
    load_dataset,
    make_classifier,
    make_protocol,
    read_dataset,
)
from tenfold.config._reference import ReferenceLike, check_matching_datasets, load_reference
from tenfold.data import Dataset
from tenfold.data.sources import find_file_datasets, name_openml_sources
from tenfold.evaluation import StudyPlan
from tenfold.evaluation.fitting import Classifier, Estimator, Tuning
from tenfold.evaluation.protocols import KFold, Predefined, Protocol, Splitter, Temporal
from tenfold.exceptions import TenfoldError
from tenfold.results import Perturbation
from tenfold.results.metrics import Metric

logger = logging.getLogger("tenfold")


class SupportsSplit(TypingProtocol):
    """A scikit-learn splitter."""

    def split(self, X: Any, y: Any, groups: Any, /) -> Iterable[tuple[ArrayLike, ArrayLike]]: ...


type DatasetLike = Dataset | DatasetSource
"""A `Dataset`, or a source that `load_dataset` accepts."""

type ClassifierLike = str | Estimator | Classifier
"""A built-in classifier's name, an import path, an estimator or a `Classifier`."""

type CrossValidationLike = (
    str | int | Protocol | SupportsSplit | Iterable[tuple[ArrayLike, ArrayLike]]
)
"""A protocol or its name, a fold count, a splitter, or (training indices, test indices) pairs."""

type OneOrMany[T] = T | Sequence[T] | Iterator[T] | Mapping[str, T]


def build_plan(
    datasets: OneOrMany[DatasetLike],
    classifiers: OneOrMany[ClassifierLike],
    cv: CrossValidationLike,
    seed: int,
    *,
    tune: bool | Tuning = False,
    perturbation: Perturbation | None = None,
    reference: ReferenceLike | None = None,
    metrics: Mapping[str, Metric] | None = None,
) -> StudyPlan:
    """Resolve the arguments. Datasets come last, so that other errors are raised without delay."""
    protocol = _resolve_protocol(cv)
    resolved_classifiers = _resolve_classifiers(classifiers, protocol, tune)
    scores = None if reference is None else load_reference(reference)
    resolved_datasets = _resolve_datasets(datasets, protocol)
    check_matching_datasets(scores, resolved_datasets)
    notes = _describe_ignored_splits(resolved_datasets, protocol)
    notes += _describe_ignored_times(resolved_datasets, protocol)
    for note in notes:
        logger.warning("%s", note)
    return StudyPlan(
        resolved_datasets,
        resolved_classifiers,
        protocol,
        seed,
        notes=tuple(notes),
        perturbation=perturbation or Perturbation(),
        reference=scores,
        metrics=metrics or {},
    )


def _resolve_protocol(cv: CrossValidationLike) -> Protocol:
    if isinstance(cv, Protocol):
        return cv
    if isinstance(cv, str):
        return make_protocol(cv)
    if isinstance(cv, int):
        return KFold(cv)
    if hasattr(cv, "split"):
        return Splitter(cv)
    if isinstance(cv, Iterable):
        return Splitter(list(cv))
    raise TenfoldError(f"cv must be a name, a fold count, a splitter or folds, not {cv!r}")


def _resolve_classifiers(
    classifiers: OneOrMany[ClassifierLike], protocol: Protocol, tune: bool | Tuning
) -> dict[str, Classifier]:
    if isinstance(classifiers, Mapping):
        items = list(classifiers.items())
    else:
        items = [(_get_classifier_name(value), value) for value in _to_list(classifiers)]
    tuning = Tuning() if tune is True else tune
    resolved: dict[str, Classifier] = {}
    for name, value in items:
        if isinstance(value, str):
            classifier = make_classifier(value, cv=protocol)
        else:
            classifier = value if isinstance(value, Classifier) else Classifier(value)
        if tuning and classifier.tuning is None:
            classifier = replace(classifier, tuning=tuning)
        _insert_unique(resolved, str(name), classifier, "classifiers")
    return resolved


def _get_classifier_name(classifier: ClassifierLike) -> str:
    if isinstance(classifier, str):
        return classifier.rpartition(".")[2]
    return type(classifier.estimator if isinstance(classifier, Classifier) else classifier).__name__


def _resolve_datasets(datasets: OneOrMany[DatasetLike], protocol: Protocol) -> dict[str, Dataset]:
    items: Iterable[tuple[str | None, DatasetLike]]
    if isinstance(datasets, Mapping):
        items = [(str(name), source) for name, source in datasets.items()]
    else:
        items = _expand_file_patterns(_to_list(datasets), protocol)
    resolved: dict[str, Dataset] = {}
    for name, source in items:
        dataset = _resolve_dataset(name, source, protocol)
        _insert_unique(resolved, dataset.name, dataset, "datasets")
    return resolved


def _expand_file_patterns(
    sources: Sequence[DatasetLike], protocol: Protocol
) -> Iterator[tuple[str | None, DatasetLike]]:
    """Yield each source with its name, which is None if the source determines it."""
    openml_names = _name_openml_datasets(sources)
    # Adjacent paths are expanded together, since they may be a training file and a test file.
    for are_patterns, group in groupby(sources, _is_pattern):
        adjacent_sources: list[Any] = list(group)
        if are_patterns:
            for name, config in find_file_datasets(map(fspath, adjacent_sources)).items():
                yield name, _check_fixed_indices(read_dataset(name, config), protocol)
            continue
        for source in adjacent_sources:
            if isinstance(source, Dataset | str):
                yield None, source
            elif isinstance(source, int):
                yield openml_names[source], source
            else:
                raise TenfoldError(
                    'datasets: an in-memory table needs a name, as in {"mine": (X, y)}'
                )


def _is_pattern(source: DatasetLike) -> bool:
    return isinstance(source, str | PathLike) and is_file_pattern(source)


def _name_openml_datasets(sources: Sequence[DatasetLike]) -> dict[int, str]:
    """Return, for each OpenML id in `sources`, a name that no other source has."""
    used_names = [source.name for source in sources if isinstance(source, Dataset)]
    used_names += [Path(source).stem for source in sources if isinstance(source, str | PathLike)]
    configs = [{"openml": source} for source in sources if isinstance(source, int)]
    named_configs = name_openml_sources(configs, used_names) if configs else {}
    return {config["openml"]: name for name, config in named_configs.items()}


def _resolve_dataset(name: str | None, source: DatasetLike, protocol: Protocol) -> Dataset:
    if isinstance(source, Dataset):
        return source if name is None or name == source.name else replace(source, name=name)
    return _check_fixed_indices(load_dataset(source, name=name), protocol)


def _check_fixed_indices(dataset: Dataset, protocol: Protocol) -> Dataset:
    has_dropped_rows = dataset.rows[-1] != len(dataset.rows) - 1
    if has_dropped_rows and isinstance(protocol, Splitter) and protocol.has_fixed_indices:
        raise TenfoldError(
            f"rows of dataset '{dataset.name}' were left out, so the indices in cv would select "
            "other rows; remove the unlabelled rows before making the folds"
        )
    return dataset


def _describe_ignored_splits(datasets: Mapping[str, Dataset], protocol: Protocol) -> list[str]:
    names = [name for name, dataset in datasets.items() if dataset.test_fold is not None]
    if not names or (isinstance(protocol, Predefined) and not protocol.file):
        return []
    if isinstance(protocol, Predefined):
        return [f"The fixed split of {format_list(names)} is replaced by {protocol.description}."]
    return [
        f"The fixed split of {format_list(names)} is ignored: the training and test rows are "
        f"pooled under {protocol.description}. Set cv=predefined to use it."
    ]


def _describe_ignored_times(datasets: Mapping[str, Dataset], protocol: Protocol) -> list[str]:
    names = [name for name, dataset in datasets.items() if dataset.times is not None]
    if not names or isinstance(protocol, Temporal | Predefined | Splitter):
        return []
    return [
        f"The times of {format_list(names)} order only inner folds: {protocol.description} also "
        "trains on later rows. Set cv=temporal to train only on earlier ones."
    ]


def _to_list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | Iterator) else [value]


def _insert_unique[T](values: dict[str, T], name: str, value: T, parameter: str) -> None:
    if name in values:
        raise TenfoldError(f"two {parameter} are called {name}; pass a dictionary that names them")
    values[name] = value
