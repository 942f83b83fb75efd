"""Quantifiers and suprema over a continuum. Points give lower bounds; only subdivision or z3 gives upper ones."""

from __future__ import annotations

import heapq
import math
from collections import deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, islice, product

from derive.enclosures import reals
from derive.enclosures.reals import LINE, Real, Unsure, fraction

from ..graphs import nodes as n
from ..graphs.algebra import at
from ..graphs.nodes import Node
from ..work import meter
from . import asymptotics, smt
from .exact import Evaluation, binder, roughly

Side = tuple[Fraction | None, Fraction | None]  # None: no end
Region = tuple[Side, ...]
_QUICK, _THOROUGH = 24, 400  # boxes
_CLOSE = Fraction(1, 10_000)


def _start(xs: Sequence[Node], ends: Sequence[Node], outer: Evaluation) -> Region:
    def end(node: Node, upward: bool, x: Node) -> Fraction | None:
        value = outer.number(node)
        try:
            edge = fraction(value.hi if upward else value.lo)
        except Unsure:
            return None
        return Fraction(math.floor(edge) if upward else math.ceil(edge)) if x.integer else edge

    return tuple((end(ends[k], False, x), end(ends[len(xs) + k], True, x)) for k, x in enumerate(xs))


def _is_empty(region: Region) -> bool:
    return any(low is not None and high is not None and low > high for low, high in region)


