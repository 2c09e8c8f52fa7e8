"""Figures 4 and 5: the stability and the accuracy of one stage of selection against two."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from tenfold.papers import Paper
from tenfold.report.document import Block, Row, Table, format_list, make_number_cell
from tenfold.report.reproduction import ReproducedClaim, ReproductionSection
from tenfold.selection import SignalToNoise, jaccard_stability

from .datasets import PANEL_DATASETS, TITLES, ReferenceDataset, load_reference_dataset
from .learners import LEARNERS, make_selecting_classifier
from .significance import describe_signs, run_paired_tests
from .two_stage_figures import build_accuracy_figure, build_stability_figure

ONE_STAGE = "SNR"
STABILITY_CLAIM = "mRMR then SNR selects more stably than SNR alone"
ADJUSTED_STABILITY_CLAIM = "mRMR then SNR selects more stably, allowing for the sets' sizes*"
ACCURACY_CLAIM = "mRMR then SNR classifies more accurately than SNR alone"


def build_two_stage_section(paper: Paper) -> ReproductionSection:
    stability, accuracy, majority_rates = {}, {}, {}
    for name in PANEL_DATASETS:
        if reference := load_reference_dataset(paper, name):
            stability[name], accuracy[name] = _cross_validate(paper, reference)
            y = reference.dataset.y
            majority_rates[name] = int(np.bincount(y).max()) / len(y)
    candidate_counts = format_list(paper.settings["candidates"])
    protocol = (
        f"Under {paper.protocol.description}, with the features selected inside each fold and "
        "every positive gain kept. A person's Parkinson recordings share a fold, and wpbc is "
        "without its time, which is known only with the outcome. The paper does not say how many "
        f"features mRMR hands on, so {candidate_counts} are run (in brackets)."
    )
    blocks: list[Block] = [
        protocol,
        build_stability_figure(stability),
        _build_stability_table(stability),
        build_accuracy_figure(accuracy, majority_rates),
        _build_accuracy_table(accuracy),
    ]
    claims = [
        ReproducedClaim(STABILITY_CLAIM),
        ReproducedClaim(ADJUSTED_STABILITY_CLAIM),
        ReproducedClaim(ACCURACY_CLAIM),
    ]
    if len(accuracy) == len(PANEL_DATASETS):
        claims = [*_test_stability_claims(pd.concat(stability)), _test_accuracy_claim(accuracy)]
    return ReproductionSection("Two stages of selection", blocks, claims=claims)


def _make_selectors(paper: Paper, normal_class: str) -> dict[str, SignalToNoise]:
    def make_selector(classifier_name: str, **changes: Any) -> SignalToNoise:
        """Create the selector of a configured classifier, keeping every positive gain."""
        classifier_parameters = paper.classifiers[classifier_name].estimator.get_params()
        shared_parameters = {
            key: classifier_parameters[key]
            for key in SignalToNoise().get_params()
            if key in classifier_parameters
        }
        parameters: dict[str, Any] = (
            shared_parameters | {"k": None, "normal_class": normal_class} | changes
        )
        return SignalToNoise(**parameters)

    selectors = {ONE_STAGE: make_selector("mts")}
    for count in paper.settings["candidates"]:
        selectors[f"mRMR-SNR ({count})"] = make_selector(
            "optimized_mts", candidates=count, distance="regularized"
        )
    return selectors


def _cross_validate(paper: Paper, reference: ReferenceDataset) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each selector's stability, and each (learner, selector) pair's fold accuracies."""
    selectors, dataset = _make_selectors(paper, reference.normal_class), reference.dataset
    pairs = list(product(LEARNERS, selectors))
    classifiers = {
        f"{selector} + {learner}": make_selecting_classifier(paper, selectors[selector], learner)
        for learner, selector in pairs
    }
    study = paper.benchmark([dataset], classifiers)
    accuracy = study.fold_scores("accuracy", dataset.name)
    accuracy.columns = pd.MultiIndex.from_tuples(pairs)
    stability = {}
    learner = next(iter(LEARNERS))  # All learners get the same features.
    for selector in selectors:
        folds = study.folds[study.folds["classifier"] == f"{selector} + {learner}"]
        selected_count = folds["selected"].map(len).mean()
        stability[selector] = {
            "Jaccard": folds.groupby("repeat")["selected"].agg(jaccard_stability).mean(),
            "Features kept": selected_count,
            "By chance": selected_count / (2 * len(reference.nonconstant_columns) - selected_count),
        }
    return pd.DataFrame(stability).T, accuracy


def _build_stability_table(stability: dict[str, pd.DataFrame]) -> Table:
    rows: list[Row] = [
        [
            TITLES[name],
            selector,
            make_number_cell(jaccard, 3),
            make_number_cell(selected_count, 1),
            make_number_cell(chance, 3),
        ]
        for name, frame in stability.items()
        for selector, jaccard, selected_count, chance in frame.itertuples()
    ]
    columns = ["Dataset", "Selection", "Jaccard", "Features kept", "By chance"]
    caption = (
        "The numbers of Figure 4. Larger sets overlap more: two random sets of k out of the "
        "p usable features have a coefficient of about k / (2p − k), the last column."
    )
    return Table("stability", "Stability of the selections", columns, rows, caption)


def _build_accuracy_table(accuracy: dict[str, pd.DataFrame]) -> Table:
    rows: list[Row] = []
    selectors: list[str] = []
    for (name, folds), learner in product(accuracy.items(), LEARNERS):
        means = folds[learner].mean()
        selectors = list(means.index)
        cells = [make_number_cell(mean, 4, bold=mean == means.max()) for mean in means]
        rows.append([TITLES[name], learner, *cells])
    caption = "The numbers of Figure 5: the mean over the folds, with each row's highest in bold."
    columns = ["Dataset", "Classifier", *selectors]
    return Table("selection_accuracy", "Accuracy after selection", columns, rows, caption)


def _test_stability_claims(stability: pd.DataFrame) -> Iterator[ReproducedClaim]:
    jaccard, chance = stability["Jaccard"].unstack(), stability["By chance"].unstack()
    for text, name, values in (
        (STABILITY_CLAIM, "Jaccard", jaccard),
        (
            ADJUSTED_STABILITY_CLAIM,
            "(Jaccard − chance) / (1 − chance)",
            (jaccard - chance) / (1 - chance),
        ),
    ):
        signs = np.sign(values.drop(columns=ONE_STAGE).sub(values[ONE_STAGE], axis=0)).stack()
        evidence = f"{name} is higher in {sum(signs > 0)} of {len(signs)} comparisons."
        yield ReproducedClaim.from_signs(text, signs.tolist(), evidence)


def _test_accuracy_claim(accuracy: dict[str, pd.DataFrame]) -> ReproducedClaim:
    folds = pd.concat(accuracy, axis=1)
    differences = pd.DataFrame(
        {
            f"{name} {learner} {selector}": scores - folds[name, learner, ONE_STAGE]
            for (name, learner, selector), scores in folds.items()
            if selector != ONE_STAGE
        }
    )
    fold_count = folds.index.get_level_values("fold").nunique()
    test_results = run_paired_tests(differences, test_train_ratio=1 / (fold_count - 1))
    signs = test_results["sign"].tolist()
    points = 100 * test_results["difference"]
    evidence = (
        f"Differences of {points.min():+.1f} to {points.max():+.1f} points, {sum(points > 0)} of "
        f"them in its favour; {describe_signs(signs)} (corrected resampled t-test)."
    )
    return ReproducedClaim.from_signs(ACCURACY_CLAIM, signs, evidence)
