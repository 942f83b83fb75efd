"""Finite sums, products and maxima, by induction on the upper limit; and suprema."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from derive.terms.build import between, eq, every, implies, ite, maxof, prod, sum_, sup
from derive.terms.definitions import bounded_above, exists, in_range, some
from derive.terms.functions import exp, sqrt
from derive.terms.operators import A
from derive.terms.sorts import INT, REAL
from derive.terms.term import Term, lam

from ..engine.tags import closure, congruence, forward, rewrite
from ..script import Script, lemma, routine
from .letters import M, b, c, f, j, m, n, p, u, v

state = partial(routine, __name__)


def each(claim: Callable[[Term], Term]) -> Term:
    return in_range(m, n, claim)


def total(term: Callable[[Term], Term], upto: Term = n) -> Term:
    return sum_(m, upto, lam("i", INT, term))


def by_induction(s: Script, claim: Callable[[Term], Term], *operators: tuple[str, Term]) -> None:
    """Prove claim(n), which speaks of these sums or products from m to n."""
    for op, terms in operators:
        s.note(f"{op}_empty", m, n, terms)
    with s.induction(m - 1, claim, upto=n) as k:
        for op, terms in operators:
            s.use(f"{op}_last", m, k + 1, terms)


@lemma("a sum of non-positive terms", (m, n, u), each(lambda i: u(i) <= 0), sum_(m, n, u) <= 0)
def sum_nonpositive(s: Script) -> None:
    by_induction(s, lambda k: sum_(m, k, u) <= 0, ("sum", u))


state(
    "sum_nonnegative",
    "a sum of non-negative terms",
    (m, n, u),
    each(lambda i: u(i) >= 0),
    sum_(m, n, u) >= 0,
    tags=[closure()],
)


@lemma("a sum of zeros", (m, n, u), each(lambda i: eq(u(i), 0)), eq(sum_(m, n, u), 0))
def sum_vanishes(s: Script) -> None:
    s.use("sum_nonnegative", m, n, u)
    s.use("sum_nonpositive", m, n, u)


state(
    "sum_congruence",
    "sums of equal terms",
    (m, n, u, v),
    each(lambda i: eq(u(i), v(i))),
    eq(sum_(m, n, u), sum_(m, n, v)),
    tags=[congruence()],
)


@lemma("a sum of negative terms", (m, n, u), m <= n, each(lambda i: u(i) < 0), sum_(m, n, u) < 0)
def sum_negative(s: Script) -> None:
    s.use("sum_nonpositive", m, n - 1, u)
    s.use("sum_last", m, n, u)


state(
    "sum_positive",
    "a sum of positive terms",
    (m, n, u),
    m <= n,
    each(lambda i: u(i) > 0),
    sum_(m, n, u) > 0,
    tags=[closure()],
)


@lemma(
    "a sum is above its non-negative terms", (m, n, u), each(lambda i: u(i) >= 0), each(lambda i: u(i) <= sum_(m, n, u))
)
def sum_above_terms(s: Script) -> None:
    with s.index(m, n) as i:
        s.use("sum_nonnegative", m, i - 1, u)
        s.use("sum_last", m, i, u)
        with s.induction(i, lambda k: u(i) <= sum_(m, k, u), upto=n) as k:
            s.use("sum_last", m, k + 1, u)
        s.have(u(i) <= sum_(m, n, u))


@lemma(
    "sums that differ in one term",
    (m, n, u, v, j),
    between(m, j, n),
    each(lambda i: eq(i, j) | eq(u(i), v(i))),
    eq(sum_(m, n, u), sum_(m, n, v) + u(j) - v(j)),
)
def sum_except_one(s: Script) -> None:
    s.use("sum_congruence", m, n, u, lambda i: v(i) + ite(eq(i, j), u(j) - v(j), 0))
    single = total(lambda i: ite(eq(i, j), u(j) - v(j), 0))
    with s.induction(m - 1, lambda k: eq(sum_(m, k, single.args[2]), ite(j <= k, u(j) - v(j), 0)), upto=n):
        pass


@closure()
@lemma("a product of non-negative factors", (m, n, u), each(lambda i: u(i) >= 0), prod(m, n, u) >= 0)
def prod_nonnegative(s: Script) -> None:
    by_induction(s, lambda k: prod(m, k, u) >= 0, ("prod", u))


@closure()
@lemma("a product of positive factors", (m, n, u), each(lambda i: u(i) > 0), prod(m, n, u) > 0)
def prod_positive(s: Script) -> None:
    by_induction(s, lambda k: prod(m, k, u) > 0, ("prod", u))


@congruence()
@lemma("products of equal factors", (m, n, u, v), each(lambda i: eq(u(i), v(i))), eq(prod(m, n, u), prod(m, n, v)))
def prod_congruence(s: Script) -> None:
    by_induction(s, lambda k: eq(prod(m, k, u), prod(m, k, v)), ("prod", u), ("prod", v))


@congruence(rule="products", priority=1)
@lemma("products are monotone", (m, n, u, v), each(lambda i: between(0, u(i), v(i))), prod(m, n, u) <= prod(m, n, v))
def prod_monotone(s: Script) -> None:
    by_induction(s, lambda k: between(0, prod(m, k, u), prod(m, k, v)), ("prod", u), ("prod", v))


exponentials = lam("i", INT, lambda i: exp(u(i)))


@rewrite(prod(m, n, lam("i", INT, lambda i: exp(u(i)))), rule="products", substitute=True)
@lemma("the exponential of a finite sum", (m, n, u), eq(exp(sum_(m, n, u)), prod(m, n, exponentials)))
def exp_sum(s: Script) -> None:
    s.note("sum_empty", m, n, u)
    s.note("prod_empty", m, n, exponentials)
    with s.induction(m - 1, lambda k: eq(exp(sum_(m, k, u)), prod(m, k, exponentials)), upto=n) as k:
        s.use("sum_last", m, k + 1, u)
        s.use("prod_last", m, k + 1, exponentials)
        s.note("exp_add", sum_(m, k, u), u(k + 1))


squares, others, products = total(lambda i: u(i) ** 2), total(lambda i: v(i) ** 2), total(lambda i: u(i) * v(i))


@lemma(
    "the Cauchy-Schwarz inequality for sums",
    (m, n, u, v),
    (products**2 <= squares * others) & (abs(products) <= sqrt(squares) * sqrt(others)),
)
def sum_cauchy_schwarz(s: Script) -> None:
    with s.fix(REAL) as y, s.fix(REAL) as z:
        s.use("sum_nonnegative", m, n, lambda i: (y * u(i) + z * v(i)) ** 2)
    s.use("discriminant", squares, products, others)


@forward(maxof(m, n, u), group="signs")
@lemma("a maximum is above its terms", (m, n, u), each(lambda i: u(i) <= maxof(m, n, u)))
def max_upper(s: Script) -> None:
    with s.index(m, n) as i:
        s.note("max_single", m, u)
        s.note("max_last", m, i, u)
        with s.induction(i, lambda k: u(i) <= maxof(m, k, u), upto=n) as k:
            s.use("max_last", m, k + 1, u)
        s.have(u(i) <= maxof(m, n, u))


def attained(k: Term) -> Term:
    return some("i", INT, lambda i: between(m, i, k) & eq(maxof(m, k, u), u(i)))


@lemma("a maximum is attained", (m, n, u), m <= n, attained(n))
def max_attained(s: Script) -> None:
    s.exhibit(attained(m), m)
    with s.induction(m, attained, upto=n) as k:
        best = s.obtain(s.last)
        s.use("max_last", m, k + 1, u)
        for case, index in ((u(best) <= u(k + 1), k + 1), (u(best) > u(k + 1), best)):
            with s.suppose(case):
                s.exhibit(attained(k + 1), index)


capped = each(lambda i: abs(u(i)) <= v(i))
state("bound_sum", "a bound on a sum", (m, n, u, v), capped, abs(sum_(m, n, u)) <= sum_(m, n, v))


@lemma("a bound on a maximum", (m, n, u, v), m <= n, capped, abs(maxof(m, n, u)) <= sum_(m, n, v))
def bound_maxof(s: Script) -> None:
    best = s.obtain(s.use("max_attained", m, n, u))
    with s.index(m, n) as i:
        s.have(abs(u(i)) <= v(i))
        s.have(v(i) >= 0)
    s.at(s.use("sum_above_terms", m, n, v), best)


@lemma(
    "a supremum under an affine bound",
    (p, f, c, b),
    c >= 0,
    exists(p),
    every("x", A, lambda x: implies(p(x), c * f(x) + b <= 0)),
    c * sup(p, f) + b <= 0,
)
def sup_affine(s: Script) -> None:
    s.at(s.last, s.obtain(s.have(exists(p))))
    with s.suppose(c > 0):
        s.use("sup_least", p, f, -b / c)


@lemma(
    "a bound on a supremum",
    (p, f, M),
    exists(p),
    every("x", A, lambda x: implies(p(x), abs(f(x)) <= M)),
    abs(sup(p, f)) <= M,
)
def bound_sup(s: Script) -> None:
    s.use("sup_least", p, f, M)
    s.exhibit(bounded_above(p, f), M)
    s.use("sup_upper", p, f, s.obtain(s.have(exists(p))))
