"""Cheap estimates of the binders, for compiled graphs. Each takes the body, its cost, and the limits."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise, product
from math import inf

from ..work import meter

Curve = Callable[[float], float]
_TERMS = 40
_OFFSETS = (0.0, 1.0, 0.5, 2.0, 0.1, 10.0, 4.0, 1e-3, 1e3)
# Tanh-sinh nodes on (0, 1): the distance from the nearer end, and the weight.
_STEP = 0.25
_NODES = [
    (
        1 / (1 + math.exp(math.pi * math.sinh(t))),
        _STEP * math.pi / 4 * math.cosh(t) / math.cosh(math.pi / 2 * math.sinh(t)) ** 2,
    )
    for t in (_STEP * (k + 0.5) for k in range(11))
]


class Noise:
    """How rough the estimates of the current evaluation were, as a relative error."""

    level = 0.0


def _used(points: int, cost: int, noise: float = 0.0) -> None:
    meter.spend(points * (cost + 1))
    Noise.level = max(Noise.level, noise)


def power(x: float, y: float) -> float:
    if x == 0 or (x < 0 and y % 1):
        return float(y == 0)
    try:
        return float(x**y)
    except OverflowError:
        return -inf if x < 0 and y % 2 else inf


def factorial(k: float) -> float:
    return 1.0 if k < 1 else math.gamma(k + 1) if k < 170 else inf


def binomial(m: float, k: float) -> float:
    if not 0 <= k <= m:
        return 0.0
    if m < 200:
        return float(math.comb(int(m), int(k)))
    _used(1, 1, 1e-6)
    return power(math.e, math.lgamma(m + 1) - math.lgamma(k + 1) - math.lgamma(m - k + 1))


def _axis(low: float, high: float, count: int, integer: bool) -> list[float]:
    if low == -inf and high == inf:
        points = [0.0, *(sign * offset for offset in _OFFSETS[1:] for sign in (1, -1))][:count]
    elif low == -inf or high == inf:
        points = [low + offset if high == inf else high - offset for offset in _OFFSETS[:count]]
    else:
        points = [low + (high - low) * k / (count - 1) for k in range(count)]
    return sorted({x // 1 for x in points}) if integer else points


def _grid(ends: Sequence[float], integers: Sequence[bool]) -> Iterator[tuple[float, ...]]:
    size = len(integers)
    count = 17 if size == 1 else 7 if size == 2 else 3
    return islice(product(*(_axis(ends[k], ends[size + k], count, integers[k]) for k in range(size))), 250)


def exists_(p: Callable[..., bool], cost: int, ends: Sequence[float], integers: Sequence[bool]) -> bool:
    _used(4 * len(integers), 1)
    for point in _grid(ends, integers):
        meter.spent += cost
        if p(*point):
            return True
    return False


def sup_(f: Callable[..., tuple[bool, float]], cost: int, ends: Sequence[float], integers: Sequence[bool]) -> float:
    size, best, where, tried = len(integers), -inf, None, 0
    for point in _grid(ends, integers):
        allowed, value = f(*point)
        tried += 1
        if allowed and value > best:
            best, where = value, point
    steps = [
        min((ends[size + k] - ends[k]) / (32 if size == 1 else 8), 1 + abs(x) / 2) for k, x in enumerate(where or ())
    ]
    for level in range(5):
        for k, step in enumerate(steps):
            for move in (step, -step):
                assert where is not None
                moved = where[k] + move / 2**level
                point = (*where[:k], moved // 1 if integers[k] else moved, *where[k + 1 :])
                allowed, value = f(*point)
                if allowed and value > best:
                    best, where = value, point
    _used(tried + 20 * size, cost, 1e-3 if size == 1 else 0.03)
    return 0.0 if where is None else best


def bounded_(f: Callable[..., tuple[bool, float]], cost: int, ends: Sequence[float], integers: Sequence[bool]) -> bool:
    if len(integers) == 1:
        for end in ends:
            if math.isinf(end):
                _used(2, cost)
                (allowed, far), (_, near) = f(math.copysign(1e100, end)), f(math.copysign(1e10, end))
                if allowed and (far == inf or far > near + abs(near) / 4 + 1e-9):
                    return False
    return True


def _terms(f: Curve, cost: int, low: float, high: float) -> list[float]:
    count = int(max(min(high - low + 1, _TERMS), 0))
    _used(count, cost, 0.0 if high - low < _TERMS else 0.05)
    return [f(low + k) for k in range(count)]


def sum_(f: Curve, cost: int, low: float, high: float) -> float:
    if _TERMS <= high - low < 10 * _TERMS:
        _used(int(high - low), cost)
        return sum(f(low + k) for k in range(int(high - low) + 1))
    level, total = Noise.level, sum(_terms(f, cost, low, high))
    if high - low < _TERMS:
        return total
    # The rest, in blocks of geometric length, each by two neighbours at its middle so that signs may cancel.
    ratio = ((high - low + 1) / _TERMS) ** (1 / 24)
    rest = 0.0
    for k in range(24):
        middle = _TERMS * ratio ** (k + 0.5)
        i = (low + middle) // 1
        rest += (f(i - 1) + f(i)) / 2 * middle * math.log(ratio)
    Noise.level = level
    _used(48, cost, abs(rest) / (abs(total) + abs(rest) + 1e-300) / 10)
    return total + rest


def prod_(f: Curve, cost: int, low: float, high: float) -> float:
    if high - low < _TERMS:
        return math.prod(_terms(f, cost, low, high))
    return math.exp(sum_(lambda i: math.log(f(i)), cost, low, high))


def maxof_(f: Curve, cost: int, low: float, high: float) -> float:
    return max(*_terms(f, cost, low, high), f(high)) if low <= high else 0.0


def _finite(f: Curve) -> Curve:
    """Far out, an overflow times an underflow is most likely a small number."""
    return lambda x: value if (value := f(x)) == value else 0.0


def series_(f: Curve, cost: int, low: float) -> float:
    return sum_(_finite(f), cost, low, low + 1e7)


def summable_(f: Curve, cost: int, low: float) -> bool:
    _used(6, cost)
    near, far = (abs(_finite(f)(k)) + abs(_finite(f)(k + 1)) for k in (low + 1e4, low + 1e8))
    alternating = f(low + 1e8) * f(low + 1e8 + 1) < 0
    return far == 0 or far * (1 if alternating else 1e4) < near * 0.45


def limit_(f: Curve, cost: int) -> float:
    _used(1, cost, 1e-3)
    return f(1e6)


def converges_(f: Curve, cost: int) -> bool:
    _used(3, cost)
    return not abs(f(1e6) - f(1e6 + 1)) + abs(f(1e6) - f(1e8)) > 0.01 * (1 + abs(f(1e3)))


def _pieces(low: float, high: float, cuts: list[float]) -> list[tuple[float, float]]:
    inside = {x for x in cuts if low < x < high} or ({0.0} if -low == high == inf else set())
    return list(pairwise([low, *sorted(inside), high])) if low < high else []


def integral_(f: Curve, cost: int, low: float, high: float, cuts: list[float]) -> float:
    total, f = 0.0, _finite(f)
    for a, b in _pieces(low, high, cuts):
        if b - a < inf:
            total += (b - a) * sum(w * (f(a + (b - a) * u) + f(b - (b - a) * u)) for u, w in _NODES)
        else:
            end, sign = (a, 1) if b == inf else (b, -1)
            for u, w in _NODES:
                total += w * (f(end + sign * u / (1 - u)) / (1 - u) ** 2 + f(end + sign * (1 - u) / u) / u**2)
        _used(2 * len(_NODES), cost, 3e-3)
    return total


def integrable_(f: Curve, cost: int, low: float, high: float, cuts: list[float]) -> bool:
    f = _finite(f)
    for a, b in _pieces(low, high, cuts):
        _used(4, cost + 1)
        for end, sign in ((a, 1), (b, -1)):
            if math.isinf(end):
                near, far = (abs(f(-sign * x)) * x for x in (1e10, 1e40))
            else:
                near, far = (abs(f(end + sign * x)) * x for x in (min(b - a, 1) * 1e-4, min(b - a, 1) * 1e-11))
            if far and far >= near * 0.2:
                return False
    return True


def often_(p: Callable[[float], bool], cost: int, low: float, high: float, cuts: list[float]) -> bool:
    for a, b in _pieces(low, high, cuts):
        _used(4, cost + 1)
        if b - a < inf:
            points = [a + (b - a) * u for u in (0.013, 0.317, 0.731, 0.991)]
        else:
            points = [a + u if b == inf else b - u for u in (0.013, 0.731, 3.17, 31.7)]
        if any(map(p, points)):
            return True
    return False
