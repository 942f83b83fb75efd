"""Numbers for a reader: a fraction, a short closed form with its decimals, or the digits that are certain."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction

from flint import arb

from derive.enclosures import reals
from derive.enclosures.reals import Real
from derive.report import Formula
from derive.terms import build
from derive.terms.printing import latex, text
from derive.terms.term import Num, Op, Term
from derive.theory.functions import PRIMITIVES

from .evaluate.exact import Evaluation
from .graphs import nodes as n
from .graphs.algebra import walk
from .graphs.nodes import Node

_PRINTABLE = (*PRIMITIVES, "num", "add", "mul", "pow", "abs", "max", "floor", "pi")


def formula(term: Term) -> Formula:
    return Formula(latex(term), text(term))


def joined(parts: Sequence[Formula], before: str = "", after: str = "") -> Formula:
    return Formula(*(before + ", ".join(getattr(p, form) for p in parts) + after for form in ("latex", "text")))


def listed(parts: Sequence[Formula]) -> Formula:
    return parts[0] if len(parts) == 1 else joined(parts, "(", ")")


def words(phrase: str) -> Formula:
    return Formula(rf"\text{{{phrase}}}", phrase)


def _rational(value: n.Rational) -> Term:
    """Long runs of zeros are written as a power of ten."""
    if value:
        for scaled, sign in ((Fraction(value), 1), (1 / Fraction(value), -1)):
            exponent = 0
            while scaled.numerator % 10 == 0:
                scaled, exponent = scaled / 10, exponent + 1
            if exponent > 6 and scaled.denominator == 1 and abs(scaled) < 1000:
                power = Num(10) ** (sign * exponent)
                return power if scaled == 1 else Num(scaled**sign) * power
    return Num(value)


def to_term(node: Node, names: Mapping[Node, Term]) -> Term:
    if node in names or node.op == "num":
        return names[node] if node in names else _rational(node.data)
    if node.op == "add":
        parts = [(c, _product(arg, abs(c), names)) for arg, c in zip(node.args, node.data[1], strict=True)]
        parts += [(node.data[0], _rational(abs(node.data[0])))] if node.data[0] else []
        (sign, total), *rest = sorted(parts, key=lambda part: part[0] < 0)
        total = total if sign > 0 else -total
        for sign, part in rest:
            total = total + part if sign > 0 else total - part
        return total
    if node.op == "mul" or _is_reciprocal(node):
        return _product(node, 1, names)
    return Op(node.op, [to_term(arg, names) for arg in node.args])


def _is_reciprocal(node: Node) -> bool:
    return node.op == "pow" and node.args[1] is n.num(-1)


def _product(node: Node, coefficient: n.Rational, names: Mapping[Node, Term]) -> Term:
    factors = node.args if node.op == "mul" else (node,)
    above = [to_term(factor, names) for factor in factors if not _is_reciprocal(factor)]
    below = [to_term(factor.args[0], names) for factor in factors if _is_reciprocal(factor)]
    top = build.mul(*[_rational(coefficient.numerator)] * (coefficient.numerator != 1), *above)
    bottom = build.mul(*[_rational(coefficient.denominator)] * (coefficient.denominator != 1), *below)
    return top if bottom == build.ONE else top / bottom


def _has_short_form(node: Node) -> bool:
    parts = list(walk(node))
    short = all(part.op != "num" or Real.of(part.data).lo.height_bits() < 12_000 for part in parts)
    return short and len(parts) < 30 and all(part.op in _PRINTABLE for part in parts)


def _decimal(x: reals.End, digits: int) -> str:
    return str(arb(x).mid().str(digits, radius=False))


def _power_of_ten(decimal: str) -> str:
    mantissa, _, exponent = decimal.partition("e")
    return rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else mantissa


def _enclosure(value: Real, digits: int) -> Formula:
    """The digits that both ends share, or else the ends, moved outwards by more than their rounding."""
    for count in range(digits, 2, -1) if value.is_bounded else ():
        if (shared := _decimal(value.lo, count)) == _decimal(value.hi, count):
            return Formula(rf"\approx {_power_of_ten(shared)}", f"≈ {shared}")
    wider = value * Real(Real.of(Fraction(999, 1000)).lo, Real.of(Fraction(1001, 1000)).hi)
    low, high = (_decimal(end, 4) if reals.is_finite(end) else None for end in (wider.lo, wider.hi))
    if low and high:
        return Formula(rf"\in [{_power_of_ten(low)}, {_power_of_ten(high)}]", f"∈ [{low}, {high}]")
    if low or high:
        return Formula(
            *(rf"\ge {_power_of_ten(low)}", f"≥ {low}") if low else (rf"\le {_power_of_ten(high or '')}", f"≤ {high}")
        )
    return words("not computed")


def number(node: Node, digits: int = 6, longest: int = 40) -> Formula:
    """In closed form if that is short, and in decimals unless it is a short fraction."""
    value = Evaluation().number(node)
    if (rational := value.rational) is not None:
        node = n.num(rational)
    term = to_term(node, {}) if _has_short_form(node) else None
    if term is None or len(text(term)) > (longest if rational is not None else min(longest, 40)):
        return _enclosure(value, digits)
    closed, decimal = formula(term), _enclosure(value, digits)
    if rational is not None:
        return closed
    return Formula(f"{closed.latex} {decimal.latex}", f"{closed.text} {decimal.text}")


def compared(left: Node, right: Node) -> tuple[Formula, Formula]:
    """With enough digits to tell the two apart."""
    a, b = (Evaluation().number(side) for side in (left, right))
    apart = (k for k in range(4, 200) if a.is_bounded and b.is_bounded and _decimal(a.lo, k) != _decimal(b.lo, k))
    digits = next(apart, 4) + 2
    return number(left, digits, 10 + digits), number(right, digits, 10 + digits)
