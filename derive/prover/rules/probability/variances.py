"""What two moments always satisfy: a variance is non-negative, it bounds covariances, and a range bounds it."""

from __future__ import annotations

from itertools import combinations_with_replacement

from derive.kernel import same
from derive.prover.engine.algebra import expand, small_power
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import mentions, surface, unique
from derive.prover.procedures.almost import almost
from derive.prover.procedures.finiteness.ranges import value_range
from derive.prover.procedures.variables import outcome
from derive.terms.build import integral
from derive.terms.term import Term, Var, abstract


@move("expectation", "integral", priority=6)
def centred(context: Context, goal: Term) -> Batches:
    """The variance of a sum from the sum's own moments, which may be finite when those of its terms are not."""
    means = [leaf for leaf in context.open_leaves(goal) if leaf.op == "integral"]
    for mu, body in (leaf.args for leaf in means):
        product = body(x := outcome(context, mu))
        sides = [product.args[0]] * 2 if small_power(product) == 2 else product.args if product.op == "mul" else ()
        if not sides or any(side.op != "sub" or side.args[1].op != "integral" for side in sides):
            continue
        f, g = (side.args[0] for side in sides)
        is_sum = any(sum(bool(part.factors) for part in expand(each, mentions([x]))) > 1 for each in (f, g))
        if is_sum and any(same(leaf, integral(mu, abstract(x, f * g))) for leaf in means):
            yield [context.credit("expectation", context.apply("moment_centred", mu, abstract(x, f), abstract(x, g)))]


@move("variance", "integral", group="algebra")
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
        if ends := value_range(point.context, f(point.x), {point.x}):
            yield [context.credit("variance", context.apply("bhatia_davis", mu, f, *ends))]
    pairs = [(mu, f, g) for (mu, f), (other, g) in combinations_with_replacement(squared, 2) if mu == other]
    yield [context.credit("variance", context.apply("covariance_bound", *pair)) for pair in pairs]
    if any(part.op == "sqrt" for part in surface(goal)):
        yield [
            context.credit("variance", context.apply("covariance_roots", *pair)) for pair in pairs if pair[1] != pair[2]
        ]
