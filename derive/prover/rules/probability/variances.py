"""What two moments always satisfy: a variance is non-negative, it bounds covariances, and a range bounds it."""

from __future__ import annotations

from itertools import combinations_with_replacement

from derive.terms.term import Term, Var, abstract

from ...algebra import expand
from ...almost import almost
from ...context import Context
from ...linear import Batches
from ...syntax import mentions, surface, unique
from ...variables import outcome
from ..hoeffding import value_range


def variances(context: Context, goal: Term) -> Batches:
    squared: list[tuple[Term, Term]] = []
    for leaf in context.open_leaves(goal) if goal.op != "eq" else ():
        if leaf.op == "integral" and isinstance(mu := leaf.args[0], Var):
            x = outcome(context, mu)
            parts = expand(leaf.args[1](x), mentions([x]), deep=True)
            if len(parts) == 1 and len(unique(parts[0].factors)) == 1 and len(parts[0].factors) == 2:
                squared.append((mu, abstract(x, parts[0].factors[0])))
    squared = list(dict.fromkeys(squared))[:3]
    for mu, f in squared:
        point = almost(context, mu, f)
        assert isinstance(point.x, Var)
        if ends := value_range(point.context, f(point.x), {point.x}):
            yield [context.credit("variance", context.apply("bhatia_davis", mu, f, *ends))]
    pairs = [(mu, f, g) for (mu, f), (other, g) in combinations_with_replacement(squared, 2) if mu == other]
    yield [context.credit("variance", context.apply("covariance_bound", *pair)) for pair in pairs]
    if any(part.op == "sqrt" for part in surface(goal)):
        yield [
            context.credit("variance", context.apply("covariance_roots", *pair)) for pair in pairs if pair[1] != pair[2]
        ]
