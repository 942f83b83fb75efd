"""Bounds on a mean, or on a product of means, that need no more than monotonicity."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace as changed

from derive.kernel import same
from derive.prover.engine.algebra import expand, times
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.equality import follows
from derive.prover.engine.library import instance
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import leaves, mentions, polarities
from derive.prover.engine.witnesses import witnesses
from derive.prover.procedures.comparison.relating import sign_of
from derive.prover.procedures.means.evaluation import means_in, put
from derive.prover.procedures.variables import outcome, stated
from derive.prover.tactics.substituting import instead
from derive.terms.build import conj, sum_
from derive.terms.functions import exp
from derive.terms.term import Term, Var, abstract


def _members(context: Context, best: Term) -> Iterator[Term]:
    if best.op == "maxof":
        yield best.args[0]
    elif best.op == "sup":
        yield from witnesses(context, best.args[0])[:1]


@move("expectation", "integral sup", "integral maxof", priority=2)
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


@move("expectation")
def capped_signs(context: Context, goal: Term) -> Batches:
    """A letter that bounds a non-negative mean is non-negative: so Var(X) <= v allows the root of v."""
    for fact in context.facts if not leaves(goal) and goal.op != "eq" else ():
        if fact.prop.op in ("le", "lt", "eq") and fact.prop.args[0].op in ("integral", "prob"):
            mean, cap = fact.prop.args
            if not leaves(cap) and not goal.free.isdisjoint(cap.free - mean.free):
                yield list(sign_of(context, mean))


@move("expectation", "prod", priority=4)
def factor_bounds(context: Context, goal: Term) -> Batches:
    """A product of means is at most the product of their stated bounds."""
    for leaf, sign in polarities(goal):
        if leaf.op == "prod" and sign < 0 and means_in(leaf):
            low, high, body = leaf.args
            scope = context.index(low, high)
            i = scope.x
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


@move("expectation", "max", "min", priority=1)
def both_sides(context: Context, goal: Term) -> Batches:
    """A mean is below a minimum if it is below each member, and likewise above a maximum."""
    for side, op in zip(goal.args, ("max", "min"), strict=True) if goal.op != "eq" and means_in(goal) else ():
        if side.op == op:
            yield [context.prove(conj(*(put(goal, side, member) for member in side.args)))]
