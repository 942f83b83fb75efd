"""What is asked of a model, and the rigorous check that a model answers it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from flint import ctx

from derive.terms.build import TRUE, conjuncts
from derive.terms.definitions import space_of
from derive.terms.domain import Obligation, defined, obligations
from derive.terms.sorts import INT, PROP, SortError
from derive.terms.term import Named, Term, Var, variable_for

from .definitions import Recurrence, recurrences, written_out
from .evaluate import boxes, quadrature, series
from .evaluate.exact import Evaluation
from .evaluate.ties import simplified
from .graphs import nodes as n
from .graphs.algebra import walk
from .graphs.nodes import Node
from .models.cells import Cell, Model, Shape
from .models.conditioning import grow_filtrations
from .models.outcomes import UNPLANNED, Plan, plan_for
from .models.unroll import Unroller

_EVALUATORS = (boxes, quadrature, series)  # importing them enters their binders
_PRECISIONS = (96, 640, 6000)
Values = Mapping[Cell, Node]


@dataclass(frozen=True, slots=True)
class Question:
    """A model is wanted in which all that is `required` holds, and at least one of the `claims` fails."""

    goal: Term
    stated: tuple[Term, ...]
    required: tuple[Term, ...]
    claims: tuple[Term, ...]
    owed: tuple[Obligation, ...]  # what the claims are, if they are conditions for the goal to be defined
    plan: Plan | None
    recurrences: tuple[Recurrence, ...] = ()  # among what is required

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*self.claims, *self.required)


def is_finiteness(prop: Term) -> bool:
    while prop.op in ("forall", "implies", "ae"):
        prop = prop.args[-1] if prop.op == "implies" else prop.args[-1].args[0]
    return prop.op in ("integrable", "bounded_above", "finite_kl")


def _question(
    goal: Term,
    givens: Sequence[Term],
    claims: Sequence[Term],
    owed: Sequence[Obligation] = (),
    also: Sequence[Term] = (),
) -> Question:
    # To take a quantity as finite is not to take the terms inside it as defined.
    earnest = [given for given in givens if not (owed and is_finiteness(given))]
    defining = recurrences(givens)
    implied = {item.condition for each in defining for item in obligations(each.given)}  # by its `is_defined`
    givens = [given for given in givens if given not in implied]
    earnest = [given for given in earnest if given not in implied and all(given != each.given for each in defining)]
    conditions = [item.condition for given in earnest for item in obligations(given)]
    required = dict.fromkeys(part for prop in (*givens, *conditions, *also) for part in conjuncts(prop))
    return Question(goal, tuple(givens), tuple(required), tuple(claims), tuple(owed), plan_for(givens), defining)


def _opened(givens: Sequence[Term], *others: Term) -> tuple[list[Term], set[Var]]:
    """The givens, with a free variable for each `exists` at the top; and all the variables in use."""
    for prop in (*givens, *others):
        if prop.sort != PROP:
            raise SortError(f"a term of sort {prop.sort} is not a proposition")
    taken = {x for prop in (*givens, *others) for x in prop.free}
    opened, waiting = [], list(reversed(givens))
    while waiting:
        prop = waiting.pop()
        if prop.op == "exists" and space_of(prop.args[0]) == INT:
            taken.add(x := variable_for(prop.args[0], taken))
            waiting += [prop.args[0](x)]
        else:
            opened.append(prop)
    return opened, taken


def for_falsity(goal: Term, givens: Sequence[Term]) -> Question:
    """Universal variables of the goal become free, and its premises givens, so that the witness shows them."""
    givens, goal = written_out(givens, goal)
    owed = [item.condition for item in obligations(goal)]
    opened, taken = _opened(givens, goal)
    while isinstance(goal, Named) or goal.op in ("forall", "implies"):
        if goal.op == "forall":
            taken.add(x := variable_for(goal.args[0], taken))
            goal = goal.args[0](x)
        elif isinstance(goal, Named):
            goal = goal.value
        else:
            opened, goal = [*opened, goal.args[0]], goal.args[1]
    return _question(goal, opened, conjuncts(goal), also=owed)


def for_undefinedness(goal: Term, givens: Sequence[Term]) -> Question:
    opened, _ = _opened(givens, goal)
    known = {part for given in opened for part in conjuncts(given)}
    owed = [item for item in obligations(goal) if item.condition not in known]
    return _question(goal, opened, [item.condition for item in owed], owed)


def for_consistency(givens: Sequence[Term]) -> Question:
    return _question(TRUE, _opened(written_out(givens, TRUE)[0])[0], [~TRUE])


def for_emptiness(existence: Term) -> Question:
    return _question(existence, (), [existence])


class Instance:
    """A question in one shape: over leaves, or over the given values."""

    def __init__(self, question: Question, shape: Shape, values: Values | None = None) -> None:
        self.question, self.model = question, Model(shape, values)
        self.unroller = Unroller(self.model, None if shape.coupling == UNPLANNED else question.plan)
        grow_filtrations(self.model, question.stated)

    def failures(self) -> list[Node]:
        return [n.negate(self.unroller.value(claim)) for claim in self.question.claims]

    def hypotheses(self) -> Node:
        """Call it after `failures`: it vouches for every cell that has been read."""
        defining = {each.given for each in self.question.recurrences}
        required = n.all_of(self.unroller.value(prop) for prop in self.question.required if prop not in defining)
        steps = n.all_of(map(self.unroller.value, self._steps()))
        return n.all_of((*self.model.conditions, required, steps))

    def _steps(self) -> list[Term]:
        """The recurrences, as far as the rest of the question reads their sequences."""
        defining = self.question.recurrences
        last = max((self.model.furthest.get(each.sequence, 0) for each in defining), default=0)
        drawn = self.question.plan.roles if self.question.plan else {}  # how far these are read is not noted
        starts = {each: self.unroller.value(each.start) for each in defining}
        is_counted = all(x.op == "num" and x.data >= 0 and each.sequence not in drawn for each, x in starts.items())
        if last > self.model.shape.window or not is_counted:
            return [term for each in defining for term in (each.given, defined(each.given))]
        return [
            term for each, x in starts.items() for term in (each.is_defined, *map(each.step, range(x.data, int(last))))
        ]


@contextmanager
def precision(bits: int) -> Iterator[None]:
    cap, ctx.cap = ctx.cap, 16  # Arb cuts its power series short at this length
    try:
        with ctx.workprec(bits):
            yield
    finally:
        ctx.cap = cap


def truth(p: Node) -> bool | None:
    for bits in _PRECISIONS:
        with precision(bits):
            evaluation = Evaluation()
            if (answer := evaluation.truth(p)) is None and bits == _PRECISIONS[0]:
                p = simplified(p, evaluation)
                answer = evaluation.truth(p)
        if answer is not None or any(node.bound for node in walk(p)):  # there rounding is not what limits us
            return answer
    return None


def failed_claim(instance: Instance) -> int | None:
    """The position of a claim that surely fails, if all that is required surely holds.

    A condition of definedness means something only where the earlier ones hold, so those must.
    """
    for position, failure in enumerate(instance.failures()):
        answer = truth(failure)
        if answer:
            return position if truth(instance.hypotheses()) else None
        if answer is None and instance.question.owed:
            break
    return None
