"""Defined operators. Each means its definition and nothing more; none is recursive.

>>> x = Var("x", VECTOR)
>>> unfold(norm(3, x)) == sqrt(dot(3, x, x))
True
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .build import (
    LEBESGUE,
    Constructor,
    ae,
    between,
    constructor,
    density,
    eq,
    every,
    floor,
    has_deriv,
    image,
    implies,
    indicator,
    integrable,
    integral,
    ite,
    joint,
    limit,
    maxof,
    prod,
    product,
    sum_,
    sup,
)
from .functions import log, sqrt
from .operators import A, Operator, declare
from .sorts import INT, PROP, REAL, VECTOR, Fun, Measure, Sort, SortError, fun
from .term import Like, Op, Term, Var, abstract, lam

DEFINITIONS: dict[str, Constructor] = {}
_LAW, _VALUE, _EVENT, _CURVE = Measure(A), Fun(A, REAL), Fun(A, PROP), Fun(REAL, REAL)


def define(name: str, body: Constructor, *sorts: Sort, binds: tuple[int, ...] = ()) -> Constructor:
    """The last sort is that of the result."""
    declare(name, Operator(sorts[:-1], sorts[-1], binds))
    DEFINITIONS[name] = body
    return constructor(name)


def _define(*sorts: Sort, binds: tuple[int, ...] = ()) -> Callable[[Constructor], Constructor]:
    return lambda body: define(body.__name__, body, *sorts, binds=binds)


def unfold(term: Term) -> Term:
    """One step of definition, at the head of the term."""
    return DEFINITIONS[term.op](*term.args)


def space_of(term: Term) -> Sort:
    """The sort on which a measure or a function lives."""
    if isinstance(term.sort, Measure):
        return term.sort.space
    if isinstance(term.sort, Fun):
        return term.sort.domain
    raise SortError(f"a term of sort {term.sort} is neither a measure nor a function")


def over(term: Term, body: Callable[[Var], Like]) -> Term:
    """A new function on the space of `term`, under the same variable name if `term` has one."""
    return lam(getattr(term, "hint", "x"), space_of(term), body)


def some(hint: str, sort: Sort, body: Callable[[Var], Term]) -> Term:
    return Op("exists", (lam(hint, sort, body),))


def exists_(variables: Var | Sequence[Var], body: Term) -> Term:
    for variable in reversed([variables] if isinstance(variables, Var) else variables):
        body = Op("exists", (abstract(variable, body),))
    return body


def in_range(low: Like, high: Like, body: Callable[[Var], Term], hint: str = "i") -> Term:
    """`body(i)` for every integer i from `low` to `high`."""
    return every(hint, INT, lambda i: implies(between(low, i, high), body(i)))


def update(sequence: Term, index: Like, value: Term) -> Term:
    return lam("j", INT, lambda j: ite(eq(j, index), value, sequence(j)))


def iid(n: Like, law: Term) -> Term:
    return product(n, lam("i", INT, lambda _: law))


# Logic and numbers


@_define(_EVENT, PROP, binds=(0,))
def exists(p: Term) -> Term:
    return ~Op("forall", (over(p, lambda x: ~p(x)),))


@_define(A, A, PROP)
def ne(x: Term, y: Term) -> Term:
    return ~eq(x, y)


@_define(REAL, REAL, PROP)
def ge(x: Term, y: Term) -> Term:
    return y <= x


@_define(REAL, REAL, PROP)
def gt(x: Term, y: Term) -> Term:
    return y < x


@_define(REAL, INT)
def ceil(x: Term) -> Term:
    return -floor(-x)


@_define(REAL, INT)
def sign(x: Term) -> Term:
    return ite(x > 0, 1, ite(x < 0, -1, 0))


@_define(INT, REAL)
def factorial(n: Term) -> Term:
    return prod(1, n, lam("i", INT, lambda i: i))


@_define(INT, INT, REAL)
def binomial(n: Term, k: Term) -> Term:
    return ite(between(0, k, n), factorial(n) / (factorial(k) * factorial(n - k)), 0)


# Extrema and limits


@_define(INT, INT, VECTOR, REAL, binds=(2,))
def minof(low: Term, high: Term, f: Term) -> Term:
    return -maxof(low, high, over(f, lambda i: -f(i)))


@_define(_EVENT, _VALUE, REAL, binds=(0, 1))
def inf(guard: Term, f: Term) -> Term:
    return -sup(guard, over(f, lambda x: -f(x)))


@_define(_EVENT, _VALUE, PROP, binds=(0, 1))
def bounded_above(guard: Term, f: Term) -> Term:
    return some("M", REAL, lambda bound: Op("forall", (over(f, lambda x: implies(guard(x), f(x) <= bound)),)))


@_define(VECTOR, REAL, PROP, binds=(0,))
def tends(a: Term, value: Term) -> Term:
    def settles(radius: Term) -> Term:
        return some("N", INT, lambda start: every("n", INT, lambda n: implies(n >= start, abs(a(n) - value) <= radius)))

    return every(r"\epsilon", REAL, lambda radius: implies(radius > 0, settles(radius)))


@_define(VECTOR, PROP, binds=(0,))
def converges(a: Term) -> Term:
    return some("L", REAL, lambda value: tends(a, value))


@_define(INT, VECTOR, REAL, binds=(1,))
def series(low: Term, a: Term) -> Term:
    return limit(lam("n", INT, lambda n: sum_(low, n, a)))


# Real functions


def onwards(start: Like, claim: Callable[[Term], Term]) -> Term:
    return every("x", REAL, lambda x: implies(x >= start, claim(x)))


def eventually(claim: Callable[[Term], Term]) -> Term:
    return some("N", REAL, lambda start: onwards(start, claim))


def approaches(f: Callable[[Term], Term], value: Like) -> Term:
    """f(x) tends to the value as x tends to infinity."""
    return every(r"\epsilon", REAL, lambda r: implies(r > 0, eventually(lambda x: abs(f(x) - value) <= r)))


@_define(_CURVE, REAL, PROP, binds=(0,))
def differentiable(f: Term, x: Term) -> Term:
    return some("s", REAL, lambda slope: has_deriv(f, x, slope))


@_define(REAL, _CURVE, REAL, binds=(1,))
def integral_from(low: Term, f: Term) -> Term:
    return integral(LEBESGUE, over(f, lambda x: ite(low < x, f(x), 0)))


@_define(REAL, _CURVE, REAL, binds=(1,))
def integral_upto(high: Term, f: Term) -> Term:
    return integral(LEBESGUE, over(f, lambda x: ite(x <= high, f(x), 0)))


def restricted(low: Like, high: Like, f: Term) -> Term:
    """f on (low, high], and 0 elsewhere."""
    return over(f, lambda x: ite((x > low) & (x <= high), f(x), 0))


@_define(REAL, REAL, _CURVE, REAL, binds=(2,))
def integral_between(low: Term, high: Term, f: Term) -> Term:
    """Oriented: exchanging the limits changes the sign."""
    return integral(LEBESGUE, restricted(low, high, f)) - integral(LEBESGUE, restricted(high, low, f))


# Vectors: functions of an integer, read at 1..d


@_define(INT, VECTOR, VECTOR, REAL)
def dot(d: Term, x: Term, y: Term) -> Term:
    return sum_(1, d, lam("k", INT, lambda k: x(k) * y(k)))


@_define(INT, VECTOR, REAL)
def norm(d: Term, x: Term) -> Term:
    return sqrt(dot(d, x, x))


@_define(INT, VECTOR, VECTOR, PROP)
def vector_eq(d: Term, x: Term, y: Term) -> Term:
    return in_range(1, d, lambda k: eq(x(k), y(k)), "k")


# Probability


@_define(_LAW, PROP)
def is_finite(mu: Term) -> Term:
    return integrable(mu, over(mu, lambda _: 1))


@_define(_LAW, PROP)
def is_probability(mu: Term) -> Term:
    return is_finite(mu) & eq(integral(mu, over(mu, lambda _: 1)), 1)


@_define(_LAW, _VALUE, REAL, binds=(1,))
def expect(mu: Term, f: Term) -> Term:
    """An integral that owes mass 1."""
    return integral(mu, f)


@_define(_LAW, _EVENT, REAL, binds=(1,))
def prob(mu: Term, event: Term) -> Term:
    return integral(mu, over(event, lambda x: indicator(event(x))))


@_define(_LAW, _VALUE, _VALUE, REAL, binds=(1, 2))
def cov(mu: Term, f: Term, g: Term) -> Term:
    return expect(mu, over(f, lambda x: (f(x) - expect(mu, f)) * (g(x) - expect(mu, g))))


@_define(_LAW, _VALUE, REAL, binds=(1,))
def var(mu: Term, f: Term) -> Term:
    return expect(mu, over(f, lambda x: (f(x) - expect(mu, f)) ** 2))


@_define(_LAW, _LAW, PROP)
def abs_continuous(q: Term, p: Term) -> Term:
    """Q << P."""
    return every("A", Fun(space_of(p), PROP), lambda event: implies(ae(p, event), ae(q, event)))


def log_density(q: Term, p: Term) -> Term:
    return over(q, lambda x: log(density(q, p, x)))


@_define(_LAW, _LAW, REAL)
def kl(q: Term, p: Term) -> Term:
    return integral(q, log_density(q, p))


@_define(_LAW, _LAW, PROP)
def finite_kl(q: Term, p: Term) -> Term:
    return abs_continuous(q, p) & integrable(q, log_density(q, p))


@_define(_LAW, _VALUE, Measure(REAL), PROP, binds=(1,))
def has_law(mu: Term, x: Term, law: Term) -> Term:
    return eq(image(mu, x), law)


@_define(_LAW, _VALUE, _VALUE, PROP, binds=(1, 2))
def independent(mu: Term, x: Term, y: Term) -> Term:
    """Every g(X, Y) has the law that it has under the product of the two laws."""
    return every(
        "g",
        fun(REAL, REAL, REAL),
        lambda g: eq(image(mu, over(x, lambda w: g(x(w), y(w)))), joint(image(mu, x), image(mu, y), g)),
    )


@_define(_LAW, INT, fun(INT, A, REAL), PROP, binds=(2,))
def mutually_independent(mu: Term, n: Term, x: Term) -> Term:
    """The law of (X_1, ..., X_n) is the product of their laws. Other coordinates are masked."""

    def masked(coordinate: Callable[[Term], Term]) -> Term:
        return lam("i", INT, lambda i: ite(between(1, i, n), coordinate(i), 0))

    laws = product(n, lam("i", INT, lambda i: image(mu, x(i))))
    return eq(image(mu, over(mu, lambda w: masked(lambda i: x(i, w)))), image(laws, over(laws, masked)))
