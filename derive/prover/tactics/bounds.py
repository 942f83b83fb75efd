"""A tagged lemma as a move of a rule: match its triggers in the goal, prove its conditions, and offer its conclusion.

Matching sees through linearity. The trigger E exp f also matches E[1 + 2 exp f], and exp E f matches exp(2 E f + 1).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from derive.kernel import Fact, normal, same, separate
from derive.terms.build import FALSE, eq, integral
from derive.terms.definitions import space_of
from derive.terms.sorts import PROP, is_number
from derive.terms.term import Term, abstract, fresh, rebuild

from ..engine.algebra import expand, total
from ..engine.context import Batches, Context
from ..engine.index import Index
from ..engine.library import available, conditions_of, instance
from ..engine.matching import literally, unknowns
from ..engine.rules import Declared
from ..engine.syntax import RELATIONS, heads, leaves, likely_sign, mentions, remembered, slope, surface
from ..engine.uses import Application, Use, application, tagged
from .statement import Statement
from .substituting import instead
from .tails import is_tail, tail_bounds

_MOST_INSTANCES = 8


@dataclass(frozen=True, slots=True)
class _Subject:
    """A term that a trigger may match."""

    term: Term
    written: Term  # the part of the goal that it stands for
    sign: int = 1  # -1 if that shrinks as the term grows
    link: Term | None = None  # the equation, by linearity, that the change rests on


@cache
def lemma_moves(rule: str) -> list[Declared]:
    """One move for the lemmas of each priority."""
    uses = [use for kind in ("bound", "rewrite", "congruence") for use in tagged(kind, rule=rule)]
    moves = []
    for priority in dict.fromkeys(use.priority for use in uses):
        filed = [(use, frozenset(use.heads)) for use in uses if use.priority == priority]
        moves.append(Declared(LemmaMove(Index(filed)), rule, priority, tuple(needed for _, needed in filed)))
    return moves


@dataclass(frozen=True, slots=True, eq=False)
class LemmaMove:
    uses: Index[Use]

    def __call__(self, context: Context, goal: Term) -> Batches:
        """The matches are taken from left to right, and outer terms first."""
        uses = (use for use in self.uses.lookup(heads(goal)) if goal.op != "eq" or use.kind == "rewrite")
        found = [
            (use, lemma, subject)
            for use in uses
            if available(use.name)
            for lemma, subject in islice(_matches(use, context, goal), _MOST_INSTANCES)
        ]
        tried = set()
        for use, lemma, subject in sorted(found, key=lambda each: surface(goal).index(each[2].written)):
            if lemma in tried:
                continue
            tried.add(lemma)
            statement = Statement(instance(*lemma), conditions_of(use.name))
            if is_tail(statement.conclusion):
                yield from tail_bounds(statement, context, goal, use.rule)
                continue
            for parts in _conclusions(use, statement, context):
                telling = [part for part in parts if part.prop.op in ("le", "eq")] or parts
                yield [context.credit(use.rule, part) if part in telling else part for part in parts]
                if subject.link is not None:
                    yield [context.side(subject.link)]
                if use.substitute:
                    yield instead(context.without(self), goal, subject.term, _about(subject.term, parts))


def _conclusions(use: Use, statement: Statement, context: Context) -> Iterator[list[Fact]]:
    """The parts of the conclusion. A constant that no trigger settles is sought in the givens, as for a theorem."""
    if any(normal(premise) == FALSE for premise in statement.premises):
        return
    is_open = unknowns(statement.fact.prop)
    for whole in statement.completions(context.arithmetic_only(), statement.blank()) if is_open else [statement]:
        # A congruence descends into the parts, so any rule may be needed there.
        if fact := whole.discharged(context.prove if use.kind == "congruence" else context.side):
            yield list(separate(fact)) if fact.prop.op == "and" else [fact]


def _about(term: Term, facts: list[Fact]) -> Fact | None:
    """The first comparison of which the term is one side."""
    comparisons = (fact for fact in facts if fact.prop.op in RELATIONS and is_number(fact.prop.args[0].sort))
    return next((fact for fact in comparisons if any(same(side, term) for side in fact.prop.args)), None)


def _matches(use: Use, context: Context, goal: Term) -> Iterator[tuple[Application, _Subject]]:
    """Each way to match all the triggers at separate parts of the goal, with the part that the first one matched."""
    choices: list[tuple[_Subject, ...]] = [()]
    for trigger, sign in zip(use.triggers, use.signs, strict=True):
        if trigger.sort == PROP:
            subjects = [_Subject(fact.prop, fact.prop) for fact in context.stating(trigger.op)]
        else:
            subjects = [each for each in _subjects(goal) if each.term.op == trigger.op]
        subjects = [s for s in subjects if literally(trigger, s.term) and _is_wanted(use, context, goal, s, sign)]
        choices = [
            (*chosen, subject)
            for chosen in choices
            for subject in subjects
            if not any(subject.written in surface(other.written) for other in chosen)
        ]
    found = ((application(use, tuple(each.term for each in chosen)), chosen[0]) for chosen in choices)
    return ((lemma, first) for lemma, first in found if lemma)


def _is_wanted(use: Use, context: Context, goal: Term, subject: _Subject, sign: int) -> bool:
    if not use.substitute and use.kind != "congruence":
        return not sign or sign * subject.sign in slope(goal, subject.written)
    # These start a search of their own, which is worth it only if the direction is sure.
    is_frozen = leaves(subject.written) and not context.open_leaves(subject.written)
    return subject.term is subject.written and not is_frozen and (not sign or slope(goal, subject.written) == {sign})


@remembered
def _subjects(goal: Term) -> tuple[_Subject, ...]:
    return tuple(each for term in surface(goal) if term.args for each in (_Subject(term, term), *_variants(term)))


def _variants(term: Term) -> Iterator[_Subject]:
    if term.op in ("integral", "sum"):
        x = fresh("x'", space_of(term.args[-1]), term.free)
        parts = [part for part in expand(term.args[-1](x), mentions([x])) if part.factors]
        if len(parts) == 1 and (core := rebuild(term, [*term.args[:-1], abstract(x, parts[0].core)])) != term:
            yield _Subject(core, term, likely_sign(parts[0].coefficient))
    elif is_number(term.sort) and term.op not in ("add", "sub", "neg", "mul"):
        for k, argument in enumerate(term.args):
            if is_number(argument.sort) and argument.op != "integral" and (mean := _as_mean(argument)) is not None:
                yield _Subject(
                    rebuild(term, [*term.args[:k], mean, *term.args[k + 1 :]]), term, link=eq(mean, argument)
                )


def _as_mean(term: Term) -> Term | None:
    """An affine function of means under one law, as the mean of that function."""
    parts = expand(term, leaves)
    means = [part for part in parts if part.core.op == "integral"]
    if not means or not all(same(part.core.args[0], means[0].core.args[0]) for part in means):
        return None
    x = fresh("x'", space_of(mu := means[0].core.args[0]), term.free)
    values = (part.coefficient * part.core.args[1](x) if part in means else part.term for part in parts)
    return integral(mu, abstract(x, total(values)))
