"""Hölder's inequality, from Young's, and Pinsker's inequality for finite sums."""

from __future__ import annotations

from collections.abc import Callable

from derive.kernel import Fact
from derive.prover.engine.equality import follows
from derive.prover.engine.tags import bound, small
from derive.prover.script import Script, lemma
from derive.terms.build import conj, eq, implies, integrable, integral, sum_
from derive.terms.definitions import in_range
from derive.terms.functions import exp, log
from derive.terms.sorts import INT, REAL, VECTOR
from derive.terms.term import Like, Term, Var, lam

from ..integrals import fn, surely
from ..letters import M, N, a, b, f, g, m, mu, n, u, v, w, x, y

p, q, h = Var("p", REAL), Var("q", REAL), Var("h", VECTOR)
conjugate = conj(p > 1, q > 1, eq(a * p, 1), eq(b * q, 1), eq(a + b, 1))
shares, scale = conj(a > 0, b > 0, eq(a + b, 1)), M**a * N**b


def weights(first: Term, second: Term) -> tuple[Term, Term]:
    return first**a * second**b * a / first, first**a * second**b * b / second


def young(x: Term, y: Term, first: Term = M, second: Term = N) -> Term:
    return weights(first, second)[0] * x**p + weights(first, second)[1] * y**q


def hence(s: Script, claim: Term, *facts: Fact) -> Fact:
    return s.know(follows(claim, *facts))


@lemma("the size of a real power", (x, p), x >= 0, p > 0, (x**p >= 0) & implies(x**p <= 0, eq(x, 0)))
def power_vanishes(s: Script) -> None:
    return


@lemma("a positive factor keeps an order", (a, x, y), a > 0, x <= y, a * x <= a * y)
def scaled_order(s: Script) -> None:
    return


@lemma("the exponential is convex", (a, b, x, y), shares, exp(a * x + b * y) <= a * exp(x) + b * exp(y))
def exp_convex(s: Script) -> None:
    known, middle, lines = s.last, a * x + b * y, []
    for share, end in ((a, x), (b, y)):
        s.use("exp_tangent", middle, end)
        lines.append(s.use("scaled_order", share, exp(middle) * (1 + end - middle), exp(end)))
    level = s.have(eq(a * (1 + x - middle) + b * (1 + y - middle), 1), known)
    hence(s, exp(middle) <= a * exp(x) + b * exp(y), *lines, s.inside(level, lambda z: exp(middle) * z))


@lemma(
    "Young's inequality, with weights",
    (x, y, p, q, a, b, M, N),
    conjugate,
    conj(x >= 0, y >= 0, M > 0, N > 0),
    x * y <= young(x, y),
)
def young_weighted(s: Script) -> None:
    signs = [s.have(shares, s.have(conjugate)), s.have((M > 0) & (N > 0))]
    products, positive = s.have(eq(a * p, 1) & eq(b * q, 1)), s.have(scale > 0, signs[1])
    powers = s.use("power_vanishes", x, p), s.use("power_vanishes", y, q)
    trivial = hence(s, young(x, y) >= 0, *powers, *(hence(s, c > 0, positive, *signs) for c in weights(M, N)))
    vanishing = s.have(((x > 0) & (y > 0)) | (x * y <= 0), s.have((x >= 0) & (y >= 0)))
    with s.suppose((x > 0) & (y > 0)):
        first, second, outer = p * log(x) - log(M), q * log(y) - log(N), a * log(M) + b * log(N)
        middle = a * first + b * second
        facts = [s.use("exp_convex", a, b, first, second)]
        for end, z, r, size in ((first, x, p, M), (second, y, q, N)):
            laws = s.note("exp_add", end, log(size)), s.use("exp_log", size), s.use("pow_exp", z, r)
            facts.append(hence(s, eq(exp(end), z**r / size), signs[1], *laws))
        below = hence(s, exp(middle) <= a * x**p / M + b * y**q / N, *facts)
        facts = [s.use("pow_exp", M, a), s.use("pow_exp", N, b), s.note("exp_add", a * log(M), b * log(N))]
        factor = s.inside(hence(s, eq(exp(outer), scale), *facts), lambda z: z * exp(middle))
        facts = [s.note("exp_add", log(x), log(y)), s.use("exp_log", x), s.use("exp_log", y)]
        product = hence(s, eq(exp(log(x) + log(y)), x * y), *facts)
        exponent = s.inside(hence(s, eq(outer + middle, log(x) + log(y)), products), exp)
        whole = hence(s, eq(x * y, scale * exp(middle)), factor, product, exponent, s.note("exp_add", outer, middle))
        hence(s, x * y <= young(x, y), whole, s.use("scaled_order", scale, *below.prop.args))
    hence(s, x * y <= young(x, y), s.last, trivial, vanishing)


