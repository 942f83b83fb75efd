"""exp, log and the root in the forms that arithmetic uses, and bounds on magnitudes."""

from __future__ import annotations

from functools import partial

from derive.terms.build import conj, eq, every, implies, ite, max_, min_
from derive.terms.functions import exp, log, sqrt
from derive.terms.sorts import PROP, REAL
from derive.terms.term import Var

from ..engine.tags import closure, forward, rewrite
from ..script import Script, lemma, routine
from .letters import M, N, a, b, c, x, y

state = partial(routine, __name__)


@forward(exp(x))
@forward(log(y), at={x: log(y)})
@lemma(
    "exp is above its tangent at 0",
    (x,),
    conj(exp(x) > 0, 1 + x <= exp(x), eq(x <= 0, exp(x) <= 1), eq(x < 0, exp(x) < 1)),
)
def exp_sign(s: Script) -> None:
    s.have(eq(exp(0), 1), s.note("exp_add", 0, 0))
    s.note("exp_tangent", 0, x)
    s.note("exp_increasing", 0, x)
    s.note("exp_increasing", x, 0)


@lemma("exp preserves order", (x, y), eq(x < y, exp(x) < exp(y)) & eq(y < x, exp(y) < exp(x)))
def exp_order(s: Script) -> None:
    s.note("exp_increasing", x, y)
    s.note("exp_increasing", y, x)


@lemma("opposite exponents", (x, y), eq(x + y <= 0, exp(x) * exp(y) <= 1) & eq(x + y < 0, exp(x) * exp(y) < 1))
def exp_opposite(s: Script) -> None:
    s.note("exp_add", x, y)


@forward(sqrt(x))
@lemma("what the root is", (x,), conj(sqrt(x) >= 0, eq(sqrt(x) * sqrt(x), max_(x, 0)), eq(x > 0, sqrt(x) > 0)))
def sqrt_meaning(s: Script) -> None:
    s.note("sqrt_range", x)
    s.note("sqrt_square", x)
    s.note("sqrt_junk", x)


state(
    "sqrt_order",
    "the root preserves order",
    (x, y),
    implies(x <= y, sqrt(x) <= sqrt(y)) & implies(y <= x, sqrt(y) <= sqrt(x)),
    tags=[forward(sqrt(x), sqrt(y), unordered=True)],
)


@forward(log(x * y), group="logarithms")
@rewrite(group="logarithms")
@lemma("the log of a product", (x, y), x > 0, y > 0, eq(log(x * y), log(x) + log(y)))
def log_mul(s: Script) -> None:
    s.note("exp_add", log(x), log(y))


@forward(log(x / y), group="logarithms")
@rewrite(group="logarithms")
@lemma("the log of a quotient", (x, y), x > 0, y > 0, eq(log(x / y), log(x) - log(y)))
def log_div(s: Script) -> None:
    s.use("log_mul", x / y, y)
    s.have(eq(log(x / y * y), log(x)), s.have(eq(x / y * y, x)))


@forward(log(sqrt(x)), group="logarithms")
@lemma("the log of a root", (x,), x > 0, eq(log(sqrt(x)), log(x) / 2))
def log_sqrt(s: Script) -> None:
    s.use("log_mul", sqrt(x), sqrt(x))


state("scale_equation", "both sides of an equation may be scaled", (c, x, y), eq(x, y), eq(c * x, c * y))


@lemma(
    "the discriminant of a non-negative quadratic form",
    (a, b, c),
    every("s", REAL, lambda p: every("t", REAL, lambda q: a * p**2 + 2 * b * p * q + c * q**2 >= 0)),
    (b**2 <= a * c) & (abs(b) <= sqrt(a) * sqrt(c)),
)
def discriminant(s: Script) -> None:
    form = s.last
    values = [s.at(form, *point) for point in ((1, 0), (0, 1), (1, 1), (1, -1), (-b, a), (c, -b))]
    s.have(abs(b) <= sqrt(a) * sqrt(c), s.have(b**2 <= a * c, *values), *values[:2])


small, smaller, condition = abs(x) <= M, abs(y) <= N, Var("p", PROP)
state("bound_constant", "a bound on a constant", (x,), abs(x) <= abs(x))
for name, value in (("add", x + y), ("sub", x - y), ("max", max_(x, y)), ("min", min_(x, y))):
    state(f"bound_{name}", f"a bound on {name}", (x, y, M, N), small, smaller, abs(value) <= M + N, tags=[closure()])
state("bound_mul", "a bound on a product", (x, y, M, N), small, smaller, abs(x * y) <= M * N, tags=[closure()])
state(
    "bound_ite",
    "a bound on cases",
    (condition, x, y, M, N),
    small,
    smaller,
    abs(ite(condition, x, y)) <= M + N,
    tags=[closure()],
)
state("bound_neg", "a bound on a negative", (x, M), small, abs(-x) <= M, tags=[closure()])
state("bound_abs", "a bound on a magnitude", (x, M), small, abs(abs(x)) <= M, tags=[closure()])
state("bound_sqrt", "a bound on a root", (x, M), small, abs(sqrt(x)) <= M + 1, tags=[closure()])
state("bound_div", "a bound on a quotient", (c, x, M), small, abs(x / c) <= M * abs(1 / c), tags=[closure()])
state("bound_exp", "a bound on an exponential", (x, M), x <= M, abs(exp(x)) <= exp(M), tags=[closure()])
