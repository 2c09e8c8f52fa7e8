import arff
import numpy as np
import pytest

from tenfold.exceptions import TenfoldError

HEADER = (
    "@relation r\n@attribute x real\n@attribute 'a b' {up, down}\n@attribute c {q,p,r}\n@data\n"
)


@pytest.mark.parametrize("seed", range(6))
def test_liac_arff_output_round_trips(read, seed):
    rng = np.random.default_rng(seed)
    levels = list(map(str, rng.choice(["z", "a b", "it's", "x,y", "5%", "NA", 'q"'], 3, False)))
    X = np.column_stack([rng.normal(size=12) * (np.arange(12) % 3), rng.integers(3, size=12)])
    rows = [[x, levels[int(code)], "ba"[i % 2]] for i, (x, code) in enumerate(X.tolist())]
    rows[1][0] = rows[2][1] = None
    X[1, 0] = X[2, 1] = np.nan
    if seed % 2:
        rows = [{i: v for i, v in enumerate(row) if v not in (0, levels[0], "b")} for row in rows]
    attributes = [("x 1", "REAL"), ("kind", levels), ("class", ["b", "a"])]
    dataset = read(arff.dumps({"relation": "r", "attributes": attributes, "data": rows}), "a.arff")
    np.testing.assert_array_equal(dataset.X, X)
    assert (dataset.features, dataset.levels) == (("x 1", "kind"), {1: tuple(levels)})
    assert (dataset.classes, list(dataset.y)) == (("b", "a"), [0, 1] * 6)


def test_extra_tabs_commas_and_comments_are_ignored(read):
    dataset = read(HEADER + "1,\tdown,p,\n% a, b, c\n\t?,,up, q % note\n3,?,p\n", "a.arff")
    np.testing.assert_array_equal(dataset.X, [[1, 1], [np.nan, 0], [3, np.nan]])
    assert dataset.classes == ("q", "p")
    assert "lines 6 and 8" in dataset.notes[0]


def test_keel_outputs_select_target(read):
    header = "@relation r\n@attribute c{a,b}\n@attribute x real [0.0, 9.0]\n@inputs x\n@outputs c\n"
    dataset = read(header + "@data\na, 1.5\nb, <null>\n", "a.dat")
    np.testing.assert_array_equal(dataset.X, [[1.5], [np.nan]])
    assert dataset.classes == ("a", "b")


def format_keel_file(declarations):
    attributes = "@attribute c {a,b}\n@attribute x real\n@attribute z {p,q}\n"
    return f"@relation r\n{attributes}{declarations}\n@data\na,1,p\nb,1,p\na,2,q\nb,5,q\n"


@pytest.mark.parametrize(
    "declarations",
    ["@inputs x, z", "@inputs X, Z", "@inputs x, z\n@outputs", "@inputs x, z\n@outputs C"],
)
def test_keel_target_is_the_attribute_that_is_not_an_input(read, declarations):
    dataset = read(format_keel_file(declarations), "a.dat")
    assert (dataset.features, dataset.classes) == (("x", "z"), ("a", "b"))


@pytest.mark.parametrize(
    ("declarations", "expected_features"),
    [("@inputs x", ("x",)), ("@inputs x\n@outputs c, z", ("x",)), ("@inputs c, x, z", ("x", "z"))],
)
def test_ambiguous_keel_target_requires_target_setting(read, declarations, expected_features):
    with pytest.raises(TenfoldError, match="set target"):
        read(format_keel_file(declarations), "a.dat")
    dataset = read(format_keel_file(declarations), "a.dat", target="c")
    assert (dataset.features, dataset.classes) == (expected_features, ("a", "b"))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "no rows"),
        ("1,up,p\n2,up\n", "line 7 has 2 values for 3"),
        ("1,up,p\n2,left,q\n", "'left', which it does not declare"),
        ("1,up,p\nten,up,q\n", "'x' contains 'ten'"),
        ("1,up,p,{2}\n2,up,q\n", "line 7 has the row weight 1"),
        ("{0 1, 7 up}\n", "line 6 is not a sparse row"),
    ],
)
def test_invalid_data_error_names_cause(read, rows, cause):
    with pytest.raises(TenfoldError, match=cause):
        read(HEADER + rows, "a.arff")


@pytest.mark.parametrize(
    "rows",
    [
        "0,a%comment\n2,b% it's, a comment\n3,a\n",
        "0 a\n'2', \"b\"\n3 ,,a\n",
        "0,a\n{0 '2', 1 b}\n{0 3}\n",
        "{}\n2,b\n{0 3}%comment\n",
        "0,a,{2}\n2 b {2.0}\n{0 3}, {2}\n",
    ],
)
@pytest.mark.parametrize("levels", ["{a b}", "{a,b}%{x}", "{'a' b, c}"])
def test_syntax_that_weka_accepts_is_read(read, rows, levels):
    dataset = read(
        f"@relation r\n@attribute x real\n@attribute c {levels}\n@data\n{rows}", "a.arff"
    )
    assert dataset.X.tolist() == [[0], [2], [3]]
    assert (dataset.classes, list(dataset.y)) == (("a", "b"), [0, 1, 0])


def test_declared_levels_keep_unquoted_spaces_and_percent_signs(read):
    header = "@relation r\n@attribute x {very low}\n@attribute c {5%, over 5%}\n@data\n"
    dataset = read(header + "very low,5%\nvery low,over 5% % comment\n", "a.arff")
    assert (dataset.levels, dataset.classes) == ({0: ("very low",)}, ("5%", "over 5%"))


def test_value_that_resembles_two_declared_levels_is_refused(read):
    header = "@relation r\n@attribute genotype {AA,Aa}\n@attribute c {a,b}\n@data\n"
    with pytest.raises(TenfoldError, match="'aa', which it does not declare"):
        read(header + "AA,a\nAa,b\naa,a\n", "a.arff")
