"""Bounds on an integral that has no closed form: its lower and upper sums."""

from __future__ import annotations

from fractions import Fraction

from derive.kernel import Fact, discharge, enclosure, generalize, normal, separate
from derive.prover.engine.equality import follows
from derive.prover.engine.library import infer, instance
from derive.terms.build import between, max_, min_
from derive.terms.term import Num, Term

from .integration import Piece, area
from .positivity import establish
from .region import Region, linear


def _rectangles(region: Region, f: Term, low: Term, high: Term) -> Fact | None:
    """`between(least, f(x), greatest)` on the interval, for all x: by enclosure, or from the values at the ends."""
    x = region.fresh()
    inside = Piece(f, low, high).holds(x, closed=True)
    inner = region.supposing(inside)
    if isinstance(low, Num) and isinstance(high, Num) and (box := enclosure(f(x), {x: (low.value, high.value)})):
        found = linear(box.prop.args[1], box, *inner.facts[len(region.facts) :])
    else:
        least, greatest = min_(f(low), f(high)), max_(f(low), f(high))
        sides = establish(inner, least <= f(x)), establish(inner, f(x) <= greatest)
        found = linear(between(least, f(x), greatest), *sides)
    return found and generalize(x, discharge(inside, found))


def step_bounds(region: Region, piece: Piece, count: int) -> Fact | None:
    """By `count` rectangles of equal width. With parameters, one rectangle must do."""
    f, low, high = piece.f, piece.low, piece.high
    if low is None or high is None or (count > 1 and piece.function.free) or not region.holds(low <= high):
        return None
    if not (whole := area(region, piece, evaluate=False)):
        return None
    cuts = [normal(low + Fraction(k, count) * (high - low)) for k in range(count + 1)]
    return _bounds(region, f, cuts, separate(whole)[0])


def _bounds(region: Region, f: Term, cuts: list[Term], finite: Fact) -> Fact | None:
    if len(cuts) == 2:
        if not ((heights := _rectangles(region, f, *cuts)) and (order := region.ask(cuts[0] <= cuts[1]))):
            return None
        above, below = heights.prop.args[0](region.fresh()).args[1].args
        return infer(instance("area_bounds", f, *cuts, above.args[0], below.args[1]), order, finite, heights)
    middle = len(cuts) // 2
    if not (order := region.ask(between(cuts[0], cuts[middle], cuts[-1]))):
        return None
    left, right, added = separate(infer(instance("area_cut", f, cuts[0], cuts[middle], cuts[-1]), order, finite))
    first = _bounds(region, f, cuts[: middle + 1], left)
    second = first and _bounds(region, f, cuts[middle:], right)
    if not (first and second):
        return None
    least, greatest = (normal(first.prop.args[k].args[k] + second.prop.args[k].args[k]) for k in (0, 1))
    return follows(between(least, added.prop.args[0], greatest), first, second, added)
