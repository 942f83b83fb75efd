"""Values for the numbers that matching leaves unknown: from the bound that the goal claims, or from the givens."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.terms.build import ONE, ZERO
from derive.terms.definitions import space_of
from derive.terms.functions import exp, log
from derive.terms.sorts import INT, REAL, Fun, Sort, fits, is_number
from derive.terms.term import Term, Var, abstract, lam, spine, substitute

from ..engine.algebra import small_power, tidy, total
from ..engine.context import Context
from ..engine.matching import Guess, bound, unknowns
from ..engine.roots import root, square
from ..engine.syntax import RELATIONS, constant_part, plain, surface, unique
from ..procedures.almost import almost
from ..procedures.means.evaluation import summed
from .arithmetic import about, connected


def solved(pattern: Term, target: Term, x: Var) -> Term | None:
    """The x at which the pattern equals the target, if x occurs in one place."""
    if pattern == x:
        value = tidy(target)
        return root(square(value)) if value.op == "mul" and any(part.op == "sqrt" for part in surface(value)) else value
    op, args = pattern.op, pattern.args
    if op == "sum" and (each := constant_part(args[2])) is not None:
        return solved(each, target / tidy(args[1] - args[0] + 1), x)
    inside = [arg for arg in args if x in arg.free]
    if len(inside) != 1:
        return None
    first, other = inside[0] is args[0], args[-1] if inside[0] is args[0] else args[0]
    if op in ("exp", "log", "sqrt") and (target := tidy(target)).op == op:
        return solved(args[0], target.args[0], x)
    inverse = {
        "add": lambda: target - other,
        "sub": lambda: target + other if first else other - target,
        "neg": lambda: -target,
        "mul": lambda: target / other,
        "div": lambda: target * other if first else other / target,
        "exp": lambda: log(target),
        "log": lambda: exp(target),
        "sqrt": lambda: target**2,
    }
    if small_power(pattern) == 2:
        return solved(args[0], root(target), x)
    return solved(inside[0], inverse[op](), x) if op in inverse else None


def constant(sort: Sort, value: Term) -> Term:
    return lam("i", sort.domain, lambda _: constant(sort.codomain, value)) if isinstance(sort, Fun) else value


def from_hints(guess: Guess, x: Var) -> Iterator[Term]:
    """The values of x that make a formula of the theorem equal to its counterpart. A sequence is taken as constant."""
    # Those from the givens come last, and say more than those from the goal.
    number = Var(f"{x.name}'", REAL) if x.sort == Fun(INT, REAL) else x
    for pattern, target in guess.hints[::-1] if is_number(number.sort) else ():
        if guess.lacks(pattern) == [x]:
            known = plain(substitute(guess.value(pattern), {x: constant(x.sort, number)}))
            if (
                (value := solved(known, target, number)) is not None
                and fits(value.sort, number.sort)
                and not bound(value)
            ):
                yield constant(x.sort, value)


def from_bounds(context: Context, premise: Term, x: Var, opened: Sequence[Term] = ()) -> Term | None:
    """The best x that meets a premise `e <= x` or `x_i <= e`, among the constants that the facts about e mention."""
    op, args = premise.op, premise.args
    if op in ("forall", "ae"):
        scope = context.fixing(space_of(args[0])) if op == "forall" else almost(context, args[0], premise)
        return from_bounds(scope.context, plain(args[-1](scope.x)), x, [*opened, scope.x])
    if op == "implies":
        return from_bounds(context.supposing(args[0]).context, args[1], x, opened)
    if op == "and":
        found = (from_bounds(context, part, x, opened) for part in args if x in part.free)
        return next((value for value in found if value is not None), None)
    for sign, (other, side) in ((1, args), (-1, args[::-1])) if op in RELATIONS else ():
        head, indices = spine(side)
        if head == x and not unknowns(other) and all(index in opened for index in indices):
            varying = frozenset(v for v in opened if v not in indices)
            value = _stated_bound(context, other, 1) if op == "eq" else _extreme(context, other, varying, sign)
            for index in reversed(indices):
                value = None if value is None or not isinstance(index, Var) else abstract(index, value)
            return value
    return None


def _extreme(context: Context, term: Term, varying: frozenset[Term], sign: int) -> Term | None:
    """A bound that does not vary: from above if the sign is 1."""
    value, equal = summed(context, term)
    context = about(context.add(equal), (term <= 0) & (value <= 0))
    if varying.isdisjoint(value.free):
        return _stated_bound(context, value, sign)
    near = connected(context.facts, (term <= 0) & (value <= 0), far=False)
    comparisons = (part for fact in near for part in surface(fact.prop) if part.op in RELATIONS)
    sides = [
        side
        for part in comparisons
        if is_number(part.args[0].sort) and not any(arg.sort == INT and arg in varying for arg in part.args)
        if not varying.isdisjoint(part.free)
        for side in part.args
        if varying.isdisjoint(side.free)
    ]
    options = unique([*sides, ZERO, ONE, *(-side for side in sides), *(2 * sign * side for side in sides)])
    options += [tidy(total([a, -b])) for a in options[:2] for b in options[:2] if a != b]
    # Arithmetic alone is quick, and most often enough.
    for inner in (context.arithmetic_only(), context):
        best = None
        for option in unique(options)[: 12 if inner.shallow else 4]:
            better = best is None or context.arithmetic_only().side(sign * option <= sign * best)
            best = option if better and inner.side(sign * value <= sign * option) else best
        if best is not None:
            return best
    return None


def _stated_bound(context: Context, value: Term, sign: int) -> Term:
    """The letter that a given compares the value with, or else the value itself."""
    for fact in context.facts:
        claim = fact.prop
        if claim.op in RELATIONS and is_number(claim.args[0].sort):
            for inner, outer in [claim.args[::sign], *([claim.args[::-sign]] if claim.op == "eq" else [])]:
                if isinstance(outer, Var) and outer not in value.free and inner.args:
                    equal, fact_of = summed(context, inner)
                    if context.add(fact_of).arithmetic_only().side(sign * value <= sign * equal) and inner.free:
                        return outer
    return value
