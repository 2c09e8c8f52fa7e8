import lzma
import threading
from hashlib import sha256

import pytest

from tenfold.data import DatasetSpec, load_from_spec
from tenfold.data.sources import prefetch_files
from tenfold.exceptions import TenfoldError


def make_table(index):
    return f"x,label\n{index}.5,a\n7.25,b\n3.75,a\n1.125,b\n".encode()


def make_spec(server, index):
    server.responses[f"/{index}.csv"] = [make_table(index)]
    config = {
        "url": f"{server.url}/{index}.csv",
        "sha256": sha256(make_table(index)).hexdigest(),
        "local_copy": f"tables/{index}.csv",
    }
    return DatasetSpec.from_config(f"table{index}", config)


def test_files_are_downloaded_once_and_concurrently(server, retry_policy, monkeypatch, capsys):
    specs = [make_spec(server, index) for index in range(4)]
    barrier, handler = threading.Barrier(4, timeout=20), server.RequestHandlerClass
    respond = handler.do_GET
    monkeypatch.setattr(handler, "do_GET", lambda self: (barrier.wait(), respond(self)))
    prefetch_files(specs, retry_policy)
    assert not barrier.broken
    assert [load_from_spec(spec).X[0, 0] for spec in specs] == [0.5, 1.5, 2.5, 3.5]
    assert list(server.request_counts.values()) == [1] * 4
    assert "Downloading 4 of 4 tables" in capsys.readouterr().err


def test_download_with_wrong_checksum_is_refused_and_not_cached(server, retry_policy):
    specs = [make_spec(server, index) for index in range(2)]
    server.responses["/1.csv"] = [make_table(9)]
    prefetch_files(specs, retry_policy)
    with pytest.raises(TenfoldError, match=r"wrong sha256 checksum.*save it as tables/1\.csv"):
        load_from_spec(specs[1], retry_policy)
    server.responses["/1.csv"] = [make_table(1)]
    assert load_from_spec(specs[1], retry_policy).X[0, 0] == 1.5


def test_compressed_local_copy_is_verified(server, tmp_path, monkeypatch):
    monkeypatch.setenv("TENFOLD_DATA", str(tmp_path))
    spec, path = make_spec(server, 0), tmp_path / "tables/0.csv.xz"
    path.parent.mkdir()
    path.write_bytes(lzma.compress(make_table(0)))
    assert load_from_spec(spec).X[0, 0] == 0.5
    path.write_bytes(lzma.compress(make_table(123456789)))
    with pytest.raises(TenfoldError, match="has the sha256"):
        load_from_spec(spec)
    assert not server.request_counts


def test_compressed_download_has_the_checksum_of_the_served_file(server, retry_policy):
    content = lzma.compress(make_table(0))
    server.responses["/0.csv.xz"] = [content]
    config = {"url": f"{server.url}/0.csv.xz", "sha256": sha256(content).hexdigest()}
    assert load_from_spec(DatasetSpec.from_config("table", config), retry_policy).X[0, 0] == 0.5
