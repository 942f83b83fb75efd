"""Exact values that no enclosure can find, such as log 8 / log 2 = 3 and cos(π/2) = 0.

A number is expanded into a quotient of polynomials in π, roots and logarithms of primes, exponentials, and parts that
are left whole. Each rewriting is an identity wherever the term is defined, which the caller must know already.

>>> from derive.terms.functions import log
>>> rational_value(log(1000) / log(10), lambda _: None)
Fraction(3, 1)
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from flint import fmpz

from derive.terms.definitions import unfold
from derive.terms.term import Num, Term
from derive.theory import FUNCTIONS

from .functions import DIRECT

# An atom is ("prime", p), ("log", p), ("pi",) or ("exp", monomial), which are positive, or else ("whole", ...).
Monomial = frozenset[tuple[tuple[Any, ...], Fraction]]  # atoms with their exponents
Polynomial = frozenset[tuple[Monomial, Fraction]]
Quotient = tuple[Polynomial, Polynomial]

_MOST_TERMS, _MOST_BITS = 400, 1 << 14
_HALF = Fraction(1, 2)
# The squares of the sines of k π / 12
_SQUARED_SINES = {0: Fraction(0), 2: Fraction(1, 4), 3: _HALF, 4: Fraction(3, 4), 6: Fraction(1)}


def rational_value(term: Term, known: Callable[[Term], Fraction | None]) -> Fraction | None:
    """None if it is not seen to be rational. `known` gives the parts that the caller has exactly."""

    @cache
    def expand(node: Term) -> Quotient:
        # The caller remembers closed parts only, so asking for the others at every level would be slow.
        is_asked = node is not term and not (node.loose and node.op in _RULES)
        if (value := node.value if isinstance(node, Num) else known(node) if is_asked else None) is not None:
            return _constant(value)
        if node.op in _RULES:
            return _RULES[node.op](*map(expand, node.args))
        if node.op in FUNCTIONS and FUNCTIONS[node.op].definition and node.op not in DIRECT:
            return expand(unfold(node))
        return _atom("whole", node)

    try:
        return _rational(expand(term))
    except ArithmeticError:
        return None


def _collected(pairs: Iterable[tuple[Any, Fraction]]) -> frozenset[tuple[Any, Fraction]]:
    totals: dict[Any, Fraction] = {}
    for key, amount in pairs:
        totals[key] = totals.get(key, 0) + amount
    return frozenset(pair for pair in totals.items() if pair[1])


def _term(coefficient: Fraction, powers: Iterable[tuple[tuple[Any, ...], Fraction]]) -> tuple[Monomial, Fraction]:
    """The whole powers of primes go into the coefficient."""
    rest = []
    for atom, exponent in _collected(powers):
        if atom[0] == "prime":
            if abs(whole := math.floor(exponent)) * atom[1].bit_length() > _MOST_BITS:
                raise OverflowError
            coefficient, exponent = coefficient * Fraction(atom[1]) ** whole, exponent - whole
        rest.append((atom, exponent))
    if max(abs(coefficient.numerator), coefficient.denominator).bit_length() > _MOST_BITS:
        raise OverflowError
    return _collected(rest), coefficient


def _product(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) * len(q) > _MOST_TERMS:
        raise OverflowError
    return _collected(_term(a * b, [*m, *n]) for m, a in p for n, b in q)


_UNIT: Polynomial = frozenset([(frozenset(), Fraction(1))])


def _constant(value: Fraction | int) -> Quotient:
    return _collected([(frozenset(), Fraction(value))]), _UNIT


def _atom(*atom: Hashable) -> Quotient:
    return frozenset([_term(Fraction(1), [(atom, Fraction(1))])]), _UNIT


def _quotient(top: Polynomial, bottom: Polynomial) -> Quotient:
    """The denominator is 1 if it has a single term, or if the numerator is a single term times it."""
    if not bottom:
        raise ZeroDivisionError
    monomial, coefficient = next(iter(bottom))
    inverse = frozenset([_term(1 / coefficient, [(atom, -exponent) for atom, exponent in monomial])])
    if len(bottom) == 1 or not top:
        return _product(top, inverse), _UNIT
    for candidate in _product(top, inverse) if len(top) == len(bottom) else ():
        if _product(frozenset([candidate]), bottom) == top:
            return frozenset([candidate]), _UNIT
    return top, bottom


def _rational(x: Quotient) -> Fraction | None:
    is_constant = x[1] == _UNIT and not any(monomial for monomial, _ in x[0])
    return sum((coefficient for _, coefficient in x[0]), Fraction(0)) if is_constant else None


def _add(x: Quotient, y: Quotient) -> Quotient:
    if x[1] == y[1]:
        return _quotient(_collected([*x[0], *y[0]]), x[1])
    return _quotient(_collected([*_product(x[0], y[1]), *_product(y[0], x[1])]), _product(x[1], y[1]))


def _times(x: Quotient, y: Quotient) -> Quotient:
    return _quotient(_product(x[0], y[0]), _product(x[1], y[1]))


def _logarithm(x: Quotient) -> Quotient:
    if x[1] != _UNIT or len(x[0]) != 1:
        return _atom("whole", "log", x)
    [(monomial, coefficient)] = x[0]
    if coefficient < 0 or any(atom[0] == "whole" for atom, _ in monomial):
        return _atom("whole", "log", x)
    # A large factor may be left composite. That hides some identities, and makes none false.
    factors: Counter[int] = Counter()
    for whole, sign in ((coefficient.numerator, 1), (coefficient.denominator, -1)):
        for prime, count in fmpz(whole).factor(trial_limit=1000):
            factors[int(prime)] += sign * count
    total = _constant(0)
    for atom, exponent in (*monomial, *((("prime", prime), Fraction(count)) for prime, count in factors.items())):
        if atom[0] == "exp":
            part = frozenset([(atom[1], Fraction(1))]), _UNIT
        else:
            part = _atom("log", atom[1]) if atom[0] == "prime" else _atom("whole", "log", atom)
        total = _add(total, _times(_constant(exponent), part))
    return total


def _exponential(x: Quotient) -> Quotient:
    if x[1] != _UNIT:
        return _atom("whole", "exp", x)
    powers = []
    for monomial, coefficient in x[0]:
        logs = [atom[1] for atom, exponent in monomial if atom[0] == "log" and exponent == len(monomial) == 1]
        powers.append((("prime", logs[0]) if logs else ("exp", monomial), coefficient))
    return frozenset([_term(Fraction(1), powers)]), _UNIT


def _power(base: Quotient, exponent: Quotient) -> Quotient:
    n = _rational(exponent)
    if n is not None and n.denominator == 1 and abs(n) <= 16:
        return reduce(_times, [base if n > 0 else base[::-1]] * int(abs(n)), _constant(1))
    if base[1] == _UNIT and len(base[0]) == 1:
        [(monomial, coefficient)] = base[0]
        if coefficient > 0 and all(atom[0] != "whole" for atom, _ in monomial):
            return _exponential(_times(exponent, _logarithm(base)))
    return _atom("whole", "pow", base, exponent)


def _sine(x: Quotient) -> Quotient:
    twelfths = _rational(_times(_times(x, _constant(12)), _atom("pi")[::-1]))
    if twelfths is None or (k := min(twelfths % 12, -twelfths % 12)).denominator != 1 or int(k) not in _SQUARED_SINES:
        return _atom("whole", "sin", x)
    size = _power(_constant(_SQUARED_SINES[int(k)]), _constant(_HALF)) if k else _constant(0)
    return _times(size, _constant(1 if twelfths % 24 < 12 else -1))


_RULES: dict[str, Callable[..., Quotient]] = {
    "add": lambda *parts: reduce(_add, parts),
    "mul": lambda *parts: reduce(_times, parts),
    "neg": lambda x: _times(x, _constant(-1)),
    "sub": lambda x, y: _add(x, _times(y, _constant(-1))),
    "div": lambda x, y: _times(x, y[::-1]),
    "pow": _power,
    "sqrt": lambda x: _power(x, _constant(_HALF)),
    "pi": lambda: _atom("pi"),
    "log": _logarithm,
    "exp": _exponential,
    "sin": _sine,
    "cos": lambda x: _sine(_add(x, _times(_atom("pi"), _constant(_HALF)))),
}
