"""How hard a link is tried. Efforts are counts of work, so a verdict does not depend on the machine.

A search that succeeds is quick and one that fails is not, and half the links of a real text are no identities. So the
rounds go from a glance upwards, and only a short document gets the last of them.
"""

from __future__ import annotations

from dataclasses import dataclass

Round = tuple[float, float]  # the effort of the prover, and then of the refuter
SHORT = 12  # links to check
GLANCE: Round = (0.01, 0.03)


@dataclass(frozen=True, slots=True)
class Effort:
    alone: tuple[Round, ...]  # from the hypotheses
    in_sequence: tuple[Round, ...]  # and from earlier lines
    premises: int  # how many of those
    aside: float  # for each condition of definedness, and each small edit

    @property
    def refuting(self) -> tuple[Round, ...]:
        return tuple((0.0, effort) for _, effort in self.alone if effort)


BRISK = Effort(((0.1, 0.05),), ((0.04, 0.0),), 4, 0.05)
THOROUGH = Effort((GLANCE, (0.1, 0.15), (1.0, 0.7)), (GLANCE, (0.4, 0.0)), 6, 0.2)
IN_EARNEST = Effort((*THOROUGH.alone, (0.0, 3.0), (2.0, 0.0)), THOROUGH.in_sequence, 6, 0.2)  # for a `derive: claim`
