"""Polynomials with rational coefficients. Their unknowns, the atoms, are terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from math import gcd, lcm

from derive.terms.build import add, mul
from derive.terms.term import Term

Rational = int | Fraction
Monomial = tuple[int, ...]  # the shapes of its atoms, sorted, with repeats for powers

_atoms: dict[int, Term] = {}


def _factors(monomial: Monomial) -> list[Term]:
    return sorted((_atoms[shape] for shape in monomial), key=lambda atom: atom.rank)


class Polynomial:
    """Never changed once it is made."""

    __slots__ = ("_parts",)

    def __init__(self, parts: Iterable[tuple[Monomial, Rational]] = ()) -> None:
        total: dict[Monomial, Rational] = {}
        for monomial, coefficient in parts:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        self._parts = {monomial: coefficient for monomial, coefficient in total.items() if coefficient}

    @staticmethod
    def of(coefficient: Rational, *atoms: Term) -> Polynomial:
        for atom in atoms:
            _atoms.setdefault(atom.shape, atom)
        exact = coefficient.numerator if coefficient.denominator == 1 else coefficient
        return Polynomial([(tuple(sorted(atom.shape for atom in atoms)), exact)])

    @staticmethod
    def total(polynomials: Iterable[Polynomial]) -> Polynomial:
        return Polynomial(part for polynomial in polynomials for part in polynomial._parts.items())

    def __len__(self) -> int:
        return len(self._parts)

    def __iter__(self) -> Iterator[tuple[Rational, list[Term]]]:
        """Each monomial's coefficient and atoms, in an order that is the same in every process."""
        parts = [(coefficient, _factors(monomial)) for monomial, coefficient in self._parts.items()]
        return iter(sorted(parts, key=lambda part: (-len(part[1]), [atom.rank for atom in part[1]])))

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial.total((self, other))

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + other.scaled(-1)

    def __mul__(self, other: Polynomial) -> Polynomial:
        return Polynomial(
            (tuple(sorted(left + right)), a * b) for left, a in self._parts.items() for right, b in other._parts.items()
        )

    def scaled(self, factor: Rational) -> Polynomial:
        return self if factor == 1 else self * Polynomial.of(factor)

    @property
    def constant(self) -> Fraction | None:
        """Its value, if it has no atom."""
        return None if any(self._parts) else Fraction(self._parts.get((), 0))

    @property
    def content(self) -> Fraction:
        """The positive number whose removal leaves coprime integer coefficients."""
        values = self._parts.values()
        return Fraction(gcd(*(c.numerator for c in values)) or 1, lcm(*(c.denominator for c in values)))

    def factored(self, movable: Callable[[Term], bool]) -> tuple[Fraction, list[Term], Polynomial]:
        """A number, the movable atoms that every monomial has, and the rest. It must not be zero."""
        monomials = iter(self._parts)
        common = Counter(shape for shape in next(monomials) if movable(_atoms[shape]))
        for monomial in monomials:
            common &= Counter(monomial)
        rest = Polynomial((tuple(sorted((Counter(m) - common).elements())), c) for m, c in self._parts.items())
        number = rest.content if next(iter(rest))[0] > 0 else -rest.content
        return number, _factors(tuple(common.elements())), rest.scaled(1 / number)

    def term(self) -> Term:
        return add(*(mul(*atoms) if c == 1 else mul(c, *atoms) for c, atoms in self))
