"""Quantities of learning theory on your own arrays, with certified digits.

An array is a list, a tuple or anything with `tolist`, such as NumPy's. A float means the decimal that it prints as.

>>> rademacher_complexity([[1]] * 10).value
'0.24609375'
"""

from __future__ import annotations

import math
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import combinations
from operator import add, mul, sub
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq, fmpq_mat

from .enclosures.reals import Real, fraction
from .errors import DeriveError
from .numerics import Given, certified_value
from .numerics.digits import check_digits, enclosed_value
from .numerics.inputs import is_array, listed, rational
from .report import Value
from .terms import build as b
from .terms.functions import exp, log, sqrt
from .terms.sorts import REAL
from .terms.term import Num, Term, Var, abstract
from .workers.isolation import isolated

__all__ = ["BayesError", "bayes_error", "kl_discrete", "kl_normal", "margin", "rademacher_complexity"]

_MOST_WORK = 4_000_000  # additions, in listing the values of a signed sum
_ROUNDING = Fraction(1, 10**6)  # by which floats may miss a total of 1


class BayesError(NamedTuple):
    error: Value
    bound: Value  # twice the sum, over pairs of classes, of the mean product of their posteriors


def margin(x: object, y: object, w: object, offset: Given = 0, *, digits: int = 15) -> Value:
    """min_i y_i (w·x_i + offset) / ‖w‖, for labels ±1. It is negative if a point is misclassified."""
    points, labels, normal, shift = _rows("x", x), _vector("y", y), _vector("w", w), rational("offset", offset)
    _same_length("x", points, "y", labels)
    _same_length("a row of x", points[0], "w", normal)
    if wrong := [label for label in labels if abs(label) != 1]:
        raise DeriveError(f"a label must be 1 or -1, not {wrong[0]}")
    if not any(normal):
        raise DeriveError("the margin needs w ≠ 0")
    least = min(label * (_dot(normal, point) + shift) for point, label in zip(points, labels, strict=True))
    return _value(least / sqrt(_dot(normal, normal)), digits)


def rademacher_complexity(x: object, radius: Given = 1, *, digits: int = 15) -> Value:
    """Of the linear scores with ‖w‖ ≤ radius on the rows of x: radius E‖Σ σ_i x_i‖ / m, by enumeration."""
    check_digits(digits)
    points, scale = _rows("x", x), rational("radius", radius)
    if scale < 0:
        raise DeriveError(f"the radius must not be negative, as {scale} is")
    unit = math.lcm(*(entry.denominator for point in points for entry in point))
    sums, work = Counter({(0,) * len(points[0]): 1}), 0
    for point in points:
        if (work := work + 2 * len(sums) * len(point)) > _MOST_WORK:
            raise DeriveError(f"the signed sums of these {len(points)} points are too many to enumerate")
        step, before, sums = [int(entry * unit) for entry in point], sums, Counter()
        for total, ways in before.items():
            for moved in (tuple(map(add, total, step)), tuple(map(sub, total, step))):
                sums[max(moved, tuple(-entry for entry in moved))] += ways  # v and -v have the same future
    squares: Counter[int] = Counter()
    for total, ways in sums.items():
        squares[sum(map(mul, total, total))] += ways
    whole = sum(ways * math.isqrt(square) for square, ways in squares.items() if math.isqrt(square) ** 2 == square)
    others = [(square, ways) for square, ways in squares.items() if math.isqrt(square) ** 2 != square]
    enclosure = partial(_sum_of_roots, whole, others, scale / (unit * len(points) << len(points)))
    with isolated() as call:
        value = call(enclosed_value, enclosure, digits)
    assert value is not None
    return value


def _sum_of_roots(whole: int, others: list[tuple[int, int]], scale: Fraction, precision: int) -> Real:
    with ctx.workprec(precision):
        rest = Real.around(sum((arb(square).sqrt() * ways for square, ways in others), arb(0)))
        return (Real.of(whole) + rest) * Real.of(scale)


def kl_discrete(q: object, p: object, *, digits: int = 15) -> Value:
    """KL(Q ‖ P) in nats, from two lists of probabilities. It is "inf" if Q has mass where P has none."""
    first, second = _probabilities("q", q), _probabilities("p", p)
    _same_length("q", first, "p", second)
    pairs = [(a, c) for a, c in zip(first, second, strict=True) if a and a != c]
    if not all(c for _, c in pairs):
        return Value("inf", "inf", "inf", certified=True)
    return _value(b.add(*(a * log(a / c) for a, c in pairs)), digits)


def kl_normal(mean_q: object, variance_q: object, mean_p: object, variance_p: object, *, digits: int = 15) -> Value:
    """KL(Q ‖ P) in nats, of normal laws. A variance is one number, one for each coordinate, or a covariance matrix."""
    first, second = _vector("mean_q", mean_q), _vector("mean_p", mean_p)
    _same_length("mean_q", first, "mean_p", second)
    size, gap = len(first), list(map(sub, first, second))
    q, p = _covariance("variance_q", variance_q, size), _covariance("variance_p", variance_p, size)
    if isinstance(q, list) and isinstance(p, list):
        quadratic = sum(((a + g * g) / c for a, c, g in zip(q, p, gap, strict=True)), Fraction(0))
        logs = [count * log(ratio) for ratio, count in Counter(c / a for a, c in zip(q, p, strict=True)).items()]
    else:
        q, p, column = _matrix(q), _matrix(p), fmpq_mat(size, 1, list(map(_fmpq, gap)))
        solved = p.solve(q + column * column.transpose())
        quadratic, logs = fraction(sum(solved[k, k] for k in range(size))), [log(fraction(p.det() / q.det()))]
    return _value(b.add(quadratic - size, *logs) / 2, digits)


