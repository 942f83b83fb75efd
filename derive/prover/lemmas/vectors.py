"""Inner products and norms in any dimension."""

from __future__ import annotations

from derive.terms.build import eq
from derive.terms.definitions import dot, norm, some
from derive.terms.functions import sqrt
from derive.terms.sorts import INT, VECTOR
from derive.terms.term import lam

from ..engine.tags import closure, forward
from ..script import Script, lemma
from .letters import M, N, d, u, v


@forward(norm(d, u))
@lemma("what the norm is", (d, u), (norm(d, u) >= 0) & eq(norm(d, u) * norm(d, u), dot(d, u, u)))
def norm_meaning(s: Script) -> None:
    s.use("sum_nonnegative", 1, d, lambda k: u(k) * u(k))
    s.note("sqrt_meaning", dot(d, u, u))


@lemma("the Cauchy-Schwarz inequality", (d, u, v), abs(dot(d, u, v)) <= norm(d, u) * norm(d, v))
def dot_bound(s: Script) -> None:
    s.use("sum_cauchy_schwarz", 1, d, u, v)


@closure()
@lemma(
    "a bound on an inner product",
    (d, u, v, M, N),
    abs(norm(d, u)) <= M,
    abs(norm(d, v)) <= N,
    abs(dot(d, u, v)) <= M * N,
)
def bound_dot(s: Script) -> None:
    s.use("dot_bound", d, u, v)
    s.use("bound_mul", norm(d, u), norm(d, v), M, N)


aligned = some("w", VECTOR, lambda w: eq(norm(d, w), M) & eq(dot(d, w, v), M * norm(d, v)))


@lemma("equality in the Cauchy-Schwarz inequality", (d, v, M), d >= 1, M >= 0, aligned)
def norm_attained(s: Script) -> None:
    with s.suppose(norm(d, v) > 0):
        s.exhibit(aligned, lam("k", INT, lambda k: M / norm(d, v) * v(k)))
    with s.suppose(norm(d, v) <= 0):
        flat = lam("k", INT, lambda _: M / sqrt(d))
        s.have(eq(dot(d, flat, flat), M**2), s.have(eq(d * (M / sqrt(d)) ** 2, M**2)), s.have(d >= 1))
        s.have(eq(norm(d, flat), M), s.last, s.have(M >= 0))
        s.use("dot_bound", d, flat, v)
        s.have(eq(dot(d, flat, v), 0), s.last, s.have(eq(norm(d, v), 0)))
        s.exhibit(aligned, flat)
    s.have((norm(d, v) > 0) | (norm(d, v) <= 0))
