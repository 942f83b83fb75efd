"""Which moments are finite when others are, and the inequalities between the first two."""

from __future__ import annotations

from functools import partial

from derive.prover.engine.tags import bound, large
from derive.prover.script import Script, lemma, routine
from derive.terms.build import between, conj, eq, every, implies, indicator, integrable, integral, prod, sum_
from derive.terms.definitions import in_range, is_finite, is_probability, ne, prob
from derive.terms.functions import sqrt
from derive.terms.sorts import INT, REAL
from derive.terms.term import Term, lam

from ..integrals import fn, mean, summable, surely
from ..letters import F, a, b, c, f, g, i, m, mu, n, p, phi, psi, t, u, v

state = partial(routine, __name__)
law = is_probability(mu)


@lemma(
    "the last term of an integrable sum",
    (mu, f, g, c),
    ne(c, 0),
    summable(lambda x: c * f(x) + g(x)),
    integrable(mu, g),
    integrable(mu, f),
)
def integrable_solved(s: Script) -> None:
    s.use("integrable_sub", mu, lambda x: c * f(x) + g(x), g)
    with s.almost(mu) as x:
        s.have(eq(f(x), 1 / c * (c * f(x))))
    s.use("integrable_scale", mu, lambda x: c * f(x), 1 / c)
    s.use("integral_congruence", mu, f, lambda x: 1 / c * (c * f(x)))


@lemma(
    "a lower moment is finite",
    (mu, f, phi, psi),
    is_finite(mu),
    every("y", REAL, lambda y: abs(phi(y)) <= 1 + abs(psi(y))),
    summable(lambda x: psi(f(x))),
    summable(lambda x: phi(f(x))),
)
def integrable_lower(s: Script) -> None:
    s.use("integrable_abs", mu, lambda x: psi(f(x)))
    s.use("integrable_add", mu, lambda _: 1, lambda x: abs(psi(f(x))))
    s.use("integrable_dominated", mu, lambda x: phi(f(x)), lambda x: 1 + abs(psi(f(x))), 1)


square_integrable = summable(lambda x: f(x) ** 2), summable(lambda x: g(x) ** 2)


@lemma("a product of square-integrable functions", (mu, f, g), *square_integrable, summable(lambda x: f(x) * g(x)))
def integrable_product(s: Script) -> None:
    s.use("integral_cauchy_schwarz", mu, f, g)


def squares(x: Term) -> Term:
    return sum_(m, n, lam("i", INT, lambda i: F(i, x) ** 2))


@lemma(
    "a coordinate of a square-integrable vector",
    (mu, m, n, F, i),
    between(m, i, n),
    summable(squares),
    summable(lambda x: F(i, x) ** 2),
)
def integrable_coordinate(s: Script) -> None:
    with s.almost(mu) as x:
        above = s.at(s.use("sum_above_terms", m, n, lambda i: F(i, x) ** 2), i)
        s.have(abs(F(i, x) ** 2) <= squares(x), above)
    s.use("integrable_dominated", mu, lambda x: F(i, x) ** 2, squares, 1)


Ef, Eg = integral(mu, f), integral(mu, g)


def covariance(f: Term, g: Term) -> Term:
    return mean(lambda x: f(x) * g(x)) - integral(mu, f) * integral(mu, g)


@lemma(
    "the covariance from the moments",
    (mu, f, g),
    law,
    integrable(mu, f),
    integrable(mu, g),
    summable(lambda x: f(x) * g(x)),
    summable(lambda x: (f(x) - Ef) * (g(x) - Eg)) & eq(mean(lambda x: (f(x) - Ef) * (g(x) - Eg)), covariance(f, g)),
)
def moment_centred(s: Script) -> None:
    s.have(summable(lambda x: (f(x) - Ef) * (g(x) - Eg)))


@lemma(
    "the Cauchy-Schwarz inequality for covariances",
    (mu, f, g),
    law,
    *square_integrable,
    conj(covariance(f, f) >= 0, covariance(g, g) >= 0, covariance(f, g) ** 2 <= covariance(f, f) * covariance(g, g)),
)
def covariance_bound(s: Script) -> None:
    facts = [s.use("jensen_square", mu, h) for h in (f, g)]
    s.use("integrable_product", mu, f, g)
    facts += [s.use("moment_centred", mu, *pair) for pair in ((f, f), (g, g), (f, g))]
    facts.append(s.use("integral_cauchy_schwarz", mu, lambda x: f(x) - Ef, lambda x: g(x) - Eg))
    s.have(covariance(f, g) ** 2 <= covariance(f, f) * covariance(g, g), *facts[2:])


@lemma(
    "the Cauchy-Schwarz inequality for standard deviations",
    (mu, f, g),
    law,
    *square_integrable,
    abs(covariance(f, g)) <= sqrt(covariance(f, f)) * sqrt(covariance(g, g)),
)
def covariance_roots(s: Script) -> None:
    for h in (f, g):
        s.use("jensen_square", mu, h)
    s.use("integrable_product", mu, f, g)
    facts = [s.use("moment_centred", mu, *pair) for pair in ((f, f), (g, g), (f, g))]
    facts.append(s.use("integral_cauchy_schwarz", mu, lambda x: f(x) - Ef, lambda x: g(x) - Eg))
    s.have(abs(covariance(f, g)) <= sqrt(covariance(f, f)) * sqrt(covariance(g, g)), *facts)