def bayes_error(priors: object, means: object, variances: object = 1, *, digits: int = 15) -> BayesError:
    """The least probability of misclassifying a mixture of normal laws on the line, and its pairwise bound."""
    weights, centres = _probabilities("priors", priors), _vector("means", means)
    spreads = _vector("variances", variances) * (1 if is_array(variances) else len(centres))
    _same_length("priors", weights, "means", centres)
    _same_length("means", centres, "variances", spreads)
    if min(spreads) <= 0:
        raise DeriveError(f"a variance must be positive, not {min(spreads)}")
    # Neither quantity changes if the line is moved and stretched, and quadrature is quickest near 0.
    origin, stretch = _dot(weights, centres), Fraction(2) ** round(_log2(max(spreads)) / 2)
    z = Var("z", REAL)
    classes = [
        _Class(weight, (centre - origin) / stretch, spread / stretch**2)
        for weight, centre, spread in zip(weights, centres, spreads, strict=True)
        if weight
    ]
    parts = [each.joint(z) for each in classes]

    def integral(integrand: Term) -> Value:
        return _value(b.integral(b.LEBESGUE, abstract(z, integrand)) if len(parts) > 1 else Num(0), digits)

    # Each class counts where another beats it, so that a tiny error is not the difference of large numbers.
    beaten = (
        b.disj(*(other.beats(each, z, wins_ties=j < k) for j, other in enumerate(classes) if j != k))
        for k, each in enumerate(classes)
    )
    missed = b.add(*(b.ite(condition, part, 0) for condition, part in zip(beaten, parts, strict=True)))
    products = b.add(*(u * v for u, v in combinations(parts, 2)))
    return BayesError(integral(missed), integral(2 * products / b.add(*parts)))


class _Class(NamedTuple):
    prior: Fraction
    mean: Fraction
    variance: Fraction

    def joint(self, z: Term) -> Term:
        return exp((z - self.mean) ** 2 * (-1 / (2 * self.variance))) * (self.prior / sqrt(2 * b.PI * self.variance))

    def beats(self, other: _Class, z: Term, *, wins_ties: bool) -> Term:
        """Twice the log of the ratio of the two joint densities is a quadratic in z."""
        square, linear, constant = (
            other.mean**power / other.variance - self.mean**power / self.variance for power in range(3)
        )
        odds = log(self.prior**2 * other.variance / (other.prior**2 * self.variance))
        lead = (square * z - 2 * linear) * z + (constant + odds)
        return lead >= 0 if wins_ties else lead > 0


def _value(term: Term, digits: int) -> Value:
    with isolated() as call:
        return call(certified_value, term, digits)


def _log2(number: Fraction) -> int:
    return number.numerator.bit_length() - number.denominator.bit_length()


def _dot(u: list[Fraction], v: list[Fraction]) -> Fraction:
    return sum(map(mul, u, v), Fraction(0))


def _fmpq(number: Fraction) -> Any:
    return fmpq(number.numerator, number.denominator)


def _same_length(name: str, first: list[Any], other: str, second: list[Any]) -> None:
    if len(first) != len(second):
        raise DeriveError(f"{name} has {len(first)} entries, but {other} has {len(second)}")


def _vector(name: str, given: object) -> list[Fraction]:
    if not is_array(given):
        return [rational(name, given)]
    return [rational(f"{name}[{k}]", entry) for k, entry in enumerate(listed(name, given))]


def _rows(name: str, given: object) -> list[list[Fraction]]:
    rows = [_vector(f"{name}[{k}]", row) for k, row in enumerate(listed(name, given))]
    for k, row in enumerate(rows):
        _same_length(f"{name}[0]", rows[0], f"{name}[{k}]", row)
    return rows


def _probabilities(name: str, given: object) -> list[Fraction]:
    masses = _vector(name, given)
    total = sum(masses, Fraction(0))
    if min(masses) < 0 or abs(total - 1) > _ROUNDING:
        raise DeriveError(f"{name} must be probabilities: none negative, and with a sum of 1")
    return [mass / total for mass in masses]


def _covariance(name: str, given: object, size: int) -> Any:
    """A list for a diagonal, or else a matrix."""
    if not (is_array(given) and is_array(listed(name, given)[0])):
        diagonal = _vector(name, given) * (1 if is_array(given) else size)
        if len(diagonal) != size or min(diagonal) <= 0:
            raise DeriveError(f"{name} must hold {size} positive variances")
        return diagonal
    matrix = fmpq_mat([list(map(_fmpq, row)) for row in _rows(name, given)])
    if (matrix.nrows(), matrix.ncols()) != (size, size) or matrix != matrix.transpose():
        raise DeriveError(f"{name} must be a symmetric {size} by {size} matrix")
    # Its eigenvalues are real, so they are all positive just if these coefficients are.
    if not all(coefficient > 0 for coefficient in (-matrix).charpoly().coeffs()):
        raise DeriveError(f"{name} must be positive definite")
    return matrix


def _matrix(covariance: Any) -> Any:
    if not isinstance(covariance, list):
        return covariance
    return fmpq_mat([[_fmpq(x) * int(j == k) for j in range(len(covariance))] for k, x in enumerate(covariance)])
