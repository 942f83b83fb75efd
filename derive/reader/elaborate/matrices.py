"""The meaning of what is written of matrices: each operation becomes its operator, once its shapes are checked."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from derive.terms import build as b
from derive.terms import definitions as d
from derive.terms.functions import sqrt
from derive.terms.sorts import INT, Fun
from derive.terms.term import Num, Op, Term, Var, lam, substitute
from derive.theory import matrices as m

from ..leniency import doubt, note, omit
from ..spans import NotationError
from ..symbols.shapes import MATRIX
from ..syntax.tree import Node, walk
from .scope import Scope, meaning
from .special import unknown
from .values import IMPLIED, UNSTATED, Matrix, Value, Vector, as_matrix, as_vector, fits, shape, shaped_like

_LONGEST_PRODUCT = 6  # a higher power is not written as a product


def identity(size: Term) -> Matrix:
    return Matrix(size, size, m.identity(size))


def _arguments(matrix: Matrix) -> tuple[Term, Term, Term]:
    return matrix.rows, matrix.columns, matrix.entries


def transposed(value: Value) -> Value:
    if isinstance(value, Matrix):
        return Matrix(value.columns, value.rows, m.transpose(*_arguments(value)))
    return replace(value, transposed=not value.transposed) if isinstance(value, Vector) else value


def times(left: Vector | Matrix, right: Vector | Matrix, node: Node) -> Value | None:
    """The product, or None if arrays of these kinds have none."""
    if isinstance(left, Vector) and not left.transposed:
        if not (isinstance(right, Vector) and right.transposed):
            return None
        return Matrix(left.size, right.size, m.outer(left.size, right.size, left.entries, right.entries))
    if isinstance(right, Vector) and right.transposed:
        return None
    inner = left.size if isinstance(left, Vector) else left.columns
    if isinstance(left, Vector) and isinstance(right, Vector):
        return d.dot(inner, left.entries, as_vector(right, node, inner).entries)
    if not fits(inner, right.size if isinstance(right, Vector) else right.rows):
        raise NotationError(f"{shape(left)} cannot be multiplied by {shape(right)}", node.span)
    if isinstance(left, Matrix) and isinstance(right, Matrix):
        return _composed(left, right)
    if isinstance(left, Matrix):
        return Vector(left.rows, m.matvec(*_arguments(left), right.entries))
    assert isinstance(right, Matrix)
    row = m.matvec(right.columns, right.rows, m.transpose(*_arguments(right)), left.entries)
    return Vector(right.columns, row, transposed=True)


def _composed(left: Matrix, right: Matrix) -> Matrix:
    return Matrix(
        left.rows, right.columns, m.matmul(left.rows, left.columns, right.columns, left.entries, right.entries)
    )


def power(scope: Scope, matrix: Matrix, node: Node) -> Matrix:
    base, exponent = node.args[0], scope.number(node.args[1])
    if exponent.op == "div" and all(isinstance(arg, Num) for arg in exponent.args) and exponent.args[1] != b.ZERO:
        exponent = Num(Fraction(*(getattr(arg, "value", 0) for arg in exponent.args)))
    if exponent.op == "neg" and isinstance(exponent.args[0], Num):
        exponent = Num(-exponent.args[0].value)
    size = as_matrix(matrix, base, square=True).rows
    if isinstance(exponent, Num) and exponent.value.denominator == 2:
        matrix, exponent = replace(matrix, entries=m.matrix_root(size, matrix.entries)), Num(2 * exponent.value)
    if exponent.sort != INT:
        node.args[1].span.refuse("the power of a matrix must be an integer, or half of one")
    for x in exponent.free - {Var(name, INT) for name in scope.symbols.stated_integers}:
        omit(f"the exponent {node.args[1].span.text} may be meant to be positive", x.name)
    if exponent.op == "neg" or (isinstance(exponent, Num) and exponent.value < 0):
        matrix = replace(matrix, entries=m.inverse(size, matrix.entries))
        exponent = Num(-exponent.value) if isinstance(exponent, Num) else exponent.args[0]
    if not (isinstance(exponent, Num) and 0 < exponent.value <= _LONGEST_PRODUCT):
        return replace(matrix, entries=m.matrix_power(size, matrix.entries, exponent))
    result = matrix
    for _ in range(int(exponent.value) - 1):
        result = _composed(matrix, result)
    return result


def norm(scope: Scope, matrix: Matrix, node: Node) -> Value:
    order, (rows, columns, entry) = node.args[1], _arguments(matrix)
    if order.text in ("F", r"\mathrm{F}"):
        return m.frobenius_norm(rows, columns, entry)
    if (order.kind, order.text) == ("number", "2") or order.text in (r"\mathrm{op}", r"\mathrm{sp}"):
        if order.kind == "number":
            doubt("some authors mean the Frobenius norm by the 2-norm of a matrix", node)
        return m.operator_norm(rows, columns, entry)
    return unknown(scope, node)


def function(name: str, value: Value, node: Node) -> Value:
    """The trace, the diagonal, the determinant or the rank."""
    if name == "diag" and isinstance(value, Vector):
        return Matrix(value.size, value.size, m.diag(value.size, value.entries))
    matrix = as_matrix(value, node, square=name != "rank")
    if name == "diag":
        return Vector.of(matrix.rows, lambda i: matrix.entries(i, i))
    return m.rank(*_arguments(matrix)) if name == "rank" else Op(name, (matrix.rows, matrix.entries))


def barred(scope: Scope, array: Vector | Matrix, node: Node) -> Value:
    """|A| may be a norm. It is a determinant where, as in a normal density, its logarithm or its root is taken."""
    nodes = [part for tree in scope.symbols.trees for part, _ in walk(tree)]
    rooted = [part.args[0] for part in nodes if part.kind == "call" and part.text in ("log", "sqrt")]
    rooted += [part.args[0] for part in nodes if part.kind == "power" and part.args[1].kind != "number"]
    bars = [part for each in rooted for part, _ in walk(each) if (part.kind, part.text) == ("call", "abs")]
    if not isinstance(array, Matrix) or all(scope.symbols.shape_of(part.args[0]) != MATRIX for part in bars):
        return unknown(scope, node)
    note("bars around a matrix are its determinant")
    omit("bars around a matrix may be a norm", node)
    return function("det", array, node)


@meaning("pseudoinverse")
def _pseudoinverse(scope: Scope, node: Node) -> Value:
    matrix = as_matrix(scope.value(node.args[0]), node.args[0])
    doubt("a dagger may be a conjugate transpose", node)
    return Matrix(matrix.columns, matrix.rows, m.pseudoinverse(*_arguments(matrix)))


@meaning("entrywise")
def _entrywise(scope: Scope, node: Node) -> Value:
    left, right = map(scope.value, node.args)
    if isinstance(left, Term):
        node.args[0].span.refuse("an entrywise product is of two vectors or two matrices")
    other = shaped_like(left, right, node.args[1])
    if isinstance(left, Matrix):
        return replace(left, entries=m.hadamard(*_arguments(left), other))
    return replace(left, entries=m.vector(lambda k: left.entries(k) * other(k)))


@meaning("spectral")
def _spectral(scope: Scope, node: Node) -> Value:
    r"""`\rho(A)`, and `\lambda` or `\sigma` with a subscript."""
    matrix = as_matrix(scope.value(node.args[0]), node.args[0], square=node.text != r"\sigma")
    if node.text == r"\rho":
        doubt(f"{node.span.text} may be a product", node)
        return m.spectral_radius(matrix.rows, matrix.entries)
    which, size = node.args[1], matrix.columns
    if which.kind != "label":
        doubt("some authors count eigenvalues from the least", node)
        index = scope.integer(which)
    elif which.text == r"\mathrm{max}":
        index = b.ONE
    else:
        index = size if matrix.rows == size else b.min_(matrix.rows, size)
    if node.text == r"\sigma":
        return sqrt(m.eigenvalue(size, m.gram(*_arguments(matrix)), index))
    return m.eigenvalue(size, matrix.entries, index)


def has_property(word: str, matrix: Matrix, node: Node) -> Term:
    if word == "matrix":
        return b.TRUE
    size = as_matrix(matrix, node, square=True).rows
    return b.TRUE if word == "square" else Op(word, (size, matrix.entries))


def ordered(scope: Scope, left: Node, sign: str, right: Node) -> Term:
    r"""`A \succeq B`: the difference is symmetric and positive semidefinite."""
    high, low = (left, right) if sign.startswith(r"\succ") else (right, left)
    first, second = scope.value(high), scope.value(low)
    model = as_matrix(second, low) if first == b.ZERO else as_matrix(first, high)
    above, below = shaped_like(model, first, high), shaped_like(model, second, low)
    gap = Matrix.of(model.rows, model.columns, lambda i, j: above(i, j) - below(i, j))
    order = has_property(
        "semidefinite" if sign.endswith("eq") else "definite", model if second == b.ZERO else gap, high
    )
    # Givens are taken as defined, and this order is one of symmetric matrices. Beside 0 or I, both already are.
    has_unknowns = all(any(isinstance(x.sort, Fun) for x in side.free) for side in (above, below))
    is_given = not _concludes(scope.symbols.trees[0], left)
    return order & m.symmetric(model.rows, below) if has_unknowns and is_given else order


def loosely_ordered(scope: Scope, left: Node, sign: str, right: Node) -> Term:
    """≥ between matrices may be meant entry by entry. So it is Loewner's order only as a conclusion."""
    if not _concludes(scope.symbols.trees[0], left):
        left.span.to(right.span).refuse("it is unclear which order of matrices this is")
    note("matrices are compared in the semidefinite order")
    doubt("matrices may be compared entry by entry")
    return ordered(scope, left, r"\succeq" if sign == ">=" else r"\preceq", right)


def _concludes(claim: Node, part: Node) -> bool:
    while claim.kind == "implies" or (claim.kind, claim.text) == ("bind", "forall"):
        claim = claim.args[-1]
    return any(node.span == part.span for node, _ in walk(claim))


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
