"""Means over events that do not meet."""

from __future__ import annotations

from collections.abc import Callable

from derive.kernel import specialize
from derive.prover.script import Script, lemma
from derive.terms.build import between, eq, every, implies, indicator, integrable, sum_
from derive.terms.definitions import in_range, ne, some
from derive.terms.operators import A
from derive.terms.sorts import INT, PROP, Fun
from derive.terms.term import Term, Var, lam

from ...integrals import mean, surely
from ...letters import events, f, m, mu, n, p

q, r = Var("q", p.sort), Var("r", p.sort)


def on(event: Callable[[Term], Term]) -> Term:
    return mean(lambda x: f(x) * indicator(event(x)))


@lemma(
    "the mean over two events that do not meet",
    (mu, f, p, q, r),
    integrable(mu, f),
    every("x", A, lambda x: eq(indicator(p(x)), indicator(q(x)) + indicator(r(x)))),
    eq(on(p), on(q) + on(r)),
)
def region_added(s: Script) -> None:
    split = s.last
    with s.almost(mu) as x:
        s.inside(s.at(split, x), lambda z: f(x) * z)
    s.use("integral_congruence", mu, on(p).args[1], lambda x: f(x) * indicator(q(x)) + f(x) * indicator(r(x)))
    s.use("integral_add", mu, on(q).args[1], on(r).args[1])


claims = Var("q", Fun(INT, PROP))


def exclusive(claim: Callable[[Term], Term]) -> Term:
    return in_range(m, n, lambda i: in_range(m, n, lambda j: implies(ne(i, j), ~(claim(i) & claim(j))), "j"))


def one_of(claim: Callable[[Term], Term]) -> Term:
    return some("i", INT, lambda i: between(m, i, n) & claim(i))


count = sum_(m, n, lam("i", INT, lambda i: indicator(claims(i))))


@lemma("at most one of several things holds", (m, n, claims), exclusive(claims), eq(count, indicator(one_of(claims))))
def exclusive_count(s: Script) -> None:
    pairs = s.last
    with s.suppose(one_of(claims)) as some_holds:
        j = s.obtain(s.have(some_holds))
        with s.index(m, n) as i:
            s.know(specialize(s.at(pairs, i), j))
            s.have(eq(i, j) | eq(indicator(claims(i)), 0))
        s.use("sum_except_one", m, n, count.args[2], lambda _: 0, j)
        s.have(eq(count, 1))
    with s.suppose(~one_of(claims)):
        with s.index(m, n) as i:
            with s.suppose(claims(i)):
                s.exhibit(one_of(claims), i)
            s.have(eq(indicator(claims(i)), 0))
        s.use("sum_vanishes", m, n, count.args[2])


def apart(i: Term, j: Term, x: Term) -> Term:
    return implies(ne(i, j), ~(events(i, x) & events(j, x)))


@lemma(
    "the law of total probability",
    (mu, f, m, n, events),
    integrable(mu, f),
    in_range(m, n, lambda i: in_range(m, n, lambda j: surely(lambda x: apart(i, j, x)), "j")),
    eq(sum_(m, n, lam("i", INT, lambda i: on(events(i)))), on(lambda x: one_of(lambda i: events(i, x)))),
)
def total_probability(s: Script) -> None:
    pairs = s.last
    with s.index(m, n) as k:
        s.at(pairs, k)
        s.use("ae_each", mu, lambda j: between(m, j, n), lambda j, x: apart(k, j, x))
    s.use("integral_sum", mu, m, n, lambda i, x: f(x) * indicator(events(i, x)))
    with s.almost(mu) as x:
        s.inside(s.use("exclusive_count", m, n, lambda i: events(i, x)), lambda z: f(x) * z)
    s.use(
        "integral_congruence",
        mu,
        lambda x: f(x) * sum_(m, n, lam("i", INT, lambda i: indicator(events(i, x)))),
        lambda x: f(x) * indicator(one_of(lambda i: events(i, x))),
    )
