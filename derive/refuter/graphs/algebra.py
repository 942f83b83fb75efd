"""Rewriting graphs: substitution, and expansion in the powers of one variable."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from derive.theory.functions import PRIMITIVES

from . import nodes as n
from .nodes import FALSE, ONE, TRUE, ZERO, Node

Expansion = dict[tuple[Node, int], Node]  # (r, k) -> c stands for the sum of all c x^k exp(r x)

BUILDERS: dict[str, Callable[..., Node]] = {
    "mul": n.mul,
    "pow": n.power,
    "abs": abs,
    "max": n.maximum,
    "not": n.negate,
    **{op: getattr(n, op) for op in ("floor", "factorial", "binomial", "entropy", "ite", "null", *n.COMPARISONS)},
}


def rebuild(node: Node, visit: Callable[[Node], Node]) -> Node:
    """The same operation on the visited arguments. Those that cannot matter are not visited."""
    op = node.op
    if not node.args:
        return node
    if op == "add":
        return n.combination(zip(map(visit, node.args), node.data[1], strict=True), node.data[0])
    if op in ("and", "or"):
        return (n.all_of if op == "and" else n.any_of)(map(visit, node.args))
    if op == "ite" and (condition := visit(node.args[0])) in (TRUE, FALSE):
        return visit(node.args[1 if condition is TRUE else 2])
    args = tuple(map(visit, node.args))
    if op in PRIMITIVES:
        return n.apply(op, *args)
    return BUILDERS[op](*args) if op in BUILDERS else n.make(op, args, node.data, node.bound)


def substitution(values: Mapping[Node, Node]) -> Callable[[Node], Node]:
    """Replace nodes, all at once. Work is shared between the calls of the result."""
    mask, done = n.mask_of(values), dict(values)

    def visit(node: Node) -> Node:
        if not node.mask & mask:
            return node
        if node not in done:
            shadowed = n.mask_of(node.bound) & mask
            inner = substitution({k: v for k, v in values.items() if not k.mask & shadowed}) if shadowed else visit
            done[node] = rebuild(node, inner)
        return done[node]

    return visit


def at(node: Node, x: Node, value: Node) -> Node:
    return substitution({x: value})(node)


def walk(*roots: Node, within: int | None = None) -> Iterator[Node]:
    """Every node beneath the roots, or only those that depend on the leaves `within`."""
    seen, stack = set(), list(roots)
    while stack:
        node = stack.pop()
        if node not in seen and (within is None or node.mask & within):
            seen.add(node)
            yield node
            stack.extend(node.args)


class _NoExpansion(Exception):
    pass


def expand(node: Node, x: Node, degree: int = 24, *, exponentials: bool = False) -> Expansion | None:
    done: dict[Node, Expansion] = {x: {(ZERO, 1): ONE}}

    def collect(terms: Iterator[tuple[tuple[Node, int], Node]]) -> Expansion:
        groups: dict[tuple[Node, int], list[Node]] = {}
        for key, coefficient in terms:
            if key[1] > degree:
                raise _NoExpansion
            groups.setdefault(key, []).append(coefficient)
        return {key: n.add(*group) for key, group in groups.items()}

    def times(left: Expansion, right: Expansion) -> Expansion:
        return collect(((r + s, j + k), a * b) for (r, j), a in left.items() for (s, k), b in right.items())

    def visit(node: Node) -> Expansion:
        if not node.mask & x.mask:
            return {(ZERO, 0): node}
        if node not in done:
            done[node] = compute(node)
        return done[node]

    def compute(node: Node) -> Expansion:
        if node.op == "add":
            constant, terms = n.linear(node)
            parts = [(key, c * factor) for term, factor in terms for key, c in visit(term).items()]
            return collect(iter([((ZERO, 0), n.num(constant)), *parts]))
        if node.op == "exp" and exponentials and (line := affine(node.args[0], x)):
            return {(line[1], 0): n.apply("exp", line[0])}
        factors = node.args
        if node.op == "pow" and node.args[1].op == "num" and node.args[1].data in range(degree + 1):
            factors = node.args[:1] * node.args[1].data
        elif node.op != "mul":
            raise _NoExpansion
        result: Expansion = {(ZERO, 0): ONE}
        for factor in factors:
            result = times(result, visit(factor))
        return result

    try:
        return visit(node)
    except _NoExpansion:
        return None


def affine(node: Node, x: Node) -> tuple[Node, Node] | None:
    """(a, b) such that the node is a + b x."""
    terms = expand(node, x, 1)
    return None if terms is None else (terms.get((ZERO, 0), ZERO), terms.get((ZERO, 1), ZERO))


def affine_in(node: Node, xs: list[Node]) -> tuple[Node, list[Node]] | None:
    slopes, mask = [], n.mask_of(xs)
    for x in xs:
        line = affine(node, x)
        if line is None or line[1].mask & mask:
            return None
        node = line[0]
        slopes.append(line[1])
    return node, slopes


def isolate(node: Node, x: Node, value: Node, sign: int = 1) -> Node | None:
    """A guess at an x for which the node has that value, if x occurs in one place or quadratically.

    Where there are two, `sign` chooses.
    """
    while (line := affine(node, x)) is None:
        inside = [arg for arg in node.args if arg.mask & x.mask]
        if len(inside) != 1:
            terms = expand(node, x, 2) or {}
            c, b, a = (terms.get((ZERO, k), ZERO) for k in range(3))
            return None if a is ZERO else (n.apply("sqrt", b**2 - a * (c - value) * 4) * sign - b) / a / 2
        op, inner = node.op, inside[0]
        if op == "add":
            factor = node.data[1][node.args.index(inner)]
            value = (value - node + inner * factor) / factor
        elif op == "mul":
            value = value / n.mul(*(arg for arg in node.args if arg is not inner))
        elif op == "pow" and inner is node.args[1]:
            value = n.apply("log", value) / n.apply("log", node.args[0])
        elif op == "pow":
            value = n.apply("sqrt", value) if node.args[1] is n.num(2) else value ** node.args[1] ** -1
            if node.args[1] in (n.num(2), n.num(4)):
                value, sign = value * sign, 1
        elif op in ("exp", "log", "sqrt"):
            value = value**2 if op == "sqrt" else n.apply("log" if op == "exp" else "exp", value)
        elif op == "abs":
            value, sign = value * sign, 1
        else:
            return None
        node = inner
    return None if line[1] is ZERO else (value - line[0]) / line[1]


def gaps(p: Node) -> Iterator[tuple[Node, bool]]:
    """Expressions that `p` keeps at or above 0, each with whether it keeps them strictly above."""
    for part in n.conjuncts(p):
        if part.op in ("le", "lt"):
            small, large = part.args
            inner = (small.args[0], -small.args[0]) if small.op == "abs" else small.args if small.op == "max" else ()
            for side in inner or (small,):
                yield large - side, part.op == "lt"


def breakpoints(node: Node, x: Node) -> list[Node]:
    """Places where the node may jump, bend or blow up. No caller relies on having them all."""
    found: dict[Node, None] = {}
    for part in walk(node, within=x.mask):
        critical: list[Node] = []
        if part.op in n.COMPARISONS or (part.op == "max" and len(part.args) == 2):
            critical = [part.args[0] - part.args[1]]
        elif part.op in ("abs", "log", "sqrt", "null") or (part.op == "pow" and not _is_polynomial_power(part)):
            critical = [part.args[0]]
        while critical:
            edge = critical.pop()
            if (line := affine(edge, x)) is not None:
                if line[1] is not ZERO and not edge.mask & ~node.mask:  # not one that moves with an inner variable
                    found[-line[0] / line[1]] = None
            elif edge.op in ("mul", "pow"):
                critical.extend(edge.args if edge.op == "mul" else edge.args[:1])
            elif len(inner := [p for p in walk(edge, within=x.mask) if p.op == "abs"]) == 1:
                inside = inner[0].args[0]
                critical.extend(substitution({inner[0]: side})(edge) for side in (inside, -inside))
            elif not edge.mask & ~node.mask and (root := isolate(edge, x, ZERO)):
                found.update(dict.fromkeys((root, -root)))
    return list(found)


def _is_polynomial_power(node: Node) -> bool:
    return node.args[1].op == "num" and type(node.args[1].data) is int and node.args[1].data > 0
