"""Samples with independent coordinates. It all comes from resampling one coordinate."""

from __future__ import annotations

from derive.terms.build import ae, between, eq, every, implies, integrable, integral, ite, prod, product
from derive.terms.definitions import in_range, is_probability, ne, over, update
from derive.terms.operators import A
from derive.terms.sorts import INT, REAL, Fun
from derive.terms.term import Term, Var, lam

from ..script import Script, lemma
from .letters import D, F, events, f, g, i, j, n

SAMPLE = Fun(INT, A)
sample, laws = product(n, D), in_range(1, n, lambda k: is_probability(D(k)))
G = Var("G", Fun(SAMPLE, REAL))
with_factor = over(sample, lambda S: f(S(i)) * G(S))


@lemma(
    "a coordinate is independent of the others",
    (n, D, i, f, G),
    between(1, i, n),
    laws,
    integrable(D(i), f),
    integrable(sample, G),
    every("S", SAMPLE, lambda S: every("z", A, lambda z: eq(G(update(S, i, z)), G(S)))),
    integrable(sample, with_factor) & eq(integral(sample, with_factor), integral(D(i), f) * integral(sample, G)),
)
def product_factor(s: Script) -> None:
    unchanged, size = s.last, integral(D(i), over(f, lambda z: abs(f(z))))
    s.use("product_mass", n, D)
    s.have(is_probability(D(i)))
    resampled = s.use("product_resample", n, D, i)
    s.inside(resampled, lambda law: integrable(law, with_factor))
    s.inside(resampled, lambda law: integral(law, with_factor))

    def redrawn(S: Term, h: object = None) -> Term:
        return over(f, lambda z: abs(f(z) * G(update(S, i, z))) if h else f(z) * G(update(S, i, z)))

    with s.almost(sample) as S:
        with s.fix(A) as z:
            s.at(unchanged, S, z)
        s.use("integrable_scale", D(i), f, G(S))
        s.use("integral_congruence", D(i), redrawn(S), lambda z: G(S) * f(z))
        s.use("integral_congruence", D(i), redrawn(S, abs), lambda z: abs(G(S)) * abs(f(z)))
        s.have(
            integrable(D(i), redrawn(S))
            & eq(integral(D(i), redrawn(S)), integral(D(i), f) * G(S))
            & eq(integral(D(i), redrawn(S, abs)), size * abs(G(S)))
        )
    s.have(ae(sample, over(sample, lambda S: integrable(D(i), redrawn(S)))))
    s.have(integrable(sample, over(sample, lambda S: size * abs(G(S)))))
    s.use("integral_congruence", sample, lambda S: integral(D(i), redrawn(S, abs)), lambda S: size * abs(G(S)))
    s.use("integral_congruence", sample, lambda S: integral(D(i), redrawn(S)), lambda S: integral(D(i), f) * G(S))
    s.use("joint_integrable", *resampled.prop.args[1].args, with_factor)
    s.use("joint_integral", *resampled.prop.args[1].args, with_factor)


def coordinate(index: Term, h: Term) -> Term:
    return over(sample, lambda S: h(S(index)))


one = between(1, i, n), laws, integrable(D(i), f)


@lemma("a function of one coordinate is integrable", (n, D, i, f), *one, integrable(sample, coordinate(i, f)))
def product_marginal(s: Script) -> None:
    s.use("product_factor", n, D, i, f, lambda _: 1)


@lemma("the law of one coordinate", (n, D, i, f), *one, eq(integral(sample, coordinate(i, f)), integral(D(i), f)))
def product_mean(s: Script) -> None:
    s.use("product_mass", n, D)
    s.use("product_factor", n, D, i, f, lambda _: 1)


fg, pair = over(f, lambda z: f(z) * g(z)), over(sample, lambda S: f(S(i)) * g(S(j)))


