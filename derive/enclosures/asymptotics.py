"""How an expression behaves for all x beyond some point: its values, its integral and its sum out there.

For x >= start the expression is written as a sum of terms

    c exp(e0 x^2 + e1 x log x + e2 x + e3 log x + e4 log log x)

with intervals for c and the e's: at each x, some choice from the intervals gives the true value. From
`NEAREST` on, each of the five scales is positive and grows faster than the next, in ratio, which is all
that the bounds below use. A subclass of `Asymptotics` says how to read its own kind of expression.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from flint import arb

from derive.theory.functions import PRIMITIVES

from . import reals
from .reals import LINE, ONE, ZERO, Real, Unsure

Expression = Any  # it has `op` and `args`, and Python's arithmetic
NEAREST = 16
_LINEAR, _POWER, _LOG = 2, 3, 4
_MOST_TERMS = 12
_HALF = Real.of(Fraction(1, 2))
Exponents = tuple[Real, ...]


def exponents_of(power: int = 0, log: int = 0) -> Exponents:
    return (ZERO, ZERO, ZERO, Real.of(power), Real.of(log))


_FLAT = exponents_of()
_SCALES = (exponents_of(2), exponents_of(1, 1), exponents_of(1), exponents_of(0, 1))  # all but log log x, as terms


@dataclass(frozen=True, slots=True)
class Monomial:
    factor: Real
    exponents: Exponents = _FLAT
    steady: bool = True  # the choice from the intervals is the same at every x

    def __mul__(self, other: Monomial) -> Monomial:
        exponents = tuple(a + b for a, b in zip(self.exponents, other.exponents, strict=True))
        return Monomial(self.factor * other.factor, exponents, self.steady and other.steady)

    def __pow__(self, p: Real) -> Monomial:
        return Monomial(self.factor**p, tuple(e * p for e in self.exponents), self.steady)

    def over(self, exponents: Exponents) -> Monomial:
        return self * Monomial(ONE, tuple(-e for e in exponents))

    @property
    def trend(self) -> int | None:
        """1 if the exponential tends to infinity, -1 if to 0, and 0 if it is 1."""
        present = [e for e in self.exponents if e.integer != 0]
        if not present:
            return 0
        if present[0].lo > 0 and all(reals.is_finite(e.lo) for e in present):
            return 1
        return -1 if present[0].hi < 0 and all(reals.is_finite(e.hi) for e in present) else None

    @property
    def sign(self) -> int:
        return 1 if self.factor.lo > 0 else -1 if self.factor.hi < 0 else 0


Series = list[Monomial]


def _same(a: Exponents, b: Exponents) -> bool:
    return all(reals.equal(x, y) for x, y in zip(a, b, strict=True))


def _is_exact(terms: Series) -> bool:
    return all(e.is_exact for term in terms for e in term.exponents)


def varying(factor: Real) -> Series:
    return [Monomial(factor, steady=False)]


def _exp(x: Real) -> Real:
    return reals.apply("exp", x)


class Asymptotics(ABC):
    def __init__(self, x: Expression, start: Fraction | int) -> None:
        assert start >= NEAREST
        self.x = x
        r = Real.of(start)
        log_r = reals.apply("log", r)
        self.scales = (r * r, r * log_r, r, log_r, reals.apply("log", log_r))
        self.of: Callable[[Expression], Series] = cache(self._expand)

    @abstractmethod
    def moves(self, node: Expression) -> bool:
        """Whether it is more than a constant."""

    @abstractmethod
    def constant(self, node: Expression) -> Real: ...

    @abstractmethod
    def build(self, op: str, *args: Expression) -> Expression: ...

    @abstractmethod
    def has_power(self, exponent: Expression) -> bool:
        """Whether a negative number has a value at this exponent."""

    def spend(self, units: int) -> None:  # noqa: B027
        """Told of the work that is done, in about microseconds."""

    def _rate(self, exponents: Exponents) -> tuple[int, Real]:
        """A scale, and an interval r such that the exponent is r times that scale."""
        k = next((k for k, e in enumerate(exponents) if e.integer != 0), _LOG)
        rest = (e * reals.hull(ZERO, self.scales[j] / self.scales[k]) for j, e in enumerate(exponents) if j > k)
        return k, sum(rest, exponents[k])

    def values(self, terms: Iterable[Monomial]) -> Real:
        total = ZERO
        for term in terms:
            self.spend(80)
            k, rate = self._rate(term.exponents)
            total += term.factor * _exp(rate * Real(self.scales[k].lo, LINE.hi))
        return total

    def _tidy(self, terms: Iterable[Monomial]) -> Series:
        merged: Series = []
        for term in terms:
            self.spend(25 + 5 * len(merged))
            k = next((k for k, other in enumerate(merged) if _same(term.exponents, other.exponents)), None)
            if k is None:
                merged.append(term)
            else:
                merged[k] = Monomial(merged[k].factor + term.factor, term.exponents, merged[k].steady and term.steady)
        merged = [term for term in merged if term.factor.integer != 0]
        merged.sort(key=lambda term: [-float(arb(e.hi)) for e in term.exponents])
        return (
            merged if len(merged) <= _MOST_TERMS else [*merged[: _MOST_TERMS - 1], self.lump(merged[_MOST_TERMS - 1 :])]
        )

    def lump(self, terms: Series) -> Monomial:
        """One term for the whole sum, on the scale of the first."""
        if len(terms) < 2:
            return terms[0] if terms else Monomial(ZERO)
        factor = terms[0].factor + self.values(term.over(terms[0].exponents) for term in terms[1:])
        return Monomial(factor, terms[0].exponents, False)

    def _times(self, a: Series, b: Series) -> Series:
        if not all(_is_exact(terms) for terms in (a, b)):
            # Terms with inexact exponents cannot be told to share a scale, so they are kept as one.
            a, b = ([self.lump(terms)] if terms and _is_exact(terms) else terms for terms in (a, b))
        return self._tidy(s * t for s in a for t in b)

    def _split(self, terms: Series) -> tuple[Monomial, Series, Real]:
        """The sum as t (1 + small): t, small, and the values of 1 + s small for s in [0, 1]."""
        if not terms or not terms[0].sign:
            raise Unsure
        small = [term * terms[0] ** -ONE for term in terms[1:]]
        near = ONE + reals.hull(ZERO, self.values(small))
        if not near.lo > 0:
            raise Unsure
        return terms[0], small, near

    def _power(self, terms: Series, p: Real) -> Series:
        if (k := p.integer) is not None and 0 <= k <= 4:
            return reduce(self._times, [terms] * k, [Monomial(ONE)])
        if not terms:
            raise Unsure
        if not terms[0].sign and p.lo > 0:
            return [self.lump(terms) ** p]
        lead, small, near = self._split(terms)
        rest = self._times(self._times(small, small), varying(p * (p - ONE) * _HALF * near ** (p - ONE - ONE)))
        return self._times([lead**p], [Monomial(ONE), *self._times(small, [Monomial(p)]), *rest])

    def _log(self, terms: Series) -> Series:
        lead, small, near = self._split(terms)
        parts = [Monomial(e, scale, lead.steady) for e, scale in zip(lead.exponents, _SCALES, strict=False)]
        # log log x is at most its ratio to sqrt(log x) at 16, times sqrt(log x); and that ratio is below 1.
        parts.append(Monomial(lead.exponents[_LOG] * reals.hull(ZERO, ONE), (*_FLAT[:_LOG], _HALF), False))
        rest = self._times(self._times(small, small), varying(-_HALF / near ** Real.of(2)))
        return self._tidy([Monomial(reals.apply("log", lead.factor), steady=lead.steady), *parts, *small, *rest])

    def _exponential(self, terms: Series) -> Series:
        lead, small = Monomial(ONE), []
        for term in terms:
            if term.trend == 0:
                lead *= Monomial(_exp(term.factor), steady=term.steady)
            elif term.trend == -1:
                small.append(term)
            else:
                k = next((k for k, scale in enumerate(_SCALES) if term.over(scale).trend in (0, 1)), _POWER)
                ratio = term.over(_SCALES[k])
                exponents = (*_FLAT[:k], self.values([ratio]), *_FLAT[k + 1 :])
                lead *= Monomial(ONE, exponents, term.steady and ratio.trend == 0)
        rest = self._times(self._times(small, small), varying(_HALF * _exp(reals.hull(ZERO, self.values(small)))))
        return self._times([lead], [Monomial(ONE), *small, *rest])

    def _factorial(self, k: Expression) -> Series:
        """Stirling's formula, with Robbins' bounds on its remainder."""
        if not self.values(self.of(k)).lo >= 1:
            raise Unsure
        stirling = self.of(
            (k + Fraction(1, 2)) * self.build("log", k) - k + self.build("log", self.build("pi") * 2) / 2
        )
        rest = self._times(self.of(k**-1), varying(reals.hull(Real.of(Fraction(1, 13)), Real.of(Fraction(1, 12)))))
        return self._exponential(self._tidy([*stirling, *rest]))

    def sign(self, node: Expression) -> int | None:
        terms = self.of(node)
        return (self.lump(terms).sign or None) if terms else 0

    def truth(self, p: Expression) -> bool | None:
        if p.op == "not":
            return None if (answer := self.truth(p.args[0])) is None else not answer
        if p.op in ("and", "or"):
            answers, settles = {self.truth(arg) for arg in p.args}, p.op == "or"
            return settles if settles in answers else None if None in answers else not settles
        if p.op not in ("le", "lt", "eq", "ne") or (sign := self.sign(p.args[1] - p.args[0])) is None:
            return None
        return {"le": sign >= 0, "lt": sign > 0, "eq": sign == 0, "ne": sign != 0}[p.op]

    def _expand(self, node: Expression) -> Series:
        op, args, build = node.op, node.args, self.build
        if not self.moves(node):
            return self._tidy([Monomial(self.constant(node))])
        if node == self.x:
            return [Monomial(ONE, exponents_of(1))]
        if op == "mul":
            return reduce(self._times, map(self.of, args))
        if op == "ite" and (answer := self.truth(args[0])) is not None:
            return self.of(args[1 if answer else 2])
        if op == "max":
            rest = build("max", *args[1:]) if args[2:] else args[1]
            return self.of(build("ite", build("le", args[0], rest), rest, args[0]))
        if op == "abs":
            lump = self.lump(self.of(args[0]))
            return self.of(args[0] * lump.sign) if lump.sign else self._tidy([replace(lump, factor=abs(lump.factor))])
        if op in ("sqrt", "pow") and not (op == "pow" and self.moves(args[1])):
            return self._power(self.of(args[0]), _HALF if op == "sqrt" else self.constant(args[1]))
        if op == "pow":
            return self._moving_power(*args)
        if op in ("exp", "log"):
            return self._exponential(self.of(args[0])) if op == "exp" else self._log(self.of(args[0]))
        if op == "factorial":
            return self._factorial(args[0])
        if op == "binomial" and all(self.sign(part) in (0, 1) for part in (args[1], args[0] - args[1])):
            whole, chosen, others = (build("factorial", part) for part in (*args, args[0] - args[1]))
            return self.of(whole / chosen / others)
        if op == "floor":
            return self._tidy([*self.of(args[0]), *varying(reals.hull(ZERO, -ONE))])
        if op in ("sin", "cos") and all(term.trend == -1 for term in self.of(args[0])):
            y = self.of(args[0])
            slope = reals.apply("cos", reals.hull(ZERO, self.values(y)))
            square = self._times(y, y)
            if op == "sin":
                return self._tidy([*y, *self._times(self._times(square, y), varying(-slope / Real.of(6)))])
            return self._tidy([Monomial(ONE), *self._times(square, varying(-slope * _HALF))])
        if op in PRIMITIVES and (bound := PRIMITIVES[op].bound) is not None:
            return varying(reals.hull(Real.of(-bound), Real.of(bound)))
        if op == "ite":
            return varying(reals.hull(*(self.values(self.of(branch)) for branch in args[1:])))
        raise Unsure

    def _moving_power(self, base: Expression, exponent: Expression) -> Series:
        if self.sign(base) == 0 and self.sign(exponent) == 1:
            return []
        if self.sign(base) == 1:
            return self.of(self.build("exp", exponent * self.build("log", base)))
        if self.sign(base) == -1 and self.has_power(exponent):
            return self._times(self.of((-base) ** exponent), varying(reals.hull(-ONE, ONE)))
        raise Unsure

    def _integral(self, term: Monomial) -> Real:
        """The integral of a term from the start on. Raises `Unsure` unless it converges absolutely."""
        k, rate = self._rate(term.exponents)
        power, log = term.exponents[_POWER], term.exponents[_LOG]
        if k == _POWER and power.integer == -1 and log.hi < -1:
            k, rate = _LOG, log
        if k >= _POWER and (k == _POWER or power.integer == -1) and rate.hi < -1:
            return term.factor * _exp((rate + ONE) * self.scales[k]) / -(rate + ONE)
        if k == _LINEAR and rate.hi < 0:
            return term.factor * _exp(rate * self.scales[k]) / -rate
        if k < _LINEAR and rate.hi < 0:  # the scale is at least its value at the start, times x/start
            top = Real(rate.hi, rate.hi) * self.scales[k]
            return term.factor * reals.hull(ZERO, _exp(top) * self.scales[_LINEAR] / -top)
        raise Unsure

    def integral(self, node: Expression) -> Real | None:
        """The integral from the start on, if it surely converges absolutely."""
        return self._bounded_sum(self._integral, node)

    def total(self, node: Expression) -> Real | None:
        """The sum from the start on, if it surely converges absolutely. Integrals enclose it: the bounds decrease."""

        def total(term: Monomial) -> Real:
            shape = replace(term, factor=ONE)
            return term.factor * (self._integral(shape) + reals.hull(ZERO, self.values([shape])))

        return self._bounded_sum(total, node)

    def _bounded_sum(self, part: Callable[[Monomial], Real], node: Expression) -> Real | None:
        try:
            result = sum(map(part, self.of(node)), ZERO)
        except Unsure:
            return None
        return result if result.is_bounded else None
