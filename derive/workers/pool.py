"""Worker processes that can be killed, so that a time limit is a limit and a crash costs one call.

They are fresh interpreters, not `multiprocessing` children: those would run the user's script again
unless it had a `__main__` guard, or inherit its threads and its SymPy. Calls and results are pickled.

    >>> with Pool(jobs=1, preload=()) as pool:
    ...     pool.submit(pow, 2, 10).result()
    1024
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from math import inf
from queue import PriorityQueue
from typing import Any

from .protocol import PRIORITY, TIMEOUT, T, WorkerLost, Workers

PRELOAD = ("derive.checker.theorems.solver", "derive.prover")
# z3 starts anew for each call. By default glibc may give its memory back each time, at 2 ms a call in page faults.
_MALLOC = {"MALLOC_TRIM_THRESHOLD_": str(64 << 20), "MALLOC_MMAP_THRESHOLD_": str(32 << 20)}
# A worker ignores Ctrl-C, since the parent decides what that means.
_START = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = {path!r}; "
    "from derive.workers.process import serve; serve({preload!r})"
)


class _Died(WorkerLost):
    """The process ended before its time. It may have been killed from outside, so the call gets a second one."""


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool(Workers):
    """`jobs` workers on this machine, which start at once, or if `lazy` at the first call."""

    def __init__(
        self, jobs: int | None = None, timeout: float = TIMEOUT, preload: Iterable[str] = PRELOAD, *, lazy: bool = False
    ) -> None:
        super().__init__(min(_cores(), 8) if jobs is None else jobs, timeout)
        self._command = [sys.executable, "-c", _START.format(path=list(map(str, sys.path)), preload=list(preload))]
        self._calls: PriorityQueue[tuple[float, int, tuple[Future[Any], bytes] | None]] = PriorityQueue()
        self._arrivals = count()
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._lock, self._closed = threading.Lock(), False
        self._threads: list[threading.Thread] = []
        if not lazy:
            self._open()

    def _open(self) -> None:
        while len(self._threads) < self.jobs:
            self._threads.append(threading.Thread(target=self._feed, daemon=True))
            self._threads[-1].start()

    def submit(self, function: Callable[..., T], *args: object) -> Future[T]:
        future: Future[T] = Future()
        call = pickle.dumps((function, args))
        with self._lock:
            if self._closed:
                future.set_exception(WorkerLost("was stopped"))
            else:
                self._open()
                self._calls.put((PRIORITY.get(), next(self._arrivals), (future, call)))
        return future

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes:
                process.kill()
            for _ in self._threads:
                self._calls.put((inf, next(self._arrivals), None))
        for thread in self._threads:
            thread.join()

    def _feed(self) -> None:
        """Feed one worker, and replace it whenever it is lost."""
        process = None
        with suppress(WorkerLost):
            process = self._start()
        while (item := self._calls.get()[-1]) is not None:
            future, call = item
            if not future.set_running_or_notify_cancel():
                continue
            for is_last in (False, True):
                try:
                    if process is None or process.poll() is not None:
                        self._stop(process)
                        process = self._start()
                    future.set_result(self._ask(process, call))
                except WorkerLost as error:
                    if isinstance(error, _Died) and not is_last:
                        continue
                    future.set_exception(WorkerLost(*error.args))
                break
        self._stop(process)

    def _start(self) -> subprocess.Popen[bytes]:
        # A fixed hash seed keeps searches, and so verdicts, the same from run to run.
        environment, pipe, process = {**_MALLOC, **os.environ, "PYTHONHASHSEED": "0"}, subprocess.PIPE, None
        try:
            with self._lock:
                if self._closed:
                    raise WorkerLost("was stopped")
                process = subprocess.Popen(self._command, stdin=pipe, stdout=pipe, env=environment)
                self._processes.add(process)
            assert process.stdout is not None
            pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._stop(process)
            raise _Died("could not start") from None
        return process

    def _stop(self, process: subprocess.Popen[bytes] | None) -> None:
        if process is not None:
            with self._lock:
                self._processes.discard(process)
            with suppress(OSError), process:
                process.kill()

    def _ask(self, process: subprocess.Popen[bytes], call: bytes) -> Any:
        assert process.stdin is not None and process.stdout is not None
        late = threading.Event()

        def expire() -> None:
            late.set()
            process.kill()

        timer = threading.Timer(self.timeout, expire)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump((call, self.timeout), process.stdin)
            process.stdin.flush()
            succeeded, result, is_spent = pickle.load(process.stdout)
        except Exception:
            process.kill()
            process.wait()
            raise (
                WorkerLost(f"ran past the limit of {self.timeout:g} s") if late.is_set() else _Died("crashed")
            ) from None
        finally:
            timer.cancel()
            timer.join()
            if late.is_set():
                process.wait()  # so that the next call sees that it is gone
        if is_spent:
            process.kill()
            process.wait()
        if not succeeded:
            raise WorkerLost(f"failed with {result}")
        return result
