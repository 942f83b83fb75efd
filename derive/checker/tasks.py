"""What runs in a worker. The prover is not trusted: its `Fact` is matched against the question here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..report import Counterexample
from ..terms.build import FALSE
from ..terms.term import Term

QUICK = 0.25  # an effort that settles nearly every step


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
    from .. import prover
    from ..kernel import Fact

    found = prover.prove(goal, givens, by, effort=effort)
    if found is None:
        return None
    fact = found.fact
    if type(fact) is not Fact or fact.prop != goal or not fact.hyps <= set(givens):
        raise AssertionError("the prover's answer is not a fact about this goal and these givens")

    def title(key: str) -> str:
        return prover.RULES[key].title if key in prover.RULES else key.replace("_", " ")

    return Proved(
        frozenset(fact.hyps),
        title(by if by is not None and by in found.rules else found.rules[0]),
        None if by is None or by in found.rules else title(by),
        frozenset(fact.axioms),
        frozenset(fact.lemmas),
        frozenset(map(prover.title_of, fact.cited)),
    )


def proof_unless_false(goal: Term, givens: Sequence[Term], derived: Sequence[Term], by: str | None) -> Proved | None:
    """A failing search is slow and a plain counterexample is quick, so look for one before searching in earnest."""
    from ..refuter import refute

    if found := proof(goal, givens, by, QUICK):
        return found
    hypotheses = [given for given in givens if given not in derived]
    return None if refute(goal, hypotheses, effort=QUICK) else proof(goal, givens, by)


def unmet(givens: Sequence[Term]) -> tuple[Term, ...]:
    """The premises of the applied theorems among the givens that the prover cannot show."""
    from ..prover.premises import conclusions

    return tuple(conclusions(givens, 1.0)[1])


def counterexample(goal: Term, givens: Sequence[Term]) -> Counterexample | None:
    from ..refuter import refute

    witness = refute(goal, givens)
    return None if witness is None else witness.counterexample()


def undefined(goal: Term, givens: Sequence[Term]) -> Counterexample | None:
    from ..refuter import find_undefined

    witness = find_undefined(goal, givens)
    return None if witness is None else witness.counterexample()


def contradiction(givens: Sequence[Term]) -> Proved | None:
    """A model is usually quick to find, and a proof of falsehood slow to miss."""
    from ..refuter import find_model

    return None if find_model(givens) is not None else proof(FALSE, givens, None)
