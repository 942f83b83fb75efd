"""Bounds on the probability of a comparison: by the first two moments, by Chernoff's method, or as a union.

An event that should be likely is bounded through its complement. A comparison a <= b is read as b - a >= 0, and
each method bounds the chance that one random term is non-negative.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from derive.kernel import Fact, same
from derive.prover.engine.algebra import expand, small_power, tidy, total
from derive.prover.engine.context import Batches, Context, Move
from derive.prover.engine.equality import follows, transport
from derive.prover.engine.library import available
from derive.prover.engine.roots import without_squared_roots
from derive.prover.engine.syntax import leaves, likely_sign, mentions, plain, polarities, surface
from derive.prover.procedures.factoring import each_index, opposite
from derive.prover.procedures.variables import index_for, outcome
from derive.terms.build import ZERO, disj, eq, integral, max_
from derive.terms.functions import exp
from derive.terms.term import Term, Var, abstract, subterms

from ..hoeffding import sample_tail
from .evaluation import put, summed, value_of
from .means import instead
from .subgaussian import envelope, rates

# A method takes a measure, an outcome and a comparison, and proves `probability <= bound`.
Method = Callable[[Context, Term, Var, Term], Fact | None]


def _rare(context: Context, goal: Term, *, any_law: bool = False) -> Iterator[tuple[Term, Var, Term, Fact | None]]:
    """Each probability of the goal, with an outcome, the event that should be rare, and the complement rule if used."""
    for leaf, sign in polarities(goal):
        if leaf.op == "prob" and sign and (any_law or isinstance(leaf.args[0], Var)) and context.open_leaves(leaf):
            x = outcome(context, leaf.args[0])
            event = leaf.args[1](x)
            if sign < 0:
                yield leaf, x, event, None
            elif turned := context.apply("event_complement", *leaf.args, abstract(x, opposite(event))):
                yield leaf, x, opposite(event), turned


def _cases(event: Term, x: Var) -> tuple[Term, Term] | None:
    """Two events whose union is this one."""
    if event.op == "or":
        return event.args[0], disj(*event.args[1:])
    if event.op in ("le", "lt"):
        for part in expand(event.args[1] - event.args[0], mentions([x])):
            if part.core.op in ("abs", "max") and likely_sign(part.coefficient) > 0:
                inner = part.core.args[0]
                other = -inner if part.core.op == "abs" else max_(*part.core.args[1:])
                return put(event, part.core, inner), put(event, part.core, other)
    return None


def by_cases(method: Method) -> Method:
    def bound(context: Context, mu: Term, x: Var, event: Term) -> Fact | None:
        if not (cases := _cases(event, x)):
            return method(context, mu, x, event) if event.op in ("le", "lt") else None
        first = bound(context, mu, x, cases[0])
        second = first and bound(context, mu, x, cases[1])
        union = second and context.apply("event_union", mu, *(abstract(x, part) for part in (event, *cases)))
        if not (first and second and union):
            return None
        one, other = first.prop.args[1], second.prop.args[1]
        return follows(union.prop.args[0] <= (2 * one if same(one, other) else one + other), first, second, union)

    return bound


def bounding(context: Context, goal: Term, rule: str, method: Method, *, any_law: bool = False) -> Batches:
    inner = context.without(*MOVES)
    for leaf, x, event, turned in _rare(context, goal, any_law=any_law):
        if fact := context.credit(rule, method(context, leaf.args[0], x, event)):
            bound = follows(1 - fact.prop.args[1] <= leaf, fact, turned) if turned else fact
            yield [bound]
            if not leaves(simpler := put(goal, leaf, bound.prop.args[not turned])):
                yield from _logarithmic(inner, simpler)
            yield instead(inner, goal, leaf, bound)


def _logarithmic(context: Context, goal: Term) -> Batches:
    """Show K exp(e) <= delta as e <= -log(K / delta): sample sizes are given in that form."""
    parts = expand(goal.args[0] - goal.args[1], lambda term: any(part.op == "exp" for part in surface(term)))
    if (
        len(parts) == 2
        and (found := [part for part in parts if part.factors])
        and len(found) == 1
        and found[0].core.op == "exp"
    ):
        scale, exponent = found[0].coefficient, found[0].core.args[0]
        level = tidy(-total(part.term for part in parts if not part.factors))
        yield [context.apply("chernoff_level", scale, exponent, level)]


def _gap(event: Term, x: Var) -> Term:
    return abstract(x, event.args[1] - event.args[0])


def _subgaussian(context: Context, mu: Term, x: Var, event: Term) -> Fact | None:
    found = envelope(context, mu, x, _gap(event, x)(x))
    arguments = (mu, abstract(x, event), _gap(event, x), found.centre, found.spread) if found else ()
    fact = found and context.add(found.fact).apply("subgaussian_tail", *arguments)
    if not fact:
        return None
    exponent = fact.prop.args[1].args[0]
    equal = context.arithmetic_only().side(eq(exponent, tidy(exponent)))
    return transport(equal, lambda z: fact.prop.args[0] <= exp(z), fact) if equal else fact


def evaluated(context: Context, bound: Fact) -> Fact:
    """With the sums of constants on its right worked out, and the exponent tidied."""
    chance, cap = bound.prop.args
    if equal := summed(context, cap)[1]:
        bound = transport(equal, lambda z: chance <= z, bound)
    cap = plain(bound.prop.args[1])
    power = next((part.args[0] for part in surface(cap) if part.op == "exp"), None)
    if power is not None and (equal := context.arithmetic_only().side(eq(power, tidy(without_squared_roots(power))))):
        return transport(equal, lambda z: chance <= put(cap, power, z), bound)
    return bound


def _of_sample(context: Context, mu: Term, x: Var, event: Term) -> Fact | None:
    bound = sample_tail(context, mu, x, event) if mu.op == "product" else None
    smaller = bound and context.apply("event_inclusion", mu, abstract(x, event), bound.prop.args[0].args[1])
    return smaller and bound and evaluated(context, follows(smaller.prop.args[0] <= bound.prop.args[1], smaller, bound))


def hoeffding_sample(context: Context, goal: Term) -> Batches:
    """For a level that is a root or a quotient, whose square has to be worked out."""
    chances = [leaf for leaf in leaves(goal) if leaf.op == "prob" and leaf.args[0].op == "product"]
    if any(part.op == "sqrt" for leaf in chances for part in subterms(leaf)) and available("event_inclusion"):
        yield from bounding(context, goal, "hoeffding", by_cases(_of_sample), any_law=True)


def has_exponential(goal: Term) -> bool:
    return any(part.op in ("exp", "log", "pow") and not small_power(part) for part in subterms(goal))


def hoeffding_tail(context: Context, goal: Term) -> Batches:
    if has_exponential(goal) or any(map(has_exponential, context.hyps)):
        yield from bounding(context, goal, "hoeffding", by_cases(_subgaussian))


def chernoff(context: Context, goal: Term) -> Batches:
    for rate in rates(context, goal) if any(leaf.op == "prob" for leaf in leaves(goal)) else ():

        def method(context: Context, mu: Term, x: Var, event: Term, rate: Term = rate) -> Fact | None:
            return context.apply("chernoff_bound", mu, abstract(x, event), _gap(event, x), rate)

        yield from bounding(context, goal, "chernoff", by_cases(method))


def by_chebyshev(context: Context, mu: Term, x: Var, event: Term) -> Fact | None:
    if event.op not in ("le", "lt") or x in (level := event.args[0]).free or same(level, ZERO):
        return None
    size = event.args[1].args[0] if event.args[1].op == "abs" else event.args[1]
    if event.args[1].op != "abs" and (mean := integral(mu, abstract(x, size))) in leaves(level):
        size, level = size - mean, tidy(level - mean)
    return context.apply("chebyshev", mu, abstract(x, event), abstract(x, size), level)


def chebyshev(context: Context, goal: Term) -> Batches:
    quadratic = any(part.op == "abs" or small_power(part) for part in subterms(goal))
    if quadratic and not has_exponential(goal):
        yield from bounding(context, goal, "chebyshev", by_chebyshev)


def _cantelli(context: Context, mu: Term, x: Var, event: Term) -> Fact | None:
    if event.op not in ("le", "lt") or _cases(event, x):
        return None
    mean, equal = value_of(context, integral(mu, _gap(event, x)))
    below = context.side(mean < 0)
    return below and context.add(equal, below).apply("cantelli", mu, abstract(x, event), _gap(event, x))


def cantelli(context: Context, goal: Term) -> Batches:
    divides_by_sum = any(part.op == "div" and part.args[1].op in ("add", "sub") for part in surface(goal))
    if not has_exponential(goal) and (divides_by_sum or not all(side.free for side in goal.args)):
        yield from bounding(context, goal, "cantelli", _cantelli)


def second_moment(context: Context, goal: Term) -> Batches:
    """A variable is often above a fraction of its mean, unless its second moment is large."""
    for leaf, sign in polarities(goal):
        if leaf.op == "prob" and sign > 0 and isinstance(mu := leaf.args[0], Var) and len(leaves(goal)) > 1:
            event = leaf.args[1](x := outcome(context, mu))
            if event.op in ("le", "lt") and x not in event.args[0].free:
                fact = context.apply("paley_zygmund", *leaf.args, abstract(x, event.args[1]), event.args[0])
                yield [context.credit("second_moment", fact), fact and context.apply("prob_range", *leaf.args)]


def union(context: Context, goal: Term) -> Batches:
    """The union bound over n events: those that a maximum or a quantifier hides, or that the goal adds up."""
    for leaf, x, event, turned in _rare(context, goal, any_law=_has_family(goal)):
        for low, high, events in _covers(context, goal, x, event):
            if fact := context.credit(
                "union_bound", context.apply("union_bound", leaf.args[0], abstract(x, event), low, high, events)
            ):
                bound = follows(1 - fact.prop.args[1] <= leaf, fact, turned) if turned else fact
                yield [bound]
                yield instead(context, goal, leaf, bound)


def _has_family(goal: Term) -> bool:
    return any(part.op in ("exists", "forall", "maxof") for part in subterms(goal))


def _covers(context: Context, goal: Term, x: Var, event: Term) -> Iterator[tuple[Term, Term, Term]]:
    i = index_for(context, x)
    if every := each_index(opposite(event), x, i):
        yield every[0], every[1], abstract(i, abstract(x, opposite(every[2])))
    elif any(part.op in ("sum", "maxof") for part in surface(event)):
        for leaf in leaves(goal):
            if leaf.op == "sum" and (term := leaf.args[2](i)).op == "prob":
                yield leaf.args[0], leaf.args[1], abstract(i, term.args[1])


MOVES: tuple[Move, ...] = (hoeffding_sample, hoeffding_tail, chernoff, chebyshev, cantelli)
