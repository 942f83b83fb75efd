"""`python -m derive.checker` checks every bundled theorem, and writes the index of those that are proved."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from derive.authoring.loading import load
from derive.authoring.outline import Outline
from derive.authoring.theorem import Theorem
from derive.catalogue import bundled
from derive.workers.pool import Pool
from derive.writing import write_whole

from .decide import theorem_index
from .theorems.judge import Judgement
from .theorems.reporting import theorem_report
from .theorems.scheduling import Judge
from .theorems.solver import Solver


def judgements(timeout: float = 600.0) -> list[Judgement]:
    """Of every bundled theorem. None is taken from the index."""
    known: dict[Theorem, Outline] = {}
    outlines = [theorem.outline(known) for name in bundled() for theorem in load(name)[0].theorems]
    with Pool(timeout=timeout) as pool:
        return list(Judge(Solver(pool)).each(outlines))


def entries(found: Iterable[Judgement]) -> list[theorem_index.Entry]:
    proved = ((j, theorem_report(j)) for j in found if j.outcome.verdict == "proved" and not j.outcome.citations)
    return [
        theorem_index.Entry(
            j.outline.name, r.name, j.as_lemma.premises, j.outline.statement, j.outcome.conditions, r.axioms, r.lemmas
        )
        for j, r in proved
    ]


def main() -> int:
    proved = entries(found := judgements())
    write_whole(theorem_index.path().parent, {theorem_index.path().name: theorem_index.written(proved).encode()})
    for name in sorted({judgement.outline.name for judgement in found} - {entry.name for entry in proved}):
        print(f"{name} is not proved outright", file=sys.stderr)
    print(f"{len(proved)} of {len(found)} theorems in {theorem_index.path()}")
    return int(len(proved) < len(found))


if __name__ == "__main__":
    sys.exit(main())
