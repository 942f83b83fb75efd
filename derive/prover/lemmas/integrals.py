"""The integral against any measure: what is integrable, signs, finite sums, and the order of integration."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from derive.terms.build import (
    FALSE,
    ae,
    between,
    conj,
    eq,
    every,
    implies,
    integrable,
    integral,
    ite,
    max_,
    maxof,
    min_,
    sum_,
)
from derive.terms.definitions import in_range, is_finite, is_probability, over, prob
from derive.terms.functions import sqrt
from derive.terms.operators import A, B
from derive.terms.sorts import INT, PROP, REAL, Fun, fun
from derive.terms.term import Like, Term, Var, lam

from ..engine.tags import closure, forward, rewrite
from ..script import Script, lemma, routine
from .letters import F, M, c, events, f, g, m, mu, n, nu, p

state = partial(routine, __name__)
Body = Callable[[Term], Like]


def fn(body: Body) -> Term:
    return over(mu, body)


def surely(claim: Body) -> Term:
    return ae(mu, fn(claim))


def summable(body: Body) -> Term:
    return integrable(mu, fn(body))


def mean(body: Body) -> Term:
    return integral(mu, fn(body))


guard = Var("G", Fun(INT, PROP))


@lemma(
    "almost surely for each index, hence for all",
    (mu, guard, events),
    every("i", INT, lambda i: implies(guard(i), ae(mu, events(i)))),
    surely(lambda x: every("i", INT, lambda i: implies(guard(i), events(i, x)))),
)
def ae_each(s: Script) -> None:
    each = s.last
    with s.fix(INT) as i:
        claim = surely(lambda x: implies(guard(i), events(i, x)))
        with s.suppose(guard(i)):
            s.at(each, i)
            s.have(claim)
        with s.suppose(~guard(i)):
            s.have(claim)
        s.have(claim)
    s.use("ae_countable", mu, lambda i, x: implies(guard(i), events(i, x)))


@lemma(
    "integrability by domination",
    (mu, f, g, c),
    integrable(mu, g),
    surely(lambda x: abs(f(x)) <= c * g(x)),
    integrable(mu, f),
)
def integrable_dominated(s: Script) -> None:
    s.use("domination", mu, f, g, abs(c))


@lemma("a multiple is integrable", (mu, f, c), integrable(mu, f), summable(lambda x: c * f(x)))
def integrable_scale(s: Script) -> None:
    s.use("domination", mu, lambda x: c * f(x), f, abs(c))


@closure()
@lemma("a magnitude is integrable", (mu, f), integrable(mu, f), summable(lambda x: abs(f(x))))
def integrable_abs(s: Script) -> None:
    s.use("domination", mu, lambda x: abs(f(x)), f, 1)


both = integrable(mu, f), integrable(mu, g)


@closure()
@lemma("a sum is integrable", (mu, f, g), *both, summable(lambda x: f(x) + g(x)))
def integrable_add(s: Script) -> None:
    s.use("integral_add", mu, f, g)


@closure()
@lemma("a difference is integrable", (mu, f, g), *both, summable(lambda x: f(x) - g(x)))
def integrable_sub(s: Script) -> None:
    s.use("integral_add", mu, f, lambda x: -g(x))


state(
    "integrable_max",
    "a maximum is integrable",
    (mu, f, g),
    *both,
    summable(lambda x: max_(f(x), g(x))),
    tags=[closure()],
)
state(
    "integrable_min",
    "a minimum is integrable",
    (mu, f, g),
    *both,
    summable(lambda x: min_(f(x), g(x))),
    tags=[closure()],
)
state(
    "integrable_ite",
    "cases are integrable",
    (mu, p, f, g),
    *both,
    summable(lambda x: ite(p(x), f(x), g(x))),
    tags=[closure()],
)


@lemma(
    "a bounded function is integrable", (mu, f, M), is_finite(mu), surely(lambda x: abs(f(x)) <= M), integrable(mu, f)
)
def integrable_bounded(s: Script) -> None:
    s.use("domination", mu, f, lambda _: 1, M)


@lemma(
    "a bounded multiple is integrable",
    (mu, f, g, M),
    integrable(mu, f),
    surely(lambda x: abs(g(x)) <= M),
    summable(lambda x: f(x) * g(x)),
)
def integrable_times_bounded(s: Script) -> None:
    s.use("domination", mu, lambda x: f(x) * g(x), f, M)


@lemma("the integral of a non-positive function", (mu, f), surely(lambda x: f(x) <= 0), integral(mu, f) <= 0)
def integral_nonpositive(s: Script) -> None:
    s.note("integral_junk", mu, f)
    with s.suppose(integrable(mu, f)):
        s.use("integral_monotone", mu, f, lambda _: 0)


state(
    "integral_nonnegative",
    "the integral of a non-negative function",
    (mu, f),
    surely(lambda x: f(x) >= 0),
    integral(mu, f) >= 0,
    tags=[closure()],
)


@lemma("the integral of a null function", (mu, f), surely(lambda x: eq(f(x), 0)), eq(integral(mu, f), 0))
def integral_vanishes(s: Script) -> None:
    s.use("integral_nonpositive", mu, f)


@lemma(
    "functions that agree almost everywhere",
    (mu, f, g),
    surely(lambda x: eq(f(x), g(x))),
    eq(integral(mu, f), integral(mu, g)) & eq(integrable(mu, f), integrable(mu, g)),
)
def integral_congruence(s: Script) -> None:
    for one, other in ((f, g), (g, f)):
        s.note("integral_junk", mu, one)
        with s.suppose(integrable(mu, one)):
            s.use("domination", mu, other, one, 1)
            s.use("integral_monotone", mu, one, other)
            s.have(integrable(mu, other) & (integral(mu, one) <= integral(mu, other)))


@closure()
@lemma(
    "the mean of a positive function",
    (mu, f),
    is_probability(mu),
    integrable(mu, f),
    surely(lambda x: f(x) > 0),
    integral(mu, f) > 0,
)
def integral_positive(s: Script) -> None:
    s.use("integral_nonnegative", mu, f)
    with s.suppose(eq(integral(mu, f), 0)):
        s.use("integral_null", mu, f)
        with s.almost(mu):
            s.have(FALSE)
        s.use("integral_vanishes", mu, lambda _: 1)
        s.have(FALSE)


@lemma(
    "the mean of a negative function",
    (mu, f),
    is_probability(mu),
    integrable(mu, f),
    surely(lambda x: f(x) < 0),
    integral(mu, f) < 0,
)
def integral_negative(s: Script) -> None:
    s.use("integral_positive", mu, lambda x: -f(x))


state(
    "prob_range",
    "a probability lies in [0, 1]",
    (mu, p),
    is_probability(mu),
    between(0, prob(mu, p), 1),
    tags=[forward(prob(mu, p), group="signs")],
)
state(
    "bound_integral",
    "a bound on a mean",
    (mu, f, M),
    is_probability(mu),
    surely(lambda x: abs(f(x)) <= M),
    abs(integral(mu, f)) <= M,
)

terms = in_range(m, n, lambda i: integrable(mu, F(i)))


def partial_sum(k: Term) -> Term:
    return fn(lambda x: sum_(m, k, lam("i", INT, lambda i: F(i, x))))


def swapped(k: Term) -> Term:
    return eq(integral(mu, partial_sum(k)), sum_(m, k, lam("i", INT, lambda i: integral(mu, F(i)))))


@lemma("the integral is linear in finite sums", (mu, m, n, F), terms, integrable(mu, partial_sum(n)) & swapped(n))
def integral_linear(s: Script) -> None:
    s.note("integrable_zero", mu)
    with s.suppose(n < m):
        with s.almost(mu) as x:
            s.use("sum_empty", m, n, lambda i: F(i, x))
        s.use("integral_congruence", mu, partial_sum(n), lambda _: 0)
        s.use("sum_empty", m, n, lambda i: integral(mu, F(i)))
        s.have(integrable(mu, partial_sum(n)) & swapped(n))
    with s.induction(m - 1, lambda k: integrable(mu, partial_sum(k)) & swapped(k), upto=n) as k:
        s.use("integral_add", mu, partial_sum(k), F(k + 1))
        s.use("integral_congruence", mu, partial_sum(k + 1), lambda x: partial_sum(k)(x) + F(k + 1, x))


@closure()
@lemma("a finite sum is integrable", (mu, m, n, F), terms, integrable(mu, partial_sum(n)))
def integrable_sum(s: Script) -> None:
    s.use("integral_linear", mu, m, n, F)


@lemma("the integral of a finite sum", (mu, m, n, F), terms, swapped(n))
def integral_sum(s: Script) -> None:
    s.use("integral_linear", mu, m, n, F)


@closure()
@lemma(
    "a finite maximum is integrable",
    (mu, m, n, F),
    m <= n,
    terms,
    summable(lambda x: maxof(m, n, lam("i", INT, lambda i: F(i, x)))),
)
def integrable_maxof(s: Script) -> None:
    with s.almost(mu) as x:
        s.use("bound_maxof", m, n, lambda i: F(i, x), lambda i: abs(F(i, x)))
    sizes = fn(lambda x: sum_(m, n, lam("i", INT, lambda i: abs(F(i, x)))))
    s.use("integrable_dominated", mu, lambda x: maxof(m, n, lam("i", INT, lambda i: F(i, x))), sizes, 1)


squares, others, products = mean(lambda x: f(x) ** 2), mean(lambda x: g(x) ** 2), mean(lambda x: f(x) * g(x))


@lemma(
    "the Cauchy-Schwarz inequality for integrals",
    (mu, f, g),
    summable(lambda x: f(x) ** 2),
    summable(lambda x: g(x) ** 2),
    conj(
        summable(lambda x: f(x) * g(x)), products**2 <= squares * others, abs(products) <= sqrt(squares) * sqrt(others)
    ),
)
def integral_cauchy_schwarz(s: Script) -> None:
    s.have(summable(lambda x: f(x) * g(x)))
    with s.fix(REAL) as y, s.fix(REAL) as z:
        s.have(squares * y**2 + 2 * products * y * z + others * z**2 >= 0)
    s.use("discriminant", squares, products, others)


k = Var("k", fun(A, B, REAL))


def rows(h: Callable[[Term], Term]) -> Term:
    return fn(lambda x: integral(nu, over(nu, lambda y: h(k(x, y)))))


def columns(h: Callable[[Term], Term]) -> Term:
    return over(nu, lambda y: mean(lambda x: h(k(x, y))))


def itself(z: Term) -> Term:
    return z


def positive(z: Term) -> Term:
    return max_(z, 0)


def negative(z: Term) -> Term:
    return max_(-z, 0)


@rewrite(rule="exchange")
@lemma(
    "Fubini's theorem",
    (mu, nu, k),
    surely(lambda x: integrable(nu, k(x))),
    integrable(mu, rows(abs)),
    eq(integral(mu, rows(itself)), integral(nu, columns(itself))) & integrable(nu, columns(itself)),
)
def fubini(s: Script) -> None:
    for part in (positive, negative):
        with s.almost(mu) as x:
            s.have(between(0, rows(part)(x), rows(abs)(x)))
        s.use("integrable_dominated", mu, rows(part), rows(abs), 1)
        s.use("tonelli", mu, nu, lambda x, y, part=part: part(k(x, y)))
    for measure, inner in ((mu, rows), (nu, columns)):
        difference = over(measure, lambda z, inner=inner: inner(positive)(z) - inner(negative)(z))  # type: ignore[misc]
        s.use("integral_add", measure, inner(positive), over(measure, lambda z, inner=inner: -inner(negative)(z)))  # type: ignore[misc]
        s.use("integral_congruence", measure, inner(itself), difference)
