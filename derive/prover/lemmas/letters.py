"""The variables that lemmas are stated in."""

from __future__ import annotations

from derive.kernel.axioms.table import variables
from derive.terms.operators import A, B
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun, Measure, fun
from derive.terms.term import Var

a, b, c, t, x, y, K, L, M, N = variables("a b c t x y K L M N", REAL)
d, i, j, m, n = variables("d i j m n", INT)
u, v = variables("u v", VECTOR)
f, g, w = variables("f g w", Fun(A, REAL))
p = Var("p", Fun(A, PROP))
mu, P, Q = variables(r"\mu P Q", Measure(A))
nu = Var(r"\nu", Measure(B))
D = Var("D", Fun(INT, Measure(A)))
F = Var("F", fun(INT, A, REAL))
events = Var("E", fun(INT, A, PROP))
phi, psi = variables(r"\varphi \psi", Fun(REAL, REAL))
