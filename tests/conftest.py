import os
import shlex
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

# Read before any test changes the environment.
DATA_DIRECTORY = os.environ.get("TENFOLD_DATA")


@pytest.fixture(autouse=True)
def sealed_environment(monkeypatch, tmp_path_factory):
    """No test sees the network, the user's cache or, unless it asks, the user's data."""
    monkeypatch.setenv("TENFOLD_OFFLINE", "1")
    monkeypatch.setenv("TENFOLD_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("TENFOLD_DATA", raising=False)


@pytest.fixture
def data_directory(monkeypatch, sealed_environment):
    """The directory with every dataset, for tests marked `full`."""
    if not DATA_DIRECTORY or not Path(DATA_DIRECTORY).is_dir():
        pytest.fail("set TENFOLD_DATA to the directory that holds the dataset files")
    directory = Path(DATA_DIRECTORY).resolve()
    monkeypatch.setenv("TENFOLD_DATA", str(directory))
    return directory


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """An empty working directory. Modules imported from it are forgotten afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    for name, module in list(sys.modules.items()):
        spec = vars(module).get("__spec__") if hasattr(module, "__dict__") else None
        if spec and str(tmp_path) in f"{spec.origin} {spec.submodule_search_locations!r}":
            del sys.modules[name]


class CommandResult(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(workspace, capsys, caplog):
    """Run a `tenfold` command in this process. What is logged counts as the error stream."""
    from tenfold.cli.main import main

    def run_command(command):
        caplog.clear()
        status = main(shlex.split(command))
        out, err = capsys.readouterr()
        logged = (r.getMessage() + "\n" for r in caplog.records if r.name == "tenfold")
        return CommandResult(status, out, "".join(logged) + err)

    return run_command


@pytest.fixture
def launch(workspace):
    """Start a `tenfold` command as a process of its own, in a process group of its own."""
    started = []

    def start_command(command, **options):
        arguments = [sys.executable, "-P", "-m", "tenfold", *shlex.split(command)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(arguments, start_new_session=True, **pipes, **options))
        return started[-1]

    yield start_command
    for process in started:
        with process, suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def blobs():
    """Make (X, y) with classes that overlap."""

    def make_blobs(rows=90, features=4, classes=2, seed=0):
        random = np.random.default_rng(seed)
        y = random.permutation(rows) % classes
        return random.normal(size=(rows, features)) + random.normal(size=(classes, features))[y], y

    return make_blobs


@pytest.fixture
def ignore_existing_threads(monkeypatch):
    """Dask and joblib leave idle threads behind in other tests, which would prevent forking."""
    existing_threads = set(threading.enumerate()) - {threading.current_thread()}
    monkeypatch.setattr(
        threading, "active_count", lambda: len(set(threading.enumerate()) - existing_threads)
    )
