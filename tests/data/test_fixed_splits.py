from collections import Counter

import numpy as np
import pytest

import tenfold
from tenfold.data.sources import find_file_datasets
from tenfold.exceptions import TenfoldError

KEEL_HEADER = (
    "@relation r\n@attribute x real [0, 9]\n@attribute colour {red, blue}\n"
    "@attribute state {a, b}\n@inputs x, colour\n@outputs state\n@data\n"
)
TRAINING = "size,colour,state\n1.5,red,a\n2.5,blue,b\n3.5,red,b\n0.5,blue,a\n4.5,red,b\n"


def write_partitions(directory, scheme, folds):
    for number, sets in enumerate(folds, 1):
        for role, rows in zip(("tra", "tst"), sets, strict=True):
            path = directory / f"fruit-{scheme}-{number}{role}.dat"
            path.write_text(KEEL_HEADER + "\n".join(rows))


def format_rows(dataset, row_indices):
    return [
        f"{x:g},{dataset.levels[1][int(colour)]},{dataset.classes[label]}".replace("nan", "<null>")
        for (x, colour), label in zip(dataset.X[row_indices], dataset.y[row_indices], strict=True)
    ]


def make_folds(seed, fold_count, repeat_count):
    """Thirty rows, most of them duplicates, in shuffled folds."""
    rng = np.random.default_rng(seed)
    values = (["1", "2", "<null>"], ["red", "blue"], ["a", "b"])
    rows = np.array([",".join(rng.choice(options) for options in values) for _ in range(30)])
    folds = [
        (rng.permutation(np.delete(rows, test)).tolist(), rows[test].tolist())
        for _ in range(repeat_count)
        for test in np.array_split(rng.permutation(30), fold_count)
    ]
    return rows.tolist(), folds


