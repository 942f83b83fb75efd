"""Where facts leave one process and enter another, and where a theorem is accepted. This file is trusted.

A `Fact` cannot be pickled. So a worker returns its sequent (`checked`), and the process that joins the steps takes
that for a fact again (`admitted`). A theorem is proved only if the fact made from those `establishes` it.

    >>> from derive.terms.sorts import PROP
    >>> from derive.terms.term import Var
    >>> p = Var("p", PROP)
    >>> admitted(checked(assume(p), p, [p]))
    p |- p
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from derive.kernel import Fact, assume, cite, conjoin, modus_ponens, separate
from derive.terms.build import TRUE
from derive.terms.sorts import Sort, Space
from derive.terms.term import Op, Term

_ADMITTED = "proved in another process"


@dataclass(frozen=True, slots=True)
class Proved:
    """The sequent `hyps |- prop`, and how it was proved."""

    prop: Term
    hyps: frozenset[Term] = frozenset()
    reason: str | None = None
    instead_of: str | None = None  # the reason that was given, if it was wrong
    axioms: frozenset[str] = frozenset()
    lemmas: frozenset[str] = frozenset()
    cited: frozenset[str] = frozenset()  # titles
    spaces: tuple[tuple[Space, Sort], ...] = ()  # at which the theorem after by= is among the hypotheses


def checked(fact: Fact, goal: Term, givens: Iterable[Term]) -> Proved:
    """The prover is not trusted, so its answer is matched against the question."""
    from derive.prover import title_of

    if not _is_of(fact, goal, givens):
        raise AssertionError("the prover's answer is not a fact about this goal and these givens")
    return Proved(goal, fact.hyps, None, None, fact.axioms, fact.lemmas, frozenset(map(title_of, fact.cited)))


def admitted(proof: Proved) -> Fact:
    """A sequent that a worker has proved, in this run or when the index of bundled theorems was written."""
    fact = on_trust(_ADMITTED, proof.prop, proof.hyps)
    for title in proof.cited:
        fact = separate(conjoin(fact, cite(title, TRUE)))[0]
    return fact


def on_trust(name: str, prop: Term, hypotheses: Collection[Term]) -> Fact:
    """`hypotheses |- prop`. Whatever is inferred from it lists `name` under `cited`."""
    for hypothesis in hypotheses:
        prop = Op("implies", (hypothesis, prop))
    fact = cite(name, prop)
    for _ in hypotheses:
        fact = modus_ponens(fact, assume(fact.prop.args[0]))
    return fact


def establishes(fact: Fact | None, statement: Term, hypotheses: Iterable[Term], citations: Iterable[str]) -> bool:
    """Whether the fact is of this statement, and rests on nothing that the report does not show."""
    return fact is not None and _is_of(fact, statement, hypotheses) and fact.cited <= {_ADMITTED, *citations}


def _is_of(fact: Fact, prop: Term, hypotheses: Iterable[Term]) -> bool:
    return type(fact) is Fact and fact.prop == prop and fact.hyps <= set(hypotheses)
