"""Side conditions on measures: mass 1, absolute continuity, finite divergence."""

from __future__ import annotations

from derive.kernel import Fact, same
from derive.terms.definitions import unfold
from derive.terms.term import Term

from ..engine.context import Context
from ..engine.equality import follows

# For each constructor of measures, the lemma that takes its arguments and says that it is a law.
MASS = {
    "product": "product_mass",
    "weight": "weight_mass",
    "image": "image_mass",
    "rademacher": "rademacher_mass",
    "bernoulli": "bernoulli_mass",
    "normal": "normal_mass",
}


def probability(context: Context, goal: Term) -> Fact | None:
    (mu,) = goal.args
    return context.apply(MASS[mu.op], *mu.args) if mu.op in MASS else None


def absolutely_continuous(context: Context, goal: Term) -> Fact | None:
    return context.prove(unfold(goal))


def finite_divergence(context: Context, goal: Term) -> Fact | None:
    q, p = goal.args
    if not same(q, p):
        return context.prove(unfold(goal))
    fact = context.apply("kl_self_finite", p)
    return fact and follows(goal, fact)
