"""How to say that a real function has a limit at infinity, or grows without bound."""

from __future__ import annotations

from collections.abc import Callable

from derive.terms.build import every, implies
from derive.terms.definitions import some
from derive.terms.sorts import REAL
from derive.terms.term import Like, Term

Curve = Callable[[Term], Term]


def onwards(start: Like, claim: Curve) -> Term:
    return every("x", REAL, lambda x: implies(x >= start, claim(x)))


def eventually(claim: Curve) -> Term:
    return some("N", REAL, lambda start: onwards(start, claim))


def approaches(f: Curve, value: Like) -> Term:
    return every(r"\epsilon", REAL, lambda r: implies(r > 0, eventually(lambda x: abs(f(x) - value) <= r)))


def grows(f: Curve) -> Term:
    return every("M", REAL, lambda level: eventually(lambda x: f(x) >= level))
