"""What analysis states and the kernel has no word for: growth, and the Gaussian tail."""

from __future__ import annotations

from collections.abc import Callable

from derive.terms.build import LEBESGUE, every, integral, ite
from derive.terms.definitions import eventually
from derive.terms.functions import exp
from derive.terms.sorts import REAL
from derive.terms.term import Like, Term, lam

Curve = Callable[[Term], Term]


def grows(f: Curve) -> Term:
    return every("M", REAL, lambda level: eventually(lambda x: f(x) >= level))


def gaussian_tail(start: Like) -> Term:
    return integral(LEBESGUE, lam("x", REAL, lambda x: ite(x > start, exp(-(x**2) / 2), 0)))
