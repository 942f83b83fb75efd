"""How hard a question is tried. Efforts are counts of work, so a verdict does not depend on the machine.

A search that succeeds is quick and one that fails is not. So prover and refuter take turns, each time with more effort.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

QUICK = 0.25  # an effort that settles nearly every step of a proof file


@dataclass(frozen=True, slots=True)
class Round:
    """Efforts. A search with none is left out."""

    prove: float = 0.0
    refute: float = 0.0
    theorems: float = 0.0  # a proof from the theorem that is named, or else from the bundled ones


@dataclass(frozen=True, slots=True)
class Schedule:
    rounds: tuple[Round, ...]
    # That the goal's terms are defined is part of what is claimed; or is assumed, as far as it cannot be proved with
    # the effort `aside`; or has been settled by the caller, who shares the conditions between the steps of a proof.
    definedness: Literal["claimed", "assumed", "settled"]
    aside: float = 0.0
    describes: bool = False  # a counterexample is made fit to show, which takes longer than finding it


THEOREMS = Round(theorems=1.0)
_CLAIM = (Round(0.1, 0.15), Round(0.6, 1.0), Round(2.0, 3.0))

CLAIM = Schedule((_CLAIM[0], THEOREMS, *_CLAIM[1:]), "claimed", describes=True)
# Arithmetic and a few plain values settle most claims about numbers alone.
CLAIM_IN_NUMBERS = Schedule((Round(0.03, 0.02), *CLAIM.rounds), "claimed", describes=True)
CLAIM_BY_THEOREM = Schedule((THEOREMS, *_CLAIM), "claimed", describes=True)
LARGE_CLAIM = Schedule(_CLAIM[:1], "claimed", describes=True)

STEP = Schedule((Round(QUICK, QUICK), THEOREMS, Round(prove=1.0)), "settled")
STEP_BY_THEOREM = Schedule((THEOREMS, Round(QUICK, QUICK), Round(prove=1.0)), "settled")
# For a bundled proof, on which the bundled theorems may rest, and for a condition of definedness.
STEP_ALONE = Schedule((Round(QUICK, QUICK), Round(prove=1.0)), "settled")
