"""The references for the tests and procedures that a methods paragraph names.

Some tests are cited by the paper that presents them for comparing classifiers, not by their origin.
"""

from dataclasses import dataclass
from typing import Literal

from tenfold._utils.text import format_list
from tenfold.stats import PosthocProcedure, StatisticalTest


@dataclass(frozen=True, kw_only=True)
class Reference:
    """A bibliographic record. `str` gives its entry in a list of references.

    Attributes
    ----------
    authors : Surnames. A last entry "others" stands for "et al.", as in BibTeX.
    venue : The journal, the publisher of a book, or the university of a thesis.
    pages : The first and the last page.
    entry_type : The BibTeX entry type.

    Examples
    --------
    >>> print(REFERENCES[StatisticalTest.WILCOXON])
    Wilcoxon (1945). Individual comparisons by ranking methods. Biometrics Bulletin 1, 80–83.
    """

    authors: tuple[str, ...]
    year: int
    title: str
    venue: str
    volume: int | None = None
    pages: tuple[int, int] | None = None
    entry_type: Literal["article", "book", "phdthesis"] = "article"

    def __str__(self) -> str:
        if self.authors[-1] == "others":
            authors = f"{self.authors[0]} et al."
        else:
            authors = format_list(self.authors)
        source = f"PhD thesis, {self.venue}" if self.entry_type == "phdthesis" else self.venue
        if self.volume is not None:
            source += f" {self.volume}"
        if self.pages is not None:
            source += f", {self.pages[0]}–{self.pages[1]}"
        return f"{authors} ({self.year}). {self.title}. {source}."


_JMLR = "Journal of Machine Learning Research"
DEMSAR = Reference(
    authors=("Demšar",),
    year=2006,
    title="Statistical comparisons of classifiers over multiple data sets",
    venue=_JMLR,
    volume=7,
    pages=(1, 30),
)
BOOTSTRAP = Reference(
    authors=("Efron", "Tibshirani"),
    year=1993,
    title="An Introduction to the Bootstrap",
    venue="Chapman & Hall",
    entry_type="book",
)
CALIBRATION = Reference(
    authors=("Van Calster", "Nieboer", "Vergouwe", "De Cock", "Pencina", "Steyerberg"),
    year=2016,
    title="A calibration hierarchy for risk models was defined: from utopia to empirical data",
    venue="Journal of Clinical Epidemiology",
    volume=74,
    pages=(167, 176),
)
DECISION_CURVE = Reference(
    authors=("Vickers", "Elkin"),
    year=2006,
    title="Decision curve analysis: a novel method for evaluating prediction models",
    venue="Medical Decision Making",
    volume=26,
    pages=(565, 574),
)
BAYESIAN = Reference(
    authors=("Benavoli", "Corani", "Demšar", "Zaffalon"),
    year=2017,
    title="Time for a change: a tutorial for comparing multiple classifiers through Bayesian "
    "analysis",
    venue=_JMLR,
    volume=18,
    pages=(1, 36),
)
SCIKIT_LEARN = Reference(
    authors=("Pedregosa", "others"),
    year=2011,
    title="Scikit-learn: machine learning in Python",
    venue=_JMLR,
    volume=12,
    pages=(2825, 2830),
)
_ALPAYDIN = Reference(
    authors=("Alpaydin",),
    year=1999,
    title="Combined 5×2 cv F test for comparing supervised classification learning algorithms",
    venue="Neural Computation",
    volume=11,
    pages=(1885, 1892),
)
_DELONG = Reference(
    authors=("DeLong", "DeLong", "Clarke-Pearson"),
    year=1988,
    title="Comparing the areas under two or more correlated receiver operating characteristic "
    "curves: a nonparametric approach",
    venue="Biometrics",
    volume=44,
    pages=(837, 845),
)
_GARCIA_2008 = Reference(
    authors=("García", "Herrera"),
    year=2008,
    title="An extension on “Statistical comparisons of classifiers over multiple data sets” for "
    "all pairwise comparisons",
    venue=_JMLR,
    volume=9,
    pages=(2677, 2694),
)
_GARCIA_2010 = Reference(
    authors=("García", "Fernández", "Luengo", "Herrera"),
    year=2010,
    title="Advanced nonparametric tests for multiple comparisons in the design of experiments "
    "in computational intelligence and data mining: experimental analysis of power",
    venue="Information Sciences",
    volume=180,
    pages=(2044, 2064),
)
_HOCHBERG = Reference(
    authors=("Hochberg",),
    year=1988,
    title="A sharper Bonferroni procedure for multiple tests of significance",
    venue="Biometrika",
    volume=75,
    pages=(800, 802),
)
_HOLM = Reference(
    authors=("Holm",),
    year=1979,
    title="A simple sequentially rejective multiple test procedure",
    venue="Scandinavian Journal of Statistics",
    volume=6,
    pages=(65, 70),
)
_HOMMEL = Reference(
    authors=("Hommel",),
    year=1988,
    title="A stagewise rejective multiple test procedure based on a modified Bonferroni test",
    venue="Biometrika",
    volume=75,
    pages=(383, 386),
)
_MCNEMAR = Reference(
    authors=("McNemar",),
    year=1947,
    title="Note on the sampling error of the difference between correlated proportions or "
    "percentages",
    venue="Psychometrika",
    volume=12,
    pages=(153, 157),
)
_NADEAU = Reference(
    authors=("Nadeau", "Bengio"),
    year=2003,
    title="Inference for the generalization error",
    venue="Machine Learning",
    volume=52,
    pages=(239, 281),
)
_NEMENYI = Reference(
    authors=("Nemenyi",),
    year=1963,
    title="Distribution-free multiple comparisons",
    venue="Princeton University",
    entry_type="phdthesis",
)
_QUADE = Reference(
    authors=("Quade",),
    year=1979,
    title="Using weighted rankings in the analysis of complete blocks with additive block effects",
    venue="Journal of the American Statistical Association",
    volume=74,
    pages=(680, 683),
)
_WILCOXON = Reference(
    authors=("Wilcoxon",),
    year=1945,
    title="Individual comparisons by ranking methods",
    venue="Biometrics Bulletin",
    volume=1,
    pages=(80, 83),
)

