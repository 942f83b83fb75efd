"""Where one command's searches run, and for how long its workers live."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from derive.workers.pool import PRELOAD, Pool
from derive.workers.protocol import TIMEOUT, Progress, Remembering, Workers


@dataclass(slots=True)
class Run:
    jobs: int | None = None
    timeout: float = TIMEOUT
    scheduler: str | None = None  # the address of a Dask cluster
    progress: Progress | None = None
    keeps: bool = False  # its workers and their answers, until `close`
    _kept: dict[tuple[str, ...], Remembering] = field(default_factory=dict)

    def start(self, preload: Sequence[str]) -> Workers:
        if self.scheduler is None:
            return Pool(self.jobs, self.timeout, preload)
        from derive.workers.cluster import Cluster

        return Cluster(self.scheduler, self.jobs, self.timeout, preload)

    @contextmanager
    def workers(self, preload: tuple[str, ...] = PRELOAD) -> Iterator[Workers]:
        if self.keeps:
            if preload not in self._kept:
                self._kept[preload] = Remembering(self.start(preload), self.progress)
            self._kept[preload].next_run()
            yield self._kept[preload]
        else:
            with self.start(preload) as workers:
                yield Remembering(workers, self.progress) if self.progress else workers

    def close(self) -> None:
        while self._kept:
            self._kept.popitem()[1].close()
