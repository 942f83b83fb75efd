"""Integrals over the line, with proof of convergence or of divergence.

The range is cut wherever an affine condition changes. Each piece is then seen from its ends, as integrals
over (0, 1] and [1, oo): Taylor's theorem encloses the middle, and `tails` the ends.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cmp_to_key, reduce
from itertools import count, pairwise
from typing import Any

from flint import arb, arb_series

from derive.enclosures import reals
from derive.enclosures.reals import LINE, ZERO, Real, Unsure
from derive.theory.functions import PRIMITIVES, SMOOTH

from ..graphs import binders
from ..graphs import nodes as n
from ..graphs.algebra import affine, at, breakpoints, expand, rebuild, substitution, walk
from ..graphs.nodes import ABOVE, BELOW, FALSE, TRUE, Node
from ..work import meter
from . import asymptotics
from .exact import Evaluation, binder, roughly

_ORDER = 8
_MOST_SEGMENTS = 160
_CLOSE = 1e-8


def _pieces(node: Node, outer: Evaluation) -> Iterator[tuple[Node, Node, Node]]:
    """The open intervals between the breakpoints, each with the form that the body takes there."""
    (x,), (body, low, high) = node.bound, node.args

    def compare(a: Node, b: Node) -> int:
        if a is b or a.op == "infinity" or b.op == "infinity":
            return 0 if a is b else a.data if a.op == "infinity" else -b.data
        gap = outer.number(a - b)
        if not (gap.lo > 0 or gap.hi < 0 or gap.integer == 0):
            raise Unsure
        return 1 if gap.lo > 0 else -1 if gap.hi < 0 else 0

    inside = [cut for cut in breakpoints(body, x) if compare(low, cut) < 0 and compare(cut, high) < 0]
    cuts = sorted(inside, key=cmp_to_key(compare)) or ([n.ZERO] if low is BELOW and high is ABOVE else [])
    for a, b in pairwise([low, *cuts, high]):
        if compare(a, b) < 0:
            point = b - 1 if a is BELOW else a + 1 if b is ABOVE else (a + b) / 2
            yield a, b, _resolved(body, x, a, b, point, outer)


def _resolved(body: Node, x: Node, low: Node, high: Node, point: Node, outer: Evaluation) -> Node:
    def sign(edge: Node) -> int | None:
        """The sign of an affine expression, if it has no root strictly between the ends."""
        if (line := affine(edge, x)) is None:
            return None
        middle = outer.number(at(edge, x, point))
        side = 1 if middle.lo > 0 else -1 if middle.hi < 0 else None
        if side is None:
            return 0 if edge is n.ZERO else None
        root = -line[0] / line[1]
        ends = [
            line[1] * end.data if end.op == "infinity" else at(edge, x, end) for end in (low, high) if end is not root
        ]
        return side if all(outer.number(value * side).lo >= 0 for value in ends) else None

    @cache
    def visit(node: Node) -> Node:
        if not node.mask & x.mask or node.bound or node is x:
            return node
        node = rebuild(node, visit)
        op, args = node.op, node.args
        if op in n.COMPARISONS and (s := sign(args[1] - args[0])) is not None:
            return TRUE if {"le": s >= 0, "lt": s > 0, "eq": s == 0, "ne": s != 0}[op] else FALSE
        if op in ("abs", "null") and (s := sign(args[0])) is not None:
            return args[0] * s if op == "abs" else TRUE if s <= 0 else FALSE
        if op == "max" and len(args) == 2 and (s := sign(args[1] - args[0])) is not None:
            return args[s > 0]
        return node

    return visit(body)


def _taylor(body: Node, x: Node, centre: Any, there: Evaluation) -> list[Any]:
    """Taylor coefficients at a ball. Raises `Unsure` unless the body is smooth on the whole of `there`."""

    @cache
    def visit(node: Node) -> Any:
        op, args = node.op, node.args
        meter.spend(20)
        if not node.mask & x.mask or node is x:
            return arb_series([centre, 1] if node is x else [there.number(node).ball()], prec=_ORDER + 1)
        if op == "add":
            constant, terms = n.linear(node)
            return sum((visit(term) * Real.of(c).ball() for term, c in terms), visit(n.num(constant)))
        if op == "mul":
            return reduce(lambda a, b: a * b, map(visit, args))
        if op == "ite" and (answer := there.truth(args[0])) is not None:
            return visit(args[1 if answer else 2])
        if op == "max":
            return visit(n.ite(n.le(args[0], rest := n.maximum(*args[1:])), rest, args[0]))
        if op not in ("abs", "pow", "log", "sqrt", *SMOOTH):
            raise Unsure
        inner, value = visit(args[0]), there.number(args[0])
        if op == "abs" and (value.lo >= 0 or value.hi <= 0):
            return inner if value.lo >= 0 else -inner
        whole = there.number(args[1]).integer if op == "pow" and not args[1].mask else None
        if whole is not None and 0 < whole <= 64:
            return reduce(lambda a, b: a * b, [inner] * whole)
        first = (inner.coeffs() or [arb(0)])[0]
        if whole is not None and -64 <= whole < 0 and (first > 0 or first < 0):
            return reduce(lambda a, b: a * b, [1 / inner] * -whole)
        if op == "abs" or (op in ("pow", "log", "sqrt") and not first > 0):
            raise Unsure
        return (visit(args[1]) * inner.log()).exp() if op == "pow" else getattr(inner, PRIMITIVES[op].arb)()

    return [*visit(body).coeffs(), *[arb(0)] * (_ORDER + 1)]


def _segment(body: Node, x: Node, low: Fraction, high: Fraction | None, outer: Evaluation) -> Real:
    if high is None:
        return (asymptotics.integral(body, x, low, outer) if low >= asymptotics.NEAREST else None) or LINE
    span = Real(Real.of(low).lo, Real.of(high).hi)
    there = outer.within({x: span})
    crude = there.number(body) * Real.of(high - low)
    if not low and not crude.is_bounded and high * asymptotics.NEAREST <= 1:
        return asymptotics.integral(_inverted(body, x), x, 1 / high, outer) or LINE
    try:
        radius = Real.of((high - low) / 2).ball()
        coefficients = _taylor(body, x, Real.of((low + high) / 2).ball(), there)[:_ORDER]
        coefficients.append(_taylor(body, x, span.ball(), there)[_ORDER])
    except Unsure:
        return crude
    fine = Real.around(sum(2 * coefficients[k] * radius ** (k + 1) / (k + 1) for k in range(0, _ORDER + 1, 2)))
    return Real(reals.maximum(crude, fine).lo, reals.minimum(crude, fine).hi)


def _inverted(body: Node, x: Node) -> Node:
    """What the integral near 0 becomes near infinity."""
    return at(body, x, x**-1) * x**-2


def _adaptive(parts: list[tuple[Node, bool]], x: Node, outer: Evaluation, *, any_bound: bool) -> Real:
    """The sum of integrals over (0, 1], or over [1, oo) for the parts marked True."""
    heap: list[tuple[float, int, Node, Fraction, Fraction | None, Real]] = []
    order = count()

    def push(body: Node, low: Fraction, high: Fraction | None) -> None:
        value = _segment(body, x, low, high, outer)
        heapq.heappush(heap, (-roughly((value - value).hi), next(order), body, low, high, value))

    for body, infinite in parts:
        push(body, Fraction(infinite), None if infinite else Fraction(1))
    for _ in range(_MOST_SEGMENTS):
        size = sum(roughly(abs(entry[-1]).lo) for entry in heap)
        if not heap or (heap[0][-1].is_bounded and (any_bound or -heap[0][0] <= _CLOSE * size)):
            break
        _, _, body, low, high, _ = heapq.heappop(heap)
        if high is None:
            middle = low * max(4, min(int(low), 2**32) // 16)
        else:
            middle = (
                high / 8
                if not low
                else low * 2 ** ((high // low).bit_length() // 2)
                if high > 4 * low
                else (low + high) / 2
            )
        push(body, low, middle)
        push(body, middle, high)
    return sum((entry[-1] for entry in heap), ZERO)


def _parts(node: Node, outer: Evaluation) -> tuple[Node, list[tuple[Node, bool]]]:
    """What has a closed form, and the rest in the form that `_adaptive` takes."""
    x, known, parts = node.bound[0], n.ZERO, []
    for low, high, body in _pieces(node, outer):
        if body is n.ZERO or (BELOW is not low and ABOVE is not high and expand(body, x) is not None):
            value = binders.integral(x, body, low, high)[1]
            known += value
        elif low is BELOW or high is ABOVE:
            outward = at(body, x, high - x if low is BELOW else low + x)
            parts += [(outward, False), (outward, True)]
        else:
            half = (high - low) / 2
            parts += [(at(body, x, inward) * half, False) for inward in (low + half * x, high - half * x)]
    return known, parts


@binder("integral")
def integral(node: Node, outer: Evaluation) -> Real:
    if (closed := outer.pinned(node)) is None:
        return LINE
    known, parts = _parts(closed, outer)
    value = outer.number(known) + _adaptive(parts, node.bound[0], outer, any_bound=False)
    return value if value.is_bounded else LINE


@binder("integrable")
def integrable(node: Node, outer: Evaluation) -> bool | None:
    x = node.bound[0]
    try:
        parts = _parts(closed, outer)[1] if (closed := outer.pinned(node)) else None
    except Unsure:
        return None
    if parts is None:
        return None
    if any(asymptotics.diverges(body if infinite else _inverted(body, x), x, outer) for body, infinite in parts):
        return False
    return True if _adaptive(parts, x, outer, any_bound=True).is_bounded else None


@binder("often")
def often(node: Node, outer: Evaluation) -> bool | None:
    x = node.bound[0]
    try:
        pieces = list(_pieces(closed, outer)) if (closed := outer.pinned(node)) else None
    except Unsure:
        return None
    answers: set[bool | None] = {None} if pieces is None else set()
    for low, high, p in pieces or ():
        inside = n.all_of((TRUE if low is BELOW else n.lt(low, x), TRUE if high is ABOVE else n.lt(x, high)))
        if outer.truth(binders.exists([x], n.all_of((_without_roots(p, x, outer), inside)))) is False:
            continue
        # An interval on which it holds, around one of a few points.
        for step in (Fraction(1, 2), Fraction(1, 64), Fraction(63, 64)):
            far = step / (1 - step)
            point = high - far if low is BELOW else low + far if high is ABOVE else low + (high - low) * step
            nearby = outer.number(point) + reals.hull(ZERO, Real.of(Fraction(1, 2**40)))
            if outer.within({x: nearby}).truth(p):
                return True
        answers.add(None)
    return None if answers else False


def _without_roots(p: Node, x: Node, outer: Evaluation) -> Node:
    """`p`, changed at finitely many points: a polynomial that is not 0 has no more roots than that."""
    changes = {}
    for part in walk(p, within=x.mask):
        terms = expand(part.args[0] - part.args[1], x) if part.op in ("eq", "le") and part.mask == x.mask else None
        if terms and any(outer.truth(n.ne(c, n.ZERO)) for c in terms.values()):
            changes[part] = FALSE if part.op == "eq" else n.lt(*part.args)
    return substitution(changes)(p)
