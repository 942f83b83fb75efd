"""What a worker is asked about one link, and what it answers. A question says nothing of where the link stands."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from derive.reader.prose import Doubt, Weight
from derive.report import Counterexample, Formula, Premise, Repair

from ..decide.consistency import Hypotheses
from ..decide.schedules import Round
from .effort import THOROUGH

Shown = tuple[Formula, Formula | None, Formula | None, Formula | None]  # whole, left, sign, right


@dataclass(frozen=True, slots=True)
class Task:
    latex: str
    givens: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()  # those to do without, if the link cannot be read with them
    rounds: tuple[Round, ...] = THOROUGH.alone
    aside: float = THOROUGH.aside
    # "judge" it; only "prove" it; or "weigh" its counterexample: look for what may excuse it, and for a slip.
    aim: Literal["judge", "prove", "weigh"] = "judge"
    against: Weight = Weight.NONE  # a sign of a slip that is lighter than this would change nothing
    ranges: tuple[tuple[str, str], ...] = ()  # definitions, each with a condition on its argument or index


@dataclass(frozen=True, slots=True)
class Slip:
    weight: Weight = Weight.NONE
    repair: Repair | None = None  # only one that is proved


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Literal["true", "false", "open", "unread", "vacuous"]
    message: str | None = None
    shown: Shown | None = None
    by: str | None = None
    used: tuple[tuple[str, Formula | None], ...] = ()  # givens and definitions, by the text that stated them
    conditions: tuple[Formula, ...] = ()  # for its terms to be defined, and not proved
    cites: tuple[str, ...] = ()
    implied: tuple[str, ...] = ()  # the signs that follow from `conditions`, as givens for the rest of its chain
    counterexample: Counterexample | None = None
    undefined: tuple[tuple[str, Counterexample], ...] = ()
    notices: tuple[tuple[str, str], ...] = ()  # code and message
    doubts: tuple[Doubt, ...] = ()
    symbols: frozenset[str] = frozenset()  # the free ones, sizes and indices left out
    slip: Slip = field(default_factory=Slip)
    added: tuple[Premise, ...] = ()  # hypotheses that its proof uses, and that the text does not state
    guessed: tuple[str, ...] = ()
    hypotheses: Hypotheses | None = None  # of a proof; the judge has them examined
    is_modelled: bool = True  # if not, a term of theirs is not looked into, and values for it show nothing
    witnessed: bool = False
