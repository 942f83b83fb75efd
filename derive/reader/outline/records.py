"""A step with all that a referee would have in mind there. These are what the checker consumes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from ..prose.statements import Assertion, Doubt, Hypothesis
from ..prose.uses import as_premise, symbols
from ..source.pieces import Math


@dataclass(frozen=True, slots=True)
class Equation:
    """An earlier claim: one link, or the two ends of a chain."""

    latex: str
    line: int
    steps: tuple[int, ...]
    chain: int
    labels: tuple[str, ...] = ()
    is_cited: bool = False  # by the step in whose context it stands
    general: frozenset[str] = frozenset()  # the indices and arguments for every value of which it is claimed
    chance: str = ""  # the words, if any, by which it holds only with some probability, or on an event
    under: tuple[Hypothesis, ...] = ()  # it is in a context only while these hold
    particular: frozenset[str] = frozenset()  # the indices that stand for one value
    conditions: frozenset[str] = frozenset()  # what else was supposed, though it has none of its symbols
    ranges: tuple[str, ...] = ()  # and the conditions on the others
    limits: tuple[str, ...] = ()  # their whole ranges, which matter only where it is used past them


@dataclass(frozen=True, slots=True)
class Result:
    """A claim of another part, as a quantified fact: for all `general`, its givens imply its conclusion."""

    title: str  # "Lemma (Descent)", or "line 12"
    kind: str  # theorem, lemma and the like; "assumption"; or "equation"
    conclusion: str
    line: int
    path: str
    givens: tuple[Hypothesis, ...] = ()  # all that it was claimed under. They are owed where it is used
    definitions: tuple[Hypothesis, ...] = ()
    doubts: tuple[Doubt, ...] = ()  # what is unread of its hypotheses
    general: frozenset[str] = frozenset()
    labels: tuple[str, ...] = ()
    steps: tuple[int, ...] = ()  # if it is in this file, and comes before the step that has it
    chance: str = ""
    particular: frozenset[str] = frozenset()
    is_cited: bool = False


@dataclass(frozen=True, slots=True)
class Context:
    givens: tuple[Hypothesis, ...] = ()
    definitions: tuple[Hypothesis, ...] = ()
    distant: tuple[Hypothesis, ...] = ()  # those of the above that come from another part of the document
    equations: tuple[Equation, ...] = ()  # the cited ones first, and then the latest
    doubts: tuple[Doubt, ...] = ()  # only those that bear on the step
    accounted: frozenset[str] = frozenset()
    fixed: frozenset[str] = frozenset()
    tied: frozenset[str] = frozenset()  # the symbols of the link, and those that its hypotheses tie to them
    holding: frozenset[str] = frozenset()  # all the hypotheses in force, and the conditions in words
    results: tuple[Result, ...] = ()  # the cited ones first, and then those that are most like the step
    varying: frozenset[str] = frozenset()  # the constants that may change from line to line
    latent: tuple[Doubt, ...] = ()  # they change a kind, and though they do not bear on the step, may on a premise

    def against_proof(self, premises: Iterable[str] = (), *, is_euclidean: bool = True) -> Doubt | None:
        """A remark by which a symbol or a sign, of the step or of a premise, is not what a proof takes it for."""
        own = (x for x in self.doubts if x.changes_kind and (is_euclidean or not x.is_a_norm))
        read = [(symbols(each), as_premise(each)) for each in premises] if self.latent else []
        return next(chain(own, (x for x in self.latent for each in read if x.is_about(*each))), None)


@dataclass(frozen=True, slots=True)
class Step:
    assertion: Assertion
    context: Context
    part: int  # the section or theorem, as an index into `ScopeTracker.parts`
    chain: int
    is_definition: bool = False  # of a name that nothing has constrained
    redefines: Hypothesis | None = None
    place: Literal["text", "statement", "proof"] = "text"
    proves: tuple[Result, ...] = ()  # in a proof, the conclusions of its statement
    is_last_chain: bool = False  # of that proof
    expressions: tuple[Math, ...] = ()  # the latest formulas before it that claim nothing
