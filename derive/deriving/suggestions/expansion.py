"""Multiplying out: products and powers of sums, inner products, variances, and sums inside a linear binder.

>>> from derive.reader import read_formula
>>> from derive.terms.printing import text
>>> text(expanded(read_formula("(a - 2b)^2")))
'a² - 4a b + 4 b²'
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce

from derive.errors import DeriveError
from derive.terms import build
from derive.terms.definitions import dot, expect, norm, over
from derive.terms.rewriting import open_binder
from derive.terms.sorts import INT, is_number
from derive.terms.term import App, Lam, Named, Num, Op, Term, Var, abstract, rebuild, variable_for

MAX_TERMS = 200
Factors = tuple[tuple[Term, int], ...]  # each with its power
Polynomial = list[tuple[Fraction, Factors]]  # in the order of writing


def _collected(parts: Iterable[tuple[Fraction, Factors]]) -> Polynomial:
    found: dict[frozenset[tuple[Term, int]], tuple[Fraction, Factors]] = {}
    for coefficient, factors in parts:
        before, order = found.get(frozenset(factors), (Fraction(0), factors))
        found[frozenset(factors)] = before + coefficient, order
    if len(found) > MAX_TERMS:
        raise DeriveError(f"the expansion has more than {MAX_TERMS} terms")
    return [part for part in found.values() if part[0]]


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    def joined(a: Factors, b: Factors) -> Factors:
        powers = Counter(dict(a))
        powers.update(dict(b))
        return tuple((factor, power) for factor, power in powers.items() if power)

    return _collected((c * d, joined(a, b)) for c, a in first for d, b in second)


def _number(value: int | Fraction) -> Polynomial:
    return _collected([(Fraction(value), ())])


def _atom(term: Term, power: int = 1) -> Polynomial:
    return [(Fraction(1), ((term, power),))]


def _monomial(size: Fraction, factors: Factors) -> Term:
    def side(number: int, sign: int) -> Term:
        powers = [x if abs(k) == 1 else x ** abs(k) for x, k in factors if k * sign > 0]
        # A sum reaches to the right, so it goes last.
        return build.mul(*[number] * (number != 1), *sorted(powers, key=lambda x: any(map(_binds, x.args))))

    above, below = side(size.numerator, 1), side(size.denominator, -1)
    return above if below == build.ONE else above / below


def _binds(term: Term) -> bool:
    return isinstance(term, Lam)


def _term(polynomial: Polynomial) -> Term:
    total: Term | None = None
    for coefficient, factors in polynomial:
        part = _monomial(abs(coefficient), factors)
        if total is None:
            total = part if coefficient > 0 else -part
        else:
            total = (
                build.add(*(total.args if total.op == "add" else [total]), part) if coefficient > 0 else total - part
            )
    return build.ZERO if total is None else total


class _Expansion:
    def __init__(self, taken: frozenset[Var], through_names: bool) -> None:
        self._taken, self._through_names = set(taken), through_names

    def _opened(self, function: Term) -> tuple[Var, list[tuple[Polynomial, Term]]]:
        """Each part of the body, as what does not depend on the variable and what does."""
        self._taken.add(x := variable_for(function, self._taken))
        return x, [
            (
                [(coefficient, tuple(item for item in factors if x not in item[0].free))],
                _monomial(Fraction(1), tuple(item for item in factors if x in item[0].free)),
            )
            for coefficient, factors in self.of(function(x))
        ]

    def _linear(self, term: Term) -> Polynomial:
        *domain, function = term.args
        x, parts = self._opened(function)
        total: Polynomial = []
        for outside, inside in parts:
            if inside == build.ONE and term.op in ("expect", "sum"):
                whole = self.of(domain[1] - domain[0] + 1) if term.op == "sum" else _number(1)
            else:
                whole = _atom(Op(term.op, (*domain, abstract(x, inside, getattr(function, "hint", None)))))
            total += _times(outside, whole)
        return _collected(total)

    def _inner_product(self, size: Term, first: Term, second: Term) -> Polynomial:
        def vectors(vector: Term) -> list[tuple[Polynomial, Term]]:
            k, parts = self._opened(vector)
            return [(scale, _vector(k, coordinate)) for scale, coordinate in parts]

        total: Polynomial = []
        seen: set[Term] = set()
        others = vectors(second)
        for a, x in vectors(first):
            for b, y in others:
                seen.add(product := dot(size, y, x) if dot(size, y, x) in seen else dot(size, x, y))
                total += _times(_times(a, b), _atom(norm(size, x), 2) if x == y else _atom(product))
        return _collected(total)

    def _power(self, base: Term, exponent: int) -> Polynomial:
        if base.op == "norm" and exponent % 2 == 0:
            factor, exponent = self._inner_product(base.args[0], base.args[1], base.args[1]), exponent // 2
        else:
            factor = self.of(base)
        if len(factor) == 1:
            return [(factor[0][0] ** exponent, tuple((x, k * exponent) for x, k in factor[0][1]))]
        return reduce(_times, [factor] * exponent)

    def _reciprocal(self, term: Term) -> Polynomial:
        if len(found := self.of(term)) != 1:
            return _atom(term, -1)
        return [(1 / found[0][0], tuple((x, -k) for x, k in found[0][1]))]

    def of(self, term: Term) -> Polynomial:
        op, args = term.op, term.args
        if isinstance(term, Num):
            return _number(term.value)
        if self._through_names and isinstance(term, Named):
            return self.of(term.value)
        if self._through_names and isinstance(term, App) and isinstance(args[0], Named):
            return self.of(args[0].value(args[1]))
        if op == "add":
            return _collected(part for arg in args for part in self.of(arg))
        if op in ("sub", "neg"):
            return self.of(build.add(*args[:-1], -1 * args[-1]))
        if op == "mul":
            return reduce(_times, map(self.of, args))
        if op == "div":
            return _times(self.of(args[0]), self._reciprocal(args[1]))
        if op == "pow" and isinstance(args[1], Num) and args[1].sort == INT and 0 < args[1].value <= MAX_TERMS:
            return self._power(args[0], int(args[1].value))
        if op in ("sum", "expect", "integral", "integral_between", "integral_from", "integral_upto"):
            return self._linear(term)
        if op == "dot":
            return self._inner_product(*args)
        if op in ("var", "cov"):
            law, f, g = args[0], args[1], args[-1]
            return self.of(expect(law, over(f, lambda x: f(x) * g(x))) - expect(law, f) * expect(law, g))
        if op in ("sup", "inf", "maxof", "minof", "prod"):
            x, body, close = open_binder(term, self._taken)
            self._taken.add(x)
            return _atom(close(_term(self.of(body))))
        return _atom(rebuild(term, (_term(self.of(x)) if op and is_number(x.sort) else x for x in args)))


def _vector(k: Var, coordinate: Term) -> Term:
    whole = isinstance(coordinate, App) and coordinate.args[1] == k and k not in coordinate.args[0].free
    return coordinate.args[0] if whole else abstract(k, coordinate, "k")


def expanded(line: Term) -> Term:
    """Definitions stay as names, unless nothing else is left to expand."""
    found = _term(_Expansion(line.free, through_names=False).of(line))
    return found if found != line else _term(_Expansion(line.free, through_names=True).of(line))
