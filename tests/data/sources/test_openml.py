import gzip
import hashlib
import re
from dataclasses import replace

import pandas as pd
import pytest

import tenfold
from tenfold._utils.environment import get_cache_directory
from tenfold.api import run_config, verify_run
from tenfold.config import load_run_config
from tenfold.data import DatasetSpec, load_from_spec
from tenfold.data.sources import resolve_openml_sources
from tenfold.exceptions import DatasetUnavailableError, TenfoldError

ARFF = (
    b"@relation r\n@attribute c {a,b}\n@attribute n real\n@attribute x real\n@data\na,1,5\nb,2,6\n"
)
BUSY_RESPONSE = (503, b"<html><body>Service Unavailable</body></html>")
API = "/api/v1/xml"
DESCRIPTION_PATH = f"{API}/data/7"
SUITE_FIELDS = dict.fromkeys(["name", "description", "status", "creation_date", "creator"], "1")
SPEC = DatasetSpec.from_config("mine", {"openml": 7})


def format_xml(root, **fields):
    content = "".join(f"<oml:{key}>{value}</oml:{key}>" for key, value in fields.items())
    return f'<oml:{root} xmlns:oml="http://openml.org/openml">{content}</oml:{root}>'.encode()


UNKNOWN_RESPONSE = (412, format_xml("error", code=111, message="Unknown dataset"))


def serve_dataset(server, arff, **fields):
    description = format_xml(
        "data_set_description",
        id=7,
        name="mine",
        version=1,
        format="ARFF",
        licence="Public",
        url=f"{server.url}/mine.arff",
        md5_checksum=hashlib.md5(arff).hexdigest(),
        **fields,
    )
    server.responses = {DESCRIPTION_PATH: [description], "/mine.arff": [arff]}


def test_description_selects_target_and_ignored_columns(openml_server, retry_policy, monkeypatch):
    serve_dataset(openml_server, ARFF, default_target_attribute="c", row_id_attribute="n")
    openml_server.responses[DESCRIPTION_PATH].insert(0, BUSY_RESPONSE)
    openml_server.responses["/mine.arff"].insert(0, ARFF[:-2])
    dataset = load_from_spec(SPEC, retry_policy)
    assert (dataset.features, dataset.classes) == (("x",), ("a", "b"))
    assert dataset.X.tolist() == [[5], [6]]
    monkeypatch.setenv("TENFOLD_OFFLINE", "1")
    assert load_from_spec(SPEC).fingerprint == dataset.fingerprint


@pytest.mark.parametrize("field", ["ignore_attribute", "row_id_attribute"])
def test_ignored_patient_id_defines_groups(openml_server, field):
    header = "@relation r\n@attribute patient_id real\n@attribute x real\n@attribute c {a,b}\n@data"
    rows = [f"{100 + index // 3},{index * 7 % 11},{'ab'[index // 3 % 2]}" for index in range(60)]
    arff = "\n".join([header, *rows]).encode()
    serve_dataset(openml_server, arff, default_target_attribute="c", **{field: "patient_id"})
    dataset = load_from_spec(SPEC)
    assert dataset.features == ("x",)
    assert list(dataset.groups) == [index // 3 for index in range(60)]


def test_several_targets_require_target_setting(openml_server):
    serve_dataset(openml_server, ARFF, default_target_attribute="c,n")
    with pytest.raises(TenfoldError, match=r"2 targets \('c', 'n'\); set target"):
        load_from_spec(SPEC)
    assert load_from_spec(SPEC.with_settings(target=1)).features == ("x",)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (BUSY_RESPONSE, "error page"),
        ("timeout", "timed out"),
        (UNKNOWN_RESPONSE, "Unknown dataset"),
    ],
)
def test_failure_error_names_cause(openml_server, retry_policy, response, cause):
    if response == "timeout":
        retry_policy = replace(retry_policy, read_timeout=0.1)
    openml_server.responses[DESCRIPTION_PATH] = [response]
    with pytest.raises(DatasetUnavailableError, match=cause):
        load_from_spec(SPEC, retry_policy)


def test_offline_mode_sends_no_request(openml_server, monkeypatch):
    monkeypatch.setenv("TENFOLD_OFFLINE", "1")
    with pytest.raises(DatasetUnavailableError, match="TENFOLD_OFFLINE"):
        load_from_spec(SPEC)
    with pytest.raises(DatasetUnavailableError, match="TENFOLD_OFFLINE"):
        resolve_openml_sources("openml", "CC18")
    assert not openml_server.request_counts


