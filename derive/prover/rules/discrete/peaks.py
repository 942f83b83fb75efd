"""The supremum of a concave quadratic over all vectors, by completing the square."""

from __future__ import annotations

from derive.kernel import Fact, exhibit
from derive.terms.definitions import bounded_above, space_of, unfold
from derive.terms.sorts import INT, VECTOR
from derive.terms.term import Term, Var, lam

from ...context import Context
from ...library import instance
from ...linear import Batches
from ...quadratics import dimension, peak
from ...syntax import plain


def _highest(context: Context, guard: Term, body: Term) -> tuple[Term, Fact] | None:
    """A vector, and that the body is nowhere higher than there."""
    if space_of(guard) != VECTOR:
        return None
    scope = context.arithmetic_only().fixing(VECTOR, guard)
    w = scope.x
    assert isinstance(w, Var)
    if (d := dimension(body(w), w)) is None or (top := peak(body(w), w)) is None:
        return None
    square = instance("norm_meaning", d, lam("k", INT, lambda k: w(k) - top(k)))
    below = scope.context.add(square).prove(body(w) <= body(top))
    return (top, scope.close(below)) if below else None


def bounded_quadratic(context: Context, goal: Term) -> Fact | None:
    found = _highest(context, *goal.args)
    return exhibit(unfold(goal), goal.args[1](found[0]), found[1]) if found else None


def completed_square(context: Context, goal: Term) -> Batches:
    for leaf in context.open_leaves(goal):
        if leaf.op == "sup" and (found := _highest(context, *leaf.args)):
            (guard, body), (top, below) = leaf.args, found
            height = plain(body(top))
            inner = context.add(below, exhibit(unfold(bounded_above(guard, body)), height, below))
            facts = inner.apply("sup_least", guard, body, height), inner.apply("sup_upper", guard, body, top)
            yield [context.credit("square", fact) for fact in facts]