def _total(s: Script, first: Term, second: Term) -> Fact:
    """Young's weights, times the two totals, add up to the product of their roots."""
    value = weights(first, second)[0] * first + weights(first, second)[1] * second
    return hence(s, eq(value, first**a * second**b), s.have(conj(first > 0, second > 0, eq(a + b, 1))))


def _roots(s: Script, first: Term, second: Term) -> Fact:
    s.have(shares, s.have(conjugate))
    return hence(s, first**a * second**b >= 0, s.use("power_vanishes", first, a), s.use("power_vanishes", second, b))


def each(body: Callable[[Term], Like]) -> Term:
    return lam("i", INT, body)


U, V = sum_(m, n, each(lambda i: u(i) ** p)), sum_(m, n, each(lambda i: v(i) ** q))
for_sums = abs(sum_(m, n, h)) <= U**a * V**b


sum_norms = sum_(m, n, each(lambda k: u(k) ** p)) ** a, sum_(m, n, each(lambda k: v(k) ** q)) ** b
mean_norms = integral(mu, fn(lambda z: f(z) ** p)) ** a, integral(mu, fn(lambda z: g(z) ** q)) ** b


@bound("hoelder", *sum_norms, small(sum_(m, n, h)), priority=2)
@lemma(
    "Hölder's inequality for sums",
    (m, n, h, u, v, p, q, a, b),
    conjugate,
    in_range(m, n, lambda i: conj(u(i) >= 0, v(i) >= 0, abs(h(i)) <= u(i) * v(i))),
    for_sums,
)
def hoelder_sums(s: Script) -> None:
    known, cases = s.last, []
    for z, r, whole in ((u, p, U), (v, q, V)):
        with s.index(m, n) as i:
            s.at(known, i)
            hence(s, z(i) ** r >= 0, s.use("power_vanishes", z(i), r))
        s.use("sum_nonnegative", *whole.args)
        above = s.use("sum_above_terms", *whole.args)
        with s.suppose(whole <= 0):
            with s.index(m, n) as i:
                facts = s.at(known, i), s.at(above, i), s.use("power_vanishes", z(i), r), s.have(whole <= 0)
                hence(s, eq(h(i), 0), *facts)
            s.use("sum_vanishes", m, n, h)
        cases.append(s.last)
    roots = _roots(s, U, V)
    with s.suppose((U > 0) & (V > 0)):
        sums = [_total(s, U, V)]
        for sign in (1, -1):
            gap = each(lambda i: sign * h(i) - young(u(i), v(i), U, V))  # noqa: B023
            with s.index(m, n) as i:
                hence(s, gap(i) <= 0, s.at(known, i), s.use("young_weighted", u(i), v(i), p, q, a, b, U, V))
            sums.append(s.use("sum_nonpositive", m, n, gap))
        hence(s, for_sums, *sums)
    hence(s, for_sums, s.last, roots, *cases)


fp, gq = fn(lambda z: f(z) ** p), fn(lambda z: g(z) ** q)
A, B = integral(mu, fp), integral(mu, gq)
for_means = abs(integral(mu, w)) <= A**a * B**b


