"""Matrices, as functions of a row and a column. Every operation is written out as sums of entries."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from derive.terms import build as b
from derive.terms import definitions as d
from derive.terms.functions import sqrt
from derive.terms.sorts import INT, REAL, VECTOR, fun
from derive.terms.term import Num, Term, Var, lam, substitute

from ..leniency import note
from ..spans import NotationError
from ..symbols.table import Key
from ..syntax.tree import Node, ungrouped
from .scope import Scope, meaning
from .values import IMPLIED, UNSTATED, Matrix, Value, Vector, as_matrix, as_vector, entries_of, fits, shape, shaped_like

MAX_POWER = 6


def _total(size: Term, term: Callable[[Var], Term], hint: str = "k") -> Term:
    return b.sum_(1, size, lam(hint, INT, term))


def identity(size: Term) -> Matrix:
    return Matrix.of(size, size, lambda i, j: b.indicator(b.eq(i, j)))


def transposed(value: Value) -> Value:
    if isinstance(value, Matrix):
        return Matrix.of(value.columns, value.rows, lambda i, j: value.entries(j, i))
    return replace(value, transposed=not value.transposed) if isinstance(value, Vector) else value


def times(left: Vector | Matrix, right: Vector | Matrix, node: Node) -> Value | None:
    """The product, or None if arrays of these kinds have none."""
    if isinstance(left, Vector) and not left.transposed:
        if not (isinstance(right, Vector) and right.transposed):
            return None
        return Matrix.of(left.size, right.size, lambda i, j: left.entries(i) * right.entries(j))
    if isinstance(right, Vector) and right.transposed:
        return None
    inner = left.size if isinstance(left, Vector) else left.columns
    if isinstance(left, Vector) and isinstance(right, Vector):
        return d.dot(inner, left.entries, as_vector(right, node, inner).entries)
    if not fits(inner, right.size if isinstance(right, Vector) else right.rows):
        raise NotationError(f"{shape(left)} cannot be multiplied by {shape(right)}", node.span)
    if isinstance(left, Matrix) and isinstance(right, Matrix):
        return _composed(left, right)
    if left == identity(inner) or right == identity(inner):
        return right if left == identity(inner) else left
    if isinstance(left, Matrix):
        return Vector.of(left.rows, lambda i: _total(inner, lambda k: left.entries(i, k) * right.entries(k), "j"))
    assert isinstance(right, Matrix)
    row = lam("j", INT, lambda j: _total(inner, lambda k: left.entries(k) * right.entries(k, j), "i"))
    return Vector(right.columns, row, transposed=True)


def _composed(left: Matrix, right: Matrix) -> Matrix:
    if left == identity(left.rows) or right == identity(right.rows):
        return right if left == identity(left.rows) else left
    return Matrix.of(
        left.rows, right.columns, lambda i, j: _total(left.columns, lambda k: left.entries(i, k) * right.entries(k, j))
    )


def everywhere(matrix: Matrix, holds: Callable[[Var, Var], Term]) -> Term:
    return d.in_range(1, matrix.rows, lambda i: d.in_range(1, matrix.columns, lambda j: holds(i, j), "j"))


def equal(left: Matrix, right: Term) -> Term:
    return everywhere(left, lambda i, j: b.eq(left.entries(i, j), right(i, j)))


def inverse(scope: Scope, matrix: Matrix, node: Node) -> Matrix:
    """A new matrix, with the givens that make it the inverse. They can be met only if there is one."""
    if any(x.name.startswith("\0") for x in matrix.entries.free):
        node.span.refuse("a matrix that is random, or varies under a sum or a quantifier, cannot be inverted")
    if matrix.entries not in scope.inverses:
        plain = ungrouped(node)
        base = plain.text if plain.is_letter else rf"\mathrm{{M}}_{{{len(scope.inverses) + 1}}}"
        variable = scope.variable(Key(f"{{{base}}}^{{-1}}" if "^" in base else base + "^{-1}"), fun(INT, INT, REAL))
        scope.inverses[matrix.entries] = variable
        scope.sizes[variable] = matrix.rows, matrix.columns
        result, one = replace(matrix, entries=variable), identity(matrix.rows).entries
        shown = base if plain.is_letter else f"{base} = {node.span.text}"
        for product in (_composed(matrix, result), _composed(result, matrix)):
            scope.facts[equal(product, one)] = f"{shown} is taken to be invertible"
    return replace(matrix, entries=scope.inverses[matrix.entries])


def cancel(scope: Scope, factors: list[Value | None]) -> None:
    """Put the identity for an inverse beside its matrix, which may be a product. The givens of the inverse allow it."""
    inverted = {variable: entries for entries, variable in scope.inverses.items()}
    for factor in factors:
        entries = factor.entries if isinstance(factor, Matrix) else None
        if factor is not None and isinstance(entries, Var) and entries.name in scope.symbols.orthogonal:
            inverted[entries] = entries_of(transposed(factor))
    for k, factor in enumerate(factors):
        if not (isinstance(factor, Matrix) and isinstance(factor.entries, Var) and factor.entries in inverted):
            continue
        for run in (places for n in (1, 2, 3) for places in (range(k + 1, k + n + 1), range(k - n, k))):
            parts = [part for j in run if 0 <= j < len(factors) and isinstance(part := factors[j], Matrix)]
            is_whole = len(parts) == len(run) and all(a.columns == z.rows for a, z in pairwise(parts))
            if is_whole and reduce(lambda z, a: _composed(a, z), parts[::-1]).entries == inverted[factor.entries]:
                factors[k], factors[run.start : run.stop] = identity(factor.rows), [None] * len(run)
                scope.trusted["a matrix cancels the inverse beside it"] = None
                break


def power(scope: Scope, matrix: Matrix, node: Node) -> Matrix:
    base, exponent = node.args[0], scope.number(node.args[1])
    if not (isinstance(exponent, Num) and exponent.sort == INT and abs(exponent.value) <= MAX_POWER):
        node.args[1].span.refuse(f"the power of a matrix must be a whole number from -{MAX_POWER} to {MAX_POWER}")
    factor = as_matrix(matrix, base, square=True)
    factor = inverse(scope, factor, base) if exponent.value < 0 else factor
    result = identity(matrix.rows)
    for _ in range(abs(int(exponent.value))):
        result = _composed(result, factor)
    return result


def frobenius(left: Matrix, right: Term) -> Term:
    return _total(left.rows, lambda i: _total(left.columns, lambda j: left.entries(i, j) * right(i, j), "j"), "i")


def frobenius_norm(matrix: Matrix) -> Term:
    return sqrt(frobenius(matrix, matrix.entries))


def function(name: str, value: Value, node: Node) -> Value | None:
    """The trace, the diagonal or the determinant; None for a determinant that is too large to write out."""
    if name == "diag" and isinstance(value, Vector):
        return Matrix.of(value.size, value.size, lambda i, j: b.ite(b.eq(i, j), value.entries(i), 0))
    matrix = as_matrix(value, node, square=True)
    entry = matrix.entries
    if name == "diag":
        return Vector.of(matrix.rows, lambda i: entry(i, i))
    if name == "trace":
        return _total(matrix.rows, lambda i: entry(i, i), "i")
    return entry(1, 1) * entry(2, 2) - entry(1, 2) * entry(2, 1) if matrix.rows == Num(2) else None


def has_property(scope: Scope, word: str, matrix: Matrix, node: Node) -> Term:
    if word == "matrix":
        return b.TRUE
    size, entry = as_matrix(matrix, node, square=True).rows, matrix.entries
    symmetric = everywhere(matrix, lambda i, j: b.eq(entry(i, j), entry(j, i)))
    match word:
        case "invertible":
            inverse(scope, matrix, node)
        case "symmetric":
            return symmetric
        case "diagonal":
            return everywhere(matrix, lambda i, j: b.implies(d.ne(i, j), b.eq(entry(i, j), 0)))
        case "orthogonal":
            other, one = as_matrix(transposed(matrix), node), identity(size).entries
            return equal(_composed(other, matrix), one) & equal(_composed(matrix, other), one)
        case "semidefinite" | "definite":

            def positive(x: Term) -> Term:
                form = d.dot(size, x, lam("k", INT, lambda i: _total(size, lambda j: entry(i, j) * x(j), "j")))
                return form >= 0 if word == "semidefinite" else b.implies(d.dot(size, x, x) > 0, form > 0)

            return symmetric & b.every("x", VECTOR, positive)
    return b.TRUE


def ordered(scope: Scope, left: Node, sign: str, right: Node) -> Term:
    r"""`A \succeq B`: the difference is symmetric and positive semidefinite."""
    high, low = (left, right) if sign.startswith(r"\succ") else (right, left)
    first, second = scope.value(high), scope.value(low)
    model = as_matrix(second, low) if first == b.ZERO else as_matrix(first, high)
    above, below = shaped_like(model, first, high), shaped_like(model, second, low)
    gap = Matrix.of(model.rows, model.columns, lambda i, j: above(i, j) - below(i, j))
    return has_property(
        scope, "semidefinite" if sign.endswith("eq") else "definite", model if second == b.ZERO else gap, high
    )


@meaning("size")
def _size(scope: Scope, node: Node) -> Value:
    unknown = Var(node.text, INT)
    size = substitute(unknown, scope.symbols.sizes_found)
    for x in size.free:
        if x.name.startswith(UNSTATED):
            scope.facts[x >= 1] = "a dimension is at least 1"
    return size


@meaning("special")
def _special(scope: Scope, node: Node) -> Value:
    name = rf"{IMPLIED}({scope.implied.setdefault((node.span.source, node.span.start), len(scope.implied) + 1)})"
    size = scope.integer(node.args[0] if node.args else Node("size", name, (), node.span))
    if not node.args and size == Var(name, INT):
        scope.unsized.append(node)
    note(f"{node.span.text} is " + ("the identity" if node.text == "identity" else "a vector of ones"))
    return identity(size) if node.text == "identity" else Vector.of(size, lambda _: b.ONE)


@meaning("grid")
def _grid(scope: Scope, node: Node) -> Value:
    entries, width = [scope.number(arg) for arg in node.args], int(node.text)
    rows = [entries[k : k + width] for k in range(0, len(entries), width)]

    def chosen(index: Term, options: list[Term]) -> Term:
        term = options[-1]
        for place in range(len(options) - 1, 0, -1):
            term = b.ite(b.eq(index, place), options[place - 1], term)
        return term

    if 1 in (width, len(rows)):
        return Vector(Num(len(entries)), lam("k", INT, lambda k: chosen(k, entries)), transposed=width > 1)
    return Matrix.of(Num(len(rows)), Num(width), lambda i, j: chosen(i, [chosen(j, row) for row in rows]))
