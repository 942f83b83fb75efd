"""The values of sub-formulas: terms, and vectors, which carry their dimension so that shapes can be checked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ..terms.build import ZERO
from ..terms.printing import text
from ..terms.sorts import INT, PROP, Fun, Measure, is_number
from ..terms.term import Term, Var, lam
from .symbols import OUTCOMES
from .syntax import Node

AMBIENT = Var(r"\mathbb{P}", Measure(OUTCOMES))
# One sample point serves everywhere: each expectation binds it anew.
OUTCOME = Var("\0outcome", OUTCOMES)


@dataclass(frozen=True, slots=True)
class Vector:
    size: Term
    entries: Term
    transposed: bool = False

    @staticmethod
    def of(size: Term, entry: Callable[[Var], Term]) -> Vector:
        return Vector(size, lam("k", INT, entry))


Value = Term | Vector


def mapped(value: Value, operation: Callable[[Term], Term]) -> Value:
    """A linear operation on a number, or on each entry of a vector."""
    if isinstance(value, Vector):
        return Vector(value.size, lam("k", INT, lambda k: operation(value.entries(k))), value.transposed)
    return operation(value)


def described(value: Value) -> str:
    if isinstance(value, Vector):
        return "a row vector" if value.transposed else "a vector"
    if is_number(value.sort):
        return "a number"
    kinds = {Fun: "a function", Measure: "a distribution"}
    return "a statement" if value.sort == PROP else kinds.get(type(value.sort), "a point of an unknown space")


def as_number(value: Value, node: Node) -> Term:
    if isinstance(value, Vector) or not is_number(value.sort):
        node.span.refuse(f"expected a number, but this is {described(value)}")
    return value


def as_vector(value: Value, node: Node, size: Term | None = None) -> Vector:
    """The value as a column vector, of the size if one is given; then `0` will do too."""
    if size is not None and value == ZERO:
        return Vector.of(size, lambda _: ZERO)
    if not isinstance(value, Vector) or value.transposed:
        advice = r" (declare a vector with x \in \mathbb{R}^d)" if described(value) == "a number" else ""
        node.span.refuse(f"expected a vector, but this is {described(value)}{advice}")
    if size is not None and value.size != size:
        node.span.refuse(f"this vector has dimension {text(value.size)}, but the other has {text(size)}")
    return value