def test_suite_name_expands_to_dataset_ids(openml_server):
    data = "<oml:data_id>3</oml:data_id><oml:data_id>6</oml:data_id>"
    suite = format_xml("study", id=99, main_entity_type="task", data=data, **SUITE_FIELDS)
    openml_server.responses["/api/v1/xml/study/OpenML-CC18"] = [suite]
    assert [config["openml"] for config in resolve_openml_sources("openml", [61, "CC18"])] == [
        61,
        3,
        6,
    ]


def serve_task(server, task_id, dataset_id=7, task_type_id=1, target="c"):
    """Serve a dataset of 12 rows, and a task with two repeats of two folds. Return the folds."""
    header = "@relation r\n@attribute c {a,b}\n@attribute x real\n@data\n"
    rows = "".join(f"{'ab'[index % 2]},{index * 5 % 7}.{index}\n" for index in range(12))
    responses = dict(server.responses)
    serve_dataset(server, (header + rows).encode(), citation="Cite me", status="deactivated")
    halves = [[5, 0, 3, 2, 4, 1], [11, 6, 7, 8, 9, 10], [0, 1, 2, 9, 10, 11], [3, 4, 5, 6, 8, 7]]
    folds = [(halves[index ^ 1], halves[index]) for index in range(4)]
    splits = "@relation s\n@attribute type {TRAIN,TEST}\n"
    splits += "".join(f"@attribute {name} numeric\n" for name in ("rowid", "repeat", "fold"))
    splits += "@data\n" + "".join(
        f"{role},{row},{index // 2},{index % 2}\n"
        for index, fold in enumerate(folds)
        for role, row_indices in zip(("TRAIN", "TEST"), fold, strict=True)
        for row in row_indices
    )
    task = format_xml(
        "task",
        task_type_id=task_type_id,
        data_set_id=dataset_id,
        target_feature=target,
        data_splits_url=f"{server.url}/splits",
    )
    server.responses |= responses | {"/splits": [splits.encode()], f"{API}/task/{task_id}": [task]}
    return folds


def test_task_has_official_splits_and_works_offline(openml_server, monkeypatch):
    folds = serve_task(openml_server, 30)
    tenfold.load_dataset(openml_task=30)
    monkeypatch.setenv("TENFOLD_OFFLINE", "1")
    dataset = tenfold.load_dataset(openml_task=30)
    splits = tenfold.make_protocol("predefined").make_splits(dataset, 0)
    assert [(train.tolist(), test.tolist()) for train, test in splits] == folds
    assert splits.repeat.tolist() == [0, 0, 1, 1]
    assert (dataset.name, dataset.features) == ("mine", ("x",))
    assert any("dataset 7 as deactivated" in note for note in dataset.notes)


def test_task_target_may_differ_in_case(openml_server):
    serve_task(openml_server, 30, target="C")
    dataset = tenfold.load_dataset(openml_task=30)
    assert (dataset.features, dataset.classes) == (("x",), ("a", "b"))


def test_suite_reports_refused_tasks_and_runs_the_others(openml_server, tmp_path):
    serve_task(openml_server, 30)
    serve_task(openml_server, 31, task_type_id=2)
    serve_task(openml_server, 32, dataset_id=8)
    tasks = "".join(f"<oml:task_id>{task_id}</oml:task_id>" for task_id in (31, 30, 32))
    suite = format_xml("study", id=457, main_entity_type="task", tasks=tasks, **SUITE_FIELDS)
    openml_server.responses |= {f"{API}/study/457": [suite], f"{API}/data/8": [UNKNOWN_RESPONSE]}
    overrides = ["openml_suite=457", "classifier=lda", "cv=predefined", "n_jobs=1"]
    run_config(load_run_config(overrides), tmp_path / "run")
    study = tenfold.load_study(tmp_path / "run")
    assert (list(study.datasets), study.protocol.repeat_count) == (["mine"], 2)
    assert "openml_task_31" in study.notes[0]
    assert "Unknown dataset" in study.notes[1]
    [source] = pd.read_csv(tmp_path / "run/tables/dataset_sources.csv").to_dict("records")
    assert (source["Version"], source["Licence"]) == (1, study.datasets["mine"].licence)
    assert source["Citation"].startswith("Cite me. OpenML dataset 7, mine (version 1)")
    assert not verify_run(tmp_path / "run", n_jobs=1).changed_cells
    assert list(tenfold.load_suite("TabArena")) == ["mine"]


