"""Norms of different orders, and Chebyshev's inequality for similarly ordered sequences and functions."""

from __future__ import annotations

from derive.prover.engine.tags import bound, large, small
from derive.prover.script import Script, lemma
from derive.terms.build import ONE, conj, eq, every, implies, integrable, integral, sum_
from derive.terms.definitions import in_range, is_probability
from derive.terms.functions import exp, log
from derive.terms.operators import A
from derive.terms.sorts import INT
from derive.terms.term import Term, Var

from ..integrals import fn, surely
from ..letters import a, b, f, g, m, mu, n, u, v, x, y
from .conjugates import each, hence, p, q

law = is_probability(mu)


@lemma("a real power of a real power", (x, p, q, a), conj(x >= 0, p > 0, q > 0, eq(p * q, a)), eq((x**p) ** q, x**a))
def real_power_of_power(s: Script) -> None:
    signs = s.have(conj(p > 0, q > 0, a > 0))
    with s.suppose(x > 0):
        positive = s.have(x**p > 0)
        logarithm = s.have(eq(log(x**p), p * log(x)), s.have(x > 0))
        equal = s.inside(hence(s, eq(q * log(x**p), a * log(x)), logarithm, s.have(eq(p * q, a))), exp)
        hence(s, eq((x**p) ** q, x**a), equal, positive, s.use("pow_exp", x**p, q), s.use("pow_exp", x, a))
    zeros = (s.note("pow_of_zero", *pair) for pair in ((x, p), (x**p, q), (x, a)))
    hence(s, eq((x**p) ** q, x**a), s.last, signs, s.have(x >= 0), *zeros)


@lemma("real powers are monotone in the base", (x, y, p), conj(x >= 0, x <= y, p > 0), x**p <= y**p)
def real_power_monotone(s: Script) -> None:
    with s.suppose(x > 0):
        s.use("scaled_order", p, log(x), log(y))
        s.have(x**p <= y**p, s.last, s.have((x > 0) & (y > 0)))
    hence(
        s, x**p <= y**p, s.last, s.note("pow_of_zero", x, p), s.use("power_vanishes", y, p), s.have((x >= 0) & (p > 0))
    )


@lemma("a power lies below its chord from 0", (x, y, p), conj(x >= 0, x <= y, p >= 1), x**p <= y**p / y * x)
def power_below_multiple(s: Script) -> None:
    with s.suppose(x > 0):
        both = s.have((x > 0) & (y > 0))
        order = s.have((p - 1) * log(x) <= (p - 1) * log(y), s.have(log(x) <= log(y)), s.have(p >= 1))
        facts = [s.have(exp((p - 1) * log(x)) <= exp((p - 1) * log(y)), order), both]
        for z in (x, y):
            laws = s.use("pow_exp", z, p), s.use("exp_log", z), s.note("exp_add", (p - 1) * log(z), log(z))
            facts.append(hence(s, eq(z**p, z * exp((p - 1) * log(z))), *laws))
        hence(s, x**p <= y**p / y * x, *facts)
    hence(s, x**p <= y**p / y * x, s.last, s.note("pow_of_zero", x, p), s.have((x >= 0) & (p >= 1)))


orders = conj(p > 0, p <= q, eq(a * p, 1), eq(b * q, 1))
low, high = integral(mu, fn(lambda z: f(z) ** p)), integral(mu, fn(lambda z: f(z) ** q))


@bound("hoelder", small(low**a), large(high**b), priority=1)
@bound("hoelder", high**b, integral(mu, g), at={p: 1, a: 1}, priority=1)
@lemma(
    "Lyapunov's inequality",
    (mu, f, p, q, a, b),
    orders,
    law,
    surely(lambda z: f(z) >= 0),
    integrable(*low.args) & integrable(*high.args),
    low**a <= high**b,
)
def moments_in_order(s: Script) -> None:
    s.have(conj(a > 0, p / q > 0, p / q <= 1, eq(p / q * a, b), eq(q * (p / q), p)), s.have(orders))
    for r, moment in ((p, low), (q, high)):
        with s.almost(mu) as z:
            hence(s, f(z) ** r >= 0, s.use("power_vanishes", f(z), r))
        s.use("integral_nonnegative", *moment.args)
    with s.almost(mu) as z:
        s.use("real_power_of_power", f(z), q, p / q, p)
    equal = s.use("integral_congruence", mu, lambda z: (f(z) ** q) ** (p / q), low.args[1])
    s.have(low <= high ** (p / q), equal, s.use("jensen_concave_power", mu, high.args[1], p / q))
    facts = s.use("real_power_monotone", low, high ** (p / q), a), s.use("real_power_of_power", high, p / q, a, b)
    hence(s, low**a <= high**b, *facts)


