"""The values of sub-formulas: terms, and vectors, which carry their dimension so that shapes can be checked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from derive.terms.build import ZERO
from derive.terms.printing import text
from derive.terms.sorts import INT, PROP, Fun, Measure, is_number
from derive.terms.term import Term, Var, lam

from ..spans import NotationError
from ..symbols.table import OUTCOMES
from ..syntax.tree import Node
from .ranges import Affine

AMBIENT = Var(r"\mathbb{P}", Measure(OUTCOMES))
# One sample point serves everywhere: each expectation binds it anew.
OUTCOME = Var("\0outcome", OUTCOMES)
# How the names of unstated sizes start: of an array, and of an identity or a vector of ones.
IMPLIED = r"\mathrm{size}"
UNSTATED = (r"\mathrm{dim}", r"\mathrm{rows}", r"\mathrm{cols}", IMPLIED)


@dataclass(frozen=True, slots=True)
class Vector:
    size: Term
    entries: Term
    transposed: bool = False

    @staticmethod
    def of(size: Term, entry: Callable[[Var], Term]) -> Vector:
        return Vector(size, lam("k", INT, entry))


@dataclass(frozen=True, slots=True)
class Matrix:
    rows: Term
    columns: Term
    entries: Term  # a function of the row, and then of the column

    @staticmethod
    def of(rows: Term, columns: Term, entry: Callable[[Var, Var], Term]) -> Matrix:
        return Matrix(rows, columns, lam("i", INT, lambda i: lam("j", INT, lambda j: entry(i, j))))


Value = Term | Vector | Matrix


class SizeFound(Exception):
    """A size that nobody stated must equal another. The claim is then read again, with the one for the other."""

    def __init__(self, unknown: Var, size: Term) -> None:
        self.unknown, self.size = unknown, size


def is_unstated(size: Term) -> bool:
    return isinstance(size, Var) and size.name.startswith(UNSTATED)


def fits(first: Term, second: Term) -> bool:
    """Whether two sizes are the same."""
    if Affine.of(first) == Affine.of(second):
        return True
    pairs = [(first, second), (second, first)]
    for unknown, size in sorted(pairs, key=lambda pair: not repr(pair[0]).startswith(IMPLIED)):
        is_closed = not any(x.name.startswith("\0") for x in size.free)
        if isinstance(unknown, Var) and is_unstated(unknown) and is_closed and unknown not in size.free:
            raise SizeFound(unknown, size)
    return False


def shape(value: Value) -> str:
    if isinstance(value, Matrix):
        return f"{text(value.rows)} × {text(value.columns)}"
    if isinstance(value, Vector):
        return f"1 × {text(value.size)}" if value.transposed else f"{text(value.size)} × 1"
    return "a number"


def mapped(value: Value, operation: Callable[[Term], Term]) -> Value:
    """A linear operation on a number, or on each entry of a vector."""
    if isinstance(value, Vector):
        return Vector(value.size, lam("k", INT, lambda k: operation(value.entries(k))), value.transposed)
    if isinstance(value, Matrix):
        return Matrix.of(value.rows, value.columns, lambda i, j: operation(value.entries(i, j)))
    return operation(value)


def entries_of(value: Value) -> Term:
    return value if isinstance(value, Term) else value.entries


def described(value: Value) -> str:
    if isinstance(value, Vector):
        return "a row vector" if value.transposed else "a vector"
    if isinstance(value, Matrix):
        return "a matrix"
    if is_number(value.sort):
        return "a number"
    kinds = {Fun: "a function", Measure: "a distribution"}
    return "a statement" if value.sort == PROP else kinds.get(type(value.sort), "a point of an unknown space")


def as_number(value: Value, node: Node) -> Term:
    if not isinstance(value, Term) or not is_number(value.sort):
        node.span.refuse(f"expected a number, but this is {described(value)}")
    return value


def as_vector(value: Value, node: Node, size: Term | None = None) -> Vector:
    """The value as a column vector, of the size if one is given; then `0` will do too."""
    if size is not None and value == ZERO:
        return Vector.of(size, lambda _: ZERO)
    if not isinstance(value, Vector) or value.transposed:
        advice = r" (declare a vector with x \in \mathbb{R}^d)" if described(value) == "a number" else ""
        node.span.refuse(f"expected a vector, but this is {described(value)}{advice}")
    if size is not None and not fits(value.size, size):
        raise NotationError(f"this vector has dimension {text(value.size)}, but the other has {text(size)}", node.span)
    return value


def as_matrix(value: Value, node: Node, *, square: bool = False) -> Matrix:
    if not isinstance(value, Matrix):
        advice = r" (declare a matrix with A \in \mathbb{R}^{m \times n})" if described(value) == "a number" else ""
        node.span.refuse(f"expected a matrix, but this is {described(value)}{advice}")
    if square and not fits(value.rows, value.columns):
        raise NotationError(f"this matrix must be square, but it is {shape(value)}", node.span)
    return value


def shaped_like(model: Vector | Matrix, value: Value, node: Node) -> Term:
    """The entries of a value that has the model's shape, or is `0`."""
    if value == ZERO:
        return entries_of(mapped(model, lambda _: ZERO))
    if isinstance(value, Term):
        return (as_vector if isinstance(model, Vector) else as_matrix)(value, node).entries
    if isinstance(model, Vector) and isinstance(value, Vector) and model.transposed == value.transposed:
        return as_vector(replace(value, transposed=False), node, model.size).entries
    if isinstance(model, Matrix) and isinstance(value, Matrix):  # noqa: SIM102
        if fits(model.rows, value.rows) and fits(model.columns, value.columns):
            return value.entries
    raise NotationError(f"this is {shape(value)}, but the other is {shape(model)}", node.span)
