"""A real number known to lie between two endpoints.

An endpoint is a rational for as long as that is affordable, and then a floating-point number of Arb,
rounded outwards at the working precision. We keep endpoints rather than balls, because a wide ball
forgets its sign. An infinite endpoint means "no bound on this side": the number itself is finite.

    >>> (Real.of(1) / Real.of(3) * Real.of(3)).rational
    Fraction(1, 1)
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from derive.theory.functions import FUNCTIONS, everywhere

End = Any  # an fmpq, or an arb of radius 0
INFINITY = arb.pos_inf()
_EXACT_BITS = 1 << 14
_LARGEST_EXPONENT = 1 << 25  # an endpoint beyond 2^this is too long to write as a fraction
_ZERO, _ONE = fmpq(0), fmpq(1)


class Unsure(ArithmeticError):
    """The operation may be undefined somewhere in the interval, or is too large to carry out."""


def _exact_bits() -> int:
    return int(max(_EXACT_BITS, 2 * ctx.prec))


def _round(x: End, upward: bool) -> End:
    if type(x) is fmpq:
        if x.height_bits() <= _EXACT_BITS or x.height_bits() <= _exact_bits():
            return x
        x = arb(x)
    if x.is_finite():
        return _ZERO if x.is_zero() else x.upper() if upward else x.lower()
    return INFINITY if upward else -INFINITY


def is_finite(x: End) -> bool:
    return type(x) is fmpq or bool(x.is_finite())


def _extreme(ends: Iterable[End], upward: bool) -> End:
    best, *others = ends
    for end in others:
        if not (end <= best or best <= end):  # a rational too close to a float to tell
            end, best = (_round(arb(x), upward) for x in (end, best))
        if end > best if upward else end < best:
            best = end
    return best


def _times(x: End, y: End, upward: bool) -> End:
    if x == 0 or y == 0:
        return _ZERO
    if is_finite(x) and is_finite(y):
        return _round(x * y, upward)
    return INFINITY if (x > 0) == (y > 0) else -INFINITY


def fraction(x: End) -> Fraction:
    if type(x) is fmpq:
        return Fraction(int(x.p), int(x.q))
    if not x.is_finite() or abs(x.man_exp()[1]) > _LARGEST_EXPONENT:
        raise Unsure
    mantissa, exponent = map(int, x.man_exp())
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


class Real:
    __slots__ = ("hi", "lo")

    def __init__(self, lo: End, hi: End) -> None:
        self.lo, self.hi = lo, hi

    @staticmethod
    def of(value: int | Fraction) -> Real:
        end = fmpq(value.numerator, value.denominator)
        return Real(end, end)

    @staticmethod
    def around(x: End) -> Real:
        """The enclosure of a rational or of a ball."""
        if type(x) is not fmpq and x.is_exact() and x.is_finite() and abs(x.man_exp()[1]) < _EXACT_BITS:
            return Real.of(fraction(x))
        return Real(_round(x, False), _round(x, True))

    @property
    def is_exact(self) -> bool:
        return type(self.lo) is fmpq and type(self.hi) is fmpq and bool(self.lo == self.hi)

    @property
    def is_bounded(self) -> bool:
        return is_finite(self.lo) and is_finite(self.hi)

    @property
    def rational(self) -> Fraction | None:
        return fraction(self.lo) if self.is_exact else None

    @property
    def integer(self) -> int | None:
        return int(self.lo.p) if self.is_exact and self.lo.q == 1 else None

    def ball(self) -> Any:
        return arb(self.lo).union(arb(self.hi))

    def __repr__(self) -> str:
        return f"Real({self.lo}, {self.hi})"

    def __neg__(self) -> Real:
        return Real(_negated(self.hi), _negated(self.lo))

    def __add__(self, other: Real) -> Real:
        return Real(_round(self.lo + other.lo, False), _round(self.hi + other.hi, True))

    def __sub__(self, other: Real) -> Real:
        return self + -other

    def __mul__(self, other: Real) -> Real:
        if self.lo >= 0 and other.lo >= 0:
            return Real(_times(self.lo, other.lo, False), _times(self.hi, other.hi, True))
        if self.lo < 0 and self.hi <= 0:
            return -(-self * other)
        if other.lo < 0 and other.hi <= 0:
            return -(self * -other)
        corners = [(x, y) for x in (self.lo, self.hi) for y in (other.lo, other.hi)]
        return Real(*(_extreme([_times(x, y, up) for x, y in corners], up) for up in (False, True)))

    def __truediv__(self, other: Real) -> Real:
        if not (other.lo > 0 or other.hi < 0):
            raise Unsure
        lo = _round(1 / other.hi, False) if is_finite(other.hi) else _ZERO
        hi = _round(1 / other.lo, True) if is_finite(other.lo) else _ZERO
        return self * Real(lo, hi)

    def __abs__(self) -> Real:
        if self.lo >= 0 or self.hi <= 0:
            return self if self.lo >= 0 else -self
        return Real(_ZERO, _extreme((_negated(self.lo), self.hi), True))

    def __pow__(self, exponent: Real) -> Real:
        if (n := exponent.integer) is not None:
            return ONE / self**-exponent if n < 0 else _whole_power(self, n)
        if self.lo > 0:
            return _rational_power(self, exponent) or apply("exp", exponent * apply("log", self))
        if not (self.lo == 0 and exponent.lo >= 0):
            raise Unsure
        top = ZERO if self.hi == 0 else Real(self.hi, self.hi) ** exponent if is_finite(self.hi) else POSITIVE
        return hull(ZERO, top) if exponent.lo > 0 else hull(ZERO, top, ONE)

    def floor(self) -> Real:
        return Real(_floor(self.lo), _floor(self.hi))


ZERO, ONE = Real(_ZERO, _ZERO), Real(_ONE, _ONE)
POSITIVE, LINE = Real(_ZERO, INFINITY), Real(-INFINITY, INFINITY)


def _negated(x: End) -> End:
    return -x if type(x) is fmpq else x.neg(exact=True)


def _floor(x: End) -> End:
    if type(x) is fmpq:
        return fmpq(x.floor())
    if not x.is_finite():
        return x
    if abs(x) < 1:
        return _ZERO if x >= 0 else -_ONE
    if x.man_exp()[1] > _exact_bits():
        return x  # a whole number already
    return fmpq(math.floor(fraction(x)))


def _end_power(x: End, n: int, upward: bool) -> End:
    if not is_finite(x):
        return x
    if type(x) is fmpq and x in (0, 1, -1):
        return x if n % 2 else x * x
    if type(x) is fmpq and x.height_bits() * n <= _exact_bits():
        return x**n
    return _round(arb(x) ** fmpz(n), upward)


def _whole_power(base: Real, n: int) -> Real:
    if n == 0:
        return ONE
    if n % 2 == 0:
        base = abs(base)
    return Real(_end_power(base.lo, n, False), _end_power(base.hi, n, True))


def _root(x: End, degree: int) -> End | None:
    if type(x) is not fmpq or degree > 64:
        return None
    root = fmpq(x.p.root(degree), x.q.root(degree))
    return root if root**degree == x else None


def _rational_power(base: Real, exponent: Real) -> Real | None:
    root = _root(base.lo, int(exponent.lo.q)) if base.is_exact and exponent.is_exact else None
    return None if root is None else Real(root, root) ** Real.of(int(exponent.lo.p))


def _at(name: str, x: End) -> Real:
    """An increasing function at an endpoint, or its limit there."""
    if not is_finite(x):
        return LINE
    root = _root(x, 2) if name == "sqrt" else None
    return Real.around(getattr(arb(x), name)() if root is None else root)


def apply(name: str, x: Real) -> Real:
    """A function of `derive.theory` on the whole interval, by Arb, which gives no number outside the domain."""
    function = FUNCTIONS[name]
    if name == "gamma" and (n := x.integer) is not None:
        return factorial(n - 1)
    if (name == "log" and not x.lo > 0) or (name == "sqrt" and not x.lo >= 0):
        raise Unsure
    is_total = function.domain is everywhere
    if function.increasing and (is_total or name in ("log", "sqrt")):
        low = _at(function.arb, x.lo)
        value = low if x.is_exact else Real(low.lo, _at(function.arb, x.hi).hi)
    else:
        value = Real.around(getattr(x.ball(), function.arb)())
        if not (is_total or value.is_bounded):
            raise Unsure
    if function.bound is not None:
        return maximum(minimum(value, Real.of(function.bound)), Real.of(-function.bound))
    return maximum(value, ZERO) if name in ("exp", "sqrt") else value


def pi() -> Real:
    return Real.around(arb.pi())


def factorial(n: int) -> Real:
    if n < 0:
        raise Unsure
    return Real.around(fmpq(fmpz.fac_ui(n)) if n * n.bit_length() <= _exact_bits() else arb(n + 1).gamma())


def binomial(n: int, k: int) -> Real:
    if n < 0:
        raise Unsure
    if not 0 <= k <= n:
        return ZERO
    k = min(k, n - k)
    if min(n, k * n.bit_length()) > _exact_bits():
        return factorial(n) / (factorial(k) * factorial(n - k))
    return Real.around(fmpq(fmpz(n - k + 1).rising(k), fmpz.fac_ui(k)))


def hull(*xs: Real) -> Real:
    return Real(_extreme([x.lo for x in xs], False), _extreme([x.hi for x in xs], True))


def maximum(*xs: Real) -> Real:
    # Any of the lower bounds is one, so a near tie between them needs no care.
    return Real(max(x.lo for x in xs), _extreme([x.hi for x in xs], True))


def minimum(*xs: Real) -> Real:
    return -maximum(*(-x for x in xs))


def less(x: Real, y: Real, *, strict: bool) -> bool | None:
    if x.hi < y.lo if strict else x.hi <= y.lo:
        return True
    return False if (x.lo >= y.hi if strict else x.lo > y.hi) else None


def equal(x: Real, y: Real) -> bool | None:
    if x.hi < y.lo or y.hi < x.lo:
        return False
    return True if x.hi <= y.lo and y.hi <= x.lo else None
