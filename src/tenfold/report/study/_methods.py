"""The methods paragraph of a study, with its references."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tenfold._utils.leak_marks import format_leak_notice
from tenfold._utils.text import format_count, format_list, join_sentences
from tenfold.report._captions import describe_positive_classes, describe_protocol
from tenfold.report._manifest import BIBLIOGRAPHY_FILE, METHODS_FILE
from tenfold.report.comparison import describe_rope
from tenfold.report.leaderboard import describe_splits
from tenfold.report.study import _references as references
from tenfold.report.study._bibliography import Bibliography
from tenfold.report.study._references import REFERENCES
from tenfold.results import (
    PERMUTATION_COUNT,
    ClassifierInfo,
    DatasetInfo,
    Leaderboard,
    StudyAnalysis,
    describe_pretrained,
)
from tenfold.results.metrics import BOOTSTRAP_SAMPLE_COUNT, Metric, describe_threshold_rule
from tenfold.results.validation import has_risks
from tenfold.stats import Comparison, PosthocProcedure

_MAX_NAMED = 40


@dataclass(frozen=True)
class Methods:
    """The paragraph, its references in the order of citation, and both as files for LaTeX."""

    paragraph: str
    references: list[str]
    files: dict[str, str]


def build_methods(
    *analyses: StudyAnalysis,
    extra_sentences: Sequence[str] = (),
    leaderboard: Leaderboard | None = None,
    has_validation: bool = False,
) -> Methods:
    """Describe a study from one analysis for each metric. `extra_sentences` follow the tests.

    With `has_validation`, the report also shows calibration, subgroups and importance.
    """
    bibliography = Bibliography()
    writer = _MethodsWriter(analyses, bibliography)
    text = join_sentences(
        *writer.describe_design(),
        *writer.describe_tuning(),
        *writer.describe_scoring(),
        *(writer.describe_validation() if has_validation else ()),
        *writer.describe_tests(),
        *writer.describe_ranking(leaderboard),
        *extra_sentences,
        *writer.describe_software(),
    )
    files = {
        METHODS_FILE: bibliography.render_latex(text),
        BIBLIOGRAPHY_FILE: bibliography.render_bibtex(),
    }
    return Methods(bibliography.render_plain_text(text), bibliography.list_references(), files)


class _MethodsWriter:
    """Yields the sentences of each topic, with the placeholders of `bibliography` as citations."""

    def __init__(self, analyses: Sequence[StudyAnalysis], bibliography: Bibliography) -> None:
        self.analyses, self.study = analyses, analyses[0].study
        self.cite_source = bibliography.add_citation

    def describe_design(self) -> Iterator[str]:
        study = self.study
        classifiers = self._cite_names(study.classifiers)
        datasets = self._cite_names(study.datasets)
        yield (
            f"We evaluated {format_count(len(study.classifiers), 'classifier')} ({classifiers}) on "
            f"{format_count(len(study.datasets), 'dataset')} ({datasets}), using "
            f"{describe_protocol(study)}"
        )
        if len(study.classifiers) > 1:
            yield "All classifiers were trained and tested on the same splits"
        yield from study.protocol.perturbation.list_method_sentences()
        grouped_names = [
            name for name, info in study.datasets.items() if info.group_count and not info.leaks
        ]
        if grouped_names:
            yield f"In {format_list(grouped_names)}, no group had rows on both sides of a split"
        yield (
            "Each classifier's own imputation, encoding, scaling, feature selection and "
            "resampling, where it has any, were fitted on the training rows of each fold"
        )
        yield format_leak_notice(study.get_leaks())
        yield describe_pretrained(study.classifiers.values())

    def describe_tuning(self) -> Iterator[str]:
        tuned: dict[str, list[str]] = {}
        thresholded: dict[str, list[str]] = {}
        for name, info in self.study.classifiers.items():
            if info.search:
                description = "at most {budget} settings, by {metric} over {folds} inner folds"
                tuned.setdefault(description.format_map(info.tuning), []).append(name)
            if info.decision_threshold:
                thresholded.setdefault(info.decision_threshold, []).append(name)
        for description, names in tuned.items():
            yield (
                f"Within each training set we tuned {format_list(names, _MAX_NAMED)}, "
                f"trying {description}"
            )
        for setting, names in thresholded.items():
            yield (
                f"The decision threshold of {format_list(names)} was "
                f"{describe_threshold_rule(setting)}"
            )
        if not tuned:
            yield "Tenfold searched no hyperparameters: the settings are those in the appendix"

    def describe_scoring(self) -> Iterator[str]:
        study = self.study
        metrics = [analysis.metric_definition for analysis in self.analyses]
        nouns_by_aggregation: dict[str, list[str]] = {}
        for metric in metrics:
            nouns_by_aggregation.setdefault(self._describe_aggregation(metric), []).append(
                metric.noun
            )
        measures = "; and ".join(
            f"{format_list(nouns, _MAX_NAMED)}, {aggregation}"
            for aggregation, nouns in nouns_by_aggregation.items()
        )
        yield f"The {'measure was' if len(metrics) == 1 else 'measures were'} {measures}"
        if any(metric.needs_positive for metric in metrics):
            yield describe_positive_classes(study)
        has_intervals = metrics[0].is_deterministic and metrics[0].is_vectorized
        if has_intervals and self.analyses[0].scores.notna().any(axis=None):
            has_groups = any(info.group_count for info in study.datasets.values())
            yield (
                f"Intervals are 95% percentile intervals of {BOOTSTRAP_SAMPLE_COUNT:,} "
                "bootstrap samples"
                f"{self.cite_source(references.BOOTSTRAP)} of the test rows"
                + (", or of groups where there are any" if has_groups else "")
            )
        if study.failures:
            cells = format_count(len(study.datasets) * len(study.classifiers), "pair")
            yield f"{len(study.failures):,} of {cells} of dataset and classifier failed"

    def describe_validation(self) -> Iterator[str]:
        study, results = self.study, self.study.cell_results.values()
        if len(study.datasets) == 1 and any(map(has_risks, results)):
            yield (
                f"We assessed calibration{self.cite_source(references.CALIBRATION)} on the pooled "
                "test predictions by its slope and intercept, the observed/expected ratio and a "
                "restricted cubic spline, with cluster-robust 95% intervals, and clinical utility "
                f"by decision curves{self.cite_source(references.DECISION_CURVE)}"
            )
        columns = {
            column.name: None for info in study.datasets.values() for column in info.subgroups
        }
        if columns:
            yield f"The same models were scored in each level of {format_list(list(columns))}"
        folds = (extras for result in results for extras in result.fold_predictions.extras.values())
        if any("importance" in extras for extras in folds):
            yield (
                f"A column's importance is the mean loss in the score over {PERMUTATION_COUNT} "
                "permutations of its values among the test rows of each fold"
            )

    def describe_tests(self) -> Iterator[str]:
        """State the tests once if all metrics have the same, and otherwise for each metric."""
        descriptions = {
            analysis.metric_definition.noun: join_sentences(*self._describe_comparison(analysis))
            for analysis in self.analyses
        }
        if len(set(descriptions.values())) > 1:
            yield from (f"For {noun}: {text}" for noun, text in descriptions.items() if text)
        elif text := next(iter(descriptions.values())):
            yield text
            if len(descriptions) > 1:
                yield "Each measure was tested separately, with no correction across measures"

    def describe_ranking(self, leaderboard: Leaderboard | None) -> Iterator[str]:
        if leaderboard is None or leaderboard.study_scores.empty:
            return
        reference, ranking = leaderboard.reference, leaderboard.overall
        yield (
            f"We computed mean ranks over {format_count(len(ranking.ranks), 'dataset')} together "
            f"with the {format_count(ranking.published_count, 'published classifier')} of "
            f"{reference.title}{self.cite_source(reference.citation)}, at the published precision"
        )
        yield describe_splits(leaderboard)
        yield from reference.notes

    def describe_software(self) -> Iterator[str]:
        versions = self.study.record.get("versions", {})
        if "tenfold" in versions and "scikit-learn" in versions:
            yield (
                f"We used Tenfold {versions['tenfold']} and scikit-learn "
                f"{versions['scikit-learn']}{self.cite_source(references.SCIKIT_LEARN)}"
            )

    def _cite_names(self, infos: Mapping[str, ClassifierInfo | DatasetInfo]) -> str:
        if len(infos) > _MAX_NAMED:
            return "see the tables"
        cited_names = [name + self.cite_source(info.citation) for name, info in infos.items()]
        return format_list(cited_names, _MAX_NAMED)

    def _describe_aggregation(self, metric: Metric) -> str:
        if not metric.is_deterministic:
            return "averaged over the folds"
        if not metric.is_pooled:
            return "computed in each fold and averaged"
        has_repeats = self.study.protocol.repeat_count > 1
        repeat_clause = " of each repeat and averaged over repeats" if has_repeats else ""
        return f"computed from the pooled test predictions{repeat_clause}"

    def _describe_comparison(self, analysis: StudyAnalysis) -> Iterator[str]:
        comparison = analysis.comparison
        if comparison is None or (method := comparison.decided_by) is None:
            return
        is_over_datasets = len(comparison.scores) > 1
        subject = "We"
        if is_over_datasets:
            subject = f"Over the datasets{self.cite_source(references.DEMSAR)}, we"
        yield (
            f"{subject} compared the classifiers by the "
            f"{method.label}{self.cite_source(REFERENCES[method])}"
            f"{self._describe_posthoc(comparison)}, at α = {comparison.alpha:g}"
        )
        if comparison.rope is not None and comparison.bayesian is not None:
            rope = describe_rope(comparison, analysis.metric_definition.is_percentage)
            yield (
                f"The Bayesian tests{self.cite_source(references.BAYESIAN)} count differences of "
                f"up to {rope} as practically equivalent"
            )
        yield from comparison.notes
        comparisons = analysis.dataset_comparisons.values()
        tests = sorted({result.decided_by for result in comparisons if result.decided_by})
        if is_over_datasets and tests:
            cited_tests = [test.label + self.cite_source(REFERENCES[test]) for test in tests]
            yield (
                f"Within each dataset we used the {' or the '.join(cited_tests)}, with Holm's "
                f"correction{self.cite_source(REFERENCES[PosthocProcedure.HOLM])}"
            )

    def _describe_posthoc(self, comparison: Comparison) -> str:
        if len(comparison.ranks) == 2:
            return ""
        control, procedure = comparison.control, comparison.procedure
        scope = "over all pairs" if control is None else f"against {control}"
        link = "followed by" if comparison.omnibus else "corrected by"
        citation = self.cite_source(REFERENCES[procedure])
        return f", {link} the {procedure.label} procedure{citation} {scope}"
