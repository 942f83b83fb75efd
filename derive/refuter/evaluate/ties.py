"""Intervals never show that two irrational numbers are equal. Multiplying out often does.

>>> with n.scratch():
...     root = n.apply("sqrt", n.num(2))
...     simplified(n.eq((root + 1) * (root - 1), n.ONE), Evaluation()) is n.TRUE
True
"""

from __future__ import annotations

from functools import cache, reduce

from ..graphs import nodes as n
from ..graphs.algebra import rebuild
from ..graphs.nodes import FALSE, TRUE, Node
from .exact import Evaluation

_MOST_TERMS = 200


def _terms(node: Node) -> list[Node]:
    constant, terms = n.linear(node)
    return [*([n.num(constant)] if constant else []), *(term * factor for term, factor in terms)]


def simplified(p: Node, evaluation: Evaluation) -> Node:
    """A formula without leaves, rewritten with the help of the signs that intervals can tell."""

    def is_positive(node: Node) -> bool:
        return bool(evaluation.number(node).lo > 0)

    def times(a: Node, b: Node) -> Node:
        left, right = _terms(a), _terms(b)
        if len(left) * len(right) > _MOST_TERMS:
            return a * b
        return n.add(*(cancelled(x * y) for x in left for y in right))

    def cancelled(product: Node) -> Node:
        """Drop x/x where x is not 0, and open what has become a sum."""
        scale, core = (
            (product.data[1][0], product.args[0]) if product.op == "add" and len(_terms(product)) == 1 else (1, product)
        )
        if core.op != "mul":
            return visit(core) * n.num(scale) if core.op in ("max", "abs") else product
        factors = list(core.args)
        for factor in core.args:
            if factor in factors and (inverse := factor**-1) in factors and is_positive(abs(factor)):
                factors = [other for other in factors if other is not factor and other is not inverse]
        return n.mul(*factors, n.num(scale))

    @cache
    def visit(node: Node) -> Node:
        if node.op in n.PROPOSITIONS and (answer := evaluation.truth(node)) is not None:
            return TRUE if answer else FALSE
        if node.bound or node.op in ("maybe", "unknown"):
            return node
        node = rebuild(node, visit)
        op, args = node.op, node.args
        if op == "mul":
            return reduce(times, args)
        if op == "pow" and args[1].op == "num" and args[1].data in range(2, 9):
            return reduce(times, args[:1] * int(args[1].data))
        if op == "abs" and (is_positive(args[0]) or is_positive(-args[0])):
            return args[0] if is_positive(args[0]) else -args[0]
        if op == "max":
            return n.maximum(*(a for a in args if not any(is_positive(b - a) for b in args)))
        if op == "exp" and args[0].op == "log" and is_positive(args[0].args[0]):
            return args[0].args[0]
        if op == "log" and args[0].op == "mul" and all(map(is_positive, args[0].args)):
            return n.add(*(visit(n.apply("log", factor)) for factor in args[0].args))
        if op == "sqrt" and args[0].op == "num" and args[0].data.denominator > 1:
            return n.apply("sqrt", n.num(args[0].data.numerator * args[0].data.denominator)) / n.num(
                args[0].data.denominator
            )
        return node

    return visit(p)
