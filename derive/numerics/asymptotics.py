"""The asymptotic bounds of `enclosures.asymptotics`, for a term. They hold only where it is defined."""

from __future__ import annotations

from derive.enclosures import reals
from derive.enclosures.asymptotics import NEAREST, Asymptotics, Monomial, Series, varying
from derive.enclosures.reals import ONE, ZERO, Real, Unsure
from derive.terms.build import max_
from derive.terms.functions import exp
from derive.terms.sorts import INT
from derive.terms.term import Op, Term
from derive.theory.functions import erfc

from .curves import Curve

__all__ = ["NEAREST", "Tail", "integral", "total"]


class Tail(Asymptotics):
    def __init__(self, curve: Curve, start: int) -> None:
        super().__init__(curve.x, start)
        self.curve = curve

    def moves(self, node: Term) -> bool:
        return self.x in node.free

    def constant(self, node: Term) -> Real:
        return self.curve.constant(node)

    def build(self, op: str, *args: Term) -> Term:
        return Op(op, args)

    def has_power(self, exponent: Term) -> bool:
        return exponent.sort == INT

    def truth(self, p: Term) -> bool | None:
        if p.op not in ("not", "and", "or", "le", "lt", "eq"):
            raise Unsure
        return super().truth(p)

    def _special(self, name: str, y: Term) -> Series:
        if name == "gamma":
            return self._factorial(y - 1)
        if name == "erf":
            return self._tidy([Monomial(ONE), *self._times(self._special("erfc", y), [Monomial(-ONE)])])
        values, fraction = self.values(self.of(y)), varying(reals.hull(ZERO, ONE))
        if values.lo >= 0:  # there erfc y <= exp(-y^2)
            return self._times(self.of(exp(-(y**2))), fraction)
        return self.of(2 - erfc(-y)) if values.hi <= 0 else fraction + fraction

    def _expand(self, node: Term) -> Series:
        op, args = node.op, node.args
        if not self.moves(node):
            return super()._expand(node)
        if op in ("gamma", "erf", "erfc"):
            return self._special(op, args[0])
        if op == "add":
            return self._tidy(term for arg in args for term in self.of(arg))
        if op == "sub":
            return self.of(args[0] + -args[1])
        if op in ("neg", "div"):
            return self.of(args[0] * (-1 if op == "neg" else args[1] ** -1))
        if op == "min":
            return self.of(-max_(*(-arg for arg in args)))
        return super()._expand(node)


def integral(curve: Curve, start: int) -> Real | None:
    return Tail(curve, start).integral(curve.body)


def total(curve: Curve, start: int) -> Real | None:
    return Tail(curve, start).total(curve.body)
