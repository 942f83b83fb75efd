"""The meaning of arithmetic on numbers and vectors, and of functions. Nothing is simplified."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from derive.terms import build as b
from derive.terms import definitions as d
from derive.terms.functions import exp, log, sqrt
from derive.terms.sorts import INT, REAL, is_number
from derive.terms.term import Named, Num, Op, Term, Var, lam
from derive.theory import FUNCTIONS
from derive.theory.matrices import frobenius

from ..leniency import doubt, is_lenient, note, tolerate
from ..spans import NotationError
from ..syntax.tree import Node, walk
from . import matrices, norms
from .factors import check_factors, is_surely_a_number
from .laws import distribution, total_variation
from .optimisation import has_any_norm, in_any_norm
from .scope import Scope, Shape, meaning
from .sets import elements
from .special import unknown
from .values import Matrix, Value, Vector, as_matrix, as_number, as_vector, described, mapped, shape, shaped_like

_OTHER_PRODUCTS = re.compile(r"\\times|×|(?<![\^{])(?:\*|\\ast)")  # a cross product, a convolution
_COUNTED = {1: "one number", 2: "two numbers"}
_ARITY = {"dot": 2, "binom": 2, "factorial": 1}


@meaning("number")
def _number(_: Scope, node: Node) -> Value:
    return Num(Fraction(node.text))


@meaning("group")
def _group(scope: Scope, node: Node) -> Value:
    value = scope.value(node.args[0])
    is_named = node.text and isinstance(value, Term) and value.sort == REAL and not isinstance(value, Var | Num)
    return Named(node.text, value) if is_named and isinstance(value, Term) else value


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
    model = next((value for value, _ in pairs if not isinstance(value, Term)), None)
    if model is None:
        return _signed_sum(node.text, [as_number(*pair) for pair in pairs])
    if len(pairs) == 1:
        return mapped(model, _negated)
    arrays = [shaped_like(model, value, arg) for value, arg in pairs]
    if isinstance(model, Matrix):
        return Matrix.of(model.rows, model.columns, lambda i, j: _signed_sum(node.text, [a(i, j) for a in arrays]))
    return replace(model, entries=lam("k", INT, lambda k: _signed_sum(node.text, [array(k) for array in arrays])))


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
    parts = _factors(node)
    factors: list[Value | None] = [scope.value(arg) for arg, _ in parts]
    check_factors(scope, [arg for arg, _ in parts], factors)
    # From the right, so that matrices act on vectors. `waiting` has the places of the arrays, leftmost last.
    waiting: list[int] = []
    for k in reversed(range(len(parts))):
        while isinstance(left := factors[k], Vector | Matrix) and waiting:
            right, arg = factors[waiting[-1]], parts[waiting[-1]][0]
            assert isinstance(right, Vector | Matrix)
            if isinstance(left, Vector) and isinstance(right, Vector) and not (left.transposed or right.transposed):
                if _waits_for_a_row(factors[:k]):
                    break
                dotted = any(after_dot for _, after_dot in parts[k + 1 : waiting[-1] + 1])
                refusal = r"two vectors are multiplied; write \langle x, y \rangle for their inner product"
                if dotted and _OTHER_PRODUCTS.search(node.span.text):
                    arg.span.refuse(refusal)
                if not dotted:
                    tolerate(arg.span, refusal)
                    note("two vectors side by side are an inner product")
                left = replace(left, transposed=True)
            if (result := matrices.times(left, right, arg)) is None:
                break
            factors[k], factors[waiting.pop()] = result, None
        if isinstance(value := factors[k], Term):
            as_number(value, parts[k][0])
        elif value is not None:
            waiting.append(k)
    arrays = [array for k in reversed(waiting) if (array := factors[k]) is not None]
    if len(arrays) > 1:
        raise NotationError(f"{shape(arrays[0])} cannot be multiplied by {shape(arrays[1])}", node.span)
    rest = [factor for factor in factors if factor is not None]
    if not arrays:
        return b.mul(*(factor for factor in rest if isinstance(factor, Term)))
    return mapped(arrays[0], lambda entry: b.mul(*(f if isinstance(f, Term) else entry for f in rest)))


def _waits_for_a_row(before: list[Value | None]) -> bool:
    r"""Whether the next array on the left is a row, as for the y of `x^\top y z`."""
    nearest = next((value for value in reversed(before) if isinstance(value, Vector)), None)
    return nearest is not None and nearest.transposed


@meaning("quotient")
def _quotient(scope: Scope, node: Node) -> Value:
    top, bottom = scope.value(node.args[0]), scope.number(node.args[1])
    if isinstance(top, Num) and isinstance(bottom, Num) and top.sort == bottom.sort == INT and bottom.value > 1:
        ratio = top.value / bottom.value
        if ratio.denominator == bottom.value:  # a fraction in lowest terms is how a number is written
            return Num(ratio)
    return mapped(top if not isinstance(top, Term) else as_number(top, node.args[0]), lambda term: term / bottom)


@meaning("power")
def _power(scope: Scope, node: Node) -> Value:
    base, exponent = scope.value(node.args[0]), node.args[1]
    if not isinstance(base, Term) and exponent.is_letter and exponent.text == "T":
        return matrices.transposed(base)
    if isinstance(base, Matrix):
        return matrices.power(scope, base, node)
    if node.args[0].is_letter and base == exp(b.ONE):
        return exp(scope.number(exponent))
    number, power = as_number(base, node.args[0]), scope.number(exponent)
    return sqrt(number) if is_lenient() and power in (Num(Fraction(1, 2)), b.ONE / 2) else number**power


@meaning("transpose")
def _transpose(scope: Scope, node: Node) -> Value:
    value = scope.value(node.args[0])
    is_form = any(part.kind == "transpose" or part.text == "T" for part, _ in walk(node.args[0]))
    if isinstance(value, Term) and (node.text or not is_form):  # a quadratic form is its own transpose
        as_vector(value, node.args[0])
    return matrices.transposed(value)


@meaning("coordinate")
def _coordinate(scope: Scope, node: Node) -> Value:
    value, indices = scope.value(node.args[0]), [scope.integer(arg) for arg in node.args[1:]]
    if len(indices) > 2:
        node.span.refuse("an array has one or two indices")
    return (as_vector if len(indices) == 1 else as_matrix)(value, node.args[0]).entries(*indices)


@meaning("norm")
def _norm(scope: Scope, node: Node) -> Value:
    value, order = scope.value(node.args[0]), node.args[1]
    if isinstance(value, Matrix):
        return matrices.norm(scope, value, node)
    if isinstance(value, Vector):
        value = replace(value, transposed=False)
        if has_any_norm(scope) and (order.kind == "omitted" or order.text == "*"):
            return in_any_norm(scope, value, dual=order.text == "*")
        if is_lenient() and norms.is_named(scope, order):
            return norms.named(scope, node, value)
    if is_lenient() and isinstance(value, Term) and not is_surely_a_number(scope, node.args[0]):
        return unknown(scope, node)
    if is_lenient() and isinstance(value, Term) and order.kind in ("omitted", "number") and order.text != "0":
        doubt(f"{node.span.text} is read as an absolute value", node)
        return abs(as_number(value, node.args[0]))
    if is_lenient() and (order.text == "0" or order.kind == "label" or (order.is_letter and order.text not in "pqr")):
        return unknown(scope, node)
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
    if name in FUNCTIONS and name != "log" and len(args) != (arity := FUNCTIONS[name].arity):
        node.span.refuse(f"{name} takes {_COUNTED.get(arity, f'{arity} numbers')}")
    match name:
        case "trace" | "diag" | "det" | "rank":
            operand = scope.value(args[0])
            if name == "trace" and isinstance(operand, Term) and is_lenient():
                return operand if is_surely_a_number(scope, args[0]) else unknown(scope, node)
            return matrices.function(name, operand, args[0])
        case "abs" if args[0].kind == "symbol" and scope.symbols.key(args[0]) in scope.symbols.sets:
            return elements(scope, Node("set", "named", args, node.span))[0]
        case "abs" if is_lenient() and not isinstance(array := scope.value(args[0]), Term):
            return matrices.barred(scope, array, node)
        case "dot":
            if isinstance(first_value := scope.value(args[0]), Matrix):
                other = shaped_like(first_value, scope.value(args[1]), args[1])
                return frobenius(first_value.rows, first_value.columns, first_value.entries, other)
            x = as_vector(first_value, args[0])
            return d.dot(x.size, x.entries, as_vector(scope.value(args[1]), args[1], x.size).entries)
        case "indicator":
            return b.indicator(scope.statement(args[0]))
        case "TV":
            return total_variation(scope, node)
        case "KL":
            return d.kl(*(distribution(scope, arg) for arg in args))
        case "factorial" | "binom":
            return (d.factorial if name == "factorial" else d.binomial)(*map(scope.integer, args))
    first, *rest = map(scope.number, args)
    if name == "root":
        return sqrt(first) if rest == [Num(2)] else first ** _reciprocal(rest[0])
    if name == "log" and rest:
        return log(first) / log(rest[0])
    return Op(name, [first, *rest])


@meaning("apply")
def _application(scope: Scope, node: Node) -> Value:
    values = [scope.value(arg) for arg in node.args[1:]]
    shapes: list[Shape] = []
    for value, arg in zip(values, node.args[1:], strict=True):
        is_other = described(value) in ("a statement", "a distribution", "a function")
        if isinstance(value, Matrix) or is_other:
            if is_lenient():
                return unknown(scope, node)
            arg.span.refuse(f"a function cannot take {described(value)}")
        shapes.append(value if isinstance(value, Vector) else REAL if is_number(value.sort) else value.sort)
    function, expected = scope.function(node.args[0], tuple(shapes))
    if len(expected) != len(values) and is_lenient():
        return unknown(scope, node)  # one letter for several functions, as in p(x) and p(x, y)
    if len(expected) != len(values):
        node.span.refuse(f"this function takes {len(expected)} argument(s) elsewhere")
    terms = []
    for value, arg, kind, wanted in zip(values, node.args[1:], shapes, expected, strict=True):
        if isinstance(wanted, Vector):
            terms.append(as_vector(value, arg, wanted.size).entries)
        elif not isinstance(value, Term) or kind != wanted:
            arg.span.refuse(f"this is {described(value)}, but the function takes something else elsewhere")
        else:
            terms.append(value)
    if node.text and expected != (REAL,):
        node.span.refuse("only a function of one number has a derivative with a prime")
    if sizes := [scope.integer(size) for size in scope.symbols.results.get(scope.split(node.args[0])[0], ())]:
        if node.text:
            node.span.refuse("only a function with numbers for values has a derivative with a prime")
        return Matrix(sizes[0], sizes[1], function(*terms)) if sizes[1:] else Vector(sizes[0], function(*terms))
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
