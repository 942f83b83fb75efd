"""A closed term's value in mpmath. Nothing here is rigorous: `quad` and `nsum` can be wrong in silence.

Rationals stay exact for as long as they can, so that floors and comparisons of them are right.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Any

from mpmath import mp
from mpmath.libmp import NoConvergence, to_rational

from derive.terms.definitions import DEFINITIONS, unfold
from derive.terms.term import App, Bound, Lam, Named, Num, Term, subterms
from derive.theory import FUNCTIONS, laws

_MAX_BITS = 1 << 22  # of an exact number, and of the exponent of an inexact one
_MAX_TERMS = 2000
_ANALYTIC = {"series", "limit", "deriv", "integral", "integral_between", "integral_from", "integral_upto"}
_ANALYTIC |= {"expect", "prob", "var", "cov", "kl"}
_JUMPS = {"floor", "ceil", "sign", "le", "lt", "ge", "gt", "eq", "ne"}


class _OutOfReachError(ArithmeticError):
    pass


def is_closed_form(term: Term) -> bool:
    """Whether no limit of any kind takes part, so that mpmath can be expected to get every digit."""
    return not any(node.op in _ANALYTIC for node in subterms(term))


def approximate(term: Term, precision: int) -> Fraction | None:
    """The value, computed with `precision` bits, or None if mpmath finds no real one."""
    with mp.workprec(precision):
        try:
            value = _value(term, ())
        except (ArithmeticError, ValueError, NoConvergence):
            return None
    if isinstance(value, Fraction):
        return value
    if not isinstance(value, mp.mpf) or not mp.isfinite(value) or (value and abs(mp.mag(value)) > _MAX_BITS):
        return None
    return Fraction(*map(int, to_rational(value._mpf_)))


def _value(term: Term, scope: tuple[Any, ...]) -> Any:
    """A number, a bool, or a Python function; a measure is the function that integrates against it."""
    if isinstance(term, Num):
        return term.value
    if isinstance(term, Bound):
        return scope[term.index]
    if isinstance(term, Named):
        return _value(term.value, scope)
    if isinstance(term, Lam):
        return lambda x: _value(term.args[0], (x, *scope))
    if isinstance(term, App):
        return _value(term.args[0], scope)(_value(term.args[1], scope))
    values = (_value(arg, scope) for arg in term.args)
    if term.op == "ite":
        return _value(term.args[1 if next(values) else 2], scope)
    if term.op in ("and", "or"):
        return all(values) if term.op == "and" else any(values)
    if term.op in _JUMPS:
        sides = list(values)
        # Where a variable of integration takes part, a single point does not matter.
        if all(isinstance(x, Fraction) for x in scope) and _is_near_jump(term.op, sides):
            raise _OutOfReachError
        return _OPERATORS[term.op](*sides)
    if term.op in _ARITHMETIC:
        return reduce(_ARITHMETIC[term.op], _alike(list(values)))
    if term.op in _OPERATORS:
        return _OPERATORS[term.op](*values)
    if points := laws.two_points(term):
        return _two_points(points[0], _value(points[1], scope))
    if term.op in FUNCTIONS and hasattr(mp, FUNCTIONS[term.op].arb):
        return _real(getattr(mp, FUNCTIONS[term.op].arb)(_moderate(next(values), term.op)))
    if term.op in DEFINITIONS and not term.loose:
        return _value(unfold(term), ())
    raise _OutOfReachError


def _is_near_jump(op: str, sides: Sequence[Any]) -> bool:
    if all(isinstance(x, Fraction | bool) for x in sides):
        return False
    x, *other = map(_float, sides)
    jump = other[0] if other else 0 if op == "sign" else mp.nint(x)
    return _is_close(x, jump)


def _is_close(x: Any, y: Any) -> bool:
    return bool(mp.almosteq(x, y, mp.ldexp(1, -mp.prec // 2)))


def _float(x: Any) -> Any:
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def _alike(values: Sequence[Any]) -> Sequence[Any]:
    return values if all(isinstance(x, Fraction) for x in values) else [_float(x) for x in values]


def _real(x: Any) -> Any:
    if not isinstance(x, mp.mpf):
        raise _OutOfReachError
    return x


def _moderate(x: Any, function: str) -> Any:
    """Reducing the argument of exp or sin takes as many bits as the argument has."""
    x = _float(x)
    if function not in ("log", "sqrt") and x and mp.mag(x) > 1 << 16:
        raise _OutOfReachError
    return x


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        bits = max(base.numerator.bit_length(), base.denominator.bit_length())
        if bits * abs(exponent) <= 1 << 16:
            return base**exponent
    return _real(_float(base) ** _moderate(exponent, "pow"))


def _floor(x: Any) -> Fraction:
    return Fraction(math.floor(x) if isinstance(x, Fraction) else int(mp.floor(_moderate(x, "floor"))))


def _over_range(op: str, empty: int | None) -> Callable[..., Any]:
    def fold(low: Any, high: Any, f: Callable[[Any], Any]) -> Any:
        if high - low > _MAX_TERMS or (high < low and empty is None):
            raise _OutOfReachError
        # In floats, since the denominators of a long exact sum grow without bound.
        values = [f(Fraction(k)) for k in range(int(low), int(high) + 1)]
        values = [_float(x) for x in values] if len(values) > 1000 else values
        return reduce(_ARITHMETIC[op], _alike(values)) if values else Fraction(empty or 0)

    return fold


def _series(low: Any, f: Callable[[Any], Any]) -> Any:
    # nsum sums 1 + 2 + 4 + ... to -1, so first see that the terms keep shrinking: faster than 1/k, if of one sign.
    starts = (10**2, 10**4, 10**8, 10**16)
    with mp.extraprec(64):
        runs = [[_float(f(Fraction(int(low) + start + k))) for k in range(8)] for start in starts]
    sizes = [max(map(abs, run)) for run in runs]
    has_one_sign = min(runs[-1]) >= 0 or max(runs[-1]) <= 0
    if any(4 * far > near for near, far in pairwise(sizes)) or (
        has_one_sign and 4 * sizes[-1] * starts[-1] > sizes[-2] * starts[-2]
    ):
        raise _OutOfReachError
    return mp.nsum(lambda k: _float(f(Fraction(int(k)))), [int(low), mp.inf])


def _skew() -> Any:
    """It moves the nodes of a quadrature with the precision. Else two precisions would agree on what both miss at a
    jump, and on the principal value of an integral that diverges at both ends."""
    return mp.mpf(mp.prec % 7 + 1) / 16


def _between(low: Any, high: Any, f: Callable[[Any], Any]) -> Any:
    start, length, c = _float(low), _float(high) - _float(low), _skew()
    return length * mp.quad(lambda t: _float(f(start + length * t * (1 - c + c * t))) * (1 - c + 2 * c * t), [0, 1])


def _beyond(end: Any, f: Callable[[Any], Any], direction: int) -> Any:
    start, step = _float(end), direction + _skew()
    return abs(step) * mp.quad(lambda t: _float(f(start + step * t)), [0, mp.inf])


def _lebesgue(f: Callable[[Any], Any]) -> Any:
    return _beyond(0, f, 1) + _beyond(0, f, -1)


def _derivative(f: Callable[[Any], Any], x: Any) -> Any:
    left, right = (mp.diff(lambda y: _float(f(y)), _float(x), direction=side) for side in (-1, 1))
    if not _is_close(left, right):
        raise _OutOfReachError
    return (left + right) / 2


def _times(*factors: Any) -> Any:
    return reduce(operator.mul, _alike(factors))


def _two_points(low: int, p: Any) -> Callable[..., Any]:
    return lambda f: sum(_alike([_times(p, f(Fraction(1))), _times(1 - p, f(Fraction(low)))]))


def _normal(mean: Any, variance: Any) -> Callable[..., Any]:
    return lambda f: _lebesgue(lambda z: mp.npdf(z) * _float(f(_float(mean) + mp.sqrt(_float(variance)) * z)))


def _compare(relation: Callable[[Any, Any], bool]) -> Callable[..., bool]:
    return lambda *sides: relation(*_alike(sides))


_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "max": max,
    "min": min,
}
_OPERATORS: dict[str, Callable[..., Any]] = {
    **{name: _compare(getattr(operator, name)) for name in ("le", "lt", "ge", "gt", "eq", "ne")},
    "true": lambda: True,
    "false": lambda: False,
    "not": operator.not_,
    "pi": lambda: +mp.pi,
    "neg": operator.neg,
    "abs": abs,
    "pow": _power,
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "sign": lambda x: Fraction((x > 0) - (x < 0)),
    "factorial": lambda n: mp.factorial(_moderate(n, "factorial")),
    "binomial": lambda n, k: mp.binomial(_moderate(n, "binomial"), _float(k)) if 0 <= k <= n else Fraction(0),
    "sum": _over_range("add", 0),
    "prod": _over_range("mul", 1),
    "maxof": _over_range("max", None),
    "minof": _over_range("min", None),
    "series": _series,
    "deriv": _derivative,
    "integral_between": _between,
    "integral_from": lambda low, f: _beyond(low, f, 1),
    "integral_upto": lambda high, f: _beyond(high, f, -1),
    "integral": lambda mu, f: mu(f),
    "expect": lambda mu, f: mu(f),
    "lebesgue": lambda: _lebesgue,
    "weight": lambda mu, w: lambda f: mu(lambda x: _times(w(x), f(x))),
    "normal": _normal,
}
