"""A view of a study under other names of its datasets and classifiers."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, override

import pandas as pd

from tenfold.results._study import Study
from tenfold.results.metrics import Metric


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _RenamedStudy(Study):
    """Reads its scores from `source`, so that the two studies compute each only once."""

    source: Study
    dataset_names: Mapping[str, str]

    @override
    def _compute_scores(self, metric: str | Metric) -> pd.DataFrame:
        # A copy of this study may have fewer datasets.
        is_retained = [self.dataset_names[name] in self.datasets for name in self.source.datasets]
        values = self.source.scores(metric).to_numpy()[is_retained]
        return self._build_score_frame(values, self.get_metric(metric))


def rename_study(
    study: Study, dataset_names: Mapping[str, str], classifier_names: Mapping[str, str]
) -> Study:
    """Return `study` under new names, given for every dataset and classifier. Nothing is copied.

    The result is for display. It has no splits, and no reference scores, which match by name.
    """
    values: dict[str, Any] = {field.name: getattr(study, field.name) for field in fields(Study)}
    for key, names in (("datasets", dataset_names), ("classifiers", classifier_names)):
        values[key] = {
            names[name]: replace(info, name=names[name]) for name, info in values[key].items()
        }
    values["cell_results"] = {
        (dataset_names[dataset], classifier_names[classifier]): result
        for (dataset, classifier), result in study.cell_results.items()
    }
    values["failures"] = [
        replace(
            failure,
            dataset=dataset_names[failure.dataset],
            classifier=classifier_names[failure.classifier],
        )
        for failure in study.failures
    ]
    values.update(splits={}, reference=None)
    return _RenamedStudy(**values, source=study, dataset_names=dataset_names)
