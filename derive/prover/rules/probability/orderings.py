"""The covariance of two things that rise together, and the variance of a function of a variable."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from derive.kernel import Fact, same
from derive.prover.engine.algebra import small_power
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.library import available
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import leaves, plain, surface, unique
from derive.prover.procedures.variables import curve, outcome, sources
from derive.prover.tactics.substituting import briefly, instead
from derive.terms.build import integral
from derive.terms.definitions import space_of
from derive.terms.sorts import REAL, Fun
from derive.terms.term import App, Term, Var, abstract

from ..discrete.induction import recurrent


def _curves(term: Term, x: Var) -> list[Term]:
    """The unknown functions of a random variable in it."""
    found = (part for part in surface(term) if isinstance(part, App) and part.args[0].sort == Fun(REAL, REAL))
    return [part for part in found if x in part.free]


def _signed(context: Context, name: str, where: tuple[Term, ...], x: Var, u: Term, v: Term) -> Iterator[Fact | None]:
    return (context.apply(name, *where, abstract(x, u), abstract(x, other)) for other in (v, -v))


@move("association", "integral", "sum", priority=1)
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


@move("association", "integral")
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
