"""Integrating over one coordinate of a sample first: the last, which is peeled off, or one that is drawn again."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import Fact, same
from derive.terms.sorts import INT, is_number
from derive.terms.term import App, Term, subterms

from ..engine.context import Batches, Context
from ..engine.rules import move
from ..engine.syntax import integrand, leaves, plain, remembered, replace, surface, unique
from ..procedures.comparison.linear import singled_out
from ..procedures.coordinates import replacement


@remembered
def _indices(term: Term) -> tuple[Term, ...]:
    """Where the term replaces a coordinate."""
    found = filter(None, map(replacement, subterms(term)))
    return tuple(unique(index for _, index, _ in found if not index.loose))


def _of_samples(goal: Term) -> list[Term]:
    return [leaf for leaf in leaves(goal) if leaf.op in ("integral", "prob") and leaf.args[0].op == "product"]


def _iterated(context: Context, goal: Term, leaf: Term) -> Iterator[Fact | None]:
    """The leaf as a double integral, in the way that another leaf of the goal suggests."""
    n, laws = leaf.args[0].args
    for other in _of_samples(goal):
        if same(other.args[0].args[0], n - 1):
            yield context.apply("product_peeled", n, laws, integrand(leaf))
        elif same(other.args[0], leaf.args[0]):
            for i in (i for i in _indices(other) if i not in _indices(leaf)):
                yield context.apply("product_redrawn", n, laws, i, integrand(leaf))


@move("conditioning", "product", priority=1)
def one_coordinate(context: Context, goal: Term) -> Batches:
    for leaf in _of_samples(goal):
        for fact in filter(None, _iterated(context, goal, leaf)):
            yield [context.credit("conditioning", fact)]
            yield [context.without(one_coordinate).prove(replace(goal, leaf, plain(fact.prop.args[1])))]


@move("replacement", "sum ite")
def one_term_replaced(context: Context, goal: Term) -> Batches:
    """A sum over a sample changes in one term when a coordinate is replaced."""
    i = context.fresh(INT)
    for leaf in context.open_leaves(goal):
        cases = [part for part in surface(leaf.args[2](i)) if part.op == "ite"] if leaf.op == "sum" else []
        if any(not is_number(case.sort) or isinstance(case.args[2], App) for case in cases):
            yield [context.credit("replacement", singled_out(context, *leaf.args))]
