"""What the checker needs of whatever does its searching: a local pool, a cluster, or a cache in front of either."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from typing import Any, Self, TypeVar

from derive.errors import DeriveError

T = TypeVar("T")
TIMEOUT, LONGEST = 30.0, 10**6
Progress = Callable[[int, int], object]  # how many questions are answered, and how many have been asked
# The oldest task is served first: later ones may wait for it, and their questions can fill the time when it has none.
PRIORITY = ContextVar("PRIORITY", default=0)
_TASKS = count(1)


class WorkerLost(Exception):
    """A call gave no result: it ran out of time, raised an error, or took its process down."""


def require_limits(jobs: int | None, timeout: float | None) -> None:
    if jobs is not None and jobs < 1:
        raise DeriveError(f"the number of jobs must be at least 1, not {jobs}")
    if timeout is not None and not 0 < timeout <= LONGEST:
        raise DeriveError(f"the timeout must be a positive number of seconds, up to a million, not {timeout}")


class Workers(ABC):
    """They answer `jobs` calls at a time. `timeout` is the limit for one call, and leaves out start-up."""

    def __init__(self, jobs: int, timeout: float) -> None:
        require_limits(jobs, timeout)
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


class _Threads(ThreadPoolExecutor):
    def submit(self, function: Callable[..., T], /, *args: Any, **named: Any) -> Future[T]:
        priority = next(_TASKS)

        def task() -> T:
            PRIORITY.set(priority)
            return function(*args, **named)

        return super().submit(task)


@contextmanager
def waiting_threads(most: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that put questions to workers. An error or Ctrl-C does not wait for them: they end with their workers."""
    threads = _Threads(most)
    try:
        yield threads
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