higher, lower = sum_(m, n, each(lambda k: u(k) ** q)), sum_(m, n, each(lambda k: u(k) ** p))


@bound("hoelder", small(higher**b), large(lower**a), priority=1)
@bound("hoelder", higher**b, sum_(m, n, v), at={p: 1, a: 1}, priority=1)
@lemma(
    "a norm of higher order is smaller",
    (m, n, u, p, q, a, b),
    orders,
    in_range(m, n, lambda k: u(k) >= 0),
    higher**b <= lower**a,
)
def norms_in_order(s: Script) -> None:
    known, r = s.last, q / p
    s.have(conj(b > 0, r >= 1, eq(r * b, a), eq(p * r, q)), s.have(orders))
    for order, whole in ((q, higher), (p, lower)):
        with s.index(m, n) as k:
            s.at(known, k)
            hence(s, u(k) ** order >= 0, s.use("power_vanishes", u(k), order))
        s.use("sum_nonnegative", *whole.args)
    above = s.use("sum_above_terms", *lower.args)
    with s.index(m, n) as k:
        s.at(known, k)
        s.at(above, k)
        s.use("power_vanishes", u(k), p)
        facts = s.use("power_below_multiple", u(k) ** p, lower, r), s.use("real_power_of_power", u(k), p, r, q)
        hence(s, u(k) ** q - lower**r / lower * u(k) ** p <= 0, *facts)
    summed = s.use("sum_nonpositive", m, n, lambda k: u(k) ** q - lower**r / lower * u(k) ** p)
    hence(s, higher <= lower**r, summed, s.use("power_vanishes", lower, r))
    facts = s.use("real_power_monotone", higher, lower**r, b), s.use("real_power_of_power", lower, r, b, a)
    hence(s, higher**b <= lower**a, *facts)


fg = fn(lambda z: f(z) * g(z))
Ef, Eg, Efg = (integral(mu, h) for h in (f, g, fg))


@lemma(
    "Chebyshev's inequality for similarly ordered functions",
    (mu, f, g),
    every("y", A, lambda w: every("z", A, lambda z: (f(w) - f(z)) * (g(w) - g(z)) >= 0)),
    conj(law, integrable(mu, f), integrable(mu, g), integrable(mu, fg)),
    Ef * Eg <= Efg,
)
def similarly_ordered(s: Script) -> None:
    alike = s.context.stating("forall")[0]
    with s.almost(mu) as w:
        with s.almost(mu) as z:
            s.at(alike, w, z)
        s.have(f(w) * Eg + g(w) * Ef <= fg(w) + Efg)
    sides = fn(lambda w: f(w) * Eg + g(w) * Ef), fn(lambda w: fg(w) + Efg)
    facts = [s.use("integral_add", mu, lambda w: f(w) * Eg, lambda w: g(w) * Ef)]
    facts += [s.use("integral_add", mu, fg, lambda _: Efg), s.use("integral_monotone", mu, *sides)]
    s.have(Ef * Eg <= Efg, *facts, s.have(law))


@lemma(
    "a sequence that rises step by step",
    (m, n, u),
    in_range(m, n - 1, lambda k: u(k) <= u(k + 1)),
    every(
        "i",
        INT,
        lambda k: every("j", INT, lambda later: implies(conj(m <= k, k <= later, later <= n), u(k) <= u(later))),
    ),
)
def rising_sequence(s: Script) -> None:
    steps = s.last
    with s.fix(INT) as k, s.fix(INT) as later, s.suppose(conj(m <= k, k <= later, later <= n)):
        with s.induction(k, lambda end: u(k) <= u(end), upto=later) as end:
            s.at(steps, end)
        s.have(u(k) <= u(later))


Su, Sv, Suv = sum_(m, n, u), sum_(m, n, v), sum_(m, n, each(lambda k: u(k) * v(k)))


@lemma(
    "Chebyshev's sum inequality",
    (m, n, u, v),
    in_range(m, n, lambda k: in_range(m, n, lambda other: (u(k) - u(other)) * (v(k) - v(other)) >= 0, "j")),
    m <= n,
    Su * Sv <= (n - m + 1) * Suv,
)
def similarly_ordered_sums(s: Script) -> None:
    rows = each(lambda k: sum_(m, n, each(lambda other: (u(k) - u(other)) * (v(k) - v(other)))))
    with s.index(m, n) as k:
        s.use("sum_nonnegative", *rows(k).args)
    s.have(Su * Sv <= (n - m + 1) * Suv, s.use("sum_nonnegative", m, n, rows), s.have(m <= n))


