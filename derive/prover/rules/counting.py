"""If something holds at some index, a sum of non-negative terms is at least its term there."""

from __future__ import annotations

from derive.kernel import assume, specialize
from derive.terms.definitions import space_of
from derive.terms.sorts import INT
from derive.terms.term import Term

from ..engine.context import Batches, Context
from ..engine.rules import move
from ..engine.syntax import surface


@move("terms", "sum exists")
def some_term(context: Context, goal: Term) -> Batches:
    sums = [leaf for leaf in context.open_leaves(goal) if leaf.op == "sum"]
    for claim in surface(goal) if sums else ():
        if claim.op == "exists" and space_of(claim.args[0]) == INT:
            above = list(filter(None, (context.apply("sum_above_terms", *leaf.args) for leaf in sums)))
            supposed = context.supposing(claim)
            witness = supposed.context.obtaining(assume(claim))
            there = witness.context.add(*(specialize(fact, witness.x) for fact in above))
            if above and (fact := there.arithmetic_only().prove(goal)):
                yield [context.credit("terms", supposed.close(witness.close(fact)))]
