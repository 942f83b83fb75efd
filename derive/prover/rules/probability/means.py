"""The move that puts a goal, and the hypotheses about means, in the normal form of `procedures.means`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.kernel import Fact, same
from derive.prover.engine.algebra import expand, tidy
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.equality import follows
from derive.prover.engine.library import available
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import RELATIONS, leaves, mentions, surface
from derive.prover.procedures.means.evaluation import Evaluation, coordinatewise, has_mean, means_in
from derive.prover.procedures.means.totals import chained
from derive.prover.procedures.variables import outcome, stated
from derive.prover.tactics.substituting import by_algebra
from derive.terms.build import eq
from derive.terms.sorts import PROP, is_number
from derive.terms.term import Op, Term, Var

from .gathering import gathered


def _at_each_outcome(context: Context, goal: Term) -> Batches:
    facts, simpler = gathered(context, goal)
    proof = None
    with context.search.allowance():
        proof = context.without(moments).prove(simpler) if facts else None
    yield [*facts, proof] if proof else []


def _is_given(fact: Fact) -> bool:
    return not any(ancestor.sources for ancestor in fact.ancestors())


def _uncluttered(context: Context) -> Context:
    """Without what other rules found about means that are not in normal form: it would only burden z3."""

    def compound(leaf: Term) -> bool:
        if leaf.op != "integral" or not isinstance(leaf.args[0], Var):
            return False
        x = outcome(context, leaf.args[0])
        return len(expand(leaf.args[1](x), mentions([x]), deep=True)) > 1

    def clutter(fact: Fact) -> bool:
        return fact.prop.op in RELATIONS and any(map(compound, leaves(fact.prop))) and not _is_given(fact)

    return replace(context, known={key: fact for key, fact in context.known.items() if not clutter(fact)})


def _cancelled(context: Context, fact: Fact | None) -> Fact | None:
    """Cancel n / n in the value of an equation."""
    if not fact or same(value := tidy(fact.prop.args[1]), fact.prop.args[1]):
        return fact
    return chained(fact, context.arithmetic_only().side(eq(fact.prop.args[1], value)))


@move("expectation", "integral", "prob", priority=3, group="algebra")
def moments(context: Context, goal: Term) -> Batches:
    if not any(map(has_mean, context.open_leaves(goal))) and not (has_mean(goal) and coordinatewise(goal) != goal):
        return
    if not available("independent_or_same"):
        return
    evaluation = Evaluation()
    sides = [_cancelled(context, evaluation.of(context, side)) for side in goal.args]
    simpler = Op(
        goal.op,
        [fact.prop.args[1] if fact else coordinatewise(side) for fact, side in zip(sides, goal.args, strict=True)],
    )
    facts = [*sides, *_comparisons(evaluation, context, simpler, given=True)]
    logarithms = [part.args[0] for part in surface(simpler) if part.op == "log" and part.args[0].op == "prod"]
    facts += [context.apply("log_of_product", *product.args) for product in logarithms]
    rule = "independence" if evaluation.independence else "expectation"
    facts = [context.credit(rule, fact) for fact in facts]
    inner, equations = _uncluttered(context).add(*facts[2:]), list(filter(None, facts[:2]))
    proof = by_algebra(inner, simpler) if simpler != goal else None
    if not proof and goal.op != "eq":
        if any(leaf.op == "prob" for leaf in leaves(goal)) or not equations:
            yield [*facts, *_comparisons(evaluation, context, simpler, given=False)]
        yield from _at_each_outcome(context, goal)
    if simpler != goal and (proof := proof or inner.prove(simpler)):
        yield [follows(goal, proof, *equations)]
    yield [*facts, *(fact for fact in evaluation.done.values() if fact and fact.hyps <= context.hyps)]


def _comparisons(evaluation: Evaluation, context: Context, goal: Term, *, given: bool) -> Iterator[Fact]:
    """The comparisons of means among the hypotheses, or among what was derived, in the same normal form."""

    def compares(prop: Term) -> bool:
        return (
            prop.op in ("le", "lt", "eq")
            and prop.args[0].sort != PROP
            and is_number(prop.args[0].sort)
            and bool(means_in(prop))
        )

    for fact in list(stated(context, compares, goal))[:10]:
        if _is_given(fact) if given else goal.op != "eq" and fact.prop.op != "eq" and not _is_given(fact):
            sides = [evaluation.of(context, side) for side in fact.prop.args]
            if any(sides):
                values = [new.prop.args[1] if new else old for new, old in zip(sides, fact.prop.args, strict=True)]
                yield follows(Op(fact.prop.op, values), fact, *filter(None, sides))
