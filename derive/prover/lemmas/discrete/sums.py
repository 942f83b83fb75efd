"""Finite sums: their ends, telescoping, and the inequalities between weighted means."""

from __future__ import annotations

from functools import partial

from derive.kernel.axioms.table import variables
from derive.prover.engine.tags import congruence, rewrite
from derive.prover.script import Script, lemma, routine
from derive.terms.build import conj, eq, implies, maxof, prod, sum_
from derive.terms.functions import exp, log, sqrt
from derive.terms.sorts import INT, REAL, VECTOR
from derive.terms.term import lam

from ..finite import by_induction, each, total
from ..letters import M, a, b, c, j, m, n, u, v, x, y

state = partial(routine, __name__)
w, z = variables("w z", VECTOR)
(k,) = variables("k", INT)

state("sum_first", "the first term of a sum", (m, n, u), m <= n, eq(sum_(m, n, u), u(m) + sum_(m + 1, n, u)))
state("sum_shift", "shifting the index of a sum", (m, n, u), eq(total(lambda i: u(i + 1)), sum_(m + 1, n + 1, u)))
state(
    "sum_telescopes", "a telescoping sum", (m, n, u), m <= n + 1, eq(total(lambda i: u(i) - u(i + 1)), u(m) - u(n + 1))
)


@rewrite(sum_(m, n, u), sum_(j, k, v), rule="terms", needs="sub")
@lemma(
    "a sum in reverse order",
    (m, n, j, k, u, v),
    eq(k - j, n - m),
    each(lambda i: eq(u(i), v(k + m - i))),
    eq(sum_(m, n, u), sum_(j, k, v)),
)
def sum_reversed(s: Script) -> None:
    s.note("sum_empty", m, n, u)
    s.note("sum_empty", j, k, v)
    s.use("sum_empty", m, m - 1, u)
    s.use("sum_empty", k + 1, k, v)
    with s.induction(m - 1, lambda i: eq(sum_(m, i, u), sum_(k + m - i, k, v)), upto=n) as i:
        s.use("sum_last", m, i + 1, u)
        s.use("sum_first", k + m - i - 1, k, v)
    s.have(eq(sum_(k + m - n, k, v), sum_(j, k, v)))


@lemma("part of a non-negative sum", (m, j, n, u), j <= n, each(lambda i: u(i) >= 0), sum_(m, j, u) <= sum_(m, n, u))
def sum_prefix(s: Script) -> None:
    with s.induction(j, lambda k: sum_(m, j, u) <= sum_(m, k, u), upto=n) as k:
        for name in ("sum_last", "sum_empty"):
            s.note(name, m, k + 1, u)
        s.note("sum_empty", m, k, u)


@congruence()
@lemma(
    "maxima of equal terms", (m, n, u, v), m <= n, each(lambda i: eq(u(i), v(i))), eq(maxof(m, n, u), maxof(m, n, v))
)
def maxof_congruence(s: Script) -> None:
    s.have(maxof(m, n, u) <= maxof(m, n, v))
    s.have(maxof(m, n, v) <= maxof(m, n, u))


logs = lam("i", INT, lambda i: log(u(i)))


@lemma(
    "the log of a finite product",
    (m, n, u),
    each(lambda i: u(i) > 0),
    (prod(m, n, u) > 0) & eq(log(prod(m, n, u)), sum_(m, n, logs)),
)
def log_of_product(s: Script) -> None:
    s.use("exp_sum", m, n, logs)
    s.use("prod_congruence", m, n, u, lambda i: exp(logs(i)))


@lemma(
    "a supporting line at a weighted mean",
    (m, n, w, u, z, v, M, c, a, b),
    each(lambda i: w(i) >= 0),
    each(lambda i: eq(w(i) * u(i), z(i))),
    eq(sum_(m, n, w), M),
    eq(sum_(m, n, z), M * c),
    each(lambda i: a + b * (u(i) - c) <= v(i)),
    M * a <= total(lambda i: w(i) * v(i)),
)
def sum_supporting_line(s: Script) -> None:
    s.use("sum_nonpositive", m, n, lambda i: a * w(i) + b * (z(i) - c * w(i)) - w(i) * v(i))


state("reciprocal_above_tangent", "1/x is convex", (x, y), x > 0, y > 0, 1 / x - (y - x) / x**2 <= 1 / y)


@lemma(
    "a quadratic form without real roots",
    (a, b, c, x, y),
    a >= 0,
    c >= 0,
    b**2 <= a * c,
    a * x**2 + 2 * b * x * y + c * y**2 >= 0,
)
def form_nonnegative(s: Script) -> None:
    s.have((a * x + b * y) ** 2 + (a * c - b**2) * y**2 >= 0)


U, V, Z = sum_(m, n, u), sum_(m, n, v), sum_(m, n, z)


@lemma(
    "the Cauchy-Schwarz inequality for geometric means",
    (m, n, u, v, z),
    each(lambda i: conj(u(i) >= 0, v(i) >= 0, z(i) ** 2 <= u(i) * v(i))),
    conj(Z**2 <= U * V, abs(Z) <= sqrt(U) * sqrt(V), U >= 0, V >= 0),
)
def sum_geometric_means(s: Script) -> None:
    s.use("sum_nonnegative", m, n, u)
    s.use("sum_nonnegative", m, n, v)
    with s.fix(REAL) as p, s.fix(REAL) as q:
        with s.index(m, n) as i:
            known = s.have(conj(u(i) >= 0, v(i) >= 0, z(i) ** 2 <= u(i) * v(i)))
            form = u(i) * p**2 + 2 * z(i) * p * q + v(i) * q**2
            s.have(form >= 0, known, s.note("form_nonnegative", u(i), z(i), v(i), p, q))
        s.use("sum_nonnegative", m, n, lambda i: u(i) * p**2 + 2 * z(i) * p * q + v(i) * q**2)
    s.use("discriminant", U, Z, V)


state("sum_below_maximum", "a mean is below the maximum", (m, n, u), m <= n, (n - m + 1) * maxof(m, n, u) >= U)


@lemma("a product of factors within [-1, 1]", (m, n, u), each(lambda i: abs(u(i)) <= 1), abs(prod(m, n, u)) <= 1)
def prod_within_one(s: Script) -> None:
    by_induction(s, lambda k: abs(prod(m, k, u)) <= 1, ("prod", u))


@lemma(
    "a weighted mean of positive terms",
    (m, n, u, w),
    sum_(m, n, w) > 0,
    each(lambda i: (u(i) >= 0) & implies(w(i) > 0, u(i) > 0)),
    U > 0,
)
def sum_positive_with_weights(s: Script) -> None:
    by_induction(
        s, lambda k: (sum_(m, k, u) >= 0) & implies(sum_(m, k, w) > 0, sum_(m, k, u) > 0), ("sum", u), ("sum", w)
    )
