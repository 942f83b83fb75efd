"""The norm is homogeneous and obeys the triangle inequality."""

from __future__ import annotations

from derive.kernel.axioms.table import variables
from derive.terms.build import eq, sum_
from derive.terms.definitions import dot, in_range, norm
from derive.terms.sorts import INT, VECTOR, Fun
from derive.terms.term import Term, Var, lam

from ...script import Script, lemma
from ..finite import each
from ..letters import M, c, d, m, n, u, v

w, z = variables("w z", VECTOR)
X = Var("X", Fun(INT, VECTOR))


def agree(first: Term, second: Term) -> Term:
    return in_range(1, d, lambda k: eq(first(k), second(k)))


@lemma("inner products of equal vectors", (d, u, v, w, z), agree(u, w), agree(v, z), eq(dot(d, u, v), dot(d, w, z)))
def dot_congruence(s: Script) -> None:
    s.use("sum_congruence", 1, d, lambda k: u(k) * v(k), lambda k: w(k) * z(k))


@lemma("norms of equal vectors", (d, u, v), agree(u, v), eq(norm(d, u), norm(d, v)))
def norm_congruence(s: Script) -> None:
    s.use("dot_congruence", d, u, u, v, v)


multiple = lam("k", INT, lambda k: c * u(k))


@lemma("the norm is homogeneous", (d, c, u), eq(norm(d, multiple), abs(c) * norm(d, u)))
def norm_scaled(s: Script) -> None:
    s.use("norm_meaning", d, multiple)


@lemma("a bound on a multiple", (d, c, u, M), norm(d, u) <= M, norm(d, multiple) <= abs(c) * M)
def norm_scaled_bound(s: Script) -> None:
    s.use("norm_scaled", d, c, u)


both = norm(d, lam("k", INT, lambda k: u(k) + v(k)))


@lemma("the triangle inequality", (d, u, v), (both <= norm(d, u) + norm(d, v)) & (abs(norm(d, u) - norm(d, v)) <= both))
def norm_triangle(s: Script) -> None:
    s.use("dot_bound", d, u, v)


def partial_sum(upto: Term) -> Term:
    return lam("k", INT, lambda k: sum_(m, upto, lam("i", INT, lambda i: X(i, k))))


@lemma(
    "the triangle inequality for a finite sum",
    (d, m, n, X, v),
    each(lambda i: norm(d, X(i)) <= v(i)),
    norm(d, partial_sum(n)) <= sum_(m, n, v),
)
def norm_of_sum(s: Script) -> None:
    whole = partial_sum(n)
    size, length = s.use("norm_meaning", d, whole), norm(d, whole)
    with s.index(m, n) as i:
        s.have(
            dot(d, X(i), whole) <= length * v(i),
            s.use("dot_bound", d, X(i), whole),
            s.have(norm(d, X(i)) <= v(i)),
            size,
        )
    below = s.use("sum_nonpositive", m, n, lambda i: dot(d, X(i), whole) - length * v(i))
    s.have(length <= sum_(m, n, v), below, size, s.use("sum_nonnegative", m, n, v))
