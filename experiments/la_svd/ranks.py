"""Tables 7, 8 and 10: mean ranks and tests, from the printed accuracies and from the rerun."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import nan

import pandas as pd

from tenfold.report.comparison import (
    build_comparison_tables,
    build_rank_figure,
    describe_conclusion,
)
from tenfold.report.document import Block, Figure
from tenfold.report.reproduction import (
    Basis,
    ReproducedValue,
    ReproductionSection,
    Verdict,
    beside,
    build_percentage_table,
    judge,
)
from tenfold.stats import Comparison

from .comparisons import SWAPPED_HEADINGS, Comparisons, get_friedman_p
from .studies import Studies

TITLES = {
    7: "mean ranks of the single classifiers",
    8: "Holm's procedure against LA-SVD",
    10: "mean ranks with the ensembles",
}
INCOMPLETE_NOTE = "Ranks and tests need every cell of all fourteen datasets, so they were not run."


def build_recomputed_section(studies: Studies, published: Comparisons) -> ReproductionSection:
    def get_note(table_number: int, row: str) -> str:
        if table_number == 10 and row in SWAPPED_HEADINGS:
            return f"This is the rank of the column that Table 9 heads {SWAPPED_HEADINGS[row]}."
        return ""

    cells = _reproduce_cells(studies, published, Basis.RECOMPUTED, get_note)
    exact_count = sum(cell.verdict is Verdict.EXACT for cell in cells)
    swap_note = "Table 10 follows only with Table 9's bagging and random_forest headings exchanged."
    summary = (
        f"Recomputed from the printed accuracies, Tables 7, 8 and 10 agree in {exact_count} "
        f"of {len(cells)} numbers. {swap_note}"
    )
    method = (
        "Friedman's statistic is not corrected for ties, and z is the difference of mean ranks "
        "over √(k(k + 1)/6N)."
    )
    blocks: list[Block] = [method, *_build_tables(cells, {10: swap_note})]
    assert published.single
    blocks.append(_build_rank_diagram(published.single, "printed", "From the printed Table 6"))
    return ReproductionSection(
        "Ranks and tests, from the printed accuracies", blocks, cells=cells, summary=[summary]
    )


def build_rerun_section(
    studies: Studies, comparisons: Comparisons, published: Comparisons
) -> ReproductionSection:
    def get_note(table_number: int, _: str) -> str:
        rerun_comparison = _select_comparison(comparisons, table_number)
        published_comparison = _select_comparison(published, table_number)
        if rerun_comparison is None or published_comparison is None:
            return INCOMPLETE_NOTE
        rerun_ranks = rerun_comparison.scores.rank(axis=1).sort_index(axis=1)
        published_ranks = published_comparison.scores.rank(axis=1).sort_index(axis=1)
        is_reordered = (rerun_ranks != published_ranks).any(axis=1)
        source = 9 if table_number == 10 else 6
        return (
            f"From the rerun of Table {source}, which puts the classifiers in another order than "
            f"the printed one on {is_reordered.sum()} of the {len(is_reordered)} datasets."
        )

    cells = _reproduce_cells(studies, comparisons, Basis.RERUN, get_note)
    computed_cells = [cell for cell in cells if cell.verdict is not Verdict.NOT_RUN]
    blocks = list(_build_tables(computed_cells, captions={}))
    if len(computed_cells) < len(cells):
        blocks.append(INCOMPLETE_NOTE)
    return ReproductionSection("Ranks and tests, from the rerun", blocks, cells=cells)


def build_leak_free_section(studies: Studies, comparisons: Comparisons) -> ReproductionSection:
    scores = studies.leak_free_accuracy.drop(columns=["linear_associator", "la_svd_onehot"])
    leaks = studies.remaining_leaks
    caption = "Accuracy in %."
    blocks: list[Block] = [
        "The same tables, folds and classifiers, but a missing value gets the mean or the mode of "
        "the fold's training rows, whatever its class, and Crabs loses its index column, which "
        "numbers the crabs within their class. No other dataset changes.",
        build_percentage_table(
            "leak_free_accuracy", "Leak-free accuracy", scores, caption, leaks=leaks, bold_best=True
        ),
    ]
    for family, comparison in (
        ("single", comparisons.single),
        ("ensembles", comparisons.ensembles),
    ):
        if comparison:
            blocks.append(" ".join(describe_conclusion(comparison)))
            label = "single classifiers" if family == "single" else family
            blocks += [
                replace(block, title=f"Leak-free, {label}. {block.title}")
                for block in build_comparison_tables(comparison, f"leak_free_{family}_", leaks)
                if block.name.endswith(("ranks", "posthoc"))
            ]
    if comparisons.single:
        blocks.append(
            replace(_build_rank_diagram(comparisons.single, "leak_free", "Leak-free"), leaks=leaks)
        )
    if not (comparisons.single and comparisons.ensembles):
        blocks.append(INCOMPLETE_NOTE)
    return ReproductionSection("The leak-free protocol", blocks)


def _select_comparison(comparisons: Comparisons, table_number: int) -> Comparison | None:
    return comparisons.ensembles if table_number == 10 else comparisons.single


def _reproduce_cells(
    studies: Studies, comparisons: Comparisons, basis: Basis, get_note: Callable[[int, str], str]
) -> list[ReproducedValue]:
    leaks = studies.rerun_leaks if basis is Basis.RERUN else ()
    cells = []
    for table_number in TITLES:
        published = studies.paper.published(f"table{table_number}").stack()
        values = _extract_statistics(_select_comparison(comparisons, table_number))
        if table_number != 8:
            p_values = studies.paper.published("friedman")["p"]
            published["Friedman", "p"] = p_values[str(table_number)]
        for (row, column), text in published.items():
            value = values.get((row, column), nan)
            note = get_note(table_number, row)
            cells.append(
                judge(table_number, row, column, text, value, basis=basis, note=note, leaks=leaks)
            )
    return cells


def _extract_statistics(comparison: Comparison | None) -> dict[tuple[str, str], float]:
    if comparison is None:
        return {}
    pairs = comparison.posthoc.set_index("b")[["z", "p", "threshold"]]
    values = pd.concat([comparison.ranks.to_frame("rank").stack(), pairs.stack()])
    return {**values.to_dict(), ("Friedman", "p"): get_friedman_p(comparison)}


def _build_tables(cells: list[ReproducedValue], captions: dict[int, str]) -> Iterator[Block]:
    for table_number, title in TITLES.items():
        if table_cells := [cell for cell in cells if cell.table == str(table_number)]:
            basis = table_cells[0].basis
            full_title = f"Table {table_number}, {basis}: {title}"
            yield beside(
                f"table{table_number}_{basis}",
                full_title,
                table_cells,
                captions.get(table_number, ""),
            )


def _build_rank_diagram(comparison: Comparison, name: str, source: str) -> Figure:
    title = f"{source}: the single classifiers against LA-SVD"
    return replace(build_rank_figure(comparison), name=f"{name}_ranks", title=title)
