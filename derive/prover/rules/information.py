"""The change of measure (Donsker and Varadhan): E_Q f <= KL(Q || P) + log E_P exp f."""

from __future__ import annotations

from derive.kernel import same
from derive.terms.definitions import space_of
from derive.terms.term import Term, abstract

from ..engine.context import Batches, Context
from ..engine.rules import move
from ..engine.syntax import leaves, surface, unique
from ..procedures.comparison.relating import bounded_leaves


@move("change_of_measure")
def change_of_measure(context: Context, goal: Term) -> Batches:
    if not (found := divergences(context, goal)):
        return
    means = unique([*leaves(goal), *(leaf for leaf, _ in bounded_leaves(context, goal))])
    for q, p in (divergence.args for divergence in found):
        x = context.fresh(space_of(p))
        for mean in [leaf for leaf in means if leaf.op == "integral" and same(leaf.args[0], p)][:3]:
            body = mean.args[1](x)
            if body.op == "exp":
                fact = context.apply("change_of_measure", q, p, abstract(x, body.args[0]))
            else:
                fact = context.apply("change_of_measure_log", q, p, mean.args[1])
            yield [context.credit("change_of_measure", fact)]


def divergences(context: Context, goal: Term) -> list[Term]:
    """Those of the goal, or else those that a hypothesis bounds."""
    found = [term for term in surface(goal) if term.op == "kl"]
    if not found and context.stating("abs_continuous"):
        found = [fact.prop.args[0] for fact in context.facts if fact.prop.op == "le" and fact.prop.args[0].op == "kl"]
    return unique(found)
