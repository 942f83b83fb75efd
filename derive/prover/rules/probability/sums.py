"""Named inequalities for sums of independent signs or trials."""

from __future__ import annotations

from functools import partial

from derive.kernel import Fact, same, separate
from derive.prover.engine.algebra import expand, small_power, tidy, times, total
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import leaves, likely_sign, mentions, polarities
from derive.prover.procedures.means.evaluation import value_of
from derive.prover.procedures.variables import Family, families, index_for, outcome, stated
from derive.prover.tactics.substituting import instead
from derive.prover.tactics.tails import bounding, by_cases
from derive.terms.build import eq, integral, sum_
from derive.terms.sorts import INT
from derive.terms.term import Term, Var, abstract, lam

from .deviations import has_exponential


def _weights(family: Family, term: Term, x: Var, i: Var) -> Term | None:
    """The a of the sum of a_i X_i."""
    parts = expand(term, mentions([x]))
    if len(parts) != 1 or (summed := parts[0].core).op != "sum" or family.curves(summed, x, i) is None:
        return None
    inner = expand(summed.args[2](i), mentions([x]))
    linear = len(inner) == 1 and same(inner[0].core, family.members(i, x))
    return abstract(i, times(parts[0].coefficient, inner[0].coefficient)) if linear else None


@move("khintchine", "integral")
def khintchine(context: Context, goal: Term) -> Batches:
    for leaf, sign in polarities(goal):
        for family in families(context, leaf.args[0]) if leaf.op == "integral" else ():
            body = leaf.args[1](x := outcome(context, leaf.args[0]))
            if not ((body.op == "abs" and sign > 0) or (small_power(body) == 4 and sign < 0)):
                continue
            if (weights := _weights(family, body.args[0], x, index_for(context, x))) is not None:
                fact = context.apply("khintchine", leaf.args[0], family.count, family.members, weights)
                if bound := context.credit("khintchine", fact and separate(fact)[sign > 0]):
                    yield [bound]
                    yield instead(context.without(khintchine), goal, leaf, bound)


def _expected(context: Context, mu: Term, family: Family) -> tuple[Term, Fact | None]:
    """The mean of the sum, by the name that a hypothesis gives it if one does."""
    mean = sum_(1, family.count, lam("i", INT, lambda i: integral(mu, family.members(i))))
    for fact in stated(context, lambda prop: prop.op == "eq" and any(isinstance(a, Var) for a in prop.args), mean):
        name, value = fact.prop.args[:: 1 if isinstance(fact.prop.args[0], Var) else -1]
        if leaves(value) and (equal := context.side(eq(mean, name))):
            return name, equal
    return value_of(context, mean)


@move("relative_chernoff", "prob")
def multiplicative(context: Context, goal: Term) -> Batches:
    """A count of trials is rarely far from its mean, relative to that mean."""
    if (
        any(leaf.op == "prob" for leaf in leaves(goal))
        and context.stating("mutually_independent")
        and has_exponential(goal)
    ):
        for part in (0, 1):
            yield from bounding(context, goal, "relative_chernoff", by_cases(partial(_relative, part)))


def _relative(part: int, context: Context, mu: Term, x: Var, event: Term) -> Fact | None:
    parts = expand(event.args[1] - event.args[0], mentions([x]))
    random = [other for other in parts if other.factors]
    for family in families(context, mu) if len(random) == 1 else ():
        if not same(random[0].core, sum_(1, family.count, lam("i", INT, lambda i, f=family.members: f(i, x)))):  # type: ignore[misc]
            continue
        level = -total(other.term for other in parts if not other.factors) / random[0].coefficient
        (mean, equal), sign = _expected(context, mu, family), likely_sign(random[0].coefficient)
        share = tidy(sign * (value_of(context, level)[0] / tidy(mean) - 1))
        if not share.free.isdisjoint(mean.free):
            continue
        arguments = mu, abstract(x, event), family.count, family.members, mean, share
        fact = context.add(equal, value_of(context, level)[1]).apply(
            "chernoff_above" if sign > 0 else "chernoff_below", *arguments
        )
        return separate(fact)[1 - part] if fact and sign > 0 else fact
    return None
