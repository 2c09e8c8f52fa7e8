"""Join studies of the same protocol into one grid."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Any

from tenfold._utils.text import format_count, format_list
from tenfold.exceptions import TenfoldError
from tenfold.results._merge_checks import describe_conflicts
from tenfold.results._metadata import DatasetInfo
from tenfold.results._study import Study
from tenfold.results._subset import select_subset, update_fold_counts

# The key of a merged study's record that lists the original records, each with its cells.
MERGED_KEY = "merged"
_REPORT_KEYS = (
    "metric",
    "control",
    "alpha",
    "failed_cells",
    "display_names",
    "digits",
    "show_majority",
)


def join_studies(
    studies: Sequence[tuple[str, Study]],
    datasets: Sequence[str] | None = None,
    classifiers: Sequence[str] | None = None,
) -> Study:
    """Merge (label, study) pairs. Raise if they conflict, or if no study has one of the cells."""
    all_datasets = _join_mappings(study.datasets for _, study in studies)
    all_classifiers = _join_mappings(study.classifiers for _, study in studies)
    first_study = studies[0][1]
    grid = replace(first_study, datasets=all_datasets, classifiers=all_classifiers, notes=[])
    grid = select_subset(grid, datasets, classifiers)
    labels, runs = [], []
    for label, study in studies:
        dataset_names = [name for name in grid.datasets if name in study.datasets]
        classifier_names = [name for name in grid.classifiers if name in study.classifiers]
        if dataset_names and classifier_names:
            labels.append(label)
            subset = select_subset(study, dataset_names, classifier_names)
            runs.append(replace(subset, notes=study.notes))
    for (label_a, a), (label_b, b) in combinations(zip(labels, runs, strict=True), 2):
        if conflict := next(describe_conflicts(a, b), None):
            raise TenfoldError(f"cannot merge {label_a} and {label_b}, which differ in {conflict}")

    sources = _find_cell_sources(runs, list(product(grid.datasets, grid.classifiers)))
    infos = {name: _join_dataset_infos(name, runs) for name in grid.datasets}
    # The longer description also mentions groups.
    protocol = max((run.protocol for run in runs), key=lambda info: len(info.description))
    classifier_infos = _join_mappings(run.classifiers for run in runs)
    notes = [note for run in (*runs, grid) for note in run.notes]
    return Study(
        datasets=infos,
        classifiers={name: classifier_infos[name] for name in grid.classifiers},
        protocol=update_fold_counts(protocol, infos),
        cell_results={
            key: run.cell_results[key] for key, run in sources.items() if key in run.cell_results
        },
        failures=[
            failure
            for run in runs
            for failure in run.failures
            if sources[failure.dataset, failure.classifier] is run
        ],
        notes=list(dict.fromkeys([*notes, *_describe_merge(runs, infos)])),
        record=_join_records(runs, sources),
        splits=_join_mappings(run.splits for run in runs),
        reference=next((run.reference for run in runs if run.reference), None),
        selected_metrics=_join_mappings(run.selected_metrics for run in runs),
    )


def _join_mappings[T](mappings: Iterable[Mapping[str, T]]) -> dict[str, T]:
    """Return the union in order of appearance. The first value of a key is retained."""
    joined: dict[str, T] = {}
    for mapping in mappings:
        joined |= {key: value for key, value in mapping.items() if key not in joined}
    return joined


def _find_cell_sources(
    runs: Sequence[Study], keys: Sequence[tuple[str, str]]
) -> dict[tuple[str, str], Study]:
    """Return the first study in which each cell finished or, failing that, was run."""
    sources, missing_cells = {}, []
    for key in keys:
        dataset, classifier = key
        candidates = [
            run for run in runs if dataset in run.datasets and classifier in run.classifiers
        ]
        if candidates:
            sources[key] = min(candidates, key=lambda run: key not in run.cell_results)
        else:
            missing_cells.append(f"{classifier} on {dataset}")
    if missing_cells:
        raise TenfoldError(
            f"cannot merge, since no run has {format_list(missing_cells)}; add a run that does, or "
            "select a complete grid with dataset=[...] or classifier=[...]"
        )
    return sources


def _join_dataset_infos(name: str, runs: Sequence[Study]) -> DatasetInfo:
    infos = [run.datasets[name] for run in runs if name in run.datasets]
    leaks = dict.fromkeys(leak for info in infos for leak in info.leaks)
    subgroups = _join_mappings({column.name: column for column in info.subgroups} for info in infos)
    return replace(
        infos[0],
        leaks=tuple(leaks),
        subgroups=tuple(subgroups.values()),
        characteristics=max((info.characteristics for info in infos), key=len),
    )


def _describe_merge(runs: Sequence[Study], datasets: Mapping[str, DatasetInfo]) -> Iterator[str]:
    yield (
        f"This study was merged from {format_count(len(runs), 'run')}. Times are comparable only "
        "if they ran on one machine."
    )
    for name, versions in _collect_versions(runs).items():
        if len(versions) > 1:
            yield f"The runs used {name} {format_list(versions)}."
    for first, second in combinations(datasets.values(), 2):
        if first.fingerprint == second.fingerprint:
            yield f"{first.name} and {second.name} hold the same data, which tests count twice."


def _collect_versions(runs: Sequence[Study]) -> dict[str, list[str]]:
    versions: dict[str, list[str]] = {}
    for run in runs:
        for name, version in run.record.get("versions", {}).items():
            if version not in versions.setdefault(name, []):
                versions[name].append(version)
    return versions


def _join_records(
    runs: Sequence[Study], sources: Mapping[tuple[str, str], Study]
) -> dict[str, Any]:
    """Take the report's settings from the first run, and list each original run once."""
    originals = []
    for run in runs:
        cells = [list(key) for key, source in sources.items() if source is run]
        for original in run.record.get(MERGED_KEY, [{"record": run.record, "cells": cells}]):
            if used_cells := [cell for cell in original["cells"] if cell in cells]:
                originals.append({"record": original["record"], "cells": used_cells})
    settings = runs[0].record.get("config", runs[0].record)
    record = {key: settings[key] for key in _REPORT_KEYS if key in settings}
    for key in ("platform", "tenfold_code"):
        record[key] = " / ".join(dict.fromkeys(run.record.get(key, "") for run in runs))
    versions = {name: " / ".join(values) for name, values in _collect_versions(runs).items()}
    return {**record, "seed": runs[0].protocol.seed, "versions": versions, MERGED_KEY: originals}
