"""Asking the prover. It is not trusted: its `Fact` is matched against the question here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from derive.terms.term import Term

if TYPE_CHECKING:
    from derive.kernel import Fact


@dataclass(frozen=True, slots=True)
class Proved:
    """A proof, as plain data."""

    hyps: frozenset[Term] = frozenset()  # the givens that it needs
    reason: str | None = None
    instead_of: str | None = None  # the reason that was given, if it was wrong
    axioms: frozenset[str] = frozenset()
    lemmas: frozenset[str] = frozenset()
    cited: frozenset[str] = frozenset()  # titles


def proof(goal: Term, givens: Sequence[Term], by: str | None, effort: float = 1.0) -> Proved | None:
    from derive import prover

    found = prover.prove(goal, givens, by, effort=effort)
    if found is None:
        return None

    def title(key: str) -> str:
        return prover.RULES[key].title if key in prover.RULES else key.replace("_", " ")

    return replace(
        checked(found.fact, goal, givens),
        reason=title(by if by is not None and by in found.rules else found.rules[0]),
        instead_of=None if by is None or by in found.rules else title(by),
    )


def checked(fact: Fact, goal: Term, givens: Sequence[Term]) -> Proved:
    from derive.kernel import Fact
    from derive.prover import title_of

    if type(fact) is not Fact or fact.prop != goal or not fact.hyps <= set(givens):
        raise AssertionError("the prover's answer is not a fact about this goal and these givens")
    return Proved(fact.hyps, axioms=fact.axioms, lemmas=fact.lemmas, cited=frozenset(map(title_of, fact.cited)))


def unmet(givens: Sequence[Term]) -> tuple[Term, ...]:
    """The premises of the applied theorems among the givens that the prover cannot show."""
    from derive.prover.premises import conclusions

    return tuple(conclusions(givens, 1.0)[1])
