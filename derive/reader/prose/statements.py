"""What a sentence comes to. Formulas are still text, in the notation of claims."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Literal

from ..source.pieces import Link, Math
from ..source.text import Span

# How long something is meant. "text" is to the end of its part, but not within the theorems that stand in that part.
Reach = Literal["sentence", "paragraph", "text", "scope"]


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
    limits: tuple[str, ...] = ()  # of a given: the whole ranges, such as 1 ≤ i ≤ n, that were stated for its indices
    is_rule: bool = False  # an update such as x_{t+1} = x_t - g_t, which holds for every index
    is_claimed: bool = False  # asserted in words or in a tag, and not supposed
    is_provided: bool = False  # as after "there is a C such that", which in a theorem is to be proved
    is_uncued: bool = False  # said with no word such as "let" or "then", so it may be all that a theorem claims
    particular: frozenset[str] = frozenset()  # the indices that stand for one value


@dataclass(frozen=True, slots=True)
class Doubt:
    """An unread remark. It may restrict values, which holds back an error, or change a kind, which holds back a proof.

    A mere description does neither, and is not recorded.
    """

    reason: str
    weight: Weight  # against a counterexample
    symbols: frozenset[str] = frozenset()  # with none, it is about every step that has one of `uses`
    uses: frozenset[str] = frozenset()  # if any, it bears only on a step that uses its symbols so: see `uses.py`
    changes_kind: bool = False  # no proof counts on a step that it bears on
    settled_by: frozenset[str] = frozenset()  # a hypothesis with one of these words says what it may mean
    # For a chain's link to a number (or else its first), an only link, an equation or an inequality.
    only: Literal["", "first", "lone", "equation", "first equation", "bound"] = ""
    spelled: frozenset[str] = frozenset()  # if any, its symbols with their indices: a remark on x_0 is none on x_1
    describes: str = ""  # the name that these words describe; its definition settles it
    quote: str = ""  # the author's words
    formula: str = ""  # if any, the most that it can mean: a counterexample that meets this settles it
    line: int = 0
    reach: Reach = "scope"
    is_omission: bool = False  # it is no condition, only something known of a term that the reading leaves out
    is_citation: bool = False  # it ends once all that the sentence refers to is found
    is_condition: bool = False  # what is claimed while it is in force holds only under it
    denies: str = ""  # the stem of a property that its symbols no longer have, such as "convex"
    is_a_norm: bool = False  # it says only that the plain norm need not be Euclidean
    varies: bool = False  # its symbols are constants that may change from line to line
    is_lapsed: bool = False  # said in a theorem that has ended
    fades: bool = False  # said in passing, so it counts for less after its paragraph

    def of_kind(self, *used: str, about: frozenset[str] = frozenset()) -> Doubt:
        """As one that voids a proof where these symbols are so used."""
        return replace(self, symbols=about, uses=frozenset(used), changes_kind=True)

    def is_about(self, symbols: Set[str], used: Set[tuple[str, str]]) -> bool:
        """Whether it concerns a formula with these symbols and these uses of them."""
        about = self.symbols & symbols
        if "all" in self.uses:
            return about == self.symbols
        named = about if self.symbols else {""}
        return bool(named) and (not self.uses or any((use, x) in used for use in self.uses for x in named))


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
    is_concluded: bool = False  # it follows a word such as "then"
    labels: tuple[str, ...] = ()  # its own, or those of its whole display
    cites: tuple[str, ...] = ()  # what its reasons refer to: see `references.py`
    reasons: tuple[str, ...] = ()  # the author's words for why it holds
    chance: str = ""  # the words, if any, by which it holds only with some probability, or on an event
    is_certain: bool = False  # as after "almost surely"
    particular: frozenset[str] = frozenset()  # the indices for which it is not claimed at every value

    @property
    def opens(self) -> bool:
        return self.link is self.chain[0] and not self.continues


@dataclass(frozen=True, slots=True)
class Introduction:
    """A name that starts afresh. With a sign or an adjective alone it keeps its kind, and only its range is new."""

    name: str
    is_new: bool = True
    is_passing: bool = False  # after "if" or "for", which introduces it only in a theorem
    is_witness: bool = False  # said to exist once more, so nothing that was said with it is about this one
    is_reassigned: bool = False  # it keeps its kind, and nothing else
    at_once: bool = False  # as after "now let", it voids what its own paragraph has said too


@dataclass(slots=True)
class Passage:
    """A sentence, with the remarks that follow it. Its hypotheses hold for all of its claims."""

    new_paragraph: bool = False
    goes_on: bool = False  # it draws a consequence from the sentence before
    introduced: list[Introduction] = field(default_factory=list)
    mentioned: set[str] = field(default_factory=set)  # symbols
    fixed: set[str] = field(default_factory=set)  # letters that stand for one value, as after "let"
    general: set[str] = field(default_factory=set)  # and for every value, as after "for all"
    chosen: set[str] = field(default_factory=set)  # letters after "fix" or "for some", which may be indices
    singled: set[str] = field(default_factory=set)  # and those that can only be one index, as an argmin can
    witnesses: set[str] = field(default_factory=set)  # letters that are only said to exist
    constants: set[str] = field(default_factory=set)  # those, and others for which a lemma takes no other value
    arbitrary: set[str] = field(default_factory=set)  # names after "any" or "a", which drop an old definition
    standing: bool = False  # "throughout, ..."
    assumes: bool = False  # "we assume ...", which may be meant for the whole paper
    is_aside: bool = False  # in running text, its letters are for its own paragraph
    case: Literal["", "opens", "ends"] = ""
    absurd: Literal["", "opens", "ends"] = ""  # in a proof by contradiction
    alternative: str = ""  # the words, such as "under P", that set it apart from what holds "under Q"
    drops: bool = False  # as after "without this assumption", which ends what was last stipulated, even by "let"
    is_other_case: bool = False  # as after "otherwise", which ends what was last supposed
    supposes: bool = False  # it opens with "suppose" or "if", as a case does
    is_hypothetical: bool = False  # its condition does not reach the next sentence
    inducts: bool = False  # it speaks of an induction
    announces: bool = False  # a claim that the next sentences will prove, or a case that they will treat
    turns_to_a_proof: bool = False  # as "we now prove Theorem 2" does
    concludes: bool = False  # it claims something, in formulas or in words
    event: str = ""  # the words by which what follows holds only on an event
    names_event: Literal["", "itself", "complement"] = ""  # it turns to the event whose probability was last bounded
    leaves_event: bool = False  # as after "on the complement"
    expressions: tuple[Math, ...] = ()  # its formulas that claim nothing
    references: tuple[str, ...] = ()
    granted: tuple[str, ...] = ()  # the references whose hypotheses it takes over: "under Assumption 2"
    hypotheses: list[Hypothesis] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    assertions: list[Assertion] = field(default_factory=list)

    @property
    def has_claims(self) -> bool:
        return any(each.role != "hypothesis" for each in self.assertions)

    def extend(self, other: Passage) -> None:
        self.introduced += other.introduced
        self.hypotheses += other.hypotheses
        self.doubts += other.doubts
        self.assertions += other.assertions
