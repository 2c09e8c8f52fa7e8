"""Orange's headers and C4.5's .names files."""

import numpy as np
import pytest

from tenfold.exceptions import TenfoldError

ROWS = "ill\t1.5\t2\tAnn\nwell\t?\t1\tBo\nill\t0.5\t~\tCy\nwell\t3\t1\tDi\n"
NAMES = """| Made up: a comment.
>50K, <=50K.  | classes

age: continuous.
fnl weight: ignore.
job: State-gov,
  Private.
rooms: 2, 1.
"""


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("a.tab", "state\tmass\tward\twho\nd\tc\td\ts\nc\t\t\tm\n"),
        ("a.tsv", "state\tmass\tward\twho\nill well\tcontinuous\t1 2\tstring\nclass\tunit=kg\n"),
        ("a.tab", "Ward study\nstate\tmass\tward\twho\nd\tc\td\ts\nclass\n"),
        ("a.tab", "cD#state\tmass\tD#ward\tmS#who\n"),
    ],
)
def test_orange_header_declares_types_and_roles(read, name, header):
    dataset = read(header + ROWS, name)
    np.testing.assert_array_equal(dataset.X, [[1.5, 1], [np.nan, 0], [0.5, np.nan], [3, 0]])
    assert (dataset.features, dataset.levels) == (("mass", "ward"), {1: ("1", "2")})
    assert (dataset.classes, list(dataset.y)) == (("ill", "well"), [0, 1, 0, 1])


@pytest.mark.parametrize("rows", ["c\td\n\t\n", "\t\n\tclass\n"], ids=["no flags", "no types"])
def test_empty_orange_header_row_is_skipped(read, rows):
    assert read(f"x\tz\n{rows}1.5\ta\n2.5\tb\n", "a.tab").X.tolist() == [[1.5], [2.5]]


@pytest.mark.parametrize("name", ["a.tsv", "a.tab"])
def test_rows_of_single_letters_are_not_an_orange_header(read, name):
    assert len(read("cap\tclass\n" + "c\td\nc\tc\nd\tc\nd\td\n" * 2, name).y) == 8


@pytest.mark.parametrize(
    ("flags", "cause"), [("weight\t\tclass", "unequal weights"), ("\tclass\tclass", "2 targets")]
)
def test_unsupported_orange_roles_are_refused(read, flags, cause):
    with pytest.raises(TenfoldError, match=cause):
        read(f"w\tx\tz\nc\td\td\n{flags}\n1\tp\ta\n2\tq\tb\n", "a.tab")


@pytest.mark.parametrize(
    ("name", "first_line", "period"),
    [("a.data", "", ""), ("a.test", "|1x3 Cross validator\n", ".")],
)
def test_names_file_names_and_types_the_columns(read, tmp_path, name, first_line, period):
    (tmp_path / "a.names").write_text(NAMES)
    rows = ["39, 7, Private, 1, <=50K", "50, 8, ?, 2, >50K", "28, 9, State-gov, 1, >50K"]
    dataset = read(first_line + "".join(f"{row}{period}\n" for row in rows), name)
    np.testing.assert_array_equal(dataset.X, [[39, 1, 1], [50, np.nan, 0], [28, 0, 1]])
    assert (dataset.features, dataset.classes) == (("age", "job", "rooms"), (">50K", "<=50K"))


def test_names_file_can_name_the_target(read, tmp_path):
    (tmp_path / "a.names").write_text("state.\nstate: a, b.\nx: continuous.\n")
    dataset = read("a,1.5\nb,2.5\n", "a.data")
    assert (dataset.features, dataset.classes) == (("x",), ("a", "b"))


@pytest.mark.parametrize("text", ["", "1. Title: Fruit\n\n2. Sources:\n (a) Made up, 1990\n"])
def test_free_text_names_file_is_ignored(read, tmp_path, text):
    (tmp_path / "a.names").write_text(text)
    assert read("1.5,a\n2.5,b\n3,a\n", "a.data").features == ("column_1",)


def test_names_file_of_another_width_is_refused_unless_header_is_set(read, tmp_path):
    (tmp_path / "a.names").write_text(NAMES)
    with pytest.raises(TenfoldError, match="declares 5 columns"):
        read("1.5,a\n2.5,b\n", "a.data")
    assert read(None, "a.data", header=False).features == ("column_1",)


def test_value_that_resembles_two_declared_levels_is_a_new_level(read, tmp_path):
    (tmp_path / "genes.names").write_text("a, b.\ngenotype: AA, Aa.\n")
    dataset = read("AA,a\nAa,b\naa,a\nAA,b\n", "genes.data")
    assert dataset.to_frame()["genotype"].tolist() == ["AA", "Aa", "aa", "AA"]
