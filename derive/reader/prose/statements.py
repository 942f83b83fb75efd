"""What a sentence comes to. Formulas are still text, in the notation of claims."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

from ..source.pieces import Link
from ..source.text import Span

Reach = Literal["sentence", "paragraph", "scope"]


class Weight(IntEnum):
    """How much a doubt, or a sign of a slip, counts. A false link is an error if no doubt outweighs the signs."""

    NONE = 0
    SLIGHT = 1
    FAIR = 2
    STRONG = 3
    DECISIVE = 4  # doubts only


@dataclass(frozen=True, slots=True)
class Hypothesis:
    text: str
    span: Span
    names: frozenset[str] = frozenset()  # what it is about
    kind: Literal["given", "definition", "declaration"] = "given"  # a declaration says only what sort of thing
    reach: Reach = "scope"
    stands_for: str = ""  # the definition of which it is the part that can be read
    explicit: bool = False  # from a `derive: given` or from --given
    ranges: tuple[str, ...] = ()  # of a definition: the conditions beside it on its arguments and indices


@dataclass(frozen=True, slots=True)
class Doubt:
    """Something unread, which may rule out a counterexample."""

    reason: str
    weight: Weight
    symbols: frozenset[str] = frozenset()  # with none, it bears on every step that `about` matches
    about: str = ""  # a regular expression for a step with its hypotheses
    unless: str = ""  # one for a hypothesis that settles it
    # For a first link (or one that ends in a number), an only link, or an equation.
    only: Literal["", "first", "lone", "equation"] = ""
    # If set, a regular expression for the steps whose proof it voids: those that take a symbol for what it may not be.
    voids: str = ""
    describes: str = ""  # the name that these words describe; its definition settles it


@dataclass(frozen=True, slots=True)
class Assertion:
    """A link, and the part that it plays."""

    link: Link
    latex: str
    role: Literal["claim", "reason", "converse", "hypothesis", "ignored"]
    chain: tuple[Link, ...]
    display: bool
    doubts: tuple[Doubt, ...] = ()
    given: tuple[Hypothesis, ...] = ()  # for this link alone
    continues: bool = False  # its chain goes on from the display before
    forced: bool = False  # a `derive: claim`
    local: bool = False  # part of an implication, and so of no use after its sentence
    system: Span | None = None  # its display, if the sentence calls the rows equations, each a demand of its own
    quantified: frozenset[str] = frozenset()  # the letters after a "for all" in its formula
    defines: Hypothesis | None = None  # `x = ...` with no word to say whether it defines x or claims something of it

    @property
    def opens(self) -> bool:
        return self.link is self.chain[0] and not self.continues


@dataclass(slots=True)
class Passage:
    """A sentence, with the remarks that follow it. Its hypotheses hold for all of its claims."""

    new_paragraph: bool = False
    goes_on: bool = False  # it draws a consequence from the sentence before
    introduced: set[str] = field(default_factory=set)  # names that start afresh
    mentioned: set[str] = field(default_factory=set)  # symbols
    fixed: set[str] = field(default_factory=set)  # letters that stand for one value, as after "let"
    general: set[str] = field(default_factory=set)  # and for every value, as after "for all"
    arbitrary: set[str] = field(default_factory=set)  # names after "any" or "a", which drop an old definition
    standing: bool = False  # "throughout, ..."
    hypotheses: list[Hypothesis] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    passing_doubts: list[Doubt] = field(default_factory=list)  # for the rest of the paragraph
    assertions: list[Assertion] = field(default_factory=list)
