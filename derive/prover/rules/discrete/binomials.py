"""The binomial theorem with its moments, and the usual bounds on factorials and binomial coefficients."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from derive.kernel import Fact, polynomial, same
from derive.prover.engine.algebra import expand, tidy, total
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.library import instance
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import mentions, plain, surface, unique
from derive.prover.engine.uses import applications
from derive.terms.build import ONE, ZERO, mul
from derive.terms.definitions import binomial
from derive.terms.functions import exp
from derive.terms.sorts import INT
from derive.terms.term import Term, Var, abstract

from .lowering import at, folded, is_whole_power, offset
from .rewriting import committed, directly, strategy, termwise


def _generic(n: Term, k: Var, x: Term, y: Term, g: Term) -> Term:
    return abstract(k, g * binomial(n, k) * x**k * y ** (n - k))


def _recognised(body: Term, n: Term, k: Var) -> tuple[Term, Term, Term] | None:
    """x, y and a polynomial g for which the body is g(k) C(n, k) x^k y^(n - k)."""
    found: dict[tuple[Term, Term], list[Term]] = {}
    for part in expand(body, mentions([k]), deep=True):
        xs: list[Term] = []
        ys: list[Term] = []
        g = [part.coefficient]
        coefficients = [factor for factor in part.factors if same(factor, binomial(n, k))]
        for factor in (factor for factor in part.factors if factor not in coefficients):
            power = factor.args[1] if factor.op == "div" else factor
            if factor == k:
                g.append(k)
            elif is_whole_power(power) and k not in power.args[0].free:
                base = power.args[0] if power is factor else 1 / power.args[0]
                if not (same(power.args[1], k) or same(power.args[1], n - k)):
                    return None
                (xs if same(power.args[1], k) else ys).append(base)
            elif factor.op == "exp" and same(factor.args[0], k * (rate := at(factor.args[0], k, ONE))):
                xs.append(exp(rate))
            else:
                return None
        if len(coefficients) != 1:
            return None
        found.setdefault((plain(mul(*xs)), plain(mul(*ys))), []).append(mul(*g))
    return next(((x, y, tidy(total(g))) for (x, y), g in found.items()), None) if len(found) == 1 else None


def _moments(n: Term, k: Var, x: Term, y: Term, g: Term) -> Iterator[Fact]:
    """Take the degree of g down one at a time, by k C(n, k) = n C(n - 1, k - 1)."""
    while polynomial(g):
        yield instance("binomial_theorem", n, x, y)
        yield from (instance("pow_of_one", x + y, n), instance("pow_add", x + y, folded(n - 1), 1))
        quotient = tidy((g - at(g, k, ZERO)) / k)
        yield instance("binomial_moment", n, x, y, abstract(k, quotient))
        n, g = folded(n - 1), tidy(at(quotient, k, k + 1))


@move("binomial", "sum binomial", priority=1)
@strategy
def binomial_theorem(context: Context, goal: Term) -> Batches:
    k = context.fresh(INT)
    for leaf in context.open_leaves(goal):
        if leaf.op != "sum" or offset(leaf.args[0], ZERO) not in (0, 1):
            continue
        low, high, body = leaf.args
        tops = unique(factor.args[0] for factor in surface(plain(body(k))) if factor.op == "binomial")
        if len(tops) != 1 or k in (n := tops[0]).free or not (found := _recognised(plain(body(k)), n, k)):
            continue
        x, y, g = found
        inner = committed(context)
        if not (equal := termwise(inner, leaf, _generic(n, k, x, y, g))):
            continue
        facts = [equal, *_moments(n, k, x, y, g)]
        if not same(low, ZERO):
            facts += [instance("sum_first", 0, high, _generic(n, k, x, y, g)), instance("binomial_range", n, 0)]
        if not same(high, n):
            facts += filter(None, [inner.for_signs().apply("sum_prefix", 0, high, n, _generic(n, k, x, y, g))])
        credited = [context.credit("binomial", fact) for fact in facts]
        yield [directly(context.add(*credited), goal)]
        yield credited


@move("binomial", "factorial", "binomial")
@strategy
def estimates(context: Context, goal: Term) -> Batches:
    """The textbook bounds on n! and C(n, k), where the goal compares one with a power."""
    parts = surface(goal)
    if goal.op == "eq" or not any(part.op in ("pow", "exp", "log") for part in parts):
        return
    for part in parts:
        for x, y in product(parts, repeat=2) if part.op == "binomial" else ():
            top, chosen = part.args
            if x.op == y.op == "pow" and same(x.args[1], chosen) and same(y.args[1], top - chosen):
                one = context.arithmetic_only().apply("binomial_term", top, chosen, x.args[0], y.args[0])
                yield [context.credit("binomial", one), instance("pow_of_one", x.args[0] + y.args[0], top)]
        if lemmas := list(applications("forward", "estimates", part)):
            bounds = [context.credit("binomial", context.arithmetic_only().apply(*lemma)) for lemma in lemmas]
            arguments = lemmas[0][1:]
            signs = [instance("factorial_positive", arguments[-1])]
            signs += [instance("binomial_range", *arguments)] if part.op == "binomial" else []
            for some in [bounds] + [[bound] for bound in bounds]:
                yield [directly(context.add(*some, *signs), goal)]
            yield [*bounds, *signs] if part.op == "factorial" else []