h = Var("h", u.sort)


@bound("hoelder", lower**a, sum_(m, n, h), x**b, priority=1)
@lemma(
    "a sum against a norm of higher order",
    (m, n, h, u, p, a, b),
    conj(m <= n, p > 1, eq(a * p, 1), eq(a + b, 1)),
    in_range(m, n, lambda k: (u(k) >= 0) & (abs(h(k)) <= u(k))),
    abs(sum_(m, n, h)) <= lower**a * (n - m + 1) ** b,
)
def power_mean(s: Script) -> None:
    other = p / (p - 1)
    s.have((other > 1) & eq(b * other, 1), s.have(conj(p > 1, eq(a * p, 1), eq(a + b, 1))))
    ones = sum_(m, n, each(lambda _: ONE**other))
    count = s.have(eq(ones, n - m + 1), s.have(eq(ONE**other, 1), s.have(p > 1)), s.have(m <= n))
    bound = s.use("hoelder_sums", m, n, h, u, lambda _: 1, p, other, a, b)
    hence(s, abs(sum_(m, n, h)) <= lower**a * (n - m + 1) ** b, bound, s.inside(count, lambda z: lower**a * z**b))


@lemma("real powers of one base", (x, a, b), conj(x >= 0, a > 0, b > 0), eq(x ** (a + b), x**a * x**b))
def real_power_add(s: Script) -> None:
    signs = s.last
    with s.suppose(x > 0):
        laws = [s.use("pow_exp", x, exponent) for exponent in (a, b, a + b)]
        hence(s, eq(x ** (a + b), x**a * x**b), *laws, s.note("exp_add", a * log(x), b * log(x)))
    hence(s, eq(x ** (a + b), x**a * x**b), s.last, signs, s.note("pow_of_zero", x, a), s.note("pow_of_zero", x, a + b))


def powers(z: Term) -> Term:
    return sum_(m, n, each(lambda k: z(k) ** p))


@bound("triangle", small(powers(h) ** a), large(powers(u) ** a), large(powers(v) ** a))
@lemma(
    "Minkowski's inequality",
    (m, n, h, u, v, p, a),
    (p > 1) & eq(a * p, 1),
    in_range(m, n, lambda k: conj(u(k) >= 0, v(k) >= 0, h(k) >= 0, h(k) <= u(k) + v(k))),
    powers(h) ** a <= powers(u) ** a + powers(v) ** a,
)
def minkowski(s: Script) -> None:
    """Hölder's inequality, for u and for v against h^(p - 1)."""
    dual, w, total, limit = p / (p - 1), each(lambda k: h(k) ** (p - 1)), powers(h), powers(u) ** a + powers(v) ** a
    s.have(conj(dual > 1, eq((1 - a) * dual, 1), eq((p - 1) * dual, p), a > 0, a < 1), s.have((p > 1) & eq(a * p, 1)))
    with s.index(m, n) as k:
        s.use("real_power_of_power", h(k), p - 1, dual, p)
    equal = s.use("sum_congruence", m, n, lambda k: w(k) ** dual, total.args[2])
    facts = [s.inside(equal, lambda z: limit * z ** (1 - a))]
    for z in (u, v):
        facts.append(s.use("hoelder_sums", m, n, each(lambda k: z(k) * w(k)), z, w, p, dual, a, 1 - a))  # noqa: B023
    with s.index(m, n) as k:
        known = s.use("real_power_add", h(k), 1, p - 1), s.use("power_vanishes", h(k), p - 1)
        hence(s, h(k) ** p - (u(k) + v(k)) * w(k) <= 0, *known, s.have(h(k) <= u(k) + v(k)))
    facts.append(s.use("sum_nonpositive", m, n, lambda k: h(k) ** p - (u(k) + v(k)) * w(k)))
    below = hence(s, total <= limit * total ** (1 - a), *facts)
    signs = [s.use("power_vanishes", powers(z), a) for z in (u, v)]
    signs += [s.use("power_vanishes", total, 1 - a), s.note("pow_of_zero", total, a), s.have(a > 0)]
    hence(s, total**a <= limit, below, s.use("real_power_add", total, a, 1 - a), *signs)
