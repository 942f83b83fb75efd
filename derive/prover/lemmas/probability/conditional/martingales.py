"""Sums of martingale differences."""

from __future__ import annotations

from derive.prover.script import Script, lemma
from derive.terms.build import eq, integrable, sum_
from derive.terms.definitions import dot, in_range, is_probability
from derive.terms.operators import A
from derive.terms.sorts import INT, VECTOR, fun
from derive.terms.term import Term, Var, lam

from ...integrals import fn, mean, partial_sum, summable
from ...letters import F, m, mu, n


def product(i: Term, j: Term) -> Term:
    return mean(lambda x: F(i, x) * F(j, x))


squares, rows = lam("i", INT, lambda i: product(i, i)), lam("i", INT, lambda i: lam("j", INT, lambda j: product(i, j)))
square = mean(lambda x: partial_sum(n)(x) ** 2)


@lemma(
    "orthogonal terms have squares that add up",
    (mu, m, n, F),
    is_probability(mu),
    in_range(m, n, lambda i: summable(lambda x: F(i, x) ** 2)),
    in_range(m, n, lambda i: in_range(i + 1, n, lambda j: eq(product(i, j), 0), "j")),
    eq(square, sum_(m, n, squares)),
)
def uncorrelated_squares(s: Script) -> None:
    orthogonal = s.last
    with s.index(m, n) as i:
        with s.index(m, n) as j:
            for first, second in ((i, j), (j, i)):
                with s.suppose(first < second):
                    s.at(orthogonal, first, second)
            s.have(eq(i, j) | eq(product(i, j), 0))
        s.use("sum_except_one", m, n, rows(i), lambda _: 0, i)
        s.have(eq(sum_(m, n, rows(i)), squares(i)), s.last)
    s.use("sum_congruence", m, n, lambda i: sum_(m, n, rows(i)), squares)
    s.have(eq(square, sum_(m, n, lam("i", INT, lambda i: sum_(m, n, rows(i))))), by="expectation")


U, V = (Var(name, fun(A, VECTOR)) for name in "UV")
inner = fn(lambda x: dot(n, U(x), V(x)))


def length(vectors: Term) -> Term:
    return fn(lambda x: dot(n, vectors(x), vectors(x)))


@lemma(
    "the inner product of two vectors with second moments",
    (mu, n, U, V),
    integrable(mu, length(U)),
    integrable(mu, length(V)),
    integrable(mu, inner),
)
def integrable_dot(s: Script) -> None:
    both = fn(lambda x: length(U)(x) + length(V)(x))
    s.use("integrable_add", mu, length(U), length(V))
    with s.almost(mu) as x:
        squares = [
            s.use("sum_nonnegative", 1, n, lambda k: (U(x, k) + sign * V(x, k)) ** 2)  # noqa: B023
            for sign in (1, -1)
        ]
        s.have(abs(inner(x)) <= both(x), *squares)
    s.use("integrable_dominated", mu, inner, both, 1)
