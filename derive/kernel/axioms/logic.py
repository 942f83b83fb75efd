"""Equality, induction, the finite operators and the supremum."""

from __future__ import annotations

from derive.terms.build import eq, every, implies, max_, maxof, prod, sum_, sup
from derive.terms.definitions import bounded_above, exists
from derive.terms.operators import A, B
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun
from derive.terms.term import Var

from .table import _state, variables

x, y = variables("x y", A)
u, v = variables("f g", Fun(A, B))
m, n = variables("m n", INT)
p, q = Var("p", Fun(A, PROP)), Var("p", Fun(INT, PROP))
a, f, M = Var("a", VECTOR), Var("f", Fun(A, REAL)), Var("M", REAL)

_state("leibniz", "equals may replace each other", (x, y, p), eq(x, y), p(x), p(y))
_state("extensionality", "extensionality of functions", (u, v), every("x", A, lambda x: eq(u(x), v(x))), eq(u, v))
_state(
    "induction",
    "induction on the integers",
    (m, q),
    q(m),
    every("n", INT, lambda n: implies(m <= n, q(n), q(n + 1))),
    every("n", INT, lambda n: implies(m <= n, q(n))),
)

_state("sum_empty", "the empty sum", (m, n, a), n < m, eq(sum_(m, n, a), 0))
_state("sum_last", "the last term of a sum", (m, n, a), m <= n, eq(sum_(m, n, a), sum_(m, n - 1, a) + a(n)))
_state("prod_empty", "the empty product", (m, n, a), n < m, eq(prod(m, n, a), 1))
_state("prod_last", "the last factor of a product", (m, n, a), m <= n, eq(prod(m, n, a), prod(m, n - 1, a) * a(n)))
_state("max_single", "the maximum of one term", (m, a), eq(maxof(m, m, a), a(m)))
_state("max_last", "the last term of a maximum", (m, n, a), m < n, eq(maxof(m, n, a), max_(maxof(m, n - 1, a), a(n))))

_state("sup_upper", "a supremum is an upper bound", (p, f, x), p(x), bounded_above(p, f), f(x) <= sup(p, f))
_state(
    "sup_least",
    "a supremum is the least upper bound",
    (p, f, M),
    exists(p),
    every("x", A, lambda x: implies(p(x), f(x) <= M)),
    sup(p, f) <= M,
)