REFERENCES: dict[StatisticalTest | PosthocProcedure, Reference] = {
    StatisticalTest.FRIEDMAN: DEMSAR,
    StatisticalTest.FRIEDMAN_TIE_CORRECTED: DEMSAR,
    StatisticalTest.FRIEDMAN_EXACT: DEMSAR,
    StatisticalTest.FRIEDMAN_PERMUTATION: DEMSAR,
    StatisticalTest.IMAN_DAVENPORT: DEMSAR,
    StatisticalTest.ALIGNED_RANKS: _GARCIA_2010,
    StatisticalTest.QUADE: _QUADE,
    StatisticalTest.WILCOXON: _WILCOXON,
    StatisticalTest.SIGN: DEMSAR,
    StatisticalTest.CORRECTED_T: _NADEAU,
    StatisticalTest.FIVE_BY_TWO: _ALPAYDIN,
    StatisticalTest.MCNEMAR: _MCNEMAR,
    StatisticalTest.DELONG: _DELONG,
    StatisticalTest.JACKKNIFE: BOOTSTRAP,
    PosthocProcedure.HOLM: _HOLM,
    PosthocProcedure.HOCHBERG: _HOCHBERG,
    PosthocProcedure.HOMMEL: _HOMMEL,
    PosthocProcedure.HOLLAND: _GARCIA_2010,
    PosthocProcedure.FINNER: _GARCIA_2010,
    PosthocProcedure.LI: _GARCIA_2010,
    PosthocProcedure.BONFERRONI_DUNN: DEMSAR,
    PosthocProcedure.NEMENYI: _NEMENYI,
    PosthocProcedure.SHAFFER: _GARCIA_2008,
    PosthocProcedure.BERGMANN_HOMMEL: _GARCIA_2008,
    PosthocProcedure.WILCOXON_HOLM: _HOLM,
}
