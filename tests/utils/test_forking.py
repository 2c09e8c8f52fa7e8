import os
import signal
import threading
import time

import pytest

from tenfold._utils.forking import ForkedCall, can_fork, map_in_forks

pytestmark = pytest.mark.usefixtures("ignore_existing_threads")


def test_forked_call_returns_large_value_from_child():
    with ForkedCall(lambda: (os.getpid(), bytes(1_000_000))) as call:
        process_id, content = call.wait_for_result()
    assert process_id != os.getpid()
    assert content == bytes(1_000_000)


@pytest.mark.parametrize(
    "function", [lambda: 1 / 0, threading.Lock, lambda: os.kill(os.getpid(), signal.SIGKILL)]
)
def test_forked_call_returns_none_if_child_fails(function):
    with ForkedCall(function) as call:
        assert call.wait_for_result() is None


def test_forked_call_does_not_fork_beside_another_thread():
    release = threading.Event()
    thread = threading.Thread(target=release.wait)
    thread.start()
    with ForkedCall(os.getpid) as call:
        result = call.wait_for_result()
    release.set()
    thread.join()
    assert result is None


def test_forked_call_kills_child_at_end_of_block():
    with ForkedCall(lambda: time.sleep(600)) as call:
        process_id = call._process_id
    with pytest.raises(ProcessLookupError):
        os.kill(process_id, 0)


@pytest.mark.parametrize(("item_count", "process_count"), [(0, 2), (1, 2), (50, 1), (50, 3)])
def test_map_in_forks_equals_map(item_count, process_count):
    assert map_in_forks(hex, range(item_count), process_count) == list(map(hex, range(item_count)))


def test_map_in_forks_recomputes_item_of_killed_child(tmp_path):
    assert can_fork()
    parent_id, marker = os.getpid(), tmp_path / "child_started"

    def compute_square(number):
        if os.getpid() != parent_id:
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        while not marker.exists():
            time.sleep(0.01)
        return number**2

    assert map_in_forks(compute_square, [1, 2, 3], 2) == [1, 4, 9]


def test_map_in_forks_raises_original_error():
    with pytest.raises(ZeroDivisionError):
        map_in_forks(lambda number: 1 / number, [1, 2, 0, 3], 2)
