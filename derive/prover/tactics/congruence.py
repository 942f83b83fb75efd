"""Equal arguments give equal values: two terms of one shape are equal if the parts in which they differ are."""

from __future__ import annotations

from functools import partial

from derive.kernel import Fact, restate, same
from derive.terms.build import eq
from derive.terms.definitions import space_of
from derive.terms.sorts import INT, PROP, REAL, is_number
from derive.terms.term import App, Lam, Term, fresh, rebuild, subterms

from ..engine.context import Batches, Context
from ..engine.equality import congruent, follows, transport
from ..engine.library import infer, instance
from ..engine.syntax import conclusion_of, plain, remembered, replace
from .arithmetic import settle, unknowns
from .backward import by_congruence

_MOST_EQUATIONS = 24


def equal_values(context: Context, goal: Term) -> Batches:
    """From z = y, that f(z) = f(y) for each f(z) in the goal. z3 knows this only where z is a number."""
    equations = [fact for fact in context.facts if _equates_objects(fact.prop)]
    terms = sorted(unknowns(goal), key=lambda term: term.rank) if equations else []
    found: dict[frozenset[Term], Fact] = {}
    for term in terms:  # it grows, so that equations chain
        for fact in equations if len(found) < _MOST_EQUATIONS else ():
            claim = conclusion_of(fact.prop)
            for old, new in (claim.args, claim.args[::-1]):
                pair = frozenset({term, other := replace(term, old, new)})
                if other != term and pair not in found and (equal := settle(context, claim)):
                    found[pair] = congruent(restate(equal, eq(old, new)), partial(replace, term, old))
                    terms.append(other)
    yield list(found.values())


@remembered
def _equates_objects(prop: Term) -> bool:
    """Points, functions or measures. What is said of the law of a variable has procedures of its own."""
    claim = conclusion_of(prop)
    return claim.op == "eq" and all(side.sort not in (INT, REAL, PROP) and side.op != "image" for side in claim.args)


def equal_vectors(context: Context, goal: Term) -> Batches:
    """The same from u = v in R^d. That speaks of d entries only, so f(u) = f(v) is a goal for what is known of f."""
    for fact in context.stating("forall") if equal_vectors not in context.banned else ():
        for old, new in _equated_vectors(fact.prop):
            for term in sorted(unknowns(goal), key=lambda term: term.rank):
                if any(isinstance(part, App) and part.args[1] == old for part in subterms(term)):
                    yield [context.without(equal_vectors).side(eq(term, replace(term, old, new)))]


@remembered
def _equated_vectors(prop: Term) -> list[tuple[Term, Term]]:
    """The two sides of an equation of vectors, in both orders."""
    k = fresh("k", space_of(prop.args[0]), prop.free)
    claim = conclusion_of(prop.args[0](k))
    if k.sort != INT or claim.op != "eq" or not all(isinstance(s, App) and s.args[1] == k for s in claim.args):
        return []
    left, right = (side.args[0] for side in claim.args)
    return [] if k in left.free | right.free else [(left, right), (right, left)]


def rewritten(context: Context, left: Term, right: Term) -> Fact | None:
    """left = right, by arithmetic on the innermost parts that differ."""
    if same(left, right):
        return follows(eq(left, right))
    alike = type(left) is type(right) and left.op == right.op and len(left.args) == len(right.args) > 0
    if alike and (fact := _inside(context, left, right)):
        return fact
    return context.arithmetic_only().side(eq(left, right)) if is_number(left.sort) else None


def _inside(context: Context, left: Term, right: Term) -> Fact | None:
    if isinstance(left, Lam):
        scope = context.fixing(left.domain)
        each = rewritten(scope.context, plain(left(scope.x)), plain(right(scope.x)))
        return each and infer(instance("extensionality", left, right), scope.close(each))
    if left.op in ("sum", "prod", "maxof") and left.args[:2] == right.args[:2]:
        low, high, body = left.args
        scope = context.index(low, high)
        each = rewritten(scope.context, plain(body(scope.x)), plain(right.args[2](scope.x)))
        return each and by_congruence(context.add(scope.close(each)), left, right)
    whole, args = follows(eq(left, left)), list(left.args)
    for k, (old, new) in enumerate(zip(left.args, right.args, strict=True)):
        if old != new:
            alike = old.sort == new.sort or (is_number(old.sort) and is_number(new.sort))
            if not (alike and (equal := rewritten(context, old, new))):
                return None
            step = congruent(restate(equal, eq(old, new)), lambda z: rebuild(left, [*args[:k], z, *args[k + 1 :]]))  # noqa: B023
            whole, args[k] = transport(step, lambda z: eq(left, z), whole), new
    return whole
