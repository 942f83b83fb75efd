"""The Cauchy-Schwarz inequality, for inner products, sums and integrals, and the triangle inequality."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from derive.kernel import Fact, normal, same
from derive.terms.build import ONE
from derive.terms.definitions import dot, over
from derive.terms.term import Term, abstract

from ..engine.algebra import small_power
from ..engine.context import Batches, Context
from ..engine.rules import move
from ..engine.syntax import domain, leaves, surface, unique
from ..tactics.arithmetic import unknowns


@move("cauchy_schwarz", priority=1)
def cauchy_schwarz(context: Context, goal: Term) -> Batches:
    yield [context.credit("cauchy_schwarz", fact) for fact in _of_vectors(context, goal)]
    for fact in _of_leaves(context, goal):
        yield [context.credit("cauchy_schwarz", fact)]


def _of_vectors(context: Context, goal: Term) -> Iterator[Fact | None]:
    terms = surface(goal)
    for term in terms:
        if term.op == "dot":
            yield context.apply("dot_bound", *term.args)
    if not leaves(goal) and not any(term.op == "dot" for term in terms):
        bounds = (fact.prop for fact in context.stating("le") if fact.prop.free & goal.free)
        products = unique(term for prop in bounds for term in surface(prop) if term.op == "dot")
        yield from (context.apply("dot_bound", *term.args) for term in products[:2])
    norms = unique(term for term in terms if term.op == "norm")
    for first, second in combinations(norms[:4], 2):
        if same(first.args[0], second.args[0]):
            yield context.apply("dot_bound", *first.args, second.args[1])
    # The goal may hold an inner product in pieces, of vectors whose lengths only the givens mention.
    if any(term.op == "dot" for term in terms):
        stated = (term for fact in context.facts for term in surface(fact.prop) if term.op == "norm")
        known = unique([*norms, *(term for term in stated if term.free <= goal.free)])
        for first, second in combinations(known[:6], 2):
            if unknowns(dot(*first.args, second.args[1]) <= 0) <= unknowns(goal):
                yield context.apply("dot_bound", *first.args, second.args[1])


def _roots(context: Context, f: Term) -> list[Term]:
    """A function whose square is f."""
    x = context.fresh(f.domain)  # type: ignore[attr-defined]
    return [abstract(x, f(x).args[0])] if small_power(f(x)) == 2 else []


def _curved(term: Term) -> bool:
    """Whether it is a root or a power of a sum, or a product of two."""
    return all(map(leaves, term.args)) if term.op == "mul" else term.op == "sqrt" or bool(leaves(term))


def _of_leaves(context: Context, goal: Term) -> Iterator[Fact | None]:
    found = [leaf for leaf in unique(leaves(goal)) if leaf.op in ("sum", "integral")]
    if goal.op == "eq" or not any(term.op in ("sqrt", "pow", "mul") and _curved(term) for term in surface(goal)):
        found = [leaf for leaf in found if leaf.op != "sum"]
    tried = set()
    for leaf in found:
        x = context.fresh(leaf.args[-1].domain)  # type: ignore[attr-defined]
        roots = [root for other in found if domain(other) == domain(leaf) for root in _roots(context, other.args[-1])]
        one = over(leaf.args[-1], lambda _: ONE)
        splits = [*combinations(roots, 2), *((root, one) for root in roots if len(roots) == 1)]
        if (body := leaf.args[-1](x)).op == "mul" and all(x in arg.free for arg in body.args):
            splits.append((abstract(x, body.args[0]), abstract(x, body.args[1])))
        for f, g in splits:
            if (key := (domain(leaf), normal(f), normal(g))) not in tried:
                tried.add(key)
                yield context.apply(f"{leaf.op}_cauchy_schwarz", *leaf.args[:-1], f, g)