@lemma(
    "two coordinates are the same or independent",
    (n, D, i, f, j, g),
    *one,
    between(1, j, n),
    integrable(D(j), g),
    implies(eq(i, j), integrable(D(i), fg)),
    eq(integral(sample, pair), ite(eq(i, j), integral(D(i), fg), integral(D(i), f) * integral(D(j), g))),
)
def product_pair(s: Script) -> None:
    with s.suppose(eq(i, j)):
        s.inside(s.have(eq(i, j)), lambda k: integral(sample, over(sample, lambda S: f(S(i)) * g(S(k)))))
        s.use("product_mean", n, D, i, fg)
        s.have(eq(integral(sample, pair), integral(D(i), fg)))
    with s.suppose(ne(i, j)):
        s.use("product_marginal", n, D, j, g)
        s.use("product_factor", n, D, i, f, coordinate(j, g))
        s.use("product_mean", n, D, j, g)
        s.have(eq(integral(sample, pair), integral(D(i), f) * integral(D(j), g)))


def first(k: Term) -> Term:
    return over(sample, lambda S: prod(1, k, lam("i", INT, lambda i: F(i, S(i)))))


def factorised(k: Term) -> Term:
    means = prod(1, k, lam("i", INT, lambda i: integral(D(i), F(i))))
    return integrable(sample, first(k)) & eq(integral(sample, first(k)), means)


@lemma(
    "the mean of a product of independent factors",
    (n, D, F),
    n >= 0,
    laws,
    in_range(1, n, lambda i: integrable(D(i), F(i))),
    factorised(n),
)
def product_factors(s: Script) -> None:
    s.use("product_mass", n, D)
    s.use("integral_congruence", sample, first(n - n), lambda _: 1)
    with s.induction(0, factorised, upto=n) as k:
        with s.fix(SAMPLE) as S, s.fix(A) as z:
            s.use("prod_congruence", 1, k, lambda i: F(i, update(S, k + 1, z)(i)), lambda i: F(i, S(i)))
        s.use("product_factor", n, D, k + 1, F(k + 1), first(k))
        s.use("integral_congruence", sample, first(k + 1), lambda S: F(k + 1, S(k + 1)) * first(k)(S))


@lemma(
    "what is sure of each law is sure of the sample",
    (n, D, events),
    laws,
    in_range(1, n, lambda i: ae(D(i), events(i))),
    ae(sample, over(sample, lambda S: in_range(1, n, lambda i: events(i, S(i))))),
)
def product_ae(s: Script) -> None:
    each = s.last
    s.use("product_mass", n, D)
    with s.index(1, n) as k:
        s.have(is_probability(D(k)))
        resampled = s.use("product_resample", n, D, k)
        s.inside(resampled, lambda law: ae(law, coordinate(k, events(k))))
        s.use("joint_ae", *resampled.prop.args[1].args, coordinate(k, events(k)))
        s.at(each, k)
        s.use("ae_all", sample, lambda _: ae(D(k), events(k)))
        s.have(ae(sample, coordinate(k, events(k))))
    s.use("ae_each", sample, lambda k: between(1, k, n), lambda k, S: events(k, S(k)))


def anything(law: Term) -> Term:
    return every("f", Fun(over(law, lambda _: 0).domain, REAL), lambda h: integrable(law, h))  # type: ignore[attr-defined]


@lemma(
    "a product of finite laws is finite",
    (n, D),
    n >= 0,
    laws,
    in_range(1, n, lambda i: anything(D(i))),
    anything(sample),
)
def product_integrable(s: Script) -> None:
    each = s.last
    with s.fix(G.sort) as h:
        s.use("product_mass", 0, D)
        point = s.obtain(s.use("product_empty", 0, D))
        with s.almost(product(0, D)) as S:
            s.inside(s.have(eq(S, point)), h)
        s.have(integrable(product(0, D), over(sample, lambda _: h(point))))
        s.use("integral_congruence", product(0, D), h, lambda _: h(point))
        s.have(integrable(product(0, D), h))
    with s.induction(0, lambda k: anything(product(k, D)), upto=n) as k:
        before = s.last
        s.use("product_mass", k, D)
        s.have(is_probability(D(k + 1)))
        peeled = s.use("product_last", k + 1, D)
        with s.fix(G.sort) as h:
            s.inside(peeled, lambda law: integrable(law, h))
            rows, outer = s.use("joint_integrable", *peeled.prop.args[1].args, h).prop.args[1].args
            with s.almost(product(k, D)) as S:
                s.at(each, k + 1, rows.args[1](S).args[1])
            s.at(before, outer.args[1])
            s.have(integrable(product(k + 1, D), h))
