"""Format a study's scores and the standard sentences of their captions."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import isnan

from tenfold._utils.text import format_list, join_sentences
from tenfold.report._numbers import format_significant
from tenfold.results import ClassifierInfo, Study
from tenfold.results.metrics import Metric, describe_threshold_rule, get_metric, is_fixed_threshold

_MAX_CAPTION_CLASSES = 12


@dataclass(frozen=True)
class ScoreFormat:
    """A metric as papers print it, with rates in percent. `digits` overrides its decimal count.

    >>> [ScoreFormat.from_name(name, 1).format_number(0.953) for name in ("accuracy", "roc_auc")]
    ['95.3', '0.95']
    """

    metric: Metric
    digits: int | None = None

    @classmethod
    def from_name(cls, name: str, digits: int | None = None) -> ScoreFormat:
        return cls(get_metric(name), digits)

    @property
    def decimal_count(self) -> int:
        if self.digits is None:
            return self.metric.decimal_count
        # The one decimal that suits a percentage would print an AUC of 0.953 as 1.0.
        return self.digits if self.metric.is_percentage else max(self.digits, 2)

    @property
    def factor(self) -> int:
        return 100 if self.metric.is_percentage else 1

    @property
    def title(self) -> str:
        return f"{self.metric.title} (%)" if self.metric.is_percentage else self.metric.title

    @property
    def directed_title(self) -> str:
        """The title, with a down arrow if lower is better."""
        return f"{self.title} ↓" if self.metric.lower_is_better else self.title

    def format_number(self, score: float) -> str:
        if isnan(score):
            return "–"
        if not self.metric.is_deterministic:  # Times span orders of magnitude.
            return format_significant(score)
        return f"{score * self.factor:z.{self.decimal_count}f}"

    def format_with_unit(self, score: float) -> str:
        """Format `score` for a sentence."""
        return self.format_number(score) + ("%" if self.metric.is_percentage else "")

    def round_oriented(self, score: float) -> float:
        """Round `score` to its printed precision, and negate it if lower is better."""
        return score if isnan(score) else float(self.format_number(score)) * self.metric.sign


def describe_protocol(study: Study) -> str:
    return f"{study.protocol.description} (seed {study.protocol.seed})"


def build_score_caption(study: Study, score_format: ScoreFormat) -> str:
    """State the metric, the protocol, the tuning and, if it matters, the positive classes."""
    metric = score_format.metric
    direction = "; lower is better" if metric.lower_is_better else ""
    return join_sentences(
        f"{score_format.title} under {describe_protocol(study)}{direction}",
        describe_tuning(study),
        describe_timed_search(study) if metric.name == "fit_time" else "",
        describe_positive_classes(study) if metric.needs_positive else "",
    )


def describe_tuning(study: Study) -> str:
    """State which classifiers were tuned; return an empty string if none was."""
    tuned_names = [name for name, info in study.classifiers.items() if info.search]
    thresholded_names = [name for name, info in study.classifiers.items() if _tunes_threshold(info)]
    clauses = [
        f"the {subject} of {_format_classifiers(study, names)}"
        for subject, names in (
            ("hyperparameters", tuned_names),
            ("decision threshold", thresholded_names),
        )
        if names
    ]
    sentences = []
    if clauses:
        sentences.append(
            f"Inner cross-validation on each training set tuned {format_list(clauses)}"
        )
    names_by_probability: dict[str, list[str]] = {}
    for name, info in study.classifiers.items():
        if info.decision_threshold and is_fixed_threshold(info.decision_threshold):
            names_by_probability.setdefault(info.decision_threshold, []).append(name)
    sentences += [
        f"The decision threshold of {_format_classifiers(study, names)} is "
        f"{describe_threshold_rule(setting)}"
        for setting, names in names_by_probability.items()
    ]
    return ". ".join(sentences)


def _tunes_threshold(info: ClassifierInfo) -> bool:
    return bool(info.decision_threshold and not is_fixed_threshold(info.decision_threshold))


def describe_timed_search(study: Study) -> str:
    """State whether the fit times include a search."""
    names = [
        name for name, info in study.classifiers.items() if info.search or _tunes_threshold(info)
    ]
    if not names:
        return "No hyperparameters were searched"
    return f"The times of {_format_classifiers(study, names)} include the search on inner folds"


def describe_positive_classes(study: Study, datasets: Iterable[str] | None = None) -> str:
    """State the positive class of each of `datasets` (default: all), or the macro average."""
    infos = [study.datasets[name] for name in (study.datasets if datasets is None else datasets)]
    labels = [f"“{info.positive}” in {info.name}" for info in infos if info.positive is not None]
    sentences = []
    if len(labels) > _MAX_CAPTION_CLASSES:
        sentences.append("The table of datasets names each positive class")
    elif labels:
        sentences.append(f"The positive class is {format_list(labels, _MAX_CAPTION_CLASSES)}")
    if multiclass_names := [info.name for info in infos if info.positive is None]:
        sentences.append(
            f"In {format_list(multiclass_names)} each class is positive in turn, and the mean is "
            "taken"
        )
    return join_sentences(*sentences)


def _format_classifiers(study: Study, names: list[str]) -> str:
    """Name a subset of the classifiers in full, or by its complement if that is much shorter."""
    other_names = [name for name in study.classifiers if name not in names]
    if len(names) <= len(other_names) + 1:
        return format_list(names, len(names))
    exceptions = f" but {format_list(other_names, len(other_names))}" if other_names else ""
    return f"all classifiers{exceptions}"