@bound("hoelder", *mean_norms, small(integral(mu, w)), priority=2)
@lemma(
    "Hölder's inequality",
    (mu, w, f, g, p, q, a, b),
    conjugate,
    surely(lambda z: conj(f(z) >= 0, g(z) >= 0, abs(w(z)) <= f(z) * g(z))),
    conj(integrable(mu, fp), integrable(mu, gq), integrable(mu, w)),
    for_means,
)
def hoelder_means(s: Script) -> None:
    cases = []
    for base, r, power in ((f, p, fp), (g, q, gq)):
        with s.almost(mu) as z:
            hence(s, power(z) >= 0, s.use("power_vanishes", base(z), r))
        s.use("integral_nonnegative", mu, power)
        with s.suppose(integral(mu, power) <= 0):
            s.use("integral_null", mu, power)
            with s.almost(mu) as z:
                facts = s.use("power_vanishes", base(z), r), s.have(eq(power(z), 0)), s.have(abs(w(z)) <= f(z) * g(z))
                hence(s, eq(w(z), 0), *facts)
            s.use("integral_vanishes", mu, w)
        cases.append(s.last)
    roots, (first, second) = _roots(s, A, B), weights(A, B)
    with s.suppose((A > 0) & (B > 0)):
        s.use("integrable_scale", mu, fp, first)
        s.use("integrable_scale", mu, gq, second)
        sums = [_total(s, A, B), s.use("integral_add", mu, lambda z: first * fp(z), lambda z: second * gq(z))]
        for sign in (1, -1):
            signed = s.use("integrable_scale", mu, w, sign).prop.args[1]
            with s.almost(mu) as z:
                above = s.have(abs(w(z)) <= f(z) * g(z)), s.use("young_weighted", f(z), g(z), p, q, a, b, A, B)
                hence(s, signed(z) <= young(f(z), g(z), A, B), *above)
            sums.append(s.use("integral_monotone", mu, signed, lambda z: young(f(z), g(z), A, B)))
        hence(s, for_means, *sums)
    hence(s, for_means, s.last, roots, *cases)


def excess(x: Term, y: Term) -> Term:
    return x * log(x / y) - x + y


@lemma("Pinsker's inequality, for one term", (x, y), x > 0, y > 0, 3 * (x - y) ** 2 <= (2 * x + 4 * y) * excess(x, y))
def pinsker_term(s: Script) -> None:
    with s.fix(REAL, lambda t: t > 0) as t:
        s.have(3 * (t - 1) ** 2 <= (2 * t + 4) * (t * log(t) - t + 1), s.have(t > 0), by="calculus")
    hence(s, 3 * (x - y) ** 2 <= (2 * x + 4 * y) * excess(x, y), s.at(s.last, x / y), s.have((x > 0) & (y > 0)))


distance = sum_(m, n, each(lambda i: abs(u(i) - v(i))))
divergence = sum_(m, n, each(lambda i: u(i) * log(u(i) / v(i))))
unit_mass = eq(sum_(m, n, u), 1) & eq(sum_(m, n, v), 1)


variation = sum_(m, n, each(lambda k: abs(u(k) - v(k))))


@bound("pinsker", variation, needs="log")
@bound("pinsker", variation, needs="log", at={u: v, v: u})
@lemma(
    "Pinsker's inequality for finite sums",
    (m, n, u, v),
    unit_mass,
    in_range(m, n, lambda i: (u(i) > 0) & (v(i) > 0)),
    distance**2 <= 2 * divergence,
)
def pinsker_sums(s: Script) -> None:
    known, mixed, terms = s.last, each(lambda i: (2 * u(i) + 4 * v(i)) / 3), each(lambda i: excess(u(i), v(i)))
    with s.index(m, n) as i:
        claim = conj(mixed(i) >= 0, terms(i) >= 0, abs(u(i) - v(i)) ** 2 <= mixed(i) * terms(i))
        hence(s, claim, s.at(known, i), s.use("pinsker_term", u(i), v(i)))
    means = s.use("sum_geometric_means", m, n, mixed, terms, distance.args[2])
    hence(s, distance**2 <= 2 * divergence, means, s.have(unit_mass))
