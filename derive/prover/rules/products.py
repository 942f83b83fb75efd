"""Finite products: those of exponentials, and two that are compared factor by factor."""

from __future__ import annotations

from itertools import permutations

from derive.kernel import conjoin
from derive.terms.build import between
from derive.terms.sorts import INT
from derive.terms.term import Term, rebuild

from ..engine.context import Batches, Context
from ..engine.library import instance
from ..engine.syntax import domain, polarities, replace


def exponentials(context: Context, goal: Term) -> Batches:
    for leaf in context.open_leaves(goal):
        if leaf.op == "prod" and (factor := leaf.args[2].args[0]).op == "exp":
            fact = instance("exp_sum", *leaf.args[:2], rebuild(leaf.args[2], factor.args))
            yield [context.credit("products", fact)]
            yield [context.prove(replace(goal, leaf, fact.prop.args[0]))]


def factorwise(context: Context, goal: Term) -> Batches:
    found = [(leaf, sign) for leaf, sign in polarities(goal) if leaf.op == "prod" and context.open_leaves(leaf)]
    for (small, down), (large, up) in permutations(found, 2):
        if down < 0 < up and domain(small) == domain(large):
            low, high, factor = small.args
            scope = context.fixing(INT, lambda i, low=low, high=high: between(low, i, high))  # type: ignore[misc]
            sign = scope.context.for_signs().prove(factor(scope.x) >= 0)
            below = sign and scope.context.prove(factor(scope.x) <= large.args[2](scope.x))
            if sign and below:
                each = scope.close(conjoin(sign, below))
                yield [context.credit("products", context.add(each).apply("prod_monotone", *small.args, large.args[2]))]