@lemma(
    "the Bhatia-Davis inequality",
    (mu, f, a, b),
    law,
    surely(lambda x: between(a, f(x), b)),
    between(a, Ef, b) & (covariance(f, f) <= (b - Ef) * (Ef - a)),
)
def bhatia_davis(s: Script) -> None:
    s.have(between(a, Ef, b))
    s.have(mean(lambda x: f(x) * f(x)) <= (a + b) * Ef - a * b)


@lemma(
    "a sum with a constant in each term",
    (m, n, u, c),
    m <= n + 1,
    eq(sum_(m, n, lam("i", INT, lambda i: u(i) + c)), sum_(m, n, u) + (n - m + 1) * c),
)
def sum_with_constant(s: Script) -> None:
    s.have(m <= n + 1)


def with_point(k: Term) -> Term:
    return sum_(m, k, lam("j", INT, lambda j: u(j) + indicator(eq(j, i)) * v(j)))


@lemma("a sum with one further term", (m, n, u, v, i), between(m, i, n), eq(with_point(n), sum_(m, n, u) + v(i)))
def sum_with_point(s: Script) -> None:
    point = lam("j", INT, lambda j: indicator(eq(j, i)) * v(j))
    s.note("sum_empty", m, m - 1, point)
    with s.induction(m - 1, lambda k: eq(sum_(m, k, point), indicator(i <= k) * v(i)), upto=n) as k:
        s.use("sum_last", m, k + 1, point)


@lemma("a product of equal factors", (n, u, c), n >= 0, in_range(1, n, lambda i: eq(u(i), c)), eq(prod(1, n, u), c**n))
def prod_of_equals(s: Script) -> None:
    s.use("pow_zero", c, 0)
    with s.induction(0, lambda k: eq(prod(1, k, u), c**k), upto=n) as k:
        s.use("prod_last", 1, k + 1, u)
        s.use("pow_next", c, k)


@lemma(
    "Cantelli's inequality",
    (mu, p, f),
    law,
    surely(lambda x: implies(p(x), f(x) >= 0)),
    square_integrable[0],
    Ef < 0,
    prob(mu, p) <= covariance(f, f) / (covariance(f, f) + Ef**2),
)
def cantelli(s: Script) -> None:
    # Markov's inequality for (f + shift)², at the best shift.
    spread, negative = s.use("jensen_square", mu, f), s.have(Ef < 0)
    second, chance = mean(lambda x: f(x) ** 2), prob(mu, p)
    with s.fix(REAL, lambda shift: shift >= 0) as shift:
        s.have(summable(lambda x: (f(x) + shift) ** 2))
        s.use("markov", mu, p, lambda x: (f(x) + shift) ** 2, shift**2)
        s.have(eq(mean(lambda x: (f(x) + shift) ** 2), second + 2 * shift * Ef + shift**2))
        s.have(shift**2 * chance <= second + 2 * shift * Ef + shift**2)
    each = s.last
    s.have(-second / Ef >= 0, spread, negative)
    s.have(chance <= covariance(f, f) / (covariance(f, f) + Ef**2), s.at(each, -second / Ef), spread, negative)


reaches, exceeds = fn(lambda x: t <= f(x)), fn(lambda x: t < f(x))


@bound("second_moment", large(prob(mu, reaches)), Eg, at={p: reaches}, letters=(mu,))
@bound("second_moment", large(prob(mu, exceeds)), Eg, at={p: exceeds}, letters=(mu,))
@lemma(
    "the Paley-Zygmund inequality",
    (mu, p, f, t),
    law,
    surely(lambda x: p(x) | (f(x) <= t)),
    square_integrable[0],
    between(0, t, Ef),
    (Ef - t) ** 2 <= mean(lambda x: f(x) ** 2) * prob(mu, p),
)
def paley_zygmund(s: Script) -> None:
    s.use("jensen_square", mu, f)
    s.use("integral_congruence", mu, lambda x: indicator(p(x)) ** 2, lambda x: indicator(p(x)))
    s.use("integral_cauchy_schwarz", mu, f, lambda x: indicator(p(x)))
    part = mean(lambda x: f(x) * indicator(p(x)))
    above = s.have(part**2 <= mean(lambda x: f(x) ** 2) * prob(mu, p))
    s.have((Ef - t) ** 2 <= mean(lambda x: f(x) ** 2) * prob(mu, p), above, s.have(Ef <= t + part), s.have(t <= Ef))


@lemma(
    "Chebyshev's inequality",
    (mu, p, f, t),
    law,
    t > 0,
    surely(lambda x: implies(p(x), t <= abs(f(x)))),
    square_integrable[0],
    prob(mu, p) <= mean(lambda x: f(x) ** 2) / t**2,
)
def chebyshev(s: Script) -> None:
    s.use("markov", mu, p, lambda x: f(x) ** 2, t**2)
