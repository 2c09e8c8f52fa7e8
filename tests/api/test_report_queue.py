import os
from functools import partial

import pytest

from tenfold.api._report_queue import ReportQueue

pytestmark = pytest.mark.usefixtures("ignore_existing_threads")


def write_process_id(path):
    path.write_text(str(os.getpid()))


@pytest.mark.parametrize(("cpu_count", "expected_local_count"), [(1, 6), (2, 1)])
def test_queue_finishes_every_call(tmp_path, cpu_count, expected_local_count):
    paths = [tmp_path / str(index) for index in range(6)]
    with ReportQueue() as queue:
        for path in paths:
            queue.submit(partial(write_process_id, path), cpu_count)
    assert [int(path.read_text()) for path in paths].count(os.getpid()) == expected_local_count


def test_queue_raises_error_of_child(tmp_path):
    with pytest.raises(FileNotFoundError), ReportQueue() as queue:
        queue.submit(partial(write_process_id, tmp_path / "first"), 2)
        queue.submit(partial(write_process_id, tmp_path / "absent" / "second"), 2)


def test_queue_finishes_pending_calls_if_later_job_raises(tmp_path):
    with pytest.raises(RuntimeError), ReportQueue() as queue:
        for name in ("first", "second"):
            queue.submit(partial(write_process_id, tmp_path / name), 2)
        raise RuntimeError
    assert (tmp_path / "second").read_text()