@pytest.fixture
def load_pair(tmp_path):
    def load_files(test, training=TRAINING, **settings):
        (tmp_path / "train.csv").write_text(training)
        (tmp_path / "test.csv").write_text(test)
        return tenfold.load_dataset(tmp_path, **settings)

    return load_files


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("scheme", "fold_count", "repeat_count"), [("10", 10, 1), ("5dobscv", 5, 1), ("5x2", 2, 5)]
)
def test_keel_folds_equal_their_files(tmp_path, seed, scheme, fold_count, repeat_count):
    rows, folds = make_folds(seed, fold_count, repeat_count)
    write_partitions(tmp_path, scheme, folds)
    dataset = tenfold.load_dataset(tmp_path)
    splits = tenfold.make_protocol("predefined").make_splits(dataset, 0)
    assert dataset.name == "fruit"
    assert Counter(format_rows(dataset, slice(None))) == Counter(rows)
    assert [tuple(format_rows(dataset, indices) for indices in fold) for fold in splits] == folds
    assert np.bincount(splits.repeat).tolist() == [fold_count] * repeat_count
    assert np.bincount(dataset.test_fold).tolist() == [30 // fold_count] * fold_count


def test_resampled_keel_rows_are_only_trained_on(tmp_path):
    _, folds = make_folds(0, 3, 1)
    folds[1][0].append("7,red,a")
    write_partitions(tmp_path, "3", folds)
    dataset = tenfold.load_dataset(tmp_path)
    assert [format_rows(dataset, train) for train, _ in dataset.splits] == [t for t, _ in folds]
    assert format_rows(dataset, dataset.test_fold == -1) == ["7,red,a"]


def test_missing_keel_file_is_named(tmp_path):
    write_partitions(tmp_path, "3", make_folds(0, 3, 1)[1][:2])
    with pytest.raises(TenfoldError, match=r"lack the file .*fruit-3-3tra\.dat"):
        tenfold.load_dataset(tmp_path)


def test_take_keeps_folds_of_selected_rows(tmp_path):
    write_partitions(tmp_path, "3", make_folds(0, 3, 1)[1])
    dataset = tenfold.load_dataset(tmp_path)
    subset = dataset.take(np.arange(29, 0, -2))
    for fold, subset_fold in zip(dataset.splits, subset.splits, strict=True):
        for indices, subset_indices in zip(fold, subset_fold, strict=True):
            assert subset.rows[subset_indices].tolist() == [row for row in indices if row % 2]


@pytest.mark.parametrize(
    ("training", "test", "expected_name"),
    [
        ("adult.data", "adult.test", "adult"),
        ("adult.data.csv", "adult.test.csv", "adult"),
        ("train.csv", "test.csv", "study"),
        ("Coffee_TRAIN.tsv", "Coffee_TEST.tsv", "Coffee"),
        ("X_TRAIN", "X_TEST", "X"),
        ("sat.trn", "sat.tst", "sat"),
        ("optdigits.tra", "optdigits.tes", "optdigits"),
        ("monks-1.train", "monks-1.test", "monks-1"),
        ("a1a", "a1a.t", "a1a"),
        ("KDDTrain.csv.gz", "KDDTest.csv", "KDD"),
        ("poker-training-true.data", "poker-testing.data", "poker"),
        ("iris-10-1tra.dat", "iris-10-1tst.dat", "iris"),
    ],
)
def test_training_and_test_names_are_paired(tmp_path, training, test, expected_name):
    directory = tmp_path / "study"
    directory.mkdir()
    for name in (training, test, "train.py", "test.py"):
        (directory / name).touch()
    expected = {"file": str(directory / training), "test_file": str(directory / test)}
    for pattern in (directory, tmp_path, f"{tmp_path}/*"):
        assert find_file_datasets([pattern]) == {expected_name: expected}


def test_partitions_may_be_csv_files(tmp_path):
    header, *rows = TRAINING.splitlines()
    for number, sets in enumerate([(rows[2:], rows[:2]), (rows[:2], rows[2:])], 1):
        for role, lines in zip(("tra", "tst"), sets, strict=True):
            (tmp_path / f"fruit-2-{number}{role}.csv").write_text("\n".join([header, *lines]))
    dataset = tenfold.load_dataset(tmp_path)
    assert dataset.X[:, 0].tolist() == [1.5, 2.5, 3.5, 0.5, 4.5]
    assert dataset.test_fold.tolist() == [0, 0, 1, 1, 1]


def test_directory_holds_several_datasets(tmp_path):
    write_partitions(tmp_path, "3", make_folds(0, 3, 1)[1])
    write_partitions(tmp_path, "5", make_folds(0, 5, 1)[1])
    for name in ("a_TRAIN.arff", "a_TEST.arff", "a_TRAIN.txt", "a_TEST.txt"):
        (tmp_path / name).touch()
    for name in ("blood.csv", "blood_test.csv", "strain.csv", "stest.csv"):
        (tmp_path / name).touch()
    expected = ["a", "blood", "blood_test", "fruit_3", "fruit_5", "stest", "strain"]
    assert list(find_file_datasets([tmp_path])) == expected


def test_columns_and_levels_are_aligned_by_name(load_pair):
    dataset = load_pair("State,extra,Colour,size\nb.,1,Red,7.5\n?,2,red,9\nb.,3,amber,NA\n")
    np.testing.assert_array_equal(dataset.X[5:], [[7.5, 1], [np.nan, np.nan]])
    assert dataset.y[5:].tolist() == [1, 1]
    assert dataset.rows[5:].tolist() == [5, 7]
    assert dataset.test_fold.tolist() == [-1] * 5 + [0, 0]
    assert dataset.to_frame()["colour"].tolist()[4:6] == ["red", "red"]
    assert any("'amber' in 'colour'" in note for note in dataset.notes)


def test_test_rows_do_not_change_training_encoding(load_pair, tmp_path):
    dataset = load_pair("size,colour,state\n" + "1.5,RED,A\n2.5,amber,A\n" * 9)
    alone = tenfold.load_dataset(tmp_path / "train.csv")
    assert dataset.take(np.arange(5)).fingerprint == alone.fingerprint
    assert (dataset.levels, dataset.classes) == (alone.levels, alone.classes)
    assert dataset.positive == alone.positive == "a"


def test_class_only_in_test_file_comes_last(load_pair):
    dataset = load_pair("size,colour,state\n1,red,a\n2,red,Z\n")
    assert (dataset.classes, dataset.y[5:].tolist()) == (("a", "b", "Z"), [0, 2])


@pytest.mark.parametrize(("last_entry", "expected_row"), [("", [5, 0, 0]), (" 3:1 4:9", [5, 0, 1])])
def test_libsvm_test_file_may_have_another_width(tmp_path, last_entry, expected_row):
    (tmp_path / "a1a").write_text("+1 1:1 3:2\n-1 2:1\n+1 1:3\n-1 2:2 3:1\n")
    (tmp_path / "a1a.t").write_text(f"+1 1:4\n-1 1:5{last_entry}\n")
    dataset = tenfold.load_dataset(tmp_path)
    assert dataset.X[4:].tolist() == [[4, 0, 0], expected_row]
    assert dataset.y[4:].tolist() == dataset.y[:2].tolist()


def test_adult_layout_loads(tmp_path):
    rows = [
        f"{20 + index * 7 % 31}, {['Private', 'State-gov', '?'][index % 3]}, {index % 5}, "
        + ["<=50K", ">50K"][index % 2]
        for index in range(40)
    ]
    (tmp_path / "adult.data").write_text("\n".join(rows[:30]) + "\n\n")
    (tmp_path / "adult.test").write_text("|1x3 Cross validator\n" + ".\n".join(rows[30:]) + ".\n\n")
    dataset = tenfold.load_dataset(tmp_path)
    assert dataset.classes == ("<=50K", ">50K")
    assert dataset.y.tolist() == [0, 1] * 20
    assert dataset.X[:, 0].tolist() == [20 + index * 7 % 31 for index in range(40)]


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("size,state\n1,a\n2,b\n", "lacks 1 column of the training data: 'colour'"),
        ("size,colour\n1,red\n2,red\n", "lacks 1 column of the training data: 'state'"),
        ("size,colour,state\n1,red,0\n2,red,1\n", "classes of the training data are 'a', 'b'"),
        ("colour,size,state\nred,1,a\nred,big,b\nred,2,b\n", "'size' holds numbers, but also"),
        ("size,colour,state\n1,red,a\ninf,red,b\n", "infinite value in data row 2"),
    ],
)
def test_incompatible_test_file_is_refused(load_pair, test, message):
    with pytest.raises(TenfoldError, match=rf"test\.csv: .*{message}"):
        load_pair(test, header=True)


@pytest.mark.parametrize(
    ("training_ids", "test_ids", "has_leak"),
    [(range(1, 31), range(1, 11), False), (range(100, 130), range(125, 135), True)],
)
def test_subject_in_both_files_is_a_leak(load_pair, training_ids, test_ids, has_leak):
    training, test = (
        "patient_id,x,state\n" + "".join(f"{i},{i * 7 % 11 + offset},{'ab'[i % 2]}\n" for i in ids)
        for ids, offset in ((training_ids, 0.5), (test_ids, 0.25))
    )
    study = tenfold.benchmark([load_pair(test, training)], ["lda"], cv="predefined", n_jobs=1)
    assert any("Group leak" in leak for leak in study.get_leaks()) == has_leak
