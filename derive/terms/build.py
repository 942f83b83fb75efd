"""Constructors for the primitive operators. Arithmetic and order use Python's own signs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from .sorts import Sort
from .term import Like, Num, Op, Term, Var, abstract, as_term, lam

Constructor = Callable[..., Term]


def constructor(name: str) -> Constructor:
    def build(*args: Like) -> Term:
        return Op(name, map(as_term, args))

    return build


TRUE, FALSE, PI = Op("true", ()), Op("false", ()), Op("pi", ())
COUNTING, LEBESGUE = Op("counting", ()), Op("lebesgue", ())
ZERO, ONE = Num(0), Num(1)

eq, ite, floor = map(constructor, ("eq", "ite", "floor"))
sum_, prod, maxof, sup, limit = map(constructor, ("sum", "prod", "maxof", "sup", "limit"))
deriv, has_deriv = map(constructor, ("deriv", "has_deriv"))
integral, integrable, ae, density = map(constructor, ("integral", "integrable", "ae", "density"))
weight, image, joint, product = map(constructor, ("weight", "image", "joint", "product"))


def _variadic(name: str, items: Iterable[Like], empty: Term) -> Term:
    args = [as_term(item) for item in items]
    return Op(name, args) if len(args) > 1 else args[0] if args else empty


def conj(*parts: Term) -> Term:
    return _variadic("and", (part for part in parts if part != TRUE), TRUE)


def disj(*parts: Term) -> Term:
    return _variadic("or", parts, FALSE)


def add(*parts: Like) -> Term:
    return _variadic("add", parts, ZERO)


def mul(*parts: Like) -> Term:
    return _variadic("mul", parts, ONE)


def max_(first: Like, *rest: Like) -> Term:
    return _variadic("max", (first, *rest), ZERO)


def min_(first: Like, *rest: Like) -> Term:
    return _variadic("min", (first, *rest), ZERO)


def implies(*parts: Term) -> Term:
    """`implies(a, b, c)` is a -> (b -> c)."""
    *premises, result = parts
    for premise in reversed(premises):
        result = result if premise == TRUE else Op("implies", (premise, result))
    return result


def forall(variables: Var | Sequence[Var], body: Term) -> Term:
    for variable in reversed([variables] if isinstance(variables, Var) else variables):
        body = Op("forall", (abstract(variable, body),))
    return body


def every(hint: str, sort: Sort, body: Callable[[Var], Term]) -> Term:
    """`forall`, for a variable that has no life outside it."""
    return Op("forall", (lam(hint, sort, body),))


def between(low: Like, value: Like, high: Like) -> Term:
    """low <= value <= high: the one spelling of "in range"."""
    return (as_term(low) <= value) & (as_term(value) <= high)


def indicator(condition: Term) -> Term:
    return ite(condition, 1, 0)


def conjuncts(prop: Term) -> list[Term]:
    if prop.op == "and":
        return [part for arg in prop.args for part in conjuncts(arg)]
    return [] if prop == TRUE else [prop]
