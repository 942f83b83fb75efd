"""Identities between finite sums, by the kernel's comparison of coefficients."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import compare_coefficients, modus_ponens
from derive.prover.engine.algebra import expand, total
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.syntax import leaves
from derive.terms.term import App, Term, subterms

from .linear import singled_out, totals


def _subscripted(term: Term) -> bool:
    return any(isinstance(part, App) for part in subterms(term))


def _differences(context: Context, goal: Term) -> Iterator[Term]:
    """The two sides' difference; then the same with a known total put for the constant, as in 1 = (Σa)²."""
    difference = goal.args[0] - goal.args[1]
    yield difference
    parts = expand(difference, lambda term: leaves(term) or _subscripted(term))
    constant = total(part.term for part in parts if not part.factors)
    if any(not part.factors for part in parts):
        for summed, value in totals(context, next(leaf for leaf in leaves(goal) if leaf.op == "sum")):
            yield from (difference - constant + constant * (summed / value) ** power for power in (1, 2))


def coefficients(context: Context, goal: Term) -> Batches:
    if goal.op == "lt" or not any(leaf.op == "sum" for leaf in context.open_leaves(goal)):
        return
    for difference in _differences(context, goal):
        if rule := compare_coefficients(difference, 0 * difference):
            if rule.prop.op != "implies":
                yield [context.credit("sums", rule)]
            elif premise := context.arithmetic_only().prove(rule.prop.args[0]):
                yield [context.credit("sums", modus_ponens(rule, premise))]
    # Such as a sum over a sample with one coordinate replaced.
    yield [context.credit("sums", singled_out(context, *leaf.args)) for leaf in leaves(goal) if leaf.op == "sum"]
