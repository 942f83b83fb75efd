"""The Cauchy-Schwarz inequality for finite sums, with whatever weights the goal and the givens suggest."""

from __future__ import annotations

from itertools import combinations

from derive.kernel import normal, same
from derive.prover.engine.algebra import tidy
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.library import instance
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import domain, leaves, plain, unique
from derive.prover.tactics.arithmetic import unknowns
from derive.terms.build import ONE, mul
from derive.terms.definitions import norm
from derive.terms.sorts import INT
from derive.terms.term import Term, abstract

from .rewriting import is_discrete, squared


@move("cauchy_schwarz", "sum")
def weighted_cauchy_schwarz(context: Context, goal: Term) -> Batches:
    """(Σz)² <= Σx Σy wherever z² = xy term by term."""
    sums = unique(leaf for leaf in context.open_leaves(goal) if leaf.op == "sum")
    if goal.op == "eq" or not sums or not is_discrete(goal):
        return
    # A sum of squares may show only once the terms are multiplied out.
    expanded = sorted((atom for atom in unknowns(goal) if atom.op == "sum"), key=lambda atom: atom.rank)
    sums = unique([*sums, *expanded]) if len(sums) == 1 else sums
    i = context.fresh(INT)
    nearby = [leaf for fact in context.facts for leaf in leaves(fact.prop) if leaf.op == "sum"]
    for first in {domain(leaf): leaf for leaf in sums}.values():
        alike = [leaf for leaf in unique([*sums, *nearby]) if domain(leaf) == domain(first)][:5]
        own = {normal(leaf.args[2](i)) for leaf in sums}
        terms = [*(plain(leaf.args[2](i)) for leaf in alike), ONE]
        for z in terms:
            # For an inner product the inequality holds term by term too.
            square = tidy(mul(*(norm(z.args[0], v) ** 2 for v in z.args[1:])) if z.op == "dot" else squared(z))
            for x, y in combinations([term for term in terms if term is not z], 2):
                if own & {normal(x), normal(y), normal(z)} and same(tidy(x * y), square):
                    functions = (abstract(i, term) for term in (x, y, z))
                    j = (scope := context.index(*first.args[:2])).x
                    each = scope.close(instance("dot_square_bound", *abstract(i, z)(j).args)) if z.op == "dot" else None
                    fact = context.add(each).for_signs().apply("sum_geometric_means", *first.args[:2], *functions)
                    yield [context.credit("cauchy_schwarz", fact)]
