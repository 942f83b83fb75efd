"""Logs of finite sums, and finite products."""

from __future__ import annotations

from derive.prover.engine.algebra import expand, tidy, times, total
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.library import instance
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import domain, leaves, likely_sign, plain, slope, surface
from derive.prover.procedures.comparison.linear import parts_of
from derive.terms.build import ONE, between, sum_
from derive.terms.functions import exp, log
from derive.terms.sorts import INT
from derive.terms.term import Op, Term, abstract, lam

from .means import from_inside
from .rewriting import committed, is_discrete, strategy, termwise, through


@move("terms", "log", priority=1)
@strategy
def logarithm(context: Context, goal: Term) -> Batches:
    """Bound the log of a sum from above: by its tangent at 1, or by taking exponentials."""
    if goal.op == "eq" or not any(part.op == "log" and context.open_leaves(part) for part in surface(goal)):
        return
    parts, inner = parts_of(context, goal), committed(context)
    for part in parts:
        if part.core.op != "log" or likely_sign(part.coefficient) < 0 or not is_discrete(part.core):
            continue
        inside, rest = part.core.args[0], tidy(-total(p.term for p in parts if p is not part) / part.coefficient)
        if not (positive := context.prove(inside > 0)):
            continue
        others = [p.core for p in expand(rest, leaves) if p.core.op == "log" and p.coefficient == ONE]
        rest = tidy(rest - total(others[:1]))
        if all(leaf.op == "maxof" for leaf in leaves(rest)):
            bound, laws = exp(rest), [instance("log_exp", rest)]
            for other in (term.args[0] for term in others[:1]):
                laws += filter(None, [context.apply("log_mul", bound, other), context.side(other > 0)])
                bound = bound * other
            if below := inner.prove(Op(goal.op, (inside, bound))):
                yield [positive, below, *laws, instance("log_order", inside, bound)]
        else:
            yield from through(inner, goal, part.core, inside - 1, positive)


def _below_exponential(context: Context, leaf: Term, term: Term) -> Batches:
    """Compare a product with the exponential of a sum, factor by factor."""
    parts = expand(term.args[0], leaves) if term.op == "exp" else []
    if parts and all(part.core.op == "sum" and domain(part.core)[1:] == domain(leaf)[1:] for part in parts):
        exponents = lam("i", INT, lambda i: total(times(part.coefficient, part.core.args[2](i)) for part in parts))
        j = (scope := context.index(*leaf.args[:2])).x
        if each := scope.prove_pointwise(between(0, leaf.args[2](j), exp(exponents(j)))):
            below = context.add(each).apply("prod_monotone", *leaf.args, lambda i: exp(exponents(i)))
            yield [context.credit("monotonicity", below), instance("exp_sum", *leaf.args[:2], exponents)]


@move("jensen", "prod", priority=2)
@strategy
def products(context: Context, goal: Term) -> Batches:
    """The log of a product is a sum, which brings in the inequality of the means."""
    i = context.fresh(INT)
    for leaf in context.open_leaves(goal) if is_discrete(goal) else ():
        for term in surface(goal) if leaf.op == "prod" and goal.op != "eq" else ():
            yield from _below_exponential(committed(context), leaf, term) if 1 in slope(goal, leaf) else ()
        if leaf.op != "prod" or not (fact := context.for_signs().apply("log_of_product", *leaf.args)):
            continue
        factor = plain(leaf.args[2](i))
        logs = sum_(*leaf.args[:2], abstract(i, log(factor)))
        yield [context.credit("terms", fact)]
        if factor.op == "pow":
            body = abstract(i, factor.args[1] * log(factor.args[0]))
            yield [termwise(context.for_signs(), logs, body)]
            logs = sum_(*leaf.args[:2], body)
        yield [context.credit("jensen", fact) for fact, _ in from_inside(context, logs, 1)]
