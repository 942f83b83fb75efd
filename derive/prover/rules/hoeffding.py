"""Hoeffding's inequality, for any event that is linear in a sum over the coordinates of a sample."""

from __future__ import annotations

from derive.kernel import Fact, same
from derive.terms.build import between, integral, sum_
from derive.terms.definitions import space_of
from derive.terms.sorts import INT
from derive.terms.term import Term, Var, abstract, lam

from ..engine.algebra import expand, tidy, total
from ..engine.context import Batches, Context
from ..engine.syntax import constant_part, likely_sign, mentions, polarities, replace
from ..procedures.almost import almost
from ..procedures.finiteness.ranges import value_range
from .markov import rare_events


def hoeffding(context: Context, goal: Term) -> Batches:
    for leaf, sign in polarities(goal):
        if leaf.op == "prob" and (mu := leaf.args[0]).op == "product":
            sample = context.fixing(space_of(mu))
            assert isinstance(sample.x, Var)
            events = [case for event in rare_events(leaf, sign, sample.x) for case in _unsigned(event)]
            yield [context.credit("hoeffding", sample_tail(sample.context, mu, sample.x, event)) for event in events]


def _unsigned(event: Term) -> list[Term]:
    """t <= |x| is t <= x or t <= -x."""
    low, high = event.args
    return [low <= high.args[0], low <= -high.args[0]] if high.op == "abs" else [low <= high]


def sample_tail(context: Context, mu: Term, sample: Var, event: Term) -> Fact | None:
    n, laws = mu.args
    parts = expand(event.args[1] - event.args[0], mentions([sample]))
    random = [part for part in parts if part.factors]
    if len(random) != 1 or (summed := random[0].core).op != "sum" or not same(summed.args[1], n):
        return None
    # The event is: the sum over i of f(i, S_i) is at least `level`.
    sign = likely_sign(random[0].coefficient)
    level = -total(part.term for part in parts if not part.factors) / (sign * random[0].coefficient)
    index = context.fixing(INT, lambda i: between(1, i, n))
    i = index.x
    assert isinstance(i, Var)
    point = almost(index.context, laws(i), summed)
    assert isinstance(point.x, Var)
    value = replace(summed.args[2](i), sample(i), point.x)
    if sample in value.free or (ends := value_range(point.context, value, {i, point.x})) is None:
        return None
    low, high = ends if sign > 0 else (-ends[1], -ends[0])
    f = abstract(i, abstract(point.x, value if sign > 0 else -value))
    mean = lam("i", INT, lambda i: integral(laws(i), f(i)))
    each = constant_part(mean)
    excess = tidy(level - (sum_(1, n, mean) if each is None else n * each))
    return context.apply("hoeffding", n, laws, f, low, high, excess)
