"""Differentiation, by the kernel's rules."""

from __future__ import annotations

from functools import partial
from itertools import islice

from derive.kernel import Fact, exhibit, normal, restate, same
from derive.terms.build import ONE, eq, has_deriv
from derive.terms.definitions import unfold
from derive.terms.sorts import INT, REAL, Fun
from derive.terms.term import Num, Term, Var, abstract, fresh, spine
from derive.theory.functions import PRIMITIVES

from ..engine.algebra import small_power
from ..engine.context import Context
from ..engine.equality import transport
from ..engine.library import available, conditions_of, infer, instance
from ..engine.syntax import plain, replace, surface
from .matrices.derivatives import Side, array_derivative


def differentiate(side: Side, f: Term, point: Term) -> Fact | None:
    """`has_deriv(f, point, s)` for some slope s."""
    x = fresh("x", REAL, f.free | point.free)
    return by_rules(side, plain(f(x)), x, point)


def by_rules(side: Side, term: Term, x: Var, point: Term) -> Fact | None:
    fact = _by_rule(side, term, x, point)
    return fact and restate(fact, has_deriv(abstract(x, term), point, fact.prop.args[2]))


def _by_rule(side: Side, term: Term, x: Var, point: Term) -> Fact | None:
    def both(rule: str, first: Fact | None, other: Term) -> Fact | None:
        if not (first and (second := of(other))):
            return None
        (f, _, s), (g, _, t) = first.prop.args, second.prop.args
        return infer(instance(rule, f, g, point, s, t), first, second)

    def of(part: Term) -> Fact | None:
        return by_rules(side, part, x, point)

    def chained(rule: str, inner: Term, *more: Term) -> Fact | None:
        outer = instance(rule, abstract(x, inner)(point), *more)
        if not conditions_of(rule):
            return both("deriv_chain", outer, inner)
        smooth = side(outer.prop.args[0])
        return smooth and both("deriv_chain", infer(outer, smooth), inner)

    op, args = term.op, term.args
    if x not in term.free or term == x:
        return instance("deriv_affine", *((1, 0) if term == x else (0, term)), point)
    if op in ("add", "mul"):
        return both(f"deriv_{op}", of(args[0]), args[1])
    if op in ("sub", "neg"):
        return of(args[0] + Num(-1) * args[1] if op == "sub" else Num(-1) * args[0])
    if op == "div" and args[0] != ONE:
        return of(args[0] * (ONE / args[1]))
    if op == "div" or (op in PRIMITIVES and PRIMITIVES[op].derivative):
        return chained("deriv_reciprocal" if op == "div" else f"{op}_derivative", args[-1])
    if small_power(term) == 2 and args[0].op in ("norm", "sqrt") and (fact := _under_root(side, term, x, point)):
        return fact
    if (power := small_power(term)) is not None:
        return of(args[0] * args[0] ** (power - 1) if power > 1 else args[0] if power else ONE)
    if op == "pow" and args[1].sort == INT and x not in args[1].free:
        if isinstance(args[1], Num) and args[1].value < 0:
            return of((ONE / args[0]) ** Num(-args[1].value))
        return chained("deriv_power", args[0], args[1] - 1)
    if isinstance(head := spine(term)[0], Var) and head != x and available("has_its_derivative"):
        return both("deriv_chain", *_outer(side, term, x, point)) or _of_unknown(side, term, x, point)
    return array_derivative(by_rules, side, term, x, point)


def _of_unknown(side: Side, term: Term, x: Var, point: Term) -> Fact | None:
    """An unknown function that is known to be differentiable has its derivative for a slope."""
    rule = instance("has_its_derivative", abstract(x, term), point)
    smooth = side(rule.prop.args[0])
    return smooth and infer(rule, smooth)


def _outer(side: Side, term: Term, x: Var, point: Term) -> tuple[Fact | None, Term]:
    """For f(a, g(x)), the derivative of f(a, ·) at g(point), and g(x)."""
    head, arguments = spine(term)
    inner, *others = {each for each in arguments if x in each.free}
    if others or inner == x or inner.sort != REAL:
        return None, inner
    y = fresh("y", REAL, term.free | point.free)
    outer = head(*(y if each == inner else each for each in arguments))
    return _of_unknown(side, outer, y, abstract(x, inner)(point)), inner


def _under_root(side: Side, square: Term, x: Var, point: Term) -> Fact | None:
    """A squared length has a derivative at 0 too, where the length has none."""
    length = square.args[0]
    inner = plain(unfold(length) if length.op == "norm" else length).args[0]
    if not (found := by_rules(side, inner, x, point)):
        return None
    local = instance("deriv_local", abstract(x, inner), abstract(x, square), point, found.prop.args[2], 1)
    positive, equal = side(local.prop.args[0]), side(local.prop.args[1].args[0])
    return positive and equal and infer(local, positive, equal, found)


def slope_by_rules(context: Context, term: Term, _: object) -> Fact | None:
    """`term = slope`, for a derivative of unknown functions or of entries."""
    is_open = term.op == "deriv" and any(isinstance(x.sort, Fun) for x in term.free)
    found = differentiate(context.side, *term.args) if is_open else None
    if not found or same(slope := plain(found.prop.args[2]), term):
        return None
    value = infer(instance("deriv_value", *found.prop.args), found)
    for part in [part for part in surface(slope) if part.op == "sum"]:
        if single := _one_term(context, part):
            value = transport(single, partial(replace, eq(term, slope), part), value)
            slope = replace(slope, *single.prop.args)
    return restate(value, eq(term, normal(slope)))


def _one_term(context: Context, total: Term) -> Fact | None:
    """Of the derivative of a sum in one coordinate, only the term of that coordinate is left."""
    j = fresh("j", INT, total.free)
    tests = (part for part in surface(plain(total.args[2](j))) if part.op == "eq" and part.args[0] == j)
    equations = (eq(total, plain(total.args[2](test.args[1]))) for test in islice(tests, 1))
    return next((restate(fact, each) for each in equations if (fact := context.side(each))), None)


def has_derivative(context: Context, goal: Term) -> Fact | None:
    f, point, slope = goal.args
    found = differentiate(context.side, f, point)
    equal = found and context.side(eq(found.prop.args[2], slope))
    return found and equal and transport(equal, lambda s: has_deriv(f, point, s), found)


def differentiable(context: Context, goal: Term) -> Fact | None:
    found = differentiate(context.side, *goal.args)
    return found and exhibit(unfold(goal), found.prop.args[2], found)
