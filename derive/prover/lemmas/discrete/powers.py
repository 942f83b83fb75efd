"""Whole powers, of bases of any sign; and the tangents of powers."""

from __future__ import annotations

from derive.prover.engine.equality import follows
from derive.prover.engine.tags import rewrite
from derive.prover.script import Script, lemma, routine
from derive.terms.build import between, conj, eq, implies
from derive.terms.definitions import ne
from derive.terms.functions import exp, log
from derive.terms.sorts import INT, REAL
from derive.terms.term import Num, Op, Term, Var, lam

from ..letters import a, b, m, n, x, y

routine(
    __name__,
    "product_of_bounds",
    "multiplying inequalities",
    (a, b, x, y),
    between(0, a, b),
    x <= y,
    y >= 0,
    a * x <= b * y,
)


@lemma("powers of one", (x, n), eq(x, 1), eq(x**n, 1))
def pow_of_one(s: Script) -> None:
    s.note("pow_exp", x, n)


@rewrite(group="powers")
@lemma("whole powers of an exponential", (x, n), eq(exp(x) ** n, exp(n * x)))
def pow_of_exp(s: Script) -> None:
    s.note("pow_exp", exp(x), n)


@lemma("adding natural exponents", (x, m, n), m >= 0, n >= 0, eq(x ** (m + n), x**m * x**n))
def pow_add_natural(s: Script) -> None:
    with s.induction(0, lambda k: eq(x ** (m + k), x**m * x**k), upto=n) as k:
        s.use("pow_next", x, m + k)
        s.use("pow_next", x, k)


@lemma("adding exponents", (x, m, n), (x > 0) | ((m >= 0) & (n >= 0)), eq(x ** (m + n), x**m * x**n))
def pow_add(s: Script) -> None:
    s.note("pow_add_natural", x, m, n)
    s.note("exp_add", m * log(x), n * log(x))


@rewrite(group="powers")
@lemma("a power of a product", (x, y, n), n >= 0, eq((x * y) ** n, x**n * y**n))
def pow_of_product(s: Script) -> None:
    with s.induction(0, lambda k: eq((x * y) ** k, x**k * y**k), upto=n) as k:
        s.have(
            eq((x * y) ** (k + 1), x ** (k + 1) * y ** (k + 1)),
            s.last,
            *(s.use("pow_next", z, k) for z in (x, y, x * y)),
        )


@lemma("a power of a number that is not zero", (x, n), n >= 0, ne(x, 0), ne(x**n, 0))
def pow_nonzero(s: Script) -> None:
    one = s.use("pow_of_product", 1 / x, x, n), s.use("pow_of_one", 1 / x * x, n)
    s.know(follows(ne(x**n, 0), *one))


@rewrite(group="powers")
@lemma("a power of a quotient", (x, y, n), n >= 0, ne(y, 0), eq((x / y) ** n, x**n / y**n))
def pow_of_quotient(s: Script) -> None:
    undone = s.use("pow_of_product", x / y, y, n), s.inside(s.have(eq(x / y * y, x)), lambda z: z**n)
    s.know(follows(eq((x / y) ** n, x**n / y**n), *undone, s.use("pow_nonzero", y, n)))


@rewrite(group="powers")
@lemma("a power of a power", (x, m, n), m >= 0, n >= 0, eq((x**m) ** n, x ** (m * n)))
def pow_of_power(s: Script) -> None:
    with s.induction(0, lambda k: eq((x**m) ** k, x ** (m * k)), upto=n) as k:
        facts = s.last, s.use("pow_next", x**m, k), s.use("pow_add", x, m * k, m)
        s.know(follows(eq((x**m) ** (k + 1), x ** (m * (k + 1))), *facts))


@lemma("a multiple of an exponent", (x, m, n), m >= 0, n >= 0, eq(x ** (m * n), (x**n) ** m))
def pow_repeated(s: Script) -> None:
    s.use("pow_of_power", x, n, m)


