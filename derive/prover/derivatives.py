"""Differentiation, by the kernel's rules."""

from __future__ import annotations

from derive.kernel import Fact, exhibit, restate
from derive.terms.build import ONE, eq, has_deriv
from derive.terms.definitions import unfold
from derive.terms.functions import FUNCTIONS
from derive.terms.sorts import REAL
from derive.terms.term import Num, Term, Var, abstract

from .algebra import small_power
from .context import Context
from .equality import transport
from .library import infer, instance
from .syntax import plain


def differentiate(context: Context, f: Term, point: Term) -> Fact | None:
    """`has_deriv(f, point, s)` for some slope s."""
    x = Var(f"{context.fresh(REAL).name}'", REAL)
    return _derivative(context, plain(f(x)), x, point)


def _derivative(context: Context, term: Term, x: Var, point: Term) -> Fact | None:
    fact = _by_rule(context, term, x, point)
    return fact and restate(fact, has_deriv(abstract(x, term), point, fact.prop.args[2]))


def _by_rule(context: Context, term: Term, x: Var, point: Term) -> Fact | None:
    def both(rule: str, first: Fact | None, second: Fact | None) -> Fact | None:
        if not (first and second):
            return None
        (f, _, s), (g, _, t) = first.prop.args, second.prop.args
        return infer(instance(rule, f, g, point, s, t), first, second)

    def of(part: Term) -> Fact | None:
        return _derivative(context, part, x, point)

    op, args = term.op, term.args
    if x not in term.free or term == x:
        return instance("deriv_affine", *((1, 0) if term == x else (0, term)), point)
    if op in ("add", "mul"):
        return both(f"deriv_{op}", of(args[0]), of(args[1]))
    if op in ("sub", "neg"):
        return of(args[0] + Num(-1) * args[1] if op == "sub" else Num(-1) * args[0])
    if op == "div" and args[0] != ONE:
        return of(args[0] * (ONE / args[1]))
    if op == "div" or op in FUNCTIONS:
        rule = "deriv_reciprocal" if op == "div" else f"{op}_derivative"
        return both("deriv_chain", context.apply(rule, abstract(x, args[-1])(point)), of(args[-1]))
    if (power := small_power(term)) is not None:
        return of(args[0] * args[0] ** (power - 1) if power > 1 else args[0] if power else ONE)
    return None


def has_derivative(context: Context, goal: Term) -> Fact | None:
    f, point, slope = goal.args
    found = differentiate(context, f, point)
    equal = found and context.side(eq(found.prop.args[2], slope))
    return found and equal and transport(equal, lambda s: has_deriv(f, point, s), found)


def differentiable(context: Context, goal: Term) -> Fact | None:
    found = differentiate(context, *goal.args)
    return found and exhibit(unfold(goal), found.prop.args[2], found)
