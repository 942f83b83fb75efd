"""The asymptotic bounds of `enclosures.asymptotics`, for a graph: its limit, and whether it grows or diverges."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from derive.enclosures import reals
from derive.enclosures.asymptotics import NEAREST, Asymptotics, Monomial, Series, exponents_of
from derive.enclosures.reals import ZERO, Real, Unsure

from ..graphs import nodes as n
from ..graphs.algebra import BUILDERS
from ..graphs.nodes import Node
from ..work import meter
from .exact import Evaluation

__all__ = ["NEAREST", "diverges", "grows", "integral", "limit", "sign", "total", "values"]


class Tail(Asymptotics):
    def __init__(self, x: Node, start: Fraction | int, constants: Evaluation | None = None) -> None:
        super().__init__(x, start)
        self.constants = constants or Evaluation()

    def moves(self, node: Node) -> bool:
        return bool(node.mask)

    def constant(self, node: Node) -> Real:
        return self.constants.number(node)

    def build(self, op: str, *args: Node) -> Node:
        if op in ("exp", "log"):
            return n.apply(op, *args)
        return n.PI if op == "pi" else BUILDERS[op](*args)

    def has_power(self, exponent: Node) -> bool:
        return True  # if not in earnest, then the junk value

    def spend(self, units: int) -> None:
        meter.spend(units)

    def truth(self, p: Node) -> bool | None:
        return super().truth(p) if p.mask else self.constants.truth(p)

    def _expand(self, node: Node) -> Series:
        if node.op != "add" or not node.mask:
            return super()._expand(node)
        constant, terms = n.linear(node)
        scaled = (replace(t, factor=t.factor * Real.of(c)) for part, c in terms for t in self.of(part))
        return self._tidy([Monomial(Real.of(constant)), *scaled])


def _attempt(
    node: Node, x: Node, start: Fraction | int, constants: Evaluation | None = None
) -> tuple[Tail, Series] | None:
    try:
        tail = Tail(x, start, constants)
        return tail, tail.of(node)
    except Unsure:
        return None


def _eventually(node: Node, x: Node, constants: Evaluation | None = None) -> Iterable[tuple[Tail, Series]]:
    return (found for start in (10**3, 10**12, 10**100) if (found := _attempt(node, x, start, constants)))


def values(node: Node, x: Node, start: Fraction | int) -> Real | None:
    """An interval that holds every value from `start` on."""
    if (found := _attempt(node, x, start)) is None:
        return None
    tail, terms = found
    first, second = tail.values(terms), tail.values([tail.lump(terms)])
    return Real(reals.maximum(first, second).lo, reals.minimum(first, second).hi)


def integral(node: Node, x: Node, start: Fraction | int, constants: Evaluation) -> Real | None:
    """`constants` remembers its values, so that a mean within the integrand is integrated once."""
    return Tail(x, start, constants).integral(node)


def total(node: Node, x: Node, start: int) -> Real | None:
    return Tail(x, start).total(node)


def diverges(node: Node, x: Node, constants: Evaluation | None = None) -> bool:
    """Whether the node keeps one sign and is at least a multiple of 1/(x log x), so that sums and integrals diverge."""
    leads = (tail.lump(terms).over(exponents_of(-1, -1)) for tail, terms in _eventually(node, x, constants))
    return any(lead.sign and lead.trend in (0, 1) for lead in leads)


def grows(node: Node, x: Node) -> bool:
    """Whether the node tends to plus infinity."""
    return any(lead.sign == 1 == lead.trend for lead in (tail.lump(terms) for tail, terms in _eventually(node, x)))


def sign(node: Node, x: Node, start: int) -> int | None:
    """The sign that the node keeps from `start` on."""
    found = _attempt(node, x, start)
    return found[0].sign(node) if found else None


def limit(node: Node, x: Node) -> Real | None:
    for _, terms in _eventually(node, x):
        if all((term.trend == -1 and term.factor.is_bounded) or (term.trend == 0 and term.steady) for term in terms):
            return sum((term.factor for term in terms if term.trend == 0), ZERO)
    return None
