"""What a worker is asked about one link, and what it answers. A question says nothing of where the link stands."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from derive.reader.prose import Doubt
from derive.report import Counterexample, Formula, Premise, Repair

from ..decide.consistency import Hypotheses
from ..decide.schedules import Round
from .effort import THOROUGH
from .policy import Sign

Shown = tuple[Formula, Formula | None, Formula | None, Formula | None]  # whole, left, sign, right


@dataclass(frozen=True, slots=True)
class Lemma:
    """A claim of another part, with its own hypotheses."""

    conclusion: str
    givens: tuple[str, ...]
    definitions: tuple[str, ...]
    general: frozenset[str]  # the symbols for every value of which it is claimed
    waived: tuple[str, ...] = ()  # givens to do without, so as to find which one a step lacks


@dataclass(frozen=True, slots=True)
class Task:
    latex: str
    givens: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()  # the givens that are earlier results, which the link can be read without
    rounds: tuple[Round, ...] = THOROUGH.alone
    aside: float = THOROUGH.aside
    # "judge" it; only "prove" it; "weigh" its counterexample: look for what may excuse it, and for a slip; or, if it is
    # contingent, "suspect" it: look for a slip first.
    aim: Literal["judge", "prove", "weigh", "suspect"] = "judge"
    doubts: tuple[Doubt, ...] = ()  # their weights and symbols: a sign of a slip that they outweigh is not looked for
    ranges: tuple[tuple[str, str], ...] = ()  # definitions, each with a condition on its argument or index
    limits: tuple[tuple[str, str], ...] = ()  # givens, each with the range that the author gave its index
    cited: tuple[str, ...] = ()  # the optional ones that the link names as its reason
    binding: tuple[str, ...] = ()  # and those that can only be conditions, which a counterexample should meet
    lemmas: tuple[Lemma, ...] = ()  # their conclusions are among the optional ones
    strangers: frozenset[str] = frozenset()  # its symbols that the document has nowhere else
    remote: tuple[str, ...] = ()  # the givens and definitions that the first attempt leaves out
    is_sparing: bool = False  # hypotheses that are hard to meet are met only if the answer would be an error

    @property
    def without_results(self) -> Task:
        """With only what a counterexample must meet. What is unclear in an earlier result is no doubt about it."""
        results = set(self.optional) - set(self.binding)
        return replace(self, givens=tuple(each for each in self.givens if each not in results), lemmas=())


@dataclass(frozen=True, slots=True)
class Outcome:
    # One that is contingent has a counterexample without the hypotheses that are hard to meet.
    status: Literal["true", "false", "contingent", "open", "unread", "vacuous"]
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
    escaped: frozenset[str] = frozenset()  # the letters that are free on one side and bound on the other
    doubts: tuple[Doubt, ...] = ()
    symbols: frozenset[str] = frozenset()  # the free ones, sizes and indices left out
    written_out: tuple[str, ...] = ()  # the definitions that were substituted
    idle: frozenset[str] = frozenset()  # the symbols that cancel, and that nothing ties to those that remain
    has_atoms: bool = False  # on one side only
    signs: tuple[Sign, ...] = ()
    repair: Repair | None = None  # only one that is proved
    added: tuple[Premise, ...] = ()  # hypotheses that its proof uses, and that the text does not state
    guessed: tuple[str, ...] = ()
    hypotheses: Hypotheses | None = None  # of a proof; the judge has them examined
    is_euclidean: bool = True  # its proof speaks of the Euclidean norm, or of a norm of matrices
    is_modelled: bool = True  # if not, a term of theirs is not looked into, and values for it show nothing
    witnessed: bool = False
    is_misread: bool = False  # it is vacuous by one hypothesis alone, as when a line is read past its range


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """Of a link that stays open."""

    needs: tuple[str, ...] = ()
    residue: Formula | None = None
    counterexample: Counterexample | None = None
