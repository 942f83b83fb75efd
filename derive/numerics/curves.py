"""A function of one variable, such as a summand or an integrand, compiled to Arb's complex balls.

A ball that is not finite means "may be undefined here". With `analytic` set it also means "may not be analytic
here", which is what Arb's quadrature needs to know.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from flint import acb, arb

from derive.enclosures.reals import Real, Unsure
from derive.terms.term import Term, Var
from derive.theory.functions import FUNCTIONS, PRIMITIVES, Function

Ball = Any
_NAN = acb(arb.nan(), arb.nan())


@dataclass(frozen=True, slots=True)
class Curve:
    x: Var
    body: Term  # wherever it mentions x, in primitive operators
    constant: Callable[[Term], Real]  # the value of a part that does not mention x

    def compiled(self) -> Callable[[Ball, bool], Ball]:
        """Each distinct subterm is computed once. Raises `Unsure` for an operator that balls do not have."""
        slots: dict[Term, int] = {self.x: 0}
        start: list[Any] = [None]
        program: list[tuple[int, str, list[int]]] = []

        def place(term: Term) -> int:
            if term not in slots:
                if self.x not in term.free:
                    start.append(acb(self.constant(term).ball()))
                else:
                    name, args = term.op, term.args
                    if name not in _OPERATORS:
                        raise Unsure
                    inputs = [place(arg) for arg in args]
                    program.append((len(start), name, inputs))
                    start.append(None)
                slots[term] = len(start) - 1
            return slots[term]

        result = place(self.body)
        has_pieces = any(name in _PIECEWISE for _, name, _ in program)

        def run(x: Ball, on_line: list[Any] | None) -> list[Any]:
            values = [x, *start[1:]]
            for slot, name, inputs in program:
                if on_line is not None and name in _PIECEWISE:
                    value = _piece(name, [on_line[k] for k in inputs], [values[k] for k in inputs])
                else:
                    value = _OPERATORS[name](*[values[k] for k in inputs])
                values[slot] = value if type(value) is not acb or value.is_finite() else _NAN
            return values

        return lambda x, analytic: run(x, run(acb(x.real), None) if analytic and has_pieces else None)[result]


def _piece(name: str, on_line: list[Any], values: list[Any]) -> Ball:
    """The one piece that applies along the real part of the ball, continued to the rest of it."""
    first = on_line[0]
    if name == "ite":
        return values[2 - first] if isinstance(first, bool) else _NAN
    if not all(part.is_finite() for part in on_line):
        return _NAN
    if name == "floor":
        return acb(whole) if (whole := first.real.floor()).is_exact() else _NAN
    if name == "abs":
        return values[0] if first.real >= 0 else -values[0] if first.real <= 0 else _NAN
    beats = operator.ge if name == "max" else operator.le
    for k, part in enumerate(on_line):
        if all(beats(part.real, other.real) for j, other in enumerate(on_line) if j != k):
            return values[k]
    return _NAN


def _function(function: Function, z: Ball) -> Ball:
    if function.is_uncut(z):
        return getattr(z, function.arb)()
    return acb(getattr(z.real, function.arb)()) if z.imag.is_zero() else _NAN


def _power(base: Ball, exponent: Ball) -> Ball:
    if not base.is_finite():
        return _NAN
    if exponent.is_exact() and exponent.real.is_integer() and exponent.imag.is_zero():
        return base**exponent
    if base.is_zero():
        return base if exponent.real > 0 else _NAN
    return (exponent * base.log(analytic=True)).exp()


def _comparison(holds: Callable[[Any, Any], bool], fails: Callable[[Any, Any], bool]) -> Callable[..., Any]:
    """True, False, None if it is unsettled, or a ball if a side may be undefined."""

    def compare(a: Ball, b: Ball) -> Any:
        if not (a.is_finite() and b.is_finite()):
            return _NAN
        return True if holds(a.real, b.real) else False if fails(a.real, b.real) else None

    return compare


def _connective(settles: bool) -> Callable[..., Any]:
    def connect(*parts: Any) -> Any:
        decisive = next((part for part in parts if part is settles or part is _NAN), ...)
        return decisive if decisive is not ... else None if any(part is None for part in parts) else not settles

    return connect


def _choose(condition: Any, a: Ball, b: Ball) -> Ball:
    if isinstance(condition, bool):
        return a if condition else b
    return a.union(b) if condition is None and a.is_finite() and b.is_finite() else _NAN


def _extreme(pair: Callable[[Any, Any], Any]) -> Callable[..., Ball]:
    return lambda *parts: acb(reduce(pair, (z.real for z in parts))) if all(z.is_finite() for z in parts) else _NAN


_OPERATORS: dict[str, Callable[..., Any]] = {
    "add": lambda *parts: reduce(operator.add, parts),
    "mul": lambda *parts: reduce(operator.mul, parts),
    "sub": operator.sub,
    "div": operator.truediv,
    "neg": operator.neg,
    "pow": _power,
    **{name: partial(_function, FUNCTIONS[name]) for name in (*PRIMITIVES, "erfc")},
    "sqrt": lambda z: z if z.is_zero() else z.sqrt(analytic=True),
    "log": lambda z: z.log(analytic=True),
    "factorial": lambda n: (n + 1).gamma(),
    "binomial": lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
    "le": _comparison(operator.le, operator.gt),
    "lt": _comparison(operator.lt, operator.ge),
    "eq": _comparison(operator.eq, operator.ne),
    "not": lambda part: not part if isinstance(part, bool) else part,
    "and": _connective(False),
    "or": _connective(True),
    # These are right on the real line alone.
    "abs": lambda z: acb(abs(z.real)),
    "floor": lambda z: acb(z.real.floor()),
    "max": _extreme(arb.max),
    "min": _extreme(arb.min),
    "ite": _choose,
}
_PIECEWISE = ("abs", "floor", "max", "min", "ite")
