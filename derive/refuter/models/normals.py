"""Means over independent standard normal variables: in closed form, or as an integral over one of them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from ..graphs import binders
from ..graphs import nodes as n
from ..graphs.algebra import affine_in, expand, rebuild
from ..graphs.nodes import ONE, TRUE, ZERO, Node
from ..work import OutOfReach


def _closed_form(zs: Sequence[Node], body: Node) -> Node | None:
    """For polynomials times exponentials of affine expressions, which have all their moments."""
    for z in zs:
        terms = expand(body, z, exponentials=True)
        if terms is None or any(rate.mask & n.mask_of(zs) for rate, _ in terms):
            return None
        parts = []
        for (rate, k), coefficient in terms.items():
            # Cancellation must not hide a coefficient that has no mean.
            if _closed_form([y for y in zs if y.mask & coefficient.mask], coefficient) is None:
                return None
            before, moment = ZERO, ONE  # the moments of N(rate, 1), by Stein's identity
            for j in range(k):
                before, moment = moment, rate * moment + before * j
            parts.append(coefficient * moment * n.apply("exp", rate**2 / 2))
        body = n.add(*parts)
    return body


def _along_one(zs: list[Node], body: Node) -> Node:
    """A body that sees the variables only through one linear form, in terms of the first of them alone."""
    mask = n.mask_of(zs)
    directions: list[list[Node]] = []

    @cache
    def visit(node: Node) -> Node:
        if not node.mask & mask:
            return node
        if node.bound:
            raise OutOfReach
        if node.op in n.COMPARISONS and node.args[1] is not ZERO:
            return visit(n.make(node.op, (node.args[0] - node.args[1], ZERO)))
        if node.op in n.PROPOSITIONS or (plane := affine_in(node, zs)) is None:
            return rebuild(node, visit)
        directions.append(plane[1])
        for sign in (1, -1):
            if all(slope is first * sign for slope, first in zip(plane[1], directions[0], strict=True)):
                return plane[0] + n.apply("sqrt", n.add(*(slope**2 for slope in directions[0]))) * zs[0] * sign
        raise OutOfReach

    return visit(body)


def mean(variables: Sequence[Node], body: Node) -> tuple[Node, Node]:
    """Whether the body has a mean, and that mean."""
    zs = [z for z in variables if z.mask & body.mask]
    if (value := _closed_form(zs, body)) is not None:
        return TRUE, value
    if len(zs) > 1 and body.op == "max" and len(body.args) == 2:
        a, b = body.args
        body = (a + b + abs(a - b)) / 2
    if len(zs) > 1 and body.op == "add":
        constant, terms = n.linear(body)
        means = [(mean(zs, term), factor) for term, factor in terms]
        finite = n.all_of(part[0] for part, _ in means)
        doubt = n.maybe(*n.leaves(body.mask & ~n.mask_of(zs)))  # infinite parts may cancel
        return n.any_of((finite, doubt)), n.combination(((part[1], factor) for part, factor in means), constant)
    body = _along_one(zs, body) if len(zs) > 1 else body
    finite, value = binders.integral(zs[0], body * n.apply("exp", -(zs[0] ** 2) / 2))
    return finite, value / n.apply("sqrt", n.PI * 2)
