"""Share the work between the shapes, and turn the first find into a witness."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, takewhile
from math import inf
from threading import Lock

from derive.terms.build import conj
from derive.terms.definitions import exists_
from derive.terms.term import Term

from . import questions
from .graphs import nodes as n
from .models.cells import Shape
from .questions import Instance, Question, failed_claim, precision
from .search.local import Assignment, Search, confirm, seems_false
from .search.shapes import Shapes
from .search.shrink import shrink
from .witness import Witness, describe
from .work import Exhausted, OutOfReach, meter

_WORK = 1_500_000  # at effort 1
_GLANCE = 0.008  # the share of it for a first look at one shape
_LEAST_GLANCE = 4000  # much less than a shape costs to set up would be a false economy
_SET_UP = 60_000  # and this much is always allowed for setting one up
_SECOND_LOOK = 0.12  # and for finding a smaller witness than the first
_SOLVED = 4  # shapes that z3 is asked about
_lock = Lock()  # the table of nodes, the meter and Arb's precision are shared

Find = tuple[Search, Assignment]


def refute(goal: Term, givens: Sequence[Term] = (), *, effort: float = 1.0) -> Witness | None:
    """A model in which the givens are defined and hold, and the goal is defined and false."""
    return _answer(questions.for_falsity(goal, givens), effort)


def find_undefined(goal: Term, givens: Sequence[Term] = (), *, effort: float = 1.0) -> Witness | None:
    """A model in which the givens are defined and hold, and a term of the goal is undefined."""
    return _answer(questions.for_undefinedness(goal, givens), effort / 2)


def find_model(givens: Sequence[Term], *, effort: float = 1.0) -> Witness | None:
    """A model in which the givens are defined and hold."""
    return _answer(questions.for_consistency(givens), effort)


def has_model(givens: Sequence[Term], *, effort: float = 1.0) -> bool:
    """Whether `find_model` finds one. Making it fit to show would take longer than finding it."""
    question = questions.for_consistency(givens)
    with _lock, precision(96), n.scratch():
        return _hunt(question, Shapes(question), effort) is not None


def has_no_model(givens: Sequence[Term]) -> bool:
    """Whether the givens surely fail for all values. That can be told only if they read finitely many numbers."""
    unknowns = sorted({x for given in givens for x in given.free}, key=lambda x: x.name)
    question = questions.for_emptiness(exists_(unknowns, conj(*givens)))
    with _lock, precision(96), n.scratch():
        meter.spent = 0
        shapes = Shapes(question)
        shape = next(shapes.small(), None)
        return shape is not None and not shapes.spaces and confirm(question, shape, {})  # a space has many sizes


def has_counterexample(goal: Term, givens: Sequence[Term], *, effort: float = 1.0) -> bool:
    """Whether `refute` finds one. Making it fit to show would take longer than finding it."""
    return _has_counterexample(goal, tuple(givens), effort)


@lru_cache(maxsize=256)  # the search repeats, and weighing a step asks the same more than once
def _has_counterexample(goal: Term, givens: tuple[Term, ...], effort: float) -> bool:
    question = questions.for_falsity(goal, givens)
    with _lock, precision(96), n.scratch():
        return bool(question.claims) and _hunt(question, Shapes(question), effort) is not None


def fail_alike(goal: Term, givens: Sequence[Term], others: Sequence[Term], *, effort: float = 1.0) -> list[bool]:
    """Whether each of the `others` fails at one counterexample to the goal.

    It is for sifting many statements, and is no refutation: nothing checks that they are defined there. One that
    cannot be evaluated there counts as failing.
    """
    question = questions.for_falsity(goal, givens)
    with _lock, precision(96), n.scratch():
        if not question.claims or (find := _hunt(question, Shapes(question), effort)) is None:
            return [False] * len(others)
        instance = Instance(question, find[0].shape, find[0].values(find[1]))

        def fails(other: Term) -> bool:
            with suppress(OutOfReach, Exhausted, RecursionError), meter.allowing(_WORK * _SECOND_LOOK):
                return seems_false(instance.unroller.value(other))
            return True

        return [other == goal or fails(other) for other in others]


def _answer(question: Question, effort: float) -> Witness | None:
    if not 0 < effort < inf:
        raise ValueError("the effort must be a positive number")
    if not question.claims:
        return None
    with _lock, precision(96), n.scratch():
        shapes = Shapes(question)
        if (find := _hunt(question, shapes, effort)) is None:
            return None
        search, found = find
        shape, values = search.shape, search.values(shrink(search, found))
        deadline = meter.spent + _WORK * _SECOND_LOOK * 2
        smaller = takewhile(lambda _: meter.spent < deadline, shapes.below(shape))
        instance = Instance(question, next((s for s in smaller if confirm(question, s, values)), shape), values)
        claim = failed_claim(instance)
        return None if claim is None else describe(instance, claim)


def _hunt(question: Question, shapes: Shapes, effort: float) -> Find | None:
    """A glance at every shape, since plain values make the best witnesses; then the rest of the work goes deep."""
    work, meter.spent = _WORK * effort, 0  # deadlines are floats: how they round must not depend on earlier searches
    searches: list[Search] = []
    for search in _searches(question, shapes, effort):
        if (found := search.glance(max(work * _GLANCE, _LEAST_GLANCE, search.set_up / 2))) is not None:
            smaller = [other for other in searches if _is_smaller(other.shape, search.shape)]
            return _dig(smaller, work * _SECOND_LOOK, use_solver=False) or (search, found)
        searches.append(search)
    return _dig(searches, max(work - meter.spent, work / 2), use_solver=True)


def _searches(question: Question, shapes: Shapes, effort: float) -> Iterator[Search]:
    work, is_in_reach = _WORK * effort, False
    small = chain(shapes.memorising(), shapes.few_small(effort))
    stages = (small, 0.25), (shapes.unusual(), 0.1), (shapes.few_large(effort), 0.3)
    for stage, (chosen, share) in enumerate(stages):
        if stage == 2 and shapes.spaces and not is_in_reach:  # a law that is out of reach stays so at any size
            return
        deadline = meter.spent + work * share
        too_large: list[Shape] = []
        for shape in chosen:
            is_late = meter.spent > deadline
            # A long context may use up the share on shapes in which every size is 1.
            if is_late and (stage or shape not in shapes.generic or meter.spent > 2 * work + _SET_UP):
                continue
            if any(_costs_more(shape, other) for other in too_large):
                continue
            most = work if is_late else work / 2 if stage == 2 else inf
            try:
                with meter.allowing(min(max(most, _SET_UP), max(work, _WORK) / 4)):
                    searches = [Search(question, shape, shapes.literals)]
                    if searches[0].chart.has_other_root:
                        searches.append(Search(question, shape, shapes.literals, other_root=True))
            except (Exhausted, RecursionError):
                too_large.append(shape)
            except OutOfReach:
                continue
            else:
                is_in_reach = True
                yield from (search for search in searches if not search.futile)


def _dig(searches: list[Search], work: float, *, use_solver: bool) -> Find | None:
    searches, deadline = [search for search in searches if not search.futile], meter.spent + work
    # A shape without sizes, after some with, has its integers as cells: it stands for all sizes at once.
    weights = [
        4.0 if searches[0].shape.sizes and not s.shape.sizes else max(1 / (1 + k / 6), 0.4)
        for k, s in enumerate(searches)
    ]
    for k, search in enumerate(searches):
        share = (deadline - meter.spent) * weights[k] / sum(weights[k:])
        if share > 0 and (found := search.dig(share, use_solver=use_solver and k < _SOLVED)) is not None:
            return search, found
    return None


def _is_smaller(shape: Shape, other: Shape) -> bool:
    sizes = all(size <= other.sizes.get(x, size) for x, size in shape.sizes.items())
    return sizes and all(count <= other.atoms[space] for space, count in shape.atoms.items())


def _costs_more(shape: Shape, other: Shape) -> bool:
    alike = shape.coupling == other.coupling and (shape.tied is None or other.tied is not None)
    return alike and bool(shape.sizes) == bool(other.sizes) and _is_smaller(other, shape)
