"""The paper's headline figures, recomputed from the authors' table of 121 x 179 accuracies."""

import pandas as pd

from tenfold.papers import Paper
from tenfold.report.document import Row, Table, make_number_cell
from tenfold.report.reproduction import Basis, ReproductionSection, beside, judge
from tenfold.results import ReferenceScores

_TOP_CLASSIFIER_COUNT = 10
_QUANTITIES = {
    "share_of_best": "Share of the best accuracy (%)",
    "above_90": "Tables above 90% of the best (%)",
}


def compute_headline_figures(scores: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each classifier, by mean rank. A row's mean fills its missing cells."""
    filled = scores.T.fillna(scores.mean(axis=1)).T
    shares = filled.div(filled.max(axis=1), axis=0)
    figures = {
        "mean_rank": filled.rank(axis=1, ascending=False).mean(),
        "share_of_best": 100 * shares.mean(),
        "above_90": 100 * (shares > 0.9).mean(),
    }
    return pd.DataFrame(figures).sort_values("mean_rank", kind="stable")


def build_headline_section(paper: Paper, reference: ReferenceScores) -> ReproductionSection:
    figures = compute_headline_figures(reference.scores)
    cells = [
        judge(
            "abstract",
            str(classifier),
            _QUANTITIES[str(quantity)],
            printed,
            figures.loc[classifier, quantity],
            basis=Basis.RECOMPUTED,
            note=_describe_zero_filling(reference.scores, str(classifier), str(quantity)),
        )
        for classifier, row in paper.published("abstract").iterrows()
        for quantity, printed in row.items()
        if printed
    ]
    rows: list[Row] = [
        [str(classifier), *(make_number_cell(value, 1) for value in row)]
        for classifier, row in figures.head(_TOP_CLASSIFIER_COUNT).iterrows()
    ]
    dataset_count, classifier_count = reference.scores.shape
    caption = (
        f"Recomputed from the published accuracies of {classifier_count} classifiers on "
        f"{dataset_count} tables. Each table's mean accuracy replaces its missing ones."
    )
    columns = ["Published classifier", "Mean rank", *_QUANTITIES.values()]
    blocks = [
        beside("abstract", "The abstract's figures", cells),
        Table("published_ranks", "The best published mean ranks", columns, rows, caption),
    ]
    name, best = figures.index[0], figures.iloc[0]
    summary = (
        f"Recomputed from the published table, {name} has the best mean rank, "
        f"{best['mean_rank']:.1f}. It reaches {best['share_of_best']:.1f}% of the best accuracy on "
        f"average, and over 90% of it on {best['above_90']:.1f}% of the tables."
    )
    return ReproductionSection("Headline figures", blocks, cells=cells, summary=[summary])


def _describe_zero_filling(scores: pd.DataFrame, classifier: str, quantity: str) -> str:
    missing_count = scores[classifier].isna().sum()
    if not missing_count:
        return ""
    value = compute_headline_figures(scores.fillna(0)).loc[classifier, quantity]
    return f"With its {missing_count} missing cells counted as 0, the value is {value:.1f}"
