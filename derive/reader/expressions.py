"""The meaning of arithmetic on numbers and vectors, and of functions. Nothing is simplified."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from ..terms import build as b
from ..terms import definitions as d
from ..terms.functions import cos, exp, log, sin, sqrt
from ..terms.sorts import INT, REAL, Fun, Measure, is_number
from ..terms.term import Num, Op, Term, lam
from .scope import Scope, Shape, meaning
from .syntax import Node
from .values import Value, Vector, as_number, as_vector, described, mapped

_RATIOS: dict[str, Callable[[Term], Term]] = {
    "tan": lambda x: sin(x) / cos(x),
    "cot": lambda x: cos(x) / sin(x),
    "sec": lambda x: 1 / cos(x),
    "csc": lambda x: 1 / sin(x),
    "coth": lambda x: d.cosh(x) / d.sinh(x),
    "sech": lambda x: 1 / d.cosh(x),
}
_ARITY = {"dot": 2, "binom": 2, "factorial": 1}


@meaning("number")
def _number(_: Scope, node: Node) -> Value:
    return Num(Fraction(node.text))


@meaning("group")
def _group(scope: Scope, node: Node) -> Value:
    return scope.value(node.args[0])


@meaning("infinity")
def _infinity(_: Scope, node: Node) -> Value:
    node.span.refuse("infinity can only be a limit of a sum, an integral or an interval")


def _negated(term: Term) -> Term:
    return Num(-term.value) if isinstance(term, Num) and term.value > 0 else -term


def _signed_sum(signs: str, terms: list[Term]) -> Term:
    run = [_negated(terms[0]) if signs[0] == "-" else terms[0]]
    for sign, term in zip(signs[1:], terms[1:], strict=True):
        run = [*run, term] if sign == "+" else [b.add(*run) - term]
    return b.add(*run)


@meaning("terms")
def _terms(scope: Scope, node: Node) -> Value:
    pairs = [(scope.value(arg), arg) for arg in node.args]
    size = next((value.size for value, _ in pairs if isinstance(value, Vector)), None)
    if size is None:
        return _signed_sum(node.text, [as_number(*pair) for pair in pairs])
    if len(pairs) == 1:
        return mapped(pairs[0][0], _negated)
    vectors = [as_vector(value, arg, size) for value, arg in pairs]
    return Vector.of(size, lambda k: _signed_sum(node.text, [vector.entries(k) for vector in vectors]))


def _factors(node: Node) -> list[tuple[Node, bool]]:
    """The factors of a product, each with whether a dot stands before it."""
    if node.kind == "product":
        return [(arg, False) for arg in node.args]
    if node.kind != "times":
        return [(node, False)]
    left, right = map(_factors, node.args)
    return [*left, (right[0][0], True), *right[1:]]


@meaning("product", "times")
def _product(scope: Scope, node: Node) -> Value:
    factors: list[Value] = []
    waiting, dotted = None, False  # the place of a vector without a partner, and whether a dot has followed it
    for arg, after_dot in _factors(node):
        value = scope.value(arg)
        dotted = dotted or after_dot
        if not isinstance(value, Vector):
            factors.append(as_number(value, arg))
        elif waiting is None:
            waiting, dotted = len(factors), False
            factors.append(value)
        else:
            first = factors[waiting]
            assert isinstance(first, Vector)
            if not (dotted or first.transposed) or r"\times" in node.span.text or "×" in node.span.text:
                arg.span.refuse(r"two vectors are multiplied; write \langle x, y \rangle for their inner product")
            factors[waiting], waiting = (
                d.dot(first.size, first.entries, as_vector(value, arg, first.size).entries),
                None,
            )
    if waiting is None:
        return b.mul(*(factor for factor in factors if isinstance(factor, Term)))
    return mapped(factors[waiting], lambda entry: b.mul(*(f if isinstance(f, Term) else entry for f in factors)))


@meaning("quotient")
def _quotient(scope: Scope, node: Node) -> Value:
    top, bottom = scope.value(node.args[0]), scope.number(node.args[1])
    if isinstance(top, Num) and isinstance(bottom, Num) and top.sort == bottom.sort == INT and bottom.value > 1:
        ratio = top.value / bottom.value
        if ratio.denominator == bottom.value:  # a fraction in lowest terms is how a number is written
            return Num(ratio)
    return mapped(top if isinstance(top, Vector) else as_number(top, node.args[0]), lambda term: term / bottom)


@meaning("power")
def _power(scope: Scope, node: Node) -> Value:
    base, exponent = scope.value(node.args[0]), node.args[1]
    if isinstance(base, Vector) and exponent.is_letter and exponent.text == "T":
        return replace(as_vector(base, node.args[0]), transposed=True)
    if node.args[0].is_letter and base == exp(b.ONE):
        return exp(scope.number(exponent))
    return as_number(base, node.args[0]) ** scope.number(exponent)


@meaning("transpose")
def _transpose(scope: Scope, node: Node) -> Value:
    return replace(as_vector(scope.value(node.args[0]), node.args[0]), transposed=True)


@meaning("coordinate")
def _coordinate(scope: Scope, node: Node) -> Value:
    return as_vector(scope.value(node.args[0]), node.args[0]).entries(scope.integer(node.args[1]))


@meaning("norm")
def _norm(scope: Scope, node: Node) -> Value:
    value, order = scope.value(node.args[0]), node.args[1]
    if node.text == "bars" and order.kind == "omitted" and not isinstance(value, Vector):
        node.span.refuse(r"this is the norm of a number; write |x|, or declare a vector with x \in \mathbb{R}^d")
    x = as_vector(value, node.args[0])
    if order.kind == "infinity":
        return b.maxof(1, x.size, lam("k", INT, lambda k: abs(x.entries(k))))
    if order.kind == "label" or order.text in ("0", "F"):
        order.span.refuse(r"the norms that are read are those of order 1, 2, p and \infty")
    p = Num(2) if order.kind == "omitted" else scope.number(order)
    if p == Num(2):
        return d.norm(x.size, x.entries)
    if p == b.ONE:
        return b.sum_(1, x.size, lam("k", INT, lambda k: abs(x.entries(k))))
    return b.sum_(1, x.size, lam("k", INT, lambda k: abs(x.entries(k)) ** p)) ** _reciprocal(p)


def _reciprocal(term: Term) -> Term:
    return Num(1 / term.value) if isinstance(term, Num) and term.value else 1 / term


@meaning("call")
def _call(scope: Scope, node: Node) -> Value:
    name, args = node.text, node.args
    if len(args) != _ARITY.get(name, len(args)) or (name in ("max", "min") and len(args) < 2):
        node.span.refuse(f"{len(args)} is the wrong number of arguments here")
    match name:
        case "dot":
            x = as_vector(scope.value(args[0]), args[0])
            return d.dot(x.size, x.entries, as_vector(scope.value(args[1]), args[1], x.size).entries)
        case "indicator":
            return b.indicator(scope.statement(args[0]))
        case "KL":
            return d.kl(*(distribution(scope, arg) for arg in args))
        case "factorial" | "binom":
            return (d.factorial if name == "factorial" else d.binomial)(*map(scope.integer, args))
    first, *rest = map(scope.number, args)
    if name == "root":
        return sqrt(first) if rest == [Num(2)] else first ** _reciprocal(rest[0])
    if name == "log" and rest:
        return log(first) / log(rest[0])
    return _RATIOS[name](first) if name in _RATIOS else Op(name, [first, *rest])


def distribution(scope: Scope, node: Node) -> Term:
    law = scope.value(node)
    if isinstance(law, Vector) or not isinstance(law.sort, Measure):
        node.span.refuse(rf"expected a distribution; declare one with {node.span.text} \text{{ distribution}}")
    return law


@meaning("apply")
def _application(scope: Scope, node: Node) -> Value:
    values = [scope.value(arg) for arg in node.args[1:]]
    shapes: list[Shape] = []
    for value, arg in zip(values, node.args[1:], strict=True):
        if described(value) in ("a statement", "a distribution") or isinstance(getattr(value, "sort", None), Fun):
            arg.span.refuse(f"a function cannot take {described(value)}")
        shapes.append(value if isinstance(value, Vector) else REAL if is_number(value.sort) else value.sort)
    function, expected = scope.function(node.args[0], tuple(shapes))
    if len(expected) != len(values):
        node.span.refuse(f"this function takes {len(expected)} argument(s) elsewhere")
    terms = []
    for value, arg, shape, wanted in zip(values, node.args[1:], shapes, expected, strict=True):
        if isinstance(wanted, Vector):
            terms.append(as_vector(value, arg, wanted.size).entries)
        elif isinstance(value, Vector) or shape != wanted:
            arg.span.refuse(f"this is {described(value)}, but the function takes something else elsewhere")
        else:
            terms.append(value)
    if node.text and expected != (REAL,):
        node.span.refuse("only a function of one number has a derivative with a prime")
    for _ in node.text:
        function = _derived(function)
    return function(*terms)


def _derived(function: Term) -> Term:
    return lam("x", REAL, lambda x: b.deriv(function, x))


@meaning("cases")
def _cases(scope: Scope, node: Node) -> Value:
    values = [scope.number(arg) for arg in node.args[::2]]
    conditions = [scope.statement(arg) for arg in node.args[1::2]]
    if len(values) == len(conditions):
        if len(conditions) == 2 and _complementary(*conditions):
            conditions.pop()
        else:
            values.append(b.ZERO / b.ZERO)  # undefined where no case applies
    result = values.pop()
    for condition, value in zip(conditions[::-1], values[::-1], strict=True):
        result = b.ite(condition, value, result)
    return result


def _complementary(first: Term, second: Term) -> bool:
    return {first.op, second.op} in ({"le", "gt"}, {"lt", "ge"}, {"eq", "ne"}) and first.args == second.args
