"""Sums, products and powers of shaped terms. Vectors are worked coordinate by coordinate.

SymPy has no subtraction, division or root; they are put back here, because the result is printed.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from derive.errors import DeriveError
from derive.terms import build
from derive.terms.functions import sqrt
from derive.terms.sorts import INT
from derive.terms.term import Num, Term, lam

from .shapes import NUMBER, Expression, Shaped, Vector, fits, scalar


def pointwise(operation: Callable[..., Term], *operands: Shaped) -> Shaped:
    shape = next((operand.shape for operand in operands if isinstance(operand.shape, Vector)), None)
    if shape is None:
        return scalar(operation(*(operand.term for operand in operands)))

    def coordinate(k: Term) -> Term:
        return operation(*(x.term(k) if isinstance(x.shape, Vector) else x.term for x in operands))

    return Shaped(lam("k", INT, coordinate), shape)


def _is_linear(operand: Shaped) -> bool:
    return fits(operand.shape, NUMBER) or isinstance(operand.shape, Vector)


def _spread(term: Term, op: str) -> tuple[Term, ...]:
    return term.args if term.op == op else (term,)


def _plus(a: Term, b: Term) -> Term:
    if b.op == "neg":
        return a - b.args[0]
    if isinstance(b, Num) and b.value < 0:
        return a - Num(-b.value)
    return build.add(*_spread(a, "add"), b)


def _times(a: Term, b: Term) -> Term:
    return -b if a == Num(-1) else build.mul(*_spread(a, "mul"), b)


def plus(a: Shaped, b: Shaped, where: Expression) -> Shaped:
    both_scalars = fits(a.shape, NUMBER) and fits(b.shape, NUMBER)
    if not (both_scalars or (isinstance(a.shape, Vector) and a.shape == b.shape)):
        raise DeriveError(f"cannot add {a.shape} and {b.shape}, in {where}")
    return pointwise(_plus, a, b)


def times(a: Shaped, b: Shaped, where: Expression) -> Shaped:
    if isinstance(a.shape, Vector) and isinstance(b.shape, Vector):
        raise DeriveError(f"cannot multiply two vectors, in {where}; write dot(x, y)")
    if not (_is_linear(a) and _is_linear(b)):
        raise DeriveError(f"cannot multiply {a.shape} by {b.shape}, in {where}")
    return pointwise(_times, a, b)


def quotient(a: Shaped, b: Shaped, where: Expression) -> Shaped:
    if not (_is_linear(a) and fits(b.shape, NUMBER)):
        raise DeriveError(f"cannot divide {a.shape} by {b.shape}, in {where}")
    return pointwise(lambda x, y: x / y, a, b)


def power(base: Term, exponent: Term) -> Term:
    if isinstance(exponent, Num):
        if exponent.value < 0:
            return 1 / (base if exponent.value == -1 else power(base, Num(-exponent.value)))
        if exponent.value == Fraction(1, 2):
            return sqrt(base)
    return base**exponent
