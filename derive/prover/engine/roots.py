"""Squares and roots of products, guessed as if every letter were positive."""

from __future__ import annotations

from fractions import Fraction
from math import isqrt

from derive.kernel import polynomial
from derive.terms.build import mul
from derive.terms.functions import sqrt
from derive.terms.term import Lam, Num, Term, rebuild

from .algebra import small_power, tidy


def square(term: Term) -> Term:
    if term.op == "sqrt":
        return term.args[0]
    return rebuild(term, map(square, term.args)) if term.op in ("mul", "div") else term**2


def root(term: Term) -> Term:
    if len(value := polynomial(term := tidy(term))) == 1:
        ((number, found),) = value
        exact = Fraction(*(isqrt(abs(part)) for part in Num(number).value.as_integer_ratio()))
        halves = sorted(found, key=lambda atom: atom.rank)
        if exact**2 == number and halves[::2] == halves[1::2]:
            return tidy(mul(Num(exact), *halves[::2]))
    return sqrt(term)


def without_squared_roots(term: Term) -> Term:
    if small_power(term) == 2:
        return square(term.args[0])
    return term if isinstance(term, Lam) else rebuild(term, map(without_squared_roots, term.args))
