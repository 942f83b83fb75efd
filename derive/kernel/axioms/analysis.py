"""The real functions, derivatives and limits."""

from __future__ import annotations

from derive.terms.build import PI, between, deriv, eq, every, has_deriv, implies, limit
from derive.terms.definitions import ne, some, tends
from derive.terms.functions import FUNCTIONS, cos, exp, log, sin, sqrt
from derive.terms.sorts import INT, REAL, VECTOR, Fun
from derive.terms.term import Op, Var, lam

from .table import _state, variables

a, b, c, r, s, t, x, y = variables("a b c r s t x y", REAL)
f, g = variables("f g", Fun(REAL, REAL))
n, sequence = Var("n", INT), Var("a", VECTOR)

for name, function in FUNCTIONS.items():
    at_x, at_y, domain = Op(name, [x]), Op(name, [y]), function.domain
    graph = lam("x", REAL, lambda x, name=name: Op(name, [x]))  # type: ignore[misc]
    slope = function.derivative(x)
    _state(f"{name}_range", f"the range of {name}", (x,), domain(x), function.range(at_x))
    _state(f"{name}_derivative", f"the derivative of {name}", (x,), function.smooth(x), has_deriv(graph, x, slope))
    if function.increasing:
        _state(f"{name}_increasing", f"{name} increases", (x, y), domain(x), domain(y), x < y, at_x < at_y)
    if function.curvature:
        tangent = at_x + slope * (y - x)
        side = tangent <= at_y if function.curvature == "convex" else at_y <= tangent
        _state(f"{name}_tangent", f"{name} is {function.curvature}", (x, y), function.smooth(x), domain(y), side)

_state("exp_add", "the exponential of a sum", (x, y), eq(exp(x + y), exp(x) * exp(y)))
_state("exp_log", "the definition of log", (x,), x > 0, eq(exp(log(x)), x))
_state("sqrt_square", "the definition of the root", (x,), x >= 0, eq(sqrt(x) * sqrt(x), x))
_state("sqrt_junk", "the root is 0 outside its domain", (x,), x < 0, eq(sqrt(x), 0))
_state("pow_exp", "real powers", (x, y), x > 0, eq(x**y, exp(y * log(x))))
_state("pow_of_zero", "powers of zero", (x, y), eq(x, 0), y > 0, eq(x**y, 0))
_state("pow_zero", "the zeroth power", (x, y), eq(y, 0), eq(x**y, 1))
_state("pow_next", "natural powers", (x, n), n >= 0, eq(x ** (n + 1), x * x**n))
_state("pow_negative", "negative powers", (x, n), eq(x ** (-n), 1 / x**n))
_state("sin_add", "the sine of a sum", (x, y), eq(sin(x + y), sin(x) * cos(y) + cos(x) * sin(y)))
_state("cos_sub", "the cosine of a difference", (x, y), eq(cos(x - y), cos(x) * cos(y) + sin(x) * sin(y)))
_state("sin_cos_values", "sine and cosine at 0 and π/2", (), eq(cos(0), 1) & eq(sin(0), 0) & eq(sin(PI / 2), 1))

_state("deriv_affine", "the slope of a line", (a, b, x), has_deriv(lam("x", REAL, lambda x: a * x + b), x, a))
_state(
    "deriv_add",
    "the sum rule",
    (f, g, x, s, t),
    has_deriv(f, x, s),
    has_deriv(g, x, t),
    has_deriv(lam("x", REAL, lambda x: f(x) + g(x)), x, s + t),
)
_state(
    "deriv_mul",
    "the product rule",
    (f, g, x, s, t),
    has_deriv(f, x, s),
    has_deriv(g, x, t),
    has_deriv(lam("x", REAL, lambda x: f(x) * g(x)), x, s * g(x) + f(x) * t),
)
_state(
    "deriv_chain",
    "the chain rule",
    (f, g, x, s, t),
    has_deriv(f, g(x), s),
    has_deriv(g, x, t),
    has_deriv(lam("x", REAL, lambda x: f(g(x))), x, s * t),
)
_state(
    "deriv_reciprocal",
    "the derivative of 1/x",
    (x,),
    ne(x, 0),
    has_deriv(lam("x", REAL, lambda x: 1 / x), x, -1 / x**2),
)
_state("deriv_value", "the derivative is unique", (f, x, s), has_deriv(f, x, s), eq(deriv(f, x), s))
_state(
    "deriv_local",
    "the derivative is local",
    (f, g, x, s, r),
    r > 0,
    every("y", REAL, lambda y: implies(abs(y - x) < r, eq(f(y), g(y)))),
    has_deriv(f, x, s),
    has_deriv(g, x, s),
)
_state(
    "mean_value",
    "the mean value theorem",
    (f, g, a, b),
    a < b,
    every("x", REAL, lambda x: implies(between(a, x, b), has_deriv(f, x, g(x)))),
    some("x", REAL, lambda x: (a < x) & (x < b) & eq(f(b) - f(a), g(x) * (b - a))),
)
_state("limit_value", "the limit is unique", (sequence, c), tends(sequence, c), eq(limit(sequence), c))
