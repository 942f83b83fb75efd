"""Showing that a function is Lipschitz, and recognising a fact that says so."""

from __future__ import annotations

from derive.kernel import Fact
from derive.terms.definitions import unfold
from derive.terms.sorts import REAL
from derive.terms.term import Term, Var, abstract

from ..engine.context import Context
from ..engine.instantiation import patterns
from ..engine.syntax import replace, surface


def lipschitz_fact(context: Context, goal: Term) -> Fact | None:
    constant, f = goal.args
    x = context.fresh(REAL)
    y = Var(f"{x.name}'", REAL)
    # A factor such as a label comes off first, which keeps the rest linear for z3.
    for product in (term for term in surface(f(x)) if term.op == "mul" and x in term.args):
        factor, outer = product.args[product.args[0] == x], replace(f(x), product, y)
        free_of_x = x not in factor.free | outer.free
        if free_of_x and (fact := context.apply("lipschitz_scaled", constant, abstract(y, outer), factor)):
            return fact
    return context.prove(unfold(goal))


def is_lipschitz_bound(prop: Term) -> bool:
    """Whether it reads |a - b| <= ... |x - y| ..., or the same with a norm."""
    if prop.op != "le" or prop.args[0].op != "abs" or prop.args[0].args[0].op != "sub":
        return False
    return any(term.op in ("abs", "norm") for term in surface(prop.args[1]))


def states_lipschitz(fact: Fact) -> bool:
    return any(is_lipschitz_bound(pattern.conclusion) for pattern in patterns(fact))
