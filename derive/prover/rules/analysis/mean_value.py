"""The sign of a function from that of its derivative, by the mean value theorem.

A function is non-negative if it is so at some anchor, falls before it and rises after it; or if it is
concave, and non-negative at both ends. The signs of the derivatives are goals of the same kind.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from derive.kernel import Fact, assume, choose, discharge, generalize, normal, restate, separate
from derive.prover.engine.equality import congruent
from derive.prover.engine.library import infer, instance
from derive.prover.procedures.derivatives import differentiate
from derive.terms.build import ONE, ZERO, between, eq, has_deriv
from derive.terms.term import Num, Term, Var, abstract

from .region import Region, linear
from .sampling import Point
from .scalars import calls, collected, function_of, letters, put, slope
from .solving import ends, roots

# Proves that a term is positive (if the flag is set) or not negative.
Prover = Callable[[Region, Term, bool], Fact | None]
_ON_THE_WAY = (Fraction(1, 64), Fraction(1, 2), Fraction(1))


def claim(term: Term, strict: bool) -> Term:
    return term > 0 if strict else term >= 0


def derivative_on(region: Region, f: Term, guard: Callable[[Term], Term]) -> tuple[Term, Fact] | None:
    """The derivative of f, and that it is so wherever the guard holds."""
    t = region.fresh()
    if not (found := differentiate(region.supposing(guard(t)).ask, abstract(t, collected(f(t), t)), t)):
        return None
    value = normal(found.prop.args[2])
    return abstract(t, value), generalize(t, discharge(guard(t), restate(found, has_deriv(f, t, value))))


def _between(region: Region, x: Term, t: Var, known: list[Fact], kept: list[Fact]) -> Region:
    """The range of t, without x: what held of x is kept if it holds of t."""
    whole = region.knowing(*known)
    for fact in region.facts:
        if x not in letters(fact.prop):
            kept.append(fact)
            continue
        moved = normal(put(fact.prop, x, t))
        options = [moved.args[0] < 0, moved] if moved.op == "le" else [moved]
        kept += [found for found in [next(filter(None, map(whole.ask, options)), None)] if found]
    return whole.bounded_by(kept)


def _rises(region: Region, term: Term, x: Term, anchor: Term, side: int, strict: bool, prove: Prover) -> Fact | None:
    """The term exceeds its value at the anchor, when x lies on this side of it."""
    f, t = function_of(term, x), region.fresh()
    low, high = (anchor, x) if side > 0 else (x, anchor)
    if not (found := derivative_on(region, f, lambda t: between(low, t, high))):
        return None
    order = region.ask(low < high)
    if not order:
        return None
    existence = infer(instance("mean_value", f, found[0], low, high), order, found[1])
    rest, equation = separate(assume(existence.prop.args[0](t)))
    bounds = separate(rest)
    inner = _between(region, x, t, bounds, [bounds[side < 0]])
    signed = prove(inner, side * found[0](t), strict)
    step = linear(
        claim(term - f(anchor), strict), signed, order, equation, instance("product_sign", high - low, found[0](t))
    )
    return step and choose(existence, t, step)


def anchors(region: Region, term: Term, x: Term) -> Iterator[Term]:
    yield from (ZERO, ONE, *ends(region, x), *(letter for letter in letters(term) if letter != x))
    for call in calls(term):
        yield from roots(region, call.args[0] - int(call.op == "log"), x)
    yield from roots(region, slope(term, x), x)
    yield from (Num(-1), Num(Fraction(1, 2)))


def _falls_then_rises(point: Point, rate: Term, x: Term, anchor: Term) -> bool:
    side = point.sign(x - anchor)
    for share in _ON_THE_WAY if side else ():
        sign = point.moved(x, point.value(anchor + share * (x - anchor))).sign(rate)
        if sign is None or sign == -(side or 0):
            return False
    return side is not None and point.moved(x, point.value(anchor)).sign(rate) is not None


def by_slope(region: Region, term: Term, x: Term, strict: bool, prove: Prover) -> Fact | None:
    rate, tried = slope(term, x), set()
    for anchor in anchors(region, term, x):
        if anchor in tried or x in letters(anchor):
            continue
        tried.add(anchor)
        if not all(_falls_then_rises(point, rate, x, anchor) for point in region.points):
            continue
        signs = {point.moved(x, point.value(anchor)).sign(term) for point in region.points}
        if signs <= {0, 1}:
            return _from_anchor(region, term, x, anchor, (strict, strict and signs == {1}), prove)
    return None


def _from_anchor(
    region: Region, term: Term, x: Term, anchor: Term, strictness: tuple[bool, bool], prove: Prover
) -> Fact | None:
    strict, strict_there = strictness
    if not (start := prove(region, put(term, x, anchor), strict_there)):
        return None
    facts = [start, _at(term, x, anchor)]
    for side in (1, -1):
        rise = region.case(
            side * (x - anchor) > 0,
            lambda inner, side=side: _rises(inner, term, x, anchor, side, strict and not strict_there, prove),  # type: ignore[misc]
        )
        if not rise:
            return None
        facts.append(rise)
    apart = [region.holds(~eq(x, anchor))] if strict and not strict_there else []
    return linear(claim(term, strict), *facts, *apart)


def _at(term: Term, x: Term, value: Term) -> Fact:
    """If x is the value, so is the term its value there."""
    return discharge(eq(x, value), congruent(assume(eq(x, value)), lambda z: put(term, x, z)))


def by_concavity(region: Region, term: Term, x: Term, strict: bool, prove: Prover) -> Fact | None:
    bend = slope(slope(term, x), x)
    if not region.signs(bend) <= {0, -1}:
        return None
    good = [end for end in ends(region, x) if region.signs(put(term, x, end)) <= ({1} if strict else {0, 1})]
    low = next((end for end in good if region.holds(end <= x)), None)
    high = next((end for end in good if region.holds(x <= end)), None)
    if low is None or high is None:
        return None
    inside = region.case((low < x) & (x < high), lambda inner: _above_an_end(inner, term, x, (low, high), prove))
    values = [inside and prove(region, put(term, x, end), strict) for end in (low, high)]
    bounds = region.holds(low <= x), region.holds(x <= high), _at(term, x, low), _at(term, x, high)
    return linear(claim(term, strict), inside, *values, *bounds)


def _above_an_end(region: Region, term: Term, x: Term, limits: tuple[Term, Term], prove: Prover) -> Fact | None:
    (low, high), f, t = limits, function_of(term, x), region.fresh()
    first = derivative_on(region, f, lambda t: between(low, t, high))
    second = first and derivative_on(region, first[0], lambda t: between(low, t, high))
    order = region.ask((low < x) & (x < high))
    if not (first and second and order):
        return None
    inside = (low < t) & (t < high)
    others = [fact for fact in region.facts if x not in letters(fact.prop)]
    bends = prove(region.bounded_by(others).supposing(inside), -second[0](t), False)
    lemma = instance("concave_minimum", f, first[0], second[0], low, high, x)
    return bends and infer(lemma, order, first[1], second[1], generalize(t, discharge(inside, bends)))
