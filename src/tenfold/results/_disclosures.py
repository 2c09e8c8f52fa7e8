"""Statements that must accompany a study's scores: leak marks and pretrained classifiers."""

from collections.abc import Iterable, Mapping

from tenfold._utils.text import format_list
from tenfold.results._metadata import ClassifierInfo, DatasetInfo
from tenfold.results._predictions import EvaluationIndex

# Duplicates change an accuracy by at most their fraction of the test rows. Below this fraction,
# they are only listed in the report's leak checks.
MIN_MARKED_DUPLICATE_FRACTION = 0.05
# In a small test set, a few natural duplicates exceed that fraction by chance.
MIN_MARKED_DUPLICATE_COUNT = 10


def compute_duplicate_fraction(info: DatasetInfo, index: EvaluationIndex) -> float:
    """Return the fraction of the distinct test rows that have a duplicate in their training set.

    Fewer than `MIN_MARKED_DUPLICATE_COUNT` such rows count as none.
    """
    if info.duplicates_across_folds < MIN_MARKED_DUPLICATE_COUNT:
        return 0.0
    return info.duplicates_across_folds / index.count_rows()


def describe_leaks(
    datasets: Iterable[DatasetInfo], duplicate_fractions: Mapping[str, float]
) -> tuple[str, ...]:
    """Return the leak marks of `datasets`. A mark that applies to only some of them names those."""
    names_by_leak: dict[str, dict[str, None]] = {}
    all_names: dict[str, None] = {}
    for info in datasets:
        all_names[info.name] = None
        for leak in info.leaks:
            names_by_leak.setdefault(leak, {})[info.name] = None
    marks = [
        leak if len(names) == len(all_names) else f"{leak.rstrip('.')} (in {format_list(names)})"
        for leak, names in names_by_leak.items()
    ]
    fractions = {name: duplicate_fractions.get(name, 0.0) for name in all_names}
    duplicated = [
        f"{fraction:.0%} in {name}"
        for name, fraction in sorted(fractions.items(), key=lambda item: item[1], reverse=True)
        if fraction >= MIN_MARKED_DUPLICATE_FRACTION
    ]
    if duplicated:
        marks.append(
            "Possible leak: test rows have duplicates among the training rows of their fold "
            f"({format_list(duplicated)})."
        )
    return tuple(marks)


def describe_pretrained(classifiers: Iterable[ClassifierInfo]) -> str:
    """Return the disclosure of the pretrained `classifiers`; empty if there are none."""
    names = dict.fromkeys(info.name for info in classifiers if info.pretrained)
    if not names:
        return ""
    return (
        f"Declared pretrained: {format_list(names, len(names))}. A pretrained classifier was "
        "fitted before the study, so its scores are valid only if it never saw these rows."
    )
