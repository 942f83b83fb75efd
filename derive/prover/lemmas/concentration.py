"""Hoeffding's lemma and inequality (Hoeffding 1963)."""

from __future__ import annotations

from derive.terms.build import ONE, ZERO, ae, between, conj, eq, every, has_deriv, integral, prod, sum_
from derive.terms.definitions import in_range, is_probability, over, prob
from derive.terms.functions import exp, log
from derive.terms.sorts import INT, REAL
from derive.terms.term import Term, Var, lam

from ..engine.equality import follows
from ..engine.tags import bound
from ..script import Script, lemma, routine
from .integrals import fn, mean, surely
from .letters import D, F, a, b, c, f, mu, n, phi, psi, t, x
from .samples import laws, sample

routine(__name__, "hoeffding_scale", "an inequality may be scaled", (c, a, b), c >= 0, a <= b, c * a <= c * b)
chi = Var(r"\chi", phi.sort)


@lemma(
    "a function that bends down is below its tangent",
    (phi, psi, chi, x),
    every("y", REAL, lambda y: conj(has_deriv(phi, y, psi(y)), has_deriv(psi, y, chi(y)), chi(y) <= 0)),
    phi(x) <= phi(0) + psi(0) * x,
)
def hoeffding_tangent(s: Script) -> None:
    smooth = s.last
    for ends in (lambda z: (ZERO, z), lambda z: (z, ZERO)):
        with s.suppose(ends(x)[0] < ends(x)[1]):
            middle = s.obtain(s.use("mean_value", phi, psi, *ends(x)))
            s.at(smooth, s.obtain(s.use("mean_value", psi, chi, *ends(middle))))
            s.have(phi(x) <= phi(0) + psi(0) * x)


def coin(h: Term) -> Term:
    return 1 - t + t * exp(h)


@lemma("Hoeffding's lemma for a coin", (t, c), between(0, t, 1), coin(c) <= exp(t * c + c**2 / 8))
def hoeffding_coin(s: Script) -> None:
    # The second derivative of log coin is q (1 - q) <= 1/4, where q is the chance of the tilted coin.
    chance = s.last
    gap = lam("h", REAL, lambda h: log(coin(h)) - t * h - h**2 / 8)
    slope = lam("h", REAL, lambda h: t * exp(h) / coin(h) - t - h / 4)
    bend = lam("h", REAL, lambda h: t * exp(h) / coin(h) * (1 - t * exp(h) / coin(h)) - ONE / 4)
    with s.fix(REAL) as h:
        s.have(coin(h) > 0, chance)
        s.have(conj(has_deriv(gap, h, slope(h)), has_deriv(slope, h, bend(h)), bend(h) <= 0), s.last)
    below = s.use("hoeffding_tangent", gap, slope, bend, c)
    start = s.have(eq(coin(ZERO), 1), chance)
    flat = s.have(eq(slope(0), 0), start), s.have(eq(gap(0), 0), start)
    logarithm = s.have(log(coin(c)) <= t * c + c**2 / 8, below, *flat)
    s.have(coin(c) <= exp(t * c + c**2 / 8), logarithm, s.have(coin(c) > 0, chance))


@lemma("exp is below its chord", (t, c), between(0, t, 1), exp(c * t) <= coin(c))
def hoeffding_chord(s: Script) -> None:
    chance, start = s.last, s.have(eq(exp(0), 1))
    s.have(exp(c * t) <= coin(c), chance, start, s.note("exp_tangent", c * t, 0), s.note("exp_tangent", c * t, c))


