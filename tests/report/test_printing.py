"""Display names, precision, several metrics, the times, and the methods files."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import pytest
from sklearn.naive_bayes import GaussianNB

import tenfold
from tenfold.config import Catalog, load_run_config
from tenfold.data.score_table import read_scores
from tenfold.exceptions import TenfoldError
from tenfold.report import DisplayNames
from tenfold.report._captions import describe_timed_search, describe_tuning
from tenfold.report._display_names import load_builtin_names
from tenfold.report._plain_text import to_csv
from tenfold.report.document import Section, Table, make_number_cell
from tenfold.report.latex import to_latex
from tenfold.report.scores import build_combined_table, build_time_table, score_table
from tenfold.report.study import build_methods
from tenfold.report.study._bibtex import parse_citation
from tenfold.results import StudyAnalysis


def read_csv(path):
    return list(csv.reader(Path(path).read_text("utf-8").splitlines()))


@pytest.mark.parametrize("group", ["dataset", "classifier"])
def test_every_builtin_has_a_distinct_display_name(group):
    names = load_builtin_names()[group]
    assert Catalog().list_files(group).keys() <= names.keys()
    assert len(set(names.values())) == len(names)


def test_builtin_display_name_gives_way_to_a_users_name():
    names = DisplayNames.from_overrides({"mine": "SVM"}, ["iris"], ["mine", "svm", "lda", "LDA"])
    assert names.classifiers == {"mine": "SVM", "svm": "svm", "lda": "lda", "LDA": "LDA"}
    assert names.datasets == {"iris": "Iris"}


def test_csv_restores_names_but_not_equal_class_labels():
    names = DisplayNames.from_overrides({"mine": "A"}, ["wine", "iris"], ["mine"])
    table = Table("t", "T", ["Datasets", "Class"], [["Wine and Iris", "Wine"]])
    pairs = Table("t", "T", ["A", "Better"], [["A", "A"]])
    tables = names.attach_machine_names(Section("", [table, pairs])).blocks
    assert [to_csv(table).splitlines() for table in tables] == [
        ["Datasets,Class", "wine and iris,Wine"],
        ["A,Better", "mine,mine"],
    ]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("digits=11", "digits must be an integer from 0 to 10"),
        ("digits=two", "digits must be an integer"),
        ("display_names={ldaa:Ours}", "ldaa"),
        ("display_names={lda:Ours,knn:Ours}", "'Ours' the name of 2"),
        ("display_names={lda:''}", "non-empty"),
        ("metric=[accuracy,f11]", "f11"),
        ("metric=[]", "at least one"),
    ],
)
def test_invalid_setting_is_refused_before_fitting(override, message):
    with pytest.raises(TenfoldError, match=message):
        load_run_config(["dataset=iris", "classifier=[lda,knn]", override])


def test_settings_apply_in_run_and_report(cli):
    result = cli(
        "run dataset=[iris,wine] classifier=[lda,knn] cv.folds=2 n_jobs=1 out=first control=knn "
        "metric=[accuracy,kappa] 'display_names={lda:Our method}' digits=1 show_majority=false"
    )
    assert result.status == 0, result
    latex = Path("first/tables/scores.tex").read_text()
    assert "Our" in latex and "k-NN" in latex and "Wine &" in latex and "Majority" not in latex
    assert r"\label{tab:first:scores}" in latex
    header, iris_row, *_ = read_csv("first/tables/scores.csv")
    assert header == ["Dataset", "lda", "knn"] and iris_row[0] == "iris"
    assert re.fullmatch(r"\d+\.\d ± \d+\.\d", iris_row[1])
    for path in Path("first").rglob("*.csv"):
        assert not re.search("(?<!:)Our method|k-NN|Wine", path.read_text("utf-8")), path
    for name in ("tables/scores_kappa.tex", "tables/tests_kappa.tex", "tables/combined.tex"):
        assert Path("first", name).is_file()
    assert Path("first/figures/confusion_iris.pdf").is_file()
    assert list(tenfold.load_study("first").classifiers) == ["lda", "knn"]

    result = cli(
        """report first "display_names={knn:'50% (k)'}" digits=null show_majority=true """
        "metric=[f1] figures_for=wine out=second"
    )
    assert result.status == 0, result
    page = Path("second/tables/scores.md").read_text("utf-8")
    assert "| Majority | Our method | 50% (k) |" in page and "F1" in page
    assert r"50\% (k)~\cite" in " ".join(Path("second/methods.tex").read_text().split())
    assert "cannot parse display_names" in cli("report first display_names={a:(}").err


def test_win_tie_loss_row_counts_against_the_control(study, get_cell):
    scores = study.scores()
    differences = scores["ridge"] - scores["bayes"]
    expected = f"{(differences > 0).sum()}/{(differences == 0).sum()}/{(differences < 0).sum()}"
    table = score_table(study, control="bayes")
    assert [get_cell(table, "W/T/L", name).text for name in study.classifiers] == [
        "–",
        expected,
        "0/0/4",
    ]
    assert get_cell(score_table(study, "error", "bayes"), "W/T/L", "prior").text == "0/0/4"


def test_hidden_majority_keeps_the_legend_of_its_mark(study):
    table = score_table(study, show_majority=False, display_names={})
    assert "Majority" not in table.columns and table.rows[0][0] == "Iris"
    assert "† No better than always naming the largest class" in table.caption


def test_combined_table_has_the_mean_of_each_metric(study, get_cell):
    table = build_combined_table([StudyAnalysis(study, metric=m) for m in ("accuracy", "kappa")])
    assert get_cell(table, "ridge", "Accuracy (%)").text == (
        f"{100 * study.scores()['ridge'].mean():.2f}"
    )
    kappa = study.scores("kappa")["bayes"].mean()
    assert [cell.text for cell in table.rows[0][3:4]] == [f"{kappa:.3f}"]


def test_time_table_has_three_significant_digits(study, get_cell):
    folds = study.folds.query("dataset == 'wine' and classifier == 'ridge'")
    expected = (folds["fit_time"] + folds["predict_time"].fillna(0)).mean()
    text = get_cell(build_time_table(study), "wine", "ridge").text
    assert float(text) == pytest.approx(expected, rel=0.006)
    assert len(text.replace(".", "").lstrip("0")) == 3


def test_captions_name_the_tuned_classifiers(study):
    assert describe_tuning(study) == ""
    assert describe_timed_search(study) == "No hyperparameters were searched"
    ridge = replace(study.classifiers["ridge"], search={"alpha": "[1, 2]"})
    tuned_study = replace(study, classifiers={**study.classifiers, "ridge": ridge})
    assert "tuned the hyperparameters of ridge." in score_table(tuned_study).caption
    assert "The times of ridge include the search" in build_time_table(tuned_study).caption


def test_methods_cite_exactly_the_bibliography():
    classifiers = {"lda": "lda", "a_b & c": GaussianNB()}
    study = tenfold.benchmark(["iris", "wine"], classifiers, cv=2, n_jobs=1, cache=False)
    methods = build_methods(StudyAnalysis(study), StudyAnalysis(study, metric="roc_auc"))
    latex, bibtex = methods.files["methods.tex"], methods.files["references.bib"]
    keys = re.findall(r"^@\w+\{(.+),$", bibtex, re.MULTILINE)
    assert list(dict.fromkeys(re.findall(r"\\cite\{(.+?)\}", latex))) == keys
    assert len(keys) == len(methods.references) and keys.count("pedregosa2011scikit") == 1
    assert r"a\_b \& c" in " ".join(latex.split())
    assert "The measures were accuracy, computed from" in methods.paragraph


def test_methods_of_one_cohort_describe_its_validation(tmp_path):
    table = tenfold.load_dataset("prnn_crabs").to_frame().assign(label=["a", "b"] * 100)
    cohort = tenfold.load_dataset(table, target="label", subgroups="sex")
    classifier = tenfold.make_classifier("lda", importance="permutation")
    tenfold.benchmark([cohort], {"lda": classifier}, cv=2, n_jobs=1, cache=False, out=tmp_path)
    text = " ".join((tmp_path / "methods.tex").read_text().split())
    for phrase in ("assessed calibration", "decision curves", "each level of sex", "permutations"):
        assert phrase in text
    assert "Vickers" in (tmp_path / "references.bib").read_text()


@pytest.mark.parametrize(
    ("text", "entry_type", "authors", "fields"),
    [
        (
            "Gao, D., Ding, J. and Zhu, C. (2014). A study. Pattern Recognition 47(2), 789-805.",
            "article",
            (("Gao", "D."), ("Ding", "J."), ("Zhu", "C.")),
            {"journal": "Pattern Recognition", "volume": "47", "number": "2", "pages": "789–805"},
        ),
        (
            "Ke, G. et al. (2014). A study. NeurIPS 30.",
            "misc",
            (("Ke", "G."), ("others", "")),
            {"howpublished": "NeurIPS 30"},
        ),
    ],
)
def test_citation_fields_come_from_its_text(text, entry_type, authors, fields):
    entry = parse_citation(text)
    assert (entry.entry_type, entry.authors) == (entry_type, authors)
    assert entry.fields == {"title": "A study", "year": "2014", **fields}


def test_citation_of_another_form_is_retained_as_a_note():
    entry = parse_citation("Statlog (Heart). UCI Machine Learning Repository.")
    assert entry.authors == ()
    assert entry.fields["note"] == "Statlog (Heart). UCI Machine Learning Repository"


def test_latex_in_panels_and_pages_is_read_back_as_one_table(tmp_path):
    values = [[50 + row / 2 + column / 100 for column in range(30)] for row in range(70)]
    rows = [[f"set{index}", *map(make_number_cell, row)] for index, row in enumerate(values)]
    columns = [f"method{index}" for index in range(30)]
    path = tmp_path / "scores.tex"
    path.write_text(to_latex(Table("scores", "Accuracy", ["Dataset", *columns], rows)))
    assert path.read_text().count(r"\toprule") > 4
    scores = read_scores(path)
    assert list(scores.columns) == columns
    assert scores.to_numpy().tolist() == [pytest.approx(row) for row in values]
