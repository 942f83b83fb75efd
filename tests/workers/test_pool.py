import os
import subprocess
import sys
import time
from threading import Event

import pytest

from derive import DeriveError
from derive.workers.pool import Pool
from derive.workers.protocol import WorkerLost, waiting_threads


@pytest.fixture(scope="module")
def pool():
    with Pool(jobs=1, timeout=2, preload=()) as pool:
        yield pool


def test_a_worker_is_reused(pool):
    first, second = pool.submit(os.getpid), pool.submit(os.getpid)
    assert first.result() == second.result() != os.getpid()


@pytest.mark.parametrize(
    ("call", "message"),
    [((time.sleep, 600), "ran past the limit of 2 s"), ((os._exit, 3), "crashed"), ((int, "x"), "ValueError")],
)
def test_a_lost_call_costs_that_call_alone(pool, call, message):
    lost, following = pool.submit(*call), pool.submit(pow, 2, 5)
    with pytest.raises(WorkerLost, match=message):
        lost.result()
    assert following.result() == 32


def test_the_oldest_task_is_served_first(pool, tmp_path):
    asked, gate = Event(), tmp_path / "gate"
    os.mkfifo(gate)
    pool.submit(gate.read_text)  # keeps the worker busy until both have asked

    def older():
        asked.wait()
        return pool.submit(time.monotonic_ns)

    with waiting_threads(2) as threads:
        first, second = threads.submit(older), threads.submit(pool.submit, time.monotonic_ns).result()
        asked.set()
        first = first.result()
    gate.write_text("")
    assert first.result() < second.result()


def test_printing_does_not_garble_the_reply(pool):
    assert pool.submit(os.write, 1, b"noise\n").result() == 6


def test_closing_ends_what_is_running_and_what_is_waiting():
    with Pool(jobs=1, timeout=600, preload=()) as pool:
        pid = pool.submit(os.getpid).result()
        calls = [pool.submit(time.sleep, 600) for _ in range(2)]
    assert all(isinstance(call.exception(), WorkerLost) for call in [*calls, pool.submit(os.getpid)])
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_workers_do_not_import_sympy():
    with Pool(jobs=1) as pool:
        assert pool.submit(eval, "'sympy' in __import__('sys').modules").result() is False


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from derive.workers.pool import Pool\nprint('once')\n"
        "with Pool(2, preload=()) as p: print(p.submit(abs, -1).result())"
    )
    assert subprocess.run([sys.executable, script], capture_output=True, text=True).stdout == "once\n1\n"


@pytest.mark.parametrize("options", [{"jobs": 0}, {"timeout": 0}, {"timeout": float("nan")}, {"timeout": float("inf")}])
def test_limits_must_make_sense(options):
    with pytest.raises(DeriveError):
        Pool(**options)
