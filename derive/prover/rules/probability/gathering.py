"""The other way round from expansion: bring a goal's means under one expectation, to compare them point by point."""

from __future__ import annotations

from derive.kernel import Fact, restate, same
from derive.prover.engine.algebra import expand, times
from derive.prover.engine.context import Context
from derive.prover.engine.equality import congruent
from derive.prover.engine.syntax import integrand, leaves, plain, replace
from derive.prover.procedures.means.evaluation import Evaluation, means_in, put
from derive.prover.procedures.means.totals import chained, dimensions, separated
from derive.prover.procedures.variables import index_for, outcome
from derive.terms.build import eq, integral, sum_
from derive.terms.term import Term, abstract, subterms


def _gathered(context: Context, leaf: Term) -> Fact | None:
    """A sum of means is the mean of a sum."""
    low, high, body = leaf.args
    if not means_in(leaf):
        return None
    x = outcome(context, mu := means_in(leaf)[0].args[0])
    i = index_for(context, x)
    parts = expand(body(i), leaves)
    if len(parts) != 1 or parts[0].core not in means_in(parts[0].core):
        return None
    term = times(parts[0].coefficient, integrand(parts[0].core)(x))
    fact = context.apply("integral_sum", mu, low, high, abstract(i, abstract(x, term)))
    if not fact or not same(fact.prop.args[1], leaf):
        return None
    whole = integral(mu, abstract(x, separated(sum_(low, high, abstract(i, term)), dimensions(context))))
    return restate(fact, eq(leaf, whole)) if same(whole, fact.prop.args[0]) else None


def _centred(context: Context, leaf: Term) -> Fact | None:
    """Expand the means inside a mean, as the E[X + Y] of Var(X + Y)."""
    whole = None
    for inner in means_in(leaf)[1:]:
        if not inner.loose and (fact := Evaluation().of(context, inner)):
            current = whole.prop.args[1] if whole else leaf
            step = congruent(fact, lambda z: replace(current, inner, z))  # noqa: B023
            whole = chained(whole, step) if whole else step
    return whole


def gathered(context: Context, goal: Term) -> tuple[list[Fact], Term]:
    """Equations for the goal's leaves, and what the goal becomes by them."""
    facts, simpler = [], goal
    found = context.open_leaves(goal)
    # Gathering is of use if some mean, or something that is sure, is about all the terms at once.
    wholes = [
        *(leaf for leaf in found if leaf.op != "sum" and means_in(leaf)),
        *(fact.prop for fact in context.stating("ae")),
    ]
    useful = any(part.op in ("sum", "maxof", "norm", "dot") for whole in wholes for part in subterms(whole))
    for leaf in found:
        if leaf.op == "sum" and not useful:
            continue
        way = _gathered if leaf.op == "sum" else _centred if means_in(leaf)[:1] == (leaf,) else None
        if way and (fact := context.credit("linearity", way(context, leaf))):
            facts.append(fact)
            simpler = put(simpler, leaf, plain(fact.prop.args[1]))
    return facts, simpler
