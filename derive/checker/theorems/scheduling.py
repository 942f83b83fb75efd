"""Judging theorems that use one another. Each waits for its lemmas in a thread of its own."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from concurrent.futures import Future
from pathlib import Path

from derive.authoring.outline import Outline
from derive.catalogue import folder, is_bundled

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

    def start(self, outline: Outline) -> Future[Judgement]:
        with self._lock:
            if outline not in self._started:
                self._started[outline] = Future()
                threading.Thread(target=self._run, args=(outline,), daemon=True).start()
            return self._started[outline]

    def __call__(self, outline: Outline) -> Judgement:
        return self.start(outline).result()

    def lemma(self, outline: Outline) -> Lemma:
        """A bundled theorem that is only used, and is not itself being checked, comes from the index."""
        with self._lock:
            if outline not in self._wanted and outline not in self._recalled:
                self._recalled[outline] = _recalled(outline)
        return self._recalled.get(outline) or self(outline).as_lemma

    def want(self, outlines: Iterable[Outline]) -> None:
        self._wanted = frozenset(outlines := list(outlines))
        for outline in outlines:
            self.start(outline)

    def _run(self, outline: Outline) -> None:
        try:
            self._started[outline].set_result(Judgement(outline, self._solver, self.lemma, self._audit))
        except RecursionError:
            self._started[outline].set_exception(outline.place.error("a formula is nested too deeply"))
        except BaseException as error:
            self._started[outline].set_exception(error)


def _recalled(outline: Outline) -> Lemma | None:
    if not is_bundled(outline.name) or Path(outline.place.path).parent != folder():
        return None
    from ..decide.theorem_index import recall

    if (entry := recall(outline.name)) is None or not entry.covers(outline.givens, outline.statement):
        return None
    outcome = Outcome(outline.title, None, "proved", [entry.proof], conditions=entry.conditions)
    outcome.fact = admitted(entry.proof)
    return Lemma(outline, entry.premises, outcome)
