"""What the checker needs of whatever does its searching: a local pool, a cluster, or a cache in front of either."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Self, TypeVar

from derive.errors import DeriveError

T = TypeVar("T")
TIMEOUT, LONGEST = 30.0, 10**6
_MOST_STALE = 5000
Progress = Callable[[int, int], object]  # how many questions are answered, and how many have been asked


class WorkerLost(Exception):
    """A call gave no result: it ran out of time, raised an error, or took its process down."""


class Workers(ABC):
    """They answer `jobs` calls at a time. `timeout` is the limit for one call, and leaves out start-up."""

    def __init__(self, jobs: int, timeout: float) -> None:
        if jobs < 1:
            raise DeriveError(f"the number of jobs must be at least 1, not {jobs}")
        if not 0 < timeout <= LONGEST:
            raise DeriveError(f"the timeout must be a positive number of seconds, up to a million, not {timeout}")
        self.jobs, self.timeout = jobs, timeout

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def submit(self, function: Callable[..., T], *args: object) -> Future[T]:
        """Call a module-level function in a worker. The future's `result()` may raise `WorkerLost`."""

    @abstractmethod
    def close(self) -> None:
        """End every call, running or waiting."""


class Inline(Workers):
    """No workers at all, and so no time limit: `answer` gets the function and its arguments, in the calling thread."""

    def __init__(self, answer: Callable[..., Any]) -> None:
        super().__init__(1, LONGEST)
        self._answer = answer

    def submit(self, function: Callable[..., T], *args: object) -> Future[T]:
        future: Future[T] = Future()
        try:
            future.set_result(self._answer(function, *args))
        except WorkerLost as error:
            future.set_exception(error)
        return future

    def close(self) -> None:
        pass


class Remembering(Workers):
    """A cache in front of workers: an equal call gets the same future. `progress` counts the calls that miss it."""

    def __init__(self, workers: Workers, progress: Progress | None = None) -> None:
        super().__init__(workers.jobs, workers.timeout)
        self._workers, self._progress, self._lock = workers, progress, threading.RLock()
        self._recent: dict[object, Future[Any]] = {}
        self._older: dict[object, Future[Any]] = {}
        self._asked = self._answered = 0
        self._is_cancelled = False

    def submit(self, function: Callable[..., T], *args: object) -> Future[T]:
        with self._lock:
            if self._is_cancelled:
                raise CancelledError
            future = self._recent.get(call := (function, args)) or self._older.get(call)
            if future is None or future.cancelled():
                self._asked += 1
                future = self._workers.submit(function, *args)
                future.add_done_callback(self._count)
            self._recent[call] = future
            return future

    def _count(self, _: object) -> None:
        with self._lock:
            self._answered += 1
            if self._progress:
                self._progress(self._answered, self._asked)

    def next_run(self) -> None:
        """Keep the latest answers, and some before them, so that undoing an edit costs nothing."""
        with self._lock:
            if self._recent:
                stale = [item for item in self._older.items() if item[0] not in self._recent]
                self._older = dict([*stale[-_MOST_STALE:], *self._recent.items()])
                self._recent = {}
            self._asked = self._answered = 0

    def cancel(self) -> None:
        """Give up the questions that wait, and refuse new ones. The workers stay."""
        with self._lock:
            self._is_cancelled, asked = True, list(self._recent.values())
        for future in asked:
            future.cancel()

    def close(self) -> None:
        self._workers.close()


@contextmanager
def waiting_threads(count: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that put questions to workers. An error or Ctrl-C does not wait for them: they end with their workers."""
    threads = ThreadPoolExecutor(count)
    try:
        yield threads
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
