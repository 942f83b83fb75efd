"""Suprema, by exhibiting the maximiser.

Over a number, try where the derivative vanishes. For a concave quadratic in a vector, complete the square. A linear
function on a ball of the 1-norm or the maximum norm has a lemma.
"""

from __future__ import annotations

from functools import partial
from itertools import islice

from derive.kernel import Fact, exhibit, restate, same
from derive.prover.engine.algebra import tidy
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.equality import follows
from derive.prover.engine.library import instance
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import plain, replace
from derive.prover.procedures.comparison.quadratics import dimension, direction, peak
from derive.prover.procedures.finiteness.bounds import upper
from derive.terms.definitions import bounded_above, space_of, unfold
from derive.terms.sorts import INT, REAL, VECTOR
from derive.terms.term import Term, lam

from ..analysis.moves import parameters
from ..analysis.positivity import establish
from ..analysis.region import Region, within
from ..analysis.scalars import slope
from ..analysis.solving import roots
from .norms import split

_DUAL = {"sum": "dual_of_sum_norm", "maxof": "dual_of_max_norm"}
_MOST_ROOTS = 2


def _highest(context: Context, guard: Term, body: Term) -> tuple[Term, Fact] | None:
    """A point, and that the body is nowhere higher than there."""
    return (_highest_number if space_of(guard) == REAL else _highest_vector)(context, guard, body)


def _highest_number(context: Context, guard: Term, body: Term) -> tuple[Term, Fact] | None:
    scope, tops = context.fixing(REAL, guard), list[Term]()
    value = plain(body(scope.x))

    def note_roots(region: Region) -> None:  # `within` returns only facts, so the points are kept aside
        found = map(tidy, roots(region, slope(value, scope.x), scope.x))
        tops.extend(islice((x for x in found if not region.refutes(plain(guard(x)))), _MOST_ROOTS))

    within(scope.context, known := parameters(value), note_roots)
    for top in tops:
        claim = value <= plain(body(top))
        below = scope.context.side(claim) or within(scope.context, known, partial(establish, goal=claim))
        if below:
            return top, scope.close(restate(below, body(scope.x) <= body(top)))
    return None


def _highest_vector(context: Context, guard: Term, body: Term) -> tuple[Term, Fact] | None:
    scope = context.arithmetic_only().fixing(VECTOR, guard)
    w = scope.x
    if (d := dimension(body(w), w)) is None or (top := peak(body(w), w)) is None:
        return None
    square = instance("norm_meaning", d, lam("k", INT, lambda k: w(k) - top(k)))
    below = scope.context.add(square).prove(body(w) <= body(top))
    return (top, scope.close(below)) if below else None


def _dual(context: Context, guard: Term, body: Term) -> Fact | None:
    """That the supremum of an inner product is finite, and is the radius times the dual norm."""
    w = context.fresh(VECTOR)
    ball = guard(w)
    if ball.op != "le" or (size := ball.args[0]).op not in _DUAL or (v := direction(body(w), w)) is None:
        return None
    fact = None if w in ball.args[1].free else context.apply(_DUAL[size.op], size.args[1], v, ball.args[1])
    return fact if fact and same(fact.prop.args[0], bounded_above(guard, body)) else None


def _by_triangle(context: Context, guard: Term, body: Term) -> tuple[Term, Fact] | None:
    scope = context.fixing(VECTOR, guard)
    value = plain(body(scope.x))
    parts = split(scope.context, *value.args) if value.op == "norm" else None
    capped = parts and upper(scope.context, plain(parts.prop.args[1]), frozenset([scope.x]))
    if not (parts and capped):
        return None
    return capped.prop.args[1], scope.close(follows(value <= capped.prop.args[1], parts, capped))


def bounded_by_its_peak(context: Context, goal: Term) -> Fact | None:
    guard, body = goal.args
    if space_of(guard) in (REAL, VECTOR) and (found := _highest(context, guard, body)):
        return exhibit(unfold(goal), body(found[0]), found[1])
    if space_of(guard) != VECTOR:
        return None
    if found := _by_triangle(context, guard, body):
        return exhibit(unfold(goal), *found)
    fact = _dual(context, guard, body)
    return fact and follows(goal, fact)


@move("maximiser", "sup")
def maximiser(context: Context, goal: Term) -> Batches:
    for leaf in context.open_leaves(goal):
        if leaf.op != "sup" or space_of(leaf.args[0]) not in (REAL, VECTOR):
            continue
        guard, body = leaf.args
        if space_of(guard) == VECTOR:
            yield [context.credit("maximiser", _dual(context, guard, body))]
        if found := _highest(context, guard, body):
            top, below = found
            height = plain(body(top))
            inner = context.add(below, exhibit(unfold(bounded_above(guard, body)), height, below))
            facts = inner.apply("sup_least", guard, body, height), inner.apply("sup_upper", guard, body, top)
            yield [context.credit("maximiser", fact) for fact in facts]
            if all(facts) and space_of(guard) == REAL:  # what is left may take the laws of exp and log
                yield [inner.add(*facts).without(maximiser).prove(replace(goal, leaf, height))]
