"""Hoeffding's inequality (Hoeffding 1963), and the contraction lemma (Ledoux and Talagrand 1991)."""

from __future__ import annotations

from collections.abc import Callable

from derive.terms.build import ae, between, eq, integral, prod, sum_, sup
from derive.terms.definitions import (
    bounded_above,
    exists,
    iid,
    in_range,
    is_probability,
    lipschitz,
    over,
    prob,
    rademacher,
)
from derive.terms.functions import exp
from derive.terms.sorts import INT, REAL, fun
from derive.terms.term import Term, Var, lam

from ..script import Script, cited, lemma
from .integrals import mean, surely
from .letters import D, F, L, a, b, c, f, m, mu, n, p, t
from .samples import laws, sample

cited(
    __name__,
    "hoeffding_lemma",
    "Hoeffding's lemma",
    (mu, f, a, b, c),
    is_probability(mu),
    surely(lambda x: between(a, f(x), b)),
    mean(lambda x: exp(c * (f(x) - integral(mu, f)))) <= exp(c**2 * (b - a) ** 2 / 8),
)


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


curves, signs = Var(r"\varphi", fun(INT, REAL, REAL)), iid(m, rademacher())


def correlation(sigma: Term, value: Callable[[Term, Term], Term]) -> Term:
    return over(p, lambda h: sum_(1, m, lam("i", INT, lambda i: sigma(i) * value(i, h))))


def complexity(value: Callable[[Term, Term], Term]) -> Term:
    return integral(signs, over(signs, lambda sigma: sup(p, correlation(sigma, value))))


cited(
    __name__,
    "contraction",
    "the contraction lemma",
    (m, p, F, curves, L),
    m >= 1,
    L >= 0,
    in_range(1, m, lambda i: lipschitz(L, curves(i))),
    exists(p),
    ae(signs, over(signs, lambda sigma: bounded_above(p, correlation(sigma, F)))),
    complexity(lambda i, h: curves(i, F(i, h))) <= L * complexity(F),
)
