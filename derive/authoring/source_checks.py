"""What Python would change in a proof file before any symbol could see it. Only the source still shows it."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from derive.errors import DeriveError
from derive.symbolic.literals import MAX_EXPONENT, typed_decimal

_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_MOST_BITS = 1 << 20


def require_faithful(tree: ast.AST, source: str, path: str) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant | ast.BinOp) and (rounded := _rounding(node, source)) is not None:
            written = ast.get_source_segment(source, node)
            raise DeriveError(
                f"Python rounds {written} to {rounded}; write it exactly, with sympy.Rational", path, node.lineno
            )
        if isinstance(node, ast.keyword) and node.arg in ("shows", "given"):
            _require_whole(node.value, path)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "step" and node.args:
            _require_whole(node.args[0], path)


def _require_whole(node: ast.expr, path: str) -> None:
    """`x != 0 and y > 0` is `y > 0`, since Python takes `x != 0` for True."""
    if isinstance(node, ast.List | ast.Tuple):
        for item in node.elts:
            _require_whole(item, path)
    parts = node.values if isinstance(node, ast.BoolOp) else [node] if len(getattr(node, "ops", ())) > 1 else []
    if any(isinstance(op, ast.Eq | ast.NotEq) for part in parts for op in getattr(part, "ops", ())):
        raise DeriveError(
            f"Python would drop a part of `{ast.unparse(node)}`; write Eq(a, b) or Ne(a, b), and join them with & or |",
            path,
            node.lineno,
        )


def _rounding(node: ast.expr, source: str) -> float | None:
    """The float that plain numbers come to, if it would pass for a typed decimal that is not their value."""
    with suppress(ArithmeticError, ValueError):
        found, value = _values(node, source)
        if isinstance(found, float) and (typed := typed_decimal(found)) is not None and Fraction(typed) != value:
            return found
    return None


def _values(node: ast.expr, source: str) -> tuple[Any, Fraction]:
    """What Python computes, and the exact value. A ValueError says that it is no rational arithmetic on literals."""
    match node:
        case ast.Constant(value=int(value)):
            return value, Fraction(value)
        case ast.Constant(value=float(value)):
            typed = Decimal(ast.get_source_segment(source, node) or "")
            if abs(typed.adjusted()) <= MAX_EXPONENT:
                return value, Fraction(typed)
            return value, Fraction(bool(typed))  # too long to write out, and `value` is 0 or infinite
        case ast.UnaryOp(op=ast.USub()):
            found, exact = _values(node.operand, source)
            return -found, -exact
        case ast.BinOp() if type(node.op) in _ARITHMETIC:
            (a, x), (b, y) = _values(node.left, source), _values(node.right, source)
            bits = (x.numerator * x.denominator).bit_length() * abs(y)
            if not isinstance(node.op, ast.Pow) or (y.denominator == 1 and bits <= _MOST_BITS):
                return _ARITHMETIC[type(node.op)](a, b), _ARITHMETIC[type(node.op)](x, y)
    raise ValueError(node)