def test_name_selects_oldest_active_version(openml_server):
    serve_dataset(openml_server, ARFF, default_target_attribute="c")
    entries = "".join(
        f"<oml:dataset><oml:did>{did}</oml:did><oml:version>1</oml:version></oml:dataset>"
        for did in (9, 7)
    )
    listing = f'<oml:data xmlns:oml="http://openml.org/openml">{entries}</oml:data>'.encode()
    openml_server.responses |= {
        f"{API}/study/mine": [UNKNOWN_RESPONSE],
        f"{API}/data/list/status/active/data_name/mine/limit/10000/offset/0": [listing],
    }
    assert load_run_config(["openml=mine"]).dataset == {"mine": {"openml": 7}}


def test_cache_with_only_column_roles_loads_offline():
    directory = get_cache_directory("downloads")
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "openml-7.arff").write_bytes(ARFF)
    (directory / "openml-7.json").write_text('{"targets": ["c"], "ignored": ["n"]}')
    dataset = tenfold.load_dataset(7)
    assert (dataset.name, dataset.features) == ("openml_7", ("x",))


def test_id_name_still_addresses_dataset(openml_server):
    config = load_run_config(["openml=[7]", "dataset.openml_7.target=c"])
    assert config.dataset == {"openml_7": {"openml": 7, "target": "c"}}


@pytest.mark.parametrize("lists_arff", [True, False])
def test_parquet_is_read_without_arff(openml_server, lists_arff):
    frame = pd.DataFrame({"c": pd.Categorical(["b", "a"], ["b", "a"]), "x": [5.0, 6.0]})
    urls = {"parquet_url": f"{openml_server.url}/mine.pq"}
    if lists_arff:
        urls["url"] = f"{openml_server.url}/absent.arff"
    description = format_xml("data_set_description", name="m", default_target_attribute="c", **urls)
    openml_server.responses = {DESCRIPTION_PATH: [description], "/mine.pq": [frame.to_parquet()]}
    for _ in range(2):
        dataset = load_from_spec(SPEC)
        assert (dataset.classes, dataset.X.tolist()) == (("b", "a"), [[5], [6]])
    assert openml_server.request_counts["/mine.pq"] == 1


@pytest.mark.full
def test_recorded_task_equals_openml_python(openml_server, data_directory, tmp_path):
    import openml

    directory = data_directory.parent / "openml-replies"
    splits_path = tmp_path / "splits.arff"
    splits_path.write_bytes(
        gzip.decompress((directory / "task-1882/datasplits.arff.gz").read_bytes())
    )
    for endpoint, xml_name, file_path in (
        ("task/1882", "task-1882/task.xml", splits_path),
        ("data/2", "anneal-2/description.xml", directory / "anneal-2/dataset.arff"),
    ):
        url = f"{openml_server.url}/{file_path.name}".encode()
        xml = re.sub(rb"(?<=url>)http[^<]*", url, (directory / xml_name).read_bytes())
        openml_server.responses[f"{API}/{endpoint}"] = [xml]
        openml_server.responses[f"/{file_path.name}"] = [file_path.read_bytes()]
    dataset = tenfold.load_dataset(openml_task=1882)
    expected = openml.tasks.OpenMLSplit._from_arff_file(splits_path)
    assert (dataset.name, len(dataset.splits)) == ("anneal", 100)
    assert dataset.splits.repeat.tolist() == [index // 10 for index in range(100)]
    for index, fold in enumerate(dataset.splits):
        for row_indices, expected_indices in zip(
            fold, expected.get(*divmod(index, 10)), strict=True
        ):
            assert row_indices.tolist() == expected_indices.tolist()


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "dataset_id", "expected_shape"),
    [("iris", 61, (150, 4)), ("lymph", 10, (148, 18)), ("anneal", 2, (898, 38))],
)
def test_recorded_responses_load(openml_server, data_directory, name, dataset_id, expected_shape):
    directory = data_directory.parent / "openml-replies" / f"{name}-{dataset_id}"
    description, replacement_count = re.subn(
        rb"<oml:url>.*?</oml:url>",
        f"<oml:url>{openml_server.url}/file</oml:url>".encode(),
        (directory / "description.xml").read_bytes(),
    )
    assert replacement_count == 1
    openml_server.responses[f"/api/v1/xml/data/{dataset_id}"] = [description]
    openml_server.responses["/file"] = [(directory / "dataset.arff").read_bytes()]
    assert load_from_spec(SPEC.with_settings(openml=dataset_id)).X.shape == expected_shape
