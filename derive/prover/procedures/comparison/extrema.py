"""Suprema and maxima: bound every member from above, or exhibit one from below."""

from __future__ import annotations

from dataclasses import replace as replace_fields

from derive.kernel import Fact, specialize
from derive.prover.engine.algebra import times, total
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.syntax import leaves, likely_sign, plain, replace, surface, unique
from derive.prover.engine.witnesses import witnesses
from derive.prover.tactics.arithmetic import unknowns
from derive.terms.definitions import space_of
from derive.terms.sorts import INT, VECTOR
from derive.terms.term import App, Term, Var, abstract, lam, subterms

from .linear import parts_of
from .quadratics import dimension, direction


def maxima(context: Context, goal: Term) -> Batches:
    """Name an index at which each maximum is attained."""
    found = [leaf for leaf in leaves(goal) if leaf.op == "maxof"]
    if not found:
        return
    above = [context.apply("max_upper", *leaf.args) for leaf in found]
    yield above
    banned, outer = context.banned, [i for i in context.newest(INT)[:2] if i in _subscripts(found)]
    context, scopes, simpler = context.add(*above).without(maxima), [], goal
    for leaf in found:
        if attained := context.apply("max_attained", *leaf.args):
            scopes.append(scope := context.obtaining(attained))
            context = scope.context
            member = plain(leaf.args[2](scope.x))
            nested = any(part.op == "maxof" for part in leaves(member))
            simpler = replace(simpler, leaf, member) if nested else simpler
    # No term of the goal names the index of one maximum inside another, as in max-min <= min-max.
    context = context.add(*(specialize(fact, i) for fact in above if fact for i in outer))
    if simpler != goal:
        context = context.add(replace_fields(context, banned=banned).prove(simpler)).arithmetic_only()
    fact = context.prove(goal)
    for scope in reversed(scopes):
        fact = fact and scope.close(fact)
    yield [context.credit("monotonicity", fact)]


def _subscripts(found: list[Term]) -> set[Term]:
    return {part.args[1] for leaf in found for part in subterms(leaf.args[2]) if isinstance(part, App)}


def suprema(context: Context, goal: Term) -> Batches:
    parts = parts_of(context, goal)
    sups = [part for part in parts if part.core.op == "sup"]
    if not sups:
        return
    left, right = goal.args
    if goal.op == "eq":
        yield [below := context.prove(left <= right), below and context.prove(right <= left)]
        return
    for part in sorted(sups, key=lambda part: -likely_sign(part.coefficient)):
        rest = total(other.term for other in parts if other is not part)
        if likely_sign(part.coefficient) > 0:
            yield [context.credit("monotonicity", _least(context, part.core, part.coefficient, rest))]
            return
        yield [context.credit("monotonicity", _member(context, part.core, goal))]


def _least(context: Context, leaf: Term, coefficient: Term, rest: Term) -> Fact | None:
    """From c f(x) + rest <= 0 for each member x, the same for the supremum."""
    guard, body = leaf.args
    scope = context.fixing(space_of(guard), guard)
    inner = scope.context.add(_aligned_at_most(scope.context, guard, body, scope.x))
    each = inner.prove(times(coefficient, body(scope.x)) + rest <= 0)
    return each and context.add(scope.close(each)).apply("sup_affine", guard, body, coefficient, rest)


def _aligned_at_most(context: Context, guard: Term, body: Term, w: Var) -> Fact | None:
    """Hölder's inequality in the norm of the ball, for a body that is an inner product once its terms are collected."""
    if not context.rules or (d := dimension(body(w), w)) is None or (v := direction(body(w), w)) is None:
        return None
    size = guard(w).args[0] if guard(w).op in ("le", "lt") else w
    if size.op in ("sum", "maxof") and (entry := size.args[2](k := context.fresh(INT))).op == "abs":
        pair = (abstract(k, entry.args[0]), v)[:: 1 if size.op == "sum" else -1]
        return context.credit("hoelder", context.apply("hoelder_magnitude", d, *pair))
    return context.credit("cauchy_schwarz", context.apply("dot_bound", d, w, v))


def _member(context: Context, leaf: Term, goal: Term) -> Fact | None:
    guard, body = leaf.args

    def at(context: Context, value: Term) -> Fact | None:
        if not (inside := context.side(guard(value))):
            return None
        enough = context.prove(replace(goal, leaf, body(value)))
        below = enough and context.add(inside).apply("sup_upper", guard, body, value)
        return below and context.add(enough, below).without(suprema).side(goal)

    # A member that the rest of the goal speaks of is the likeliest.
    values = sorted(witnesses(context, guard), key=lambda value: value not in goal.free - leaf.free)[:3]
    arguments = (part.args[1] for part in (*surface(goal), *subterms(goal)) if isinstance(part, App))
    points = (x for x in arguments if x.sort == space_of(guard) and not x.loose)
    for value in unique([*values, *points]):
        if frozenset() < unknowns(plain(body(value)) <= 0) <= unknowns(goal) and (fact := at(context, value)):
            return fact
    for existence in _extreme_points(context, guard, body):
        scope = context.obtaining(existence)
        if fact := at(scope.context, scope.x):
            return scope.close(fact)
    return next(filter(None, (at(context, value) for value in values)), None)


def _extreme_points(context: Context, guard: Term, body: Term) -> list[Fact]:
    """On a ball: a vector of full length, aligned with whatever the body multiplies it by."""
    w = context.fresh(space_of(guard))
    ball = guard(w)
    if w.sort != VECTOR or ball.op not in ("le", "eq") or ball.args[0].op != "norm" or ball.args[0].args[1] != w:
        return []
    products = [part for part in subterms(body(w)) if part.op == "dot" and w in part.args and not part.loose]
    directions = [other for part in products for other in part.args[1:] if w not in other.free]
    if (collected := direction(body(w), w)) is not None:
        directions = [collected]
    found = (
        context.apply("norm_attained", ball.args[0].args[0], v, ball.args[1])
        for v in directions or [lam("k", VECTOR.domain, lambda _: 0)]
    )
    return list(filter(None, found))
