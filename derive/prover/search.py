"""The search: take a goal apart by its logic, and hand each atom to the module that knows it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from derive.kernel import Fact, arithmetic, conjoin, exhibit, instantiate, normal
from derive.terms.build import FALSE, ONE, TRUE, conj, implies
from derive.terms.definitions import DEFINITIONS, space_of, unfold
from derive.terms.sorts import PROP, Fun, is_number
from derive.terms.term import Term, Var

from .engine.context import Context, Method, negation
from .engine.equality import follows
from .engine.instantiation import patterns
from .engine.library import UnavailableError, infer, instance
from .engine.witnesses import witnesses
from .procedures.almost import almost
from .procedures.comparison.descent import compare
from .procedures.conditioning.knowledge import known_fact
from .procedures.conditioning.transfer import informations, surely_fact
from .procedures.derivatives import differentiable, has_derivative
from .procedures.finiteness.bounds import bounded_above
from .procedures.finiteness.integrability import integrable_fact
from .procedures.lipschitz import lipschitz_fact
from .procedures.matrices.algebra import equation
from .procedures.matrices.inverses import definite_product, invertible_nearby, is_invertible
from .procedures.matrices.numbers import is_nonzero
from .procedures.matrices.order import is_positive
from .rules.analysis import densities, moves
from .rules.discrete.peaks import bounded_by_its_peak
from .rules.optimisation.moves import on_a_segment
from .rules.optimisation.objectives import has_argmin
from .rules.probability.closure import has_law
from .tactics.arithmetic import about, guards, settle, unknowns
from .tactics.backward import by_closure
from .tactics.congruence import equal_values, equal_vectors

_DEEPEST = 40


def search(context: Context, goal: Term) -> Fact | None:
    key, memory = normal(goal), context.search
    if key == TRUE:
        return arithmetic(goal)
    if key in context.known:
        return context.known[key]
    for earlier in memory.found.get(key, ()):
        if earlier.hyps <= context.hyps:
            return earlier
    attempt = (
        goal if goal.op == "and" else key,  # a part may have the normal form of the whole
        goal.op,
        context.hyps,
        len(context.known),
        context.rules,
        context.banned,
        context.shallow,
        context.frozen,
    )
    if attempt in memory.failed or context.depth > _DEEPEST:
        return None
    memory.failed.add(attempt)  # also ends a loop that comes back to this goal
    with suppress(UnavailableError):
        if fact := _method(goal)(replace(context, depth=context.depth + 1), goal):
            memory.failed.discard(attempt)
            memory.found.setdefault(key, []).append(fact)
            return fact
    return None


def _method(goal: Term) -> Method:
    if goal.op in ("le", "lt") or (goal.op == "eq" and is_number(goal.args[0].sort)):
        return compare
    return _LOGIC.get(goal.op, _atom)


def _stated(context: Context, goal: Term) -> Fact | None:
    """A goal that a fact, or an instance of one, concludes."""
    context, key = about(context, goal), normal(goal)
    if key in context.known:
        return context.known[key]
    context = context.add(*chain(*equal_values(context, goal), *equal_vectors(context, goal)))
    mentioning = [fact for fact in context.facts if unknowns(goal) & unknowns(fact.prop)]
    if not mentioning:
        return None
    return settle(context, goal) or settle(context.add(*chain(*guards(context, goal))), goal)


def _atom(context: Context, goal: Term) -> Fact | None:
    if fact := _stated(context, goal):
        return fact
    for method in ATOMS.get(goal.op, (by_closure,)):
        with suppress(UnavailableError), context.search.allowance():
            if fact := method(context, goal):
                return fact
    return context.prove(unfold(goal)) if goal.op in DEFINITIONS and goal.op not in ATOMS else None


def _and(context: Context, goal: Term) -> Fact | None:
    facts = []
    for part in goal.args:
        if not (fact := context.prove(part)):
            return None
        facts.append(fact)
    return conjoin(*facts)


def _implies(context: Context, goal: Term) -> Fact | None:
    if excluded := context.known.get(normal(~goal.args[0])):
        return follows(goal, excluded)
    return context.supposing(goal.args[0]).prove(goal.args[1])


def _forall(context: Context, goal: Term) -> Fact | None:
    if fact := equation(context, goal):
        return fact
    scope = context.fixing(space_of(goal.args[0]))
    return scope.prove(goal.args[0](scope.x))


def _ae(context: Context, goal: Term) -> Fact | None:
    if context.rules and informations(goal, goal.args[0]):
        return surely_fact(context, goal)
    scope = almost(context, goal.args[0], goal)
    # A random member of a finite class has a random index.
    named = scope.context.obtaining_all(each for each in scope.context.stating("exists") if scope.x in each.prop.free)
    fact = named.prove(goal.args[1](scope.x))
    return fact and scope.close(fact)


def _or(context: Context, goal: Term) -> Fact | None:
    if fact := settle(about(context, goal), goal):
        return fact
    for k, part in enumerate(goal.args):
        others = conj(*(negation(other) for j, other in enumerate(goal.args) if j != k))
        if fact := context.prove(implies(others, part)):
            return fact
    return None


def _not(context: Context, goal: Term) -> Fact | None:
    (inner,) = goal.args
    if (simpler := negation(inner)) != goal:
        return context.prove(simpler)
    if inner.op == "eq" and is_number(inner.args[0].sort):
        left, right = inner.args
        fact = settle(about(context, goal), goal) or is_nonzero(context, goal)
        fact = fact or context.prove(right < left) or context.prove(left < right)
        return fact and follows(goal, fact)
    return context.prove(implies(inner, FALSE))


def _some_instances(context: Context) -> Iterator[Fact]:
    """Each universal fact at the first index, or at any point: a contradiction has no goal to point the way."""
    for pattern in (pattern for fact in context.facts for pattern in patterns(fact)):
        values = {x: ONE if is_number(x.sort) else Var("point", x.sort) for x in pattern.variables}
        yield instantiate(pattern.fact, values)


def _false(context: Context, goal: Term) -> Fact | None:
    context = context.add(*_some_instances(context))
    for fact in list(context.facts):
        context = about(context, fact.prop) if fact.prop.op != "forall" else context
    if found := settle(context, goal):
        return found
    # What holds almost surely under a law holds somewhere.
    for mass in context.stating("is_probability") if not context.shallow else ():
        (mu,) = mass.prop.args
        scope = almost(context.arithmetic_only(), mu)
        if scope.context.hyps != context.hyps and (never := scope.prove(FALSE)):
            return follows(goal, mass, infer(instance("integral_vanishes", mu, lambda _: 1), never))
    return None


def _equal(context: Context, goal: Term) -> Fact | None:
    left, right = goal.args
    if fact := _stated(context, goal):
        return fact
    if left.sort == PROP:
        both = context.prove(implies(left, right) & implies(right, left))
        return both and follows(goal, both)
    if left.op == "image":
        return has_law(context, goal)
    return context.apply("extensionality", left, right) if isinstance(left.sort, Fun) else None


def _conditional(context: Context, goal: Term) -> Fact | None:
    condition, yes, no = goal.args
    both = context.prove(implies(condition, yes) & implies(~condition, no))
    return both and follows(goal, both)


def _exists(context: Context, goal: Term) -> Fact | None:
    if fact := invertible_nearby(context, goal):
        return fact
    for value in witnesses(context, goal.args[0]):
        if fact := context.prove(goal.args[0](value)):
            return exhibit(goal, value, fact)
    return None


_LOGIC: dict[str, Method] = {
    "and": _and,
    "implies": _implies,
    "forall": _forall,
    "or": _or,
    "not": _not,
    "false": _false,
    "eq": _equal,
    "ite": _conditional,
}


# How to prove each predicate when no fact states it. Any other is tried by its closure lemmas, and then unfolded.
ATOMS: dict[str, tuple[Method, ...]] = {
    "ae": (_ae,),
    "measurable": (known_fact,),
    "exists": (_exists, moves.nearby),
    "integrable": (integrable_fact, densities.integrable_on_line),
    "bounded_above": (bounded_above, bounded_by_its_peak),
    "is_probability": (by_closure, densities.has_mass_one),
    "lipschitz": (lipschitz_fact,),
    "has_deriv": (has_derivative, moves.has_derivative),
    "differentiable": (by_closure, differentiable, moves.differentiable),
    "": (by_closure, on_a_segment),  # a point in a set
    "has_argmin": (has_argmin,),
    "invertible": (is_invertible,),
    "semidefinite": (is_positive,),
    "definite": (definite_product, is_positive),
    "converges": (moves.converges,),
}