@lemma(
    "Hoeffding's lemma",
    (mu, f, a, b, c),
    is_probability(mu),
    surely(lambda x: between(a, f(x), b)),
    mean(lambda x: exp(c * (f(x) - integral(mu, f)))) <= exp(c**2 * (b - a) ** 2 / 8),
)
def hoeffding_lemma(s: Script) -> None:
    # Rescale to [0, 1], where the worst law is a coin's. If a = b the rescaled variable is 0.
    unit, rate = fn(lambda x: (f(x) - a) / (b - a)), c * (b - a)
    chance, offset = integral(mu, unit), exp(-c * (integral(mu, f) - a))
    with s.almost(mu) as x:
        s.have(between(0, unit(x), 1) & eq(rate * unit(x), c * (f(x) - a)))
    s.use("integrable_bounded", mu, unit, 1)
    s.have(between(0, chance, 1))
    shifted = s.have(eq(rate * chance, c * (integral(mu, f) - a)))
    with s.almost(mu) as x:
        chord = s.use("hoeffding_chord", unit(x), rate)
        equal = s.inside(s.have(eq(rate * unit(x), c * (f(x) - a))), exp)
        line = 1 + unit(x) * (exp(rate) - 1)
        s.have(exp(c * (f(x) - a)) <= line, chord, equal)
        scaled = s.use("hoeffding_scale", offset, exp(c * (f(x) - a)), line)
        s.know(
            follows(
                exp(c * (f(x) - integral(mu, f))) <= offset * line,
                scaled,
                s.note("exp_add", c * (f(x) - a), offset.args[0]),
            )
        )
    moment, line = fn(lambda x: exp(c * (f(x) - integral(mu, f)))), fn(lambda x: 1 + (exp(rate) - 1) * unit(x))
    s.use("integrable_scale", mu, unit, exp(rate) - 1)
    added = s.use("integral_add", mu, lambda _: 1, lambda x: (exp(rate) - 1) * unit(x))
    s.use("integrable_scale", mu, line, offset)
    below = s.use("integral_monotone", mu, moment, lambda x: offset * line(x))
    exponent = chance * rate + rate**2 / 8
    worst = s.have(
        integral(mu, line) <= exp(exponent), added, s.have(is_probability(mu)), s.use("hoeffding_coin", chance, rate)
    )
    product = s.inside(s.have(eq(offset.args[0] + exponent, rate**2 / 8), shifted), exp)
    s.have(integral(mu, moment) <= exp(rate**2 / 8), below, worst, product, s.note("exp_add", offset.args[0], exponent))


def centred(i: Term, z: Term) -> Term:
    return F(i, z) - integral(D(i), F(i))


def deviation(S: Term) -> Term:
    return sum_(1, n, lam("i", INT, lambda i: centred(i, S(i))))


bounded = in_range(1, n, lambda i: ae(D(i), over(mu, lambda z: between(a, F(i, z), b))))
tilt = over(sample, lambda S: exp(c * deviation(S)))


@lemma(
    "the moment generating function of a bounded sum",
    (n, D, F, a, b, c),
    n >= 1,
    laws,
    bounded,
    integral(sample, tilt) <= exp(n * c**2 * (b - a) ** 2 / 8),
)
def hoeffding_mgf(s: Script) -> None:
    each, factors = s.last, lam("i", INT, lambda i: over(mu, lambda z: exp(c * centred(i, z))))
    cap = c**2 * (b - a) ** 2 / 8
    s.use("product_factors", n, D, factors)
    with s.almost(sample) as S:
        s.note("exp_sum", 1, n, lambda i: c * centred(i, S(i)))
    s.use("integral_congruence", sample, tilt, lambda S: prod(1, n, lam("i", INT, lambda i: factors(i, S(i)))))
    with s.index(1, n) as i:
        s.at(each, i)
        s.use("hoeffding_lemma", D(i), F(i), a, b, c)
        s.have(between(0, integral(D(i), factors(i)), exp(cap)))
    s.use("prod_monotone", 1, n, lambda i: integral(D(i), factors(i)), lambda _: exp(cap))
    s.note("exp_sum", 1, n, lambda _: cap)
    s.have(eq(exp(sum_(1, n, lam("i", INT, lambda _: cap))), exp(n * cap)), s.have(n >= 1))


large, limit = over(sample, lambda S: t <= deviation(S)), exp(-2 * t**2 / (n * (b - a) ** 2))


@bound("hoeffding", sample, needs="prob sum")
@lemma("Hoeffding's inequality", (n, D, F, a, b, t), n >= 1, t >= 0, laws, bounded, prob(sample, large) <= limit)
def hoeffding(s: Script) -> None:
    # Chernoff's method, at the best rate. If a = b the rate is 0 and the bound is 1.
    signs = s.have((n >= 1) & (t >= 0))
    s.use("product_mass", n, D)
    with s.fix(REAL, lambda rate: rate >= 0) as rate:
        spread = n * rate**2 * (b - a) ** 2 / 8
        moment = s.use("hoeffding_mgf", n, D, F, a, b, rate)
        chance = s.use("markov", sample, large, lambda S: exp(rate * deviation(S)), exp(rate * t))
        s.have(
            prob(sample, large) <= exp(spread - rate * t),
            moment,
            chance,
            s.note("exp_add", spread - rate * t, rate * t),
        )
    chernoff, best = s.last, 4 * t / (n * (b - a) ** 2)
    s.have(best >= 0, signs)
    exponent = s.at(chernoff, best).prop.args[1].args[0]
    s.inside(s.have(eq(exponent, limit.args[0]), signs), exp)
