"""Derivatives of graphs, one side at a time, so that a kink is seen and not stepped over."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache, partial

from derive.terms.definitions import unfold
from derive.terms.sorts import REAL
from derive.terms.term import Num, Term, Var
from derive.theory.functions import PRIMITIVES, SMOOTH, Formula

from . import nodes as n
from .algebra import at, walk
from .nodes import FALSE, TRUE, ZERO, Node

_CONTINUOUS = ("var", "add", "mul", "abs", "max", "sqrt", *SMOOTH)
_ARITHMETIC: dict[str, Callable[..., Node]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "pow", "abs")},
    "div": operator.truediv,
    "pi": lambda: n.PI,
    "true": lambda: TRUE,
    "lt": n.lt,
    "le": n.le,
    "eq": n.eq,
    "not": n.negate,
    "ge": lambda a, b: n.le(b, a),
    "or": lambda *parts: n.any_of(parts),
    "gt": lambda a, b: n.lt(b, a),
    "and": lambda *parts: n.all_of(parts),
    **{name: partial(n.apply, name) for name in PRIMITIVES},
}


def _formula_at(formula: Formula, point: Node) -> Node:
    """A formula from the record of a function, as a graph."""

    def graph(term: Term) -> Node:
        if term.op:
            return _ARITHMETIC[term.op](*map(graph, term.args)) if term.op in _ARITHMETIC else graph(unfold(term))
        return n.num(term.value) if isinstance(term, Num) else point

    return graph(formula(Var("x", REAL)))


def _moves_by_its_limits(node: Node, x: Node) -> bool:
    """An integral, between finite limits, of a continuous function that does not mention x."""
    if node.op != "integral" or node.args[0].mask & x.mask or any(end.op == "infinity" for end in node.args[1:]):
        return False
    return all(
        part.op in _CONTINUOUS or (part.op == "pow" and part.args[1].op == "num" and part.args[1].data > 0)
        for part in walk(node.args[0], within=node.bound[0].mask)
    )


def slope(body: Node, x: Node, direction: int = 1) -> Node:
    """The rate of change of `body` as x moves in `direction`. It is valid where `regular` holds."""

    @cache
    def rate(node: Node) -> Node:
        op, args = node.op, node.args
        if not node.mask & x.mask:
            return ZERO
        if node is x:
            return n.num(direction)
        if op == "add":
            return n.combination((rate(term), factor) for term, factor in n.linear(node)[1])
        if op == "mul":
            return n.add(*(n.mul(rate(arg), *args[:k], *args[k + 1 :]) for k, arg in enumerate(args)))
        if op == "pow":
            base, exponent = args
            return exponent * base ** (exponent - 1) * rate(base) + node * n.apply("log", base) * rate(exponent)
        if op in ("abs", "max"):
            first, second = (args[0], -args[0]) if op == "abs" else (args[0], n.maximum(*args[1:]))
            a, b = rate(first), rate(second)
            return n.ite(n.lt(second, first), a, n.ite(n.lt(first, second), b, n.maximum(a, b)))
        if op == "ite":
            return n.ite(args[0], rate(args[1]), rate(args[2]))
        if op == "floor":
            return ZERO
        if _moves_by_its_limits(node, x):
            low, high = (at(args[0], node.bound[0], end) * rate(end) if end.mask else ZERO for end in args[1:])
            return high - low
        if op == "entropy":
            return (n.apply("log", args[0]) + 1) * rate(args[0])
        outer = PRIMITIVES[op].derivative if op in PRIMITIVES else None
        return _formula_at(outer, args[0]) * rate(args[0]) if outer else n.unknown(node)

    return rate(body)


def regular(body: Node, x: Node) -> Node:
    """A condition under which `body` is continuous at x and `slope` gives its one-sided derivatives."""

    @cache
    def holds(node: Node) -> Node:
        op, args = node.op, node.args
        if node is x or not node.mask & x.mask:
            return TRUE
        if op == "ite":
            taken = n.any_of(n.all_of((c, holds(b))) for c, b in ((args[0], args[1]), (n.negate(args[0]), args[2])))
            return n.all_of((holds(args[0]), taken))
        if _moves_by_its_limits(node, x):
            return n.all_of((n.lt(*args[1:]), *map(holds, args[1:])))
        return n.all_of((_own_condition(node, x), *map(holds, args)))

    return holds(body)


def _own_condition(node: Node, x: Node) -> Node:
    op, args = node.op, node.args
    if op in ("add", "mul", "abs", "max", "and", "or", "not"):
        return TRUE
    if op in n.COMPARISONS:
        return n.ne(*args)
    if op in PRIMITIVES and PRIMITIVES[op].derivative:
        return _formula_at(PRIMITIVES[op].smooth, args[0])
    if op == "entropy":
        return n.lt(ZERO, args[0])
    if op == "floor":
        return n.ne(node, args[0])
    if op != "pow":
        return FALSE
    base, exponent = args
    if exponent.mask & x.mask:
        return n.lt(ZERO, base)
    whole = n.all_of((n.eq(n.floor(exponent), exponent), n.any_of((n.ne(base, ZERO), n.le(ZERO, exponent)))))
    return n.any_of((n.lt(ZERO, base), whole))


def derivative(body: Node, x: Node, point: Node) -> tuple[Node, Node]:
    """Whether the derivative exists at `point`, and its value if it does."""
    right = slope(body, x)
    kinked = any(node.op in ("abs", "max") for node in walk(body, within=x.mask))
    agree = at(n.eq(right, -slope(body, x, -1)), x, point) if kinked else TRUE
    sure = at(regular(body, x), x, point)
    inputs = (point, *n.leaves(body.mask & ~x.mask))
    exists = n.any_of((n.all_of((sure, agree)), n.all_of((n.negate(sure), n.maybe(*inputs)))))
    return exists, n.ite(sure, at(right, x, point), n.unknown(*inputs))
