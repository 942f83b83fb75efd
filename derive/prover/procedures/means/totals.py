"""Tidying the sums that expectations leave behind, so that they look like those of a claim."""

from __future__ import annotations

from derive.kernel import Fact, restate, same
from derive.prover.engine.algebra import Part, small_power, tidy, times, total
from derive.prover.engine.context import Context
from derive.prover.engine.equality import congruent, follows, transport
from derive.prover.engine.syntax import leaves, unique
from derive.terms.build import ONE, ZERO, eq, indicator, sum_
from derive.terms.definitions import dot, norm
from derive.terms.sorts import INT
from derive.terms.term import Term, Var, abstract, fresh, subterms

from ..variables import monomials


def chained(first: Fact, second: Fact | None) -> Fact:
    """From a = b and b = c, a = c."""
    return transport(second, lambda z: eq(first.prop.args[0], z), first) if second else first


def closed(context: Context, low: Term, high: Term, i: Var, value: Term) -> Fact | None:
    """Add up the terms that are constant, or that vanish at all indices but one."""
    parts = monomials(value, i)
    summed = sum_(low, high, abstract(i, value))
    if not parts:
        return follows(eq(summed, 0))
    for point in unique(side for part in parts for side in _points(part, i)):
        delta = indicator(eq(i, point))
        at = [part for part in parts if any(same(factor, delta) for factor in part.factors)]
        weights = []
        for part in at:
            k = next(k for k, factor in enumerate(part.factors) if same(factor, delta))
            weights.append(Part(part.coefficient, part.factors[:k] + part.factors[k + 1 :]).term)
        rest = total(part.term for part in parts if part not in at)
        arguments = low, high, abstract(i, rest), abstract(i, total(weights)), point
        if at and (fact := context.apply("sum_with_point", *arguments)):
            further = closed(context, low, high, i, rest)
            extra = fact.prop.args[1].args[1]
            return chained(fact, further and congruent(further, lambda z, extra=extra: z + extra))  # type: ignore[misc]
    if constant := [part.term for part in parts if not part.factors]:
        rest = total(part.term for part in parts if part.factors)
        fact = context.apply("sum_with_constant", low, high, abstract(i, rest), constant[0])
        if fact and rest == ZERO:
            return restate(fact, eq(summed, tidy(high - low + 1) * constant[0]))
        return fact
    return None


def _points(part: Part, i: Var) -> list[Term]:
    tests = [factor.args[0] for factor in part.factors if factor.op == "ite" and factor.args[0].op == "eq"]
    return [side for test in tests if i in test.args for side in test.args if i not in side.free]


def neat(term: Term) -> Term:
    """With like terms collected, unless that would cancel a divisor."""
    collected = tidy(term)
    return collected if same(collected, term) else term


def dimensions(context: Context) -> set[Term]:
    found = (part for prop in context.hyps for part in subterms(prop) if part.op in ("dot", "norm"))
    return {part.args[0] for part in found if not part.args[0].loose}


def separated(summed: Term, sizes: set[Term]) -> Term:
    """The same sum as a combination of sums of monomials, with those over coordinates as inner products."""
    low, high, body = summed.args
    i = fresh("i", INT, summed.free)
    parts = []
    for part in monomials(body(i), i):
        whole = sum_(low, high, abstract(i, part.core))
        if high in sizes and low == ONE and (vectors := _inner_product(high, i, part.core)) is not None:
            whole = vectors if same(vectors, whole) else whole
        parts.append(times(part.coefficient, whole))
    return total(parts)


def _inner_product(size: Term, k: Var, term: Term) -> Term | None:
    parts = monomials(term, k)
    if len(parts) != 1:
        return None
    scale, found = parts[0].coefficient, parts[0].factors
    if len(found) == 1 and found[0].op == "sum":
        low, high, body = found[0].args
        j = fresh("j", INT, term.free)
        inner = _inner_product(size, k, body(j))
        return None if inner is None else times(scale, sum_(low, high, abstract(j, inner)))
    found = found[0].args[:1] * 2 if len(found) == 1 and small_power(found[0]) == 2 else found
    if len(found) != 2 or any(leaves(factor) for factor in found):
        return None
    u, v = (abstract(k, factor) for factor in found)
    return times(scale, norm(size, u) ** 2 if u == v else dot(size, u, v))