@lemma("powers are monotone in the base", (x, y, n), n >= 0, abs(x) <= y, abs(x**n) <= y**n)
def pow_monotone(s: Script) -> None:
    with s.induction(0, lambda k: abs(x**k) <= y**k, upto=n) as k:
        s.use("bound_mul", x, x**k, y, y**k)
        s.use("pow_next", x, k)
        s.use("pow_next", y, k)


@lemma(
    "the size of a natural power",
    (x, n),
    n >= 0,
    conj(
        implies(x >= 0, x**n >= 0),
        implies(abs(x) <= 1, abs(x**n) <= 1),
        implies(x >= 1, x**n >= 1),
        implies(ne(x, 0), ne(x**n, 0)),
    ),
)
def pow_range(s: Script) -> None:
    s.use("pow_of_one", 1, n)
    s.note("pow_monotone", x, 1, n)
    s.note("pow_monotone", 1, x, n)
    s.note("pow_monotone", x, x, n)
    s.note("pow_nonzero", x, n)


@lemma("Bernoulli's inequality", (x, n), n >= 0, x >= 0, 1 + n * (x - 1) <= x**n)
def pow_above_tangent_at_one(s: Script) -> None:
    with s.induction(0, lambda k: 1 + k * (x - 1) <= x**k, upto=n) as k:
        s.use("pow_next", x, k)


def tangent(k: Term) -> Term:
    return x**k + k * x ** (k - 1) * (y - x) <= y**k


@lemma("a natural power is convex on the half-line", (n, x, y), n >= 1, x >= 0, y >= 0, tangent(n))
def whole_power_above_tangent(s: Script) -> None:
    with s.induction(1, tangent, upto=n) as k:
        scaled = s.have(y * (x**k + k * x ** (k - 1) * (y - x)) <= y * y**k, s.last, s.have(y >= 0))
        gap = s.have(k * x ** (k - 1) * (y - x) ** 2 >= 0, s.have(x ** (k - 1) >= 0), s.have(k >= 0))
        steps = [s.use("pow_next", *power) for power in ((x, k - 1), (x, k), (y, k))]
        steps += [s.use("scale_equation", c, *steps[0].prop.args) for c in (k * x, k * y)]
        s.know(follows(tangent(k + 1), scaled, gap, *steps))


@lemma("the square and the fourth power are convex", (n, x, y), eq(n, 2) | eq(n, 4), tangent(n))
def even_power_above_tangent(s: Script) -> None:
    for k in map(Num, (2, 4)):
        with s.suppose(eq(n, k)):
            s.use("leibniz", k, n, lam("k", INT, tangent))


p = Var("p", REAL)


def scale_bernoulli(s: Script, sign: int) -> None:
    """The tangent at x is the tangent at 1, for the ratio y/x."""
    signs = s.have((x > 0) & (y > 0))
    with s.fix(REAL, lambda r: r > 0) as r:
        s.have(sign * (1 + p * (r - 1) - r**p) <= 0, by="calculus")
    at_one = s.at(s.last, ratio := y / x)
    split = s.have(eq(x**p * ratio**p, y**p), signs, by="calculus")
    lower = s.have(eq(x * x ** (p - 1), x**p), signs, by="calculus")
    scaled = s.know(follows(sign * x**p * (1 + p * (ratio - 1) - ratio**p) <= 0, at_one, s.have(x**p > 0, signs)))
    s.know(follows(sign * (x**p + p * x ** (p - 1) * (y - x) - y**p) <= 0, scaled, split, lower, signs))


@lemma("a power above 1 is convex", (p, x, y), p >= 1, x > 0, y > 0, tangent(p))
def real_power_above_tangent(s: Script) -> None:
    scale_bernoulli(s, 1)


@lemma("a power below 1 is concave", (p, x, y), between(0, p, 1), x > 0, y > 0, Op("ge", tangent(p).args))
def real_power_below_tangent(s: Script) -> None:
    scale_bernoulli(s, -1)
