"""What analysis states and the kernel has no word for: limits at infinity, growth, the Gaussian tail."""

from __future__ import annotations

from collections.abc import Callable

from derive.terms.build import LEBESGUE, every, implies, integral, ite
from derive.terms.definitions import some
from derive.terms.functions import exp
from derive.terms.sorts import REAL
from derive.terms.term import Like, Term, lam

Curve = Callable[[Term], Term]


def onwards(start: Like, claim: Curve) -> Term:
    return every("x", REAL, lambda x: implies(x >= start, claim(x)))


def eventually(claim: Curve) -> Term:
    return some("N", REAL, lambda start: onwards(start, claim))


def approaches(f: Curve, value: Like) -> Term:
    return every(r"\epsilon", REAL, lambda r: implies(r > 0, eventually(lambda x: abs(f(x) - value) <= r)))


def grows(f: Curve) -> Term:
    return every("M", REAL, lambda level: eventually(lambda x: f(x) >= level))


def gaussian_tail(start: Like) -> Term:
    return integral(LEBESGUE, lam("x", REAL, lambda x: ite(x > start, exp(-(x**2) / 2), 0)))
