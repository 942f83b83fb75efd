"""The other way round from expansion: bring a goal's means under one expectation, to compare them point by point."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace as changed

from derive.kernel import Fact, restate, same
from derive.terms.build import between, eq, integral, sum_
from derive.terms.functions import exp
from derive.terms.sorts import INT
from derive.terms.term import Term, Var, abstract

from ...algebra import expand, times
from ...context import Context
from ...equality import congruent, follows
from ...library import instance
from ...linear import Batches
from ...relating import sign_of
from ...syntax import integrand, leaves, mentions, plain, polarities, replace
from ...variables import index_for, outcome, stated
from ...witnesses import witnesses
from .evaluation import Evaluation, means_in, put
from .means import instead, moments
from .totals import chained, dimensions, separated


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


def gathering(context: Context, goal: Term) -> Batches:
    found = context.open_leaves(goal)
    if not any(map(means_in, found)):
        return
    facts, simpler = [], goal
    for leaf in found:
        way = _gathered if leaf.op == "sum" else _centred if means_in(leaf)[:1] == (leaf,) else None
        if way and (fact := context.credit("linearity", way(context, leaf))):
            facts.append(fact)
            simpler = put(simpler, leaf, plain(fact.prop.args[1]))
    if facts and (proof := context.without(gathering, moments).prove(simpler)):
        yield [*facts, proof]


def _members(context: Context, best: Term) -> Iterator[Term]:
    if best.op == "maxof":
        yield best.args[0]
    elif best.op == "sup":
        yield from witnesses(context, best.args[0])[:1]


def one_member(context: Context, goal: Term) -> Batches:
    """The mean of a supremum is at least the mean of any one member."""
    for leaf, sign in polarities(goal) if len(leaves(goal)) == 1 else ():
        if leaf.op == "integral" and sign > 0 and isinstance(mu := leaf.args[0], Var):
            parts = expand(leaf.args[1](x := outcome(context, mu)), mentions([x]))
            for value in _members(context, parts[0].core) if len(parts) == 1 else ():
                member = abstract(x, times(parts[0].coefficient, parts[0].core.args[-1](value)))
                inner = changed(context, variables=(*context.variables, *(value.free - set(context.variables))))
                if bound := context.credit("monotonicity", inner.apply("integral_monotone", mu, member, leaf.args[1])):
                    yield [bound, *instead(inner.without(one_member), goal, leaf, bound)]


def capped_signs(context: Context, goal: Term) -> Batches:
    """A letter that bounds a non-negative mean is non-negative: so Var(X) <= v allows the root of v."""
    for fact in context.facts if not leaves(goal) and goal.op != "eq" else ():
        if fact.prop.op in ("le", "lt", "eq") and fact.prop.args[0].op in ("integral", "prob"):
            mean, cap = fact.prop.args
            if not leaves(cap) and not goal.free.isdisjoint(cap.free - mean.free):
                yield list(sign_of(context, mean))


def factor_bounds(context: Context, goal: Term) -> Batches:
    """A product of means is at most the product of their stated bounds."""
    for leaf, sign in polarities(goal):
        if leaf.op == "prod" and sign < 0 and means_in(leaf):
            low, high, body = leaf.args
            scope = context.fixing(INT, lambda i, low=low, high=high: between(low, i, high))  # type: ignore[misc]
            assert isinstance(i := scope.x, Var)
            for fact in stated(scope.context, lambda prop: prop.op == "le" and bool(leaves(prop.args[0])), body(i)):
                if same(fact.prop.args[0], body(i)):
                    cap = fact.prop.args[1]
                    bound = context.apply("prod_monotone", low, high, body, abstract(i, cap))
                    if bound and cap.op == "exp":
                        exponents = abstract(i, cap.args[0])
                        bound = follows(
                            leaf <= exp(sum_(low, high, exponents)), bound, instance("exp_sum", low, high, exponents)
                        )
                    yield [
                        context.credit("monotonicity", bound),
                        *instead(context.without(factor_bounds), goal, leaf, bound),
                    ]