def _middle(side: Side, integer: bool) -> Fraction:
    low, high = side
    if (low is None or low < 0) and (high is None or high > 0):
        return Fraction(0)
    if low is not None and high is not None:
        return Fraction((low + high) // 2) if integer else (low + high) / 2
    end = abs(low if high is None and low is not None else high or Fraction(0))
    far = max(Fraction(1), 2 * end, Fraction(math.floor(end) ** 2 if end < 10**30 else 0) / 16)
    return (far // 1 if integer else far) * Fraction(1 if high is None else -1)


def _halves(xs: Sequence[Node], region: Region, turn: int) -> list[Region]:
    """Split one side, taking them in turn. A region that is one point has no halves."""
    open_sides = [k for k, (low, high) in enumerate(region) if low is None or low != high]
    if not open_sides:
        return []
    k = open_sides[turn % len(open_sides)]
    middle = _middle(region[k], xs[k].integer)
    sides = (region[k][0], middle), (middle + xs[k].integer, region[k][1])
    return [(*region[:k], side, *region[k + 1 :]) for side in sides]


def _over(xs: Sequence[Node], region: Region, outer: Evaluation) -> Evaluation:
    meter.spend(25 * len(xs))
    box = [Real(LINE.lo if a is None else Real.of(a).lo, LINE.hi if b is None else Real.of(b).hi) for a, b in region]
    return outer.within(dict(zip(xs, box, strict=True)))


def _at(xs: Sequence[Node], point: Sequence[Fraction], outer: Evaluation) -> Evaluation:
    return _over(xs, tuple((value, value) for value in point), outer)


def _samples(xs: Sequence[Node], region: Region, *, corners: bool) -> Iterator[tuple[Fraction, ...]]:
    axes = [
        dict.fromkeys((_middle(side, x.integer), *(end for end in side if corners and end is not None)))
        for x, side in zip(xs, region, strict=True)
    ]
    return islice(product(*axes), 81)


def _is_candidate(xs: Sequence[Node], point: list[Fraction]) -> bool:
    return all(value.denominator == 1 for x, value in zip(xs, point, strict=True) if x.integer)


@binder("exists")
def exists(node: Node, outer: Evaluation) -> bool | None:
    closed = outer.pinned(node)
    if closed is not None and closed is not node:
        return outer.truth(closed)
    xs, p = node.bound, node.args[0]
    start = _start(xs, node.args[1:], outer)
    queue, settled = deque([] if _is_empty(start) else [(start, 0)]), True
    for step in range(_THOROUGH if closed else _QUICK // 4):
        if not queue:
            break
        if step == _QUICK:
            answer = smt.solve(p, xs, outer)
            if answer is False:
                return False
            if isinstance(answer, list) and _is_candidate(xs, answer) and _at(xs, answer, outer).truth(p):
                return True
        region, depth = queue.popleft()
        if _over(xs, region, outer).truth(p) is False:
            continue
        if any(_at(xs, point, outer).truth(p) for point in _samples(xs, region, corners=not step)):
            return True
        halves = _halves(xs, region, depth)
        settled &= bool(halves)
        queue.extend((half, depth + 1) for half in halves)
    return False if settled and not queue else None


class _Maximum:
    """Best-first subdivision. `lower` is None until a point is known to meet the guard."""

    def __init__(self, node: Node, outer: Evaluation) -> None:
        self.xs, self.outer = node.bound, outer
        self.guard, self.body = node.args[:2]
        self.lower: Real | None = None
        self._heap: list[tuple[float, int, int, Region, Real]] = []
        self._points: list[Real] = []  # regions that cannot be split
        self._order = count()
        self._add(_start(self.xs, node.args[2:], outer), 0)

    def _try(self, point: Sequence[Fraction]) -> None:
        there = _at(self.xs, point, self.outer)
        if there.truth(self.guard):
            value = there.number(self.body)
            self.lower = value if self.lower is None else reals.maximum(self.lower, value)

    def _add(self, region: Region, depth: int) -> None:
        if _is_empty(region) or (inside := _over(self.xs, region, self.outer)).truth(self.guard) is False:
            return
        for point in _samples(self.xs, region, corners=not depth):
            self._try(point)
        value = inside.number(self.body)
        if not reals.is_finite(value.hi) and len(self.xs) == 1 and not self.body.mask & ~self.xs[0].mask:
            value = self._far_out(region[0]) or value
        heapq.heappush(self._heap, (-roughly(value.hi), next(self._order), depth, region, value))

    def _far_out(self, side: Side) -> Real | None:
        (low, high), x = side, self.xs[0]
        if high is None and low is not None and low >= asymptotics.NEAREST:
            return asymptotics.values(self.body, x, low)
        if low is None and high is not None and -high >= asymptotics.NEAREST:
            return asymptotics.values(at(self.body, x, -x), x, -high)
        return None

    def bounds(self) -> Real:
        values = [*self._points, *(entry[-1] for entry in self._heap)]
        upper = reals.maximum(*values).hi if values else (self.lower or reals.ZERO).hi
        return Real(LINE.lo if self.lower is None else self.lower.lo, upper)

    def is_tight(self) -> bool:
        if not self._heap or self.lower is None:
            return not self._heap
        slack = (abs(self.lower) + reals.ONE) * Real.of(_CLOSE)
        return bool(self._heap[0][-1].hi <= (self.lower + slack).lo)

    def refine(self, steps: int, *, only_bound: bool = False) -> None:
        for _ in range(steps):
            if self.is_tight() or (only_bound and reals.is_finite(self._heap[0][-1].hi)):
                return
            *_, depth, region, value = heapq.heappop(self._heap)
            halves = _halves(self.xs, region, depth)
            self._points += [] if halves else [value]
            for half in halves:
                self._add(half, depth + 1)

    def ceiling(self) -> Real | None:
        """Bounds from z3: climb through its candidates until it finds nothing higher."""
        for slack in (0, 0, 0, 0, 0, _CLOSE, 100 * _CLOSE, Fraction(1, 4), 1, 1000):
            if self.lower is None or not self.lower.is_bounded:
                return None
            top = fraction(self.lower.hi) + slack
            answer = smt.solve(n.all_of((self.guard, n.lt(n.num(top), self.body))), self.xs, self.outer)
            if answer is False:
                return Real(self.lower.lo, Real.of(top).hi)
            if not (isinstance(answer, list) and _is_candidate(self.xs, answer)):
                return None
            self._try(answer)
        return None


def _bounds(node: Node, outer: Evaluation, *, only_bound: bool) -> Real:
    closed = outer.pinned(node)
    search = _Maximum(closed or node, outer)
    search.refine(_QUICK, only_bound=only_bound)
    if closed and not search.is_tight() and not (only_bound and reals.is_finite(search.bounds().hi)):
        algebraic = smt.is_algebraic(search.guard, search.body, within=n.mask_of(node.bound))
        if algebraic and (bounds := search.ceiling()):
            return bounds
        search.refine(_THOROUGH // 4, only_bound=only_bound)
    return search.bounds()


@binder("sup")
def supremum(node: Node, outer: Evaluation) -> Real:
    bounds = _bounds(node, outer, only_bound=False)
    return bounds if reals.is_finite(bounds.hi) and reals.is_finite(bounds.lo) else reals.hull(bounds, reals.ZERO)


@binder("bounded")
def bounded(node: Node, outer: Evaluation) -> bool | None:
    if len(node.bound) == 1 and (closed := outer.pinned(node)):
        x = node.bound[0]
        for direction in (x, -x):
            guard, body = (at(part, x, direction) for part in closed.args[:2])
            if asymptotics.grows(n.ite(guard, body, n.ZERO), x):
                return False
    return True if reals.is_finite(_bounds(node, outer, only_bound=True).hi) else None
