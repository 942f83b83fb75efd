"""Rational functions of atoms: clearing denominators, with a certificate, and factoring, as a suggestion."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from derive.kernel import Fact, normal, polynomial
from derive.kernel.polynomial import Polynomial
from derive.prover.engine.equality import follows
from derive.prover.engine.library import infer, instance
from derive.terms.build import ONE, ZERO, add, eq, mul
from derive.terms.definitions import ne
from derive.terms.functions import exp
from derive.terms.term import Num, Term

from .region import Region, linear
from .scalars import atoms, powers, size

_MOST_MONOMIALS = 400
Factors = dict[Term, int]


@dataclass(frozen=True, slots=True)
class Cleared:
    numerator: Term  # the term times the multipliers
    multipliers: tuple[Term, ...]  # each is positive
    links: tuple[Fact, ...]  # linear reasoning shows from them that the numerator has the term's sign


def cleared(region: Region, term: Term) -> Cleared:
    """Clear the denominators that are not 0, and lower the powers of roots and sines."""
    term = normal(term)
    multipliers: list[Term] = []
    links: list[Fact] = []
    while len(polynomial(term)) < _MOST_MONOMIALS:
        step = next(filter(None, (_step(region, term, atom) for atom in atoms(term))), None)
        if not step:
            break
        term = normal(step.numerator)
        multipliers += step.multipliers
        links += step.links
    return Cleared(term, tuple(multipliers), tuple(links))


def _order(atom: Term) -> int | None:
    """The power of the atom that has a simpler form."""
    if atom.op == "exp" and len(exponent := polynomial(atom.args[0])) == 1:
        ((number, factors),) = exponent
        return number.denominator if number.numerator == 1 and [f.op for f in factors] == ["log"] else None
    return 2 if atom.op in ("sqrt", "sin") else None


def exp_power(exponent: Term, count: int) -> Fact:
    """`exp(u) ** count = exp(count * u)`."""
    base = exp(exponent)
    if count == 1:
        return follows(eq(base, base))
    before = exp_power(exponent, count - 1)
    scaled = infer(instance("scale_equation", base, *before.prop.args), before)
    return follows(
        eq(base**count, exp(count * exponent)), scaled, instance("exp_add", exponent, (count - 1) * exponent)
    )


def _relation(region: Region, atom: Term, order: int) -> Fact | None:
    if atom.op != "exp":
        return region.apply("sqrt_square" if atom.op == "sqrt" else "pythagoras", *atom.args)
    base = normal(order * atom.args[0]).args[0]
    return linear(eq(atom**order, base), exp_power(atom.args[0], order), region.apply("exp_log", base))


def _step(region: Region, term: Term, atom: Term) -> Cleared | None:
    def above(power: int) -> Term:
        return add(*(mul(c, *[atom] * (k - power)) for k, c in powers(term, atom).items() if k >= power))

    if (order := _order(atom)) and max(powers(term, atom)) >= order:
        if not (law := _relation(region, atom, order)):
            return None
        scaled = infer(instance("scale_equation", above(order), *law.prop.args), law)
        return Cleared(term + above(order) * (law.prop.args[1] - law.prop.args[0]), (), (scaled,))
    if atom.op != "div":
        return None
    divisor, rest = atom.args[1], powers(term, atom).get(0, ZERO)
    whole, rule = rest * divisor + above(1), instance("fraction_sign", rest, above(1), divisor)
    if signed := region.sign(divisor):
        return Cleared(signed[0] * whole, (signed[0] * divisor,), (rule, signed[1]))
    nonzero = region.holds(ne(divisor, 0))
    return nonzero and Cleared(
        whole * divisor, (divisor**2,), (rule, nonzero, instance("product_sign", divisor, whole))
    )


def identity(region: Region, left: Term, right: Term) -> Fact | None:
    """An equation between rational functions."""
    difference = cleared(region, left - right)
    return linear(eq(left, right), *difference.links) if difference.numerator == ZERO else None


def _to_flint(terms: Sequence[Term]) -> tuple[list[Term], list[Any]]:
    from flint import fmpq, fmpq_mpoly_ctx

    unknowns = sorted({atom for term in terms for atom in atoms(term)}, key=lambda atom: atom.rank)
    ring = fmpq_mpoly_ctx.get(("x", max(len(unknowns), 1)), "lex")
    return unknowns, [
        ring.from_dict(
            {
                tuple(map(factors.count, unknowns)) or (0,): fmpq(number.numerator, number.denominator)
                for number, factors in polynomial(term)
            }
        )
        for term in terms
    ]


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _from_flint(unknowns: Sequence[Term], value: Any) -> Term:
    return Polynomial.total(
        Polynomial.of(_fraction(number), *(atom for atom, k in zip(unknowns, row, strict=False) for _ in range(k)))
        for row, number in value.to_dict().items()
    ).term()


def factor(term: Term) -> tuple[Fraction, Factors]:
    """A polynomial as a number times powers of irreducible ones, the smallest first."""
    unknowns, (value,) = _to_flint([term])
    number, found = value.factor()
    parts = [(_from_flint(unknowns, part), int(power)) for part, power in found]
    return _fraction(number), dict(sorted(parts, key=lambda part: (size(part[0]), part[0].rank)))


def factored(region: Region, term: Term) -> tuple[Fraction, Factors]:
    """The same for a rational function, in lowest terms."""
    fraction = cleared(region, term)
    number, found = factor(fraction.numerator)
    for multiplier in fraction.multipliers:
        scale, below = factored(region, multiplier)
        number /= scale or 1
        for part, power in below.items():
            found[part] = found.get(part, 0) - power
    for root in [part for part, power in found.items() if part.op == "sqrt" and power < -1]:
        pairs = -found[root] // 2
        scale, inside = factored(region, root.args[0])
        number, found[root] = number / (scale or 1) ** pairs, found[root] + 2 * pairs
        found |= {part: found.get(part, 0) - pairs * power for part, power in inside.items()}
    return number, {part: power for part, power in found.items() if power}


def product(number: Fraction, factors: Mapping[Term, int]) -> Term:
    return mul(Num(number), *(part if k > 0 else ONE / part for part, k in factors.items() for _ in range(abs(k))))


def proper(region: Region, term: Term) -> Term:
    """A polynomial plus a proper fraction in lowest terms."""
    number, found = factored(region, term)
    below = {part: power for part, power in found.items() if power < 0}
    above = product(number, {part: power for part, power in found.items() if power > 0})
    unknowns, (top, bottom) = _to_flint([above, product(Fraction(1), {part: -k for part, k in below.items()})])
    quotient, remainder = (_from_flint(unknowns, part) for part in divmod(top, bottom))
    return normal(quotient + remainder * product(Fraction(1), below))
