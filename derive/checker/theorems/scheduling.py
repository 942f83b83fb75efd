"""Judging theorems that use one another. A lemma is judged by the first thread that needs it, and others wait."""

from __future__ import annotations

import threading
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from pathlib import Path

from derive.authoring.outline import Outline
from derive.catalogue import folder, is_bundled
from derive.workers.protocol import waiting_threads

from ..decide.sequents import admitted
from .judge import Judgement, Lemma, Outcome
from .solver import Solver


class Judge:
    """Judges each outline once, however many theorems use it. With `audit`, what is proved is refuted too."""

    def __init__(self, solver: Solver, audit: bool = False) -> None:
        self._solver, self._audit = solver, audit
        self._started: dict[Outline, Future[Judgement]] = {}
        self._wanted: frozenset[Outline] = frozenset()
        self._recalled: dict[Outline, Lemma | None] = {}
        self._lock = threading.Lock()

    def each(self, outlines: Sequence[Outline]) -> Generator[Judgement, None, None]:
        """In order. Many are under way at once, so that the workers always have a question."""
        self._wanted = frozenset(outlines)
        with waiting_threads(16 * self._solver.jobs) as threads:
            yield from threads.map(self, outlines)

    def __call__(self, outline: Outline) -> Judgement:
        future: Future[Judgement] = Future()
        with self._lock:
            started = self._started.setdefault(outline, future)
        if started is future:
            try:
                future.set_result(Judgement(outline, self._solver, self.lemma, self._audit))
            except RecursionError:
                future.set_exception(outline.place.error("a formula is nested too deeply"))
            except BaseException as error:
                future.set_exception(error)
        return started.result()

    def lemma(self, outline: Outline) -> Lemma:
        """A bundled theorem that is only used, and is not itself being checked, comes from the index."""
        with self._lock:
            if outline not in self._wanted and outline not in self._recalled:
                self._recalled[outline] = _recalled(outline)
        return self._recalled.get(outline) or self(outline).as_lemma


def _recalled(outline: Outline) -> Lemma | None:
    if not is_bundled(outline.name) or Path(outline.place.path).parent != folder():
        return None
    from ..decide.theorem_index import recall

    if (entry := recall(outline.name)) is None or not entry.covers(outline.givens, outline.statement):
        return None
    outcome = Outcome(outline.title, None, "proved", [entry.proof], conditions=entry.conditions)
    outcome.fact = admitted(entry.proof)
    return Lemma(outline, entry.premises, outcome)
