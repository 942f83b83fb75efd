"""The regret of gradient descent, for a goal that does not name the potential."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import Fact, same
from derive.prover.engine.algebra import expand, tidy
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.instantiation import patterns
from derive.prover.engine.library import available
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import leaves, mentions, plain, polarities, swap
from derive.prover.procedures.finiteness.ranges import value_range
from derive.terms.build import ONE, between
from derive.terms.sorts import INT, VECTOR
from derive.terms.term import Term, abstract, spine, subterms

from .rewriting import committed


def _descents(context: Context) -> Iterator[tuple[Term, Term, Term]]:
    """w, g and c, for each given w_{t+1} = w_t - c g_t in vectors."""
    for pattern in (pattern for fact in context.facts for pattern in patterns(fact)):
        if (claim := pattern.conclusion).op == "eq" and [v.sort for v in pattern.variables] == [INT, INT]:
            (t, k), w = pattern.variables, spine(claim.args[0])[0]
            if len(spine(claim.args[0])[1]) == 2 and claim.args[0] == w(t + 1, k):
                parts = expand(w(t, k) - claim.args[1], mentions([t, k]))
                if len(parts) == 1 and parts[0].factors and parts[0].coefficient != -ONE:
                    yield w, abstract(t, abstract(k, parts[0].core)), tidy(parts[0].coefficient)


@move("telescoping", "sum", priority=6)
def regret(context: Context, goal: Term) -> Batches:
    """For a sum in w_t and one other point u, whose terms are at most <g_t, w_t - u>."""
    sums = [leaf for leaf, sign in polarities(goal) if leaf.op == "sum" and sign < 0]
    for w, g, rate in _descents(context) if sums and available("gradient_regret") else ():
        props = [goal, *sorted(context.hyps, key=lambda prop: prop.rank)]
        size = next((part.args[0] for prop in props for part in subterms(prop) if part.op in ("dot", "norm")), None)
        for leaf in sums:
            points = [v for v in leaf.free if v.sort == VECTOR]
            if size is not None and len(points) == 1 and w in leaf.free:
                fact = context.apply("gradient_regret", size, *leaf.args[:2], w, g, points[0], rate)
                yield from _by_regret(committed(context).without(regret), goal, leaf, fact) if fact else ()


def _by_regret(context: Context, goal: Term, leaf: Term, fact: Fact) -> Batches:
    linear, bound = map(plain, fact.prop.args)
    below = None if same(leaf, linear) else context.side(leaf <= linear)
    if below or same(leaf, linear):
        facts, simpler = [context.credit("telescoping", fact), below], swap(goal, leaf, bound)
        if capped := _capped(context, leaves(bound)[0]):
            yield [*facts, capped, context.prove(swap(simpler, *capped.prop.args))]
        yield [*facts, context.prove(simpler)]


def _capped(context: Context, squares: Term) -> Fact | None:
    """The sum of the squared lengths is at most that many times the square of a stated bound."""
    low, high, body = squares.args
    scope = context.fixing(INT, lambda t: between(low, t, high))
    ends = value_range(scope.context, body(scope.x).args[0], {scope.x})
    return ends and context.side(squares <= tidy(high - low + 1) * ends[1] ** 2)
