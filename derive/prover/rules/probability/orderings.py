"""Comparing norms of two orders, and the covariance of two things that rise together."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from derive.kernel import Fact, same
from derive.prover.engine.algebra import small_power
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.library import available
from derive.prover.engine.syntax import domain, leaves, plain, surface, unique
from derive.prover.procedures.variables import curve, outcome, sources
from derive.terms.build import ONE, integral
from derive.terms.definitions import space_of
from derive.terms.sorts import REAL, Fun
from derive.terms.term import App, Term, Var, abstract

from ..discrete.induction import recurrent
from .conjugates import norms_in
from .means import briefly, instead


def two_orders(context: Context, goal: Term) -> Batches:
    found = norms_in(goal) if goal.op == "le" and available("norms_in_order") else []
    if len(found) == 2 and domain(found[0][0]) == domain(found[1][0]):
        x = context.fresh(space_of(found[0][0].args[-1]))
        summed = found[0][0].op == "sum"
        (first, a), (second, b) = found[:: -1 if summed else 1]
        (f, p), (g, q) = first.args[-1](x).args, second.args[-1](x).args
        if same(f, g) and x not in p.free | q.free:
            name = "norms_in_order" if summed else "moments_in_order"
            yield [context.credit("hoelder", context.apply(name, *first.args[:-1], abstract(x, f), p, q, a, b))]
    elif len(found) == 1:
        yield from ([context.credit("hoelder", fact)] for fact in _against_order_one(context, goal, *found[0]))


def _against_order_one(context: Context, goal: Term, leaf: Term, share: Term) -> Iterator[Fact | None]:
    x = context.fresh(space_of(leaf.args[-1]))
    base, order = leaf.args[-1](x).args
    if x in order.free or len(others := [other for other in leaves(goal) if other != leaf]) != 1:
        return
    name = "norms_in_order" if leaf.op == "sum" else "moments_in_order"
    yield context.apply(name, *leaf.args[:-1], abstract(x, base), ONE, order, ONE, share)
    for power in (part for part in surface(goal) if part.op == "pow" and not leaves(part)):
        if others[0].op == leaf.op == "sum" and domain(others[0]) == domain(leaf):
            yield context.apply("power_mean", *others[0].args, abstract(x, base), order, share, power.args[1])


def _curves(term: Term, x: Var) -> list[Term]:
    """The unknown functions of a random variable in it."""
    found = (part for part in surface(term) if isinstance(part, App) and part.args[0].sort == Fun(REAL, REAL))
    return [part for part in found if x in part.free]


def _signed(context: Context, name: str, where: tuple[Term, ...], x: Var, u: Term, v: Term) -> Iterator[Fact | None]:
    return (context.apply(name, *where, abstract(x, u), abstract(x, other)) for other in (v, -v))


def association(context: Context, goal: Term) -> Batches:
    """Monotone functions of one variable are correlated, and so are monotone sequences."""
    if goal.op == "eq" or not available("similarly_ordered_sums") or not context.stating("forall"):
        return
    inner = context.without(association)
    for leaf in context.open_leaves(goal):
        if leaf.op == "integral" and leaf.args[1].args[0].op == "mul":
            x = outcome(context, leaf.args[0])
            halves = [_curves(half, x) for half in leaf.args[1](x).args]
            if any(halves) and len(inputs := unique(c.args[1] for half in halves for c in half)) == 1:
                u, v = (half[0] if half else inputs[0] for half in halves)
                fact = next(filter(None, _signed(inner, "similarly_ordered", leaf.args[:1], x, u, v)), None)
                if fact := context.credit("association", fact):
                    yield [fact, briefly(inner.add(fact), goal)]
    sums = [leaf for leaf in context.open_leaves(goal) if leaf.op == "sum"]
    for first, second in combinations(sums, 2) if len(sums) == 3 else ():
        i = context.fresh(space_of(first.args[2]))
        u, v = first.args[2](i), second.args[2](i)
        if isinstance(u, App) and isinstance(v, App) and any(same(other.args[2](i), u * v) for other in sums):
            steps = [(w, s) for w in (u, v) if w.args[0] in recurrent(context) for s in (1, -1)]
            rises = (
                context.arithmetic_only().apply("rising_sequence", *first.args[:2], abstract(i, s * w))
                for w, s in steps
            )
            found = _signed(inner.add(*rises), "similarly_ordered_sums", first.args[:2], i, u, v)
            yield [context.credit("association", next(filter(None, found), None))]


def recentred(context: Context, goal: Term) -> Batches:
    """The variance of f(X) is at most its mean square about f(E X)."""
    for leaf in context.open_leaves(goal) if goal.op == "le" else ():
        if leaf.op == "integral" and small_power(leaf.args[1].args[0]) == 2 and leaf in leaves(goal.args[0]):
            x = outcome(context, mu := leaf.args[0])
            gap = leaf.args[1](x).args[0]
            if gap.op != "sub" or gap.args[1].op != "integral" or len(found := sources(value := gap.args[0], x)) != 1:
                continue
            if (_curves(value, x) or value.op in ("max", "min", "abs")) and (
                f := curve(value, found[0], x)
            ) is not None:
                centre = plain(f(integral(mu, abstract(x, found[0]))))
                inner = context.without(recentred)
                bound = briefly(inner, leaf <= integral(mu, abstract(x, (value - centre) ** 2)))
                yield [context.credit("variance", bound), *instead(inner, goal, leaf, bound)]
