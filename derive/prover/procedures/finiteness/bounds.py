"""Uniform bounds: for a term, some M that is free of the varying variables, and a proof that |t| <= M.

Any M will do, since it serves only to show that something is integrable or that a supremum exists.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from derive.kernel import Fact, exhibit, restate, same
from derive.prover.engine.algebra import small_power, total
from derive.prover.engine.context import Binder, Context
from derive.prover.engine.equality import follows
from derive.prover.engine.instantiation import patterns
from derive.prover.engine.library import available, infer, instance, parameters_of, statement_parts
from derive.prover.engine.matching import unknowns
from derive.prover.engine.syntax import conclusion_of, plain, unique
from derive.prover.engine.uses import applications
from derive.prover.tactics.arithmetic import about, connected, settle
from derive.terms import definitions
from derive.terms.build import ONE
from derive.terms.definitions import space_of, unfold
from derive.terms.sorts import REAL, is_number
from derive.terms.term import App, Op, Term, Var, abstract, substitute
from derive.theory.functions import PRIMITIVES

from ..almost import almost
from ..lipschitz import is_lipschitz_bound, states_lipschitz
from .ranges import bounded_logarithm

Varying = frozenset[Term]
Bounder = Callable[[Context, Term, Varying], Fact | None]


def bound_of(fact: Fact) -> Term:
    return fact.prop.args[1]


def magnitude(context: Context, term: Term, varying: Varying) -> Fact | None:
    """|term| <= M."""
    if term.free.isdisjoint(varying):
        return instance("bound_constant", term)
    return (
        _by_structure(context, term, varying)
        or by_supremum(context, term, varying)
        or by_slope(context, term, varying)
        or _by_hypothesis(context, term, varying, abs(term))
    )


def _by_closure(context: Context, term: Term, varying: Varying) -> Fact | None:
    """By a lemma `|a| <= M -> b <= N -> |term| <= bound`, with M and N found by bounding a and b."""
    for name, *arguments in applications("closure", "", abs(term)):
        values = dict(zip(parameters_of(name), arguments, strict=True))
        conditions, conclusion = statement_parts(name)
        if not all(values[x].free.isdisjoint(varying) for x in conclusion.args[1].free):
            continue
        premises: list[Fact] = []
        for condition in conditions:
            stated = substitute(condition, values)
            if stated.op == "le" and stated.args[1] in unknowns(stated):
                part, is_size = stated.args[0], condition.args[0].op == "abs"
                fact = magnitude(context, part.args[0], varying) if is_size else upper(context, part, varying)
                values |= dict.fromkeys(condition.args[1].free, bound_of(fact)) if fact else {}
            else:
                fact = context.side(stated)
            if not fact:
                break
            premises.append(fact)
        else:
            return infer(instance(name, *values.values()), *premises)
    return None


def _by_structure(context: Context, term: Term, varying: Varying) -> Fact | None:
    op, args = term.op, term.args
    if fact := _by_closure(context, term, varying):
        return fact
    if op in PRIMITIVES and (size := PRIMITIVES[op].bound):
        return follows(abs(term) <= size, instance(f"{op}_range", *args))
    if power := small_power(term):
        if power == 2 and args[0].op == "norm":
            fact = _by_closure(context, args[0] * args[0], varying)
            return fact and follows(abs(term) <= bound_of(fact), fact, instance("norm_meaning", *args[0].args))
        product = args[0] * args[0] ** (power - 1)
        fact = _by_closure(context, product, varying) if power > 1 else magnitude(context, args[0], varying)
        return fact and follows(abs(term) <= bound_of(fact), fact)
    if op == "log":
        return bounded_logarithm(context, args[0], varying)
    if op == "norm":
        fact = _by_hypothesis(context, term, varying, abs(term))
        radicand = plain(unfold(unfold(term).args[0]))
        fact = fact or _by_closure(context, Op("sqrt", [radicand]), varying)
        return fact and restate(fact, abs(term) <= bound_of(fact))
    return _of_leaf(context, term, varying)


def _under(scope: Binder, body: Term, varying: Varying, bounder: Bounder) -> tuple[Term, Fact] | None:
    fact = bounder(scope.context, body(scope.x), varying)
    return fact and (bound_of(fact), scope.close(fact))


def _of_leaf(context: Context, term: Term, varying: Varying) -> Fact | None:
    op, args = term.op, term.args
    if op in ("sum", "maxof") and all(limit.free.isdisjoint(varying) for limit in args[:2]):
        scope = context.index(args[0], args[1])
        found = _under(scope, args[2], varying, magnitude)
        return found and context.add(found[1]).apply(f"bound_{op}", *args, abstract(scope.x, found[0]))
    if op == "prob":
        fact = context.apply("prob_range", *args)
        return fact and follows(abs(term) <= 1, fact)
    if op == "integral":
        scope = almost(context, args[0], term)
    elif op == "sup":
        scope = context.fixing(space_of(args[0]), args[0])
    else:
        return None
    found = _under(scope, args[1], varying | {scope.x}, magnitude)
    return found and context.add(found[1]).apply(f"bound_{op}", *args, found[0])


def _constants(term: Term, varying: Varying) -> Iterator[Term]:
    if is_number(term.sort) and term.free.isdisjoint(varying):
        yield term
    elif term.op and term.op not in ("forall", "ae", "integrable"):
        for arg in term.args:
            yield from _constants(arg, varying) if not arg.loose and arg.op != "sum" else ()


def _by_hypothesis(context: Context, term: Term, varying: Varying, size: Term) -> Fact | None:
    """Try the constants of the facts about the term, all added up."""
    if term.op in ("add", "sub", "neg", "abs", "exp", "integral", "sup", "kl"):
        return None
    context = about(context, size <= 1)
    facts = [fact for fact in connected(context.facts, size <= 1, far=False) if not fact.prop.free.isdisjoint(varying)]
    if isinstance(term, Var):  # the bounds of a letter may be entries of a sequence
        facts += [fact for fact in context.facts if fact.prop.op in ("le", "lt") and term in fact.prop.args]
    if not facts and (isinstance(term, App | Var) or term.op == "norm"):
        return None
    constants = unique(constant for fact in facts for constant in _constants(conclusion_of(fact.prop), varying))
    return context.for_signs().prove(size <= total([ONE, *map(abs, constants)]))


def upper(context: Context, term: Term, varying: Varying) -> Fact | None:
    """term <= M."""
    op, args = term.op, term.args
    if op == "sup" and not term.free.isdisjoint(varying):
        scope = context.fixing(space_of(args[0]), args[0])
        found = _under(scope, args[1], varying | {scope.x}, upper)
        return found and context.add(found[1]).apply("sup_least", *args, found[0])
    if fact := magnitude(context, term, varying):
        return follows(term <= bound_of(fact), fact)
    if op == "add" and (first := upper(context, args[0], varying)) and (second := upper(context, args[1], varying)):
        return follows(term <= bound_of(first) + bound_of(second), first, second)
    if op == "sub" and (first := upper(context, args[0], varying)) and (second := upper(context, -args[1], varying)):
        return follows(term <= bound_of(first) + bound_of(second), first, second)
    for scale, rest in (args, args[::-1]) if op == "mul" and available("hoeffding_scale") else ():
        sign = context.arithmetic_only().prove(scale >= 0) if scale.free.isdisjoint(varying) else None
        if sign and (fact := upper(context, rest, varying)):
            scaled = infer(instance("hoeffding_scale", scale, *fact.prop.args), sign, fact)
            return restate(scaled, term <= bound_of(scaled))
    return context.for_signs().prove(term <= 0) or _by_hypothesis(context, term, varying, term)


def bounded_above(context: Context, goal: Term) -> Fact | None:
    guard, body = goal.args
    scope = context.fixing(space_of(guard), guard)
    found = _under(scope, body, frozenset([scope.x]), upper)
    return found and exhibit(unfold(goal), *found)


def by_supremum(context: Context, term: Term, varying: frozenset[Term]) -> Fact | None:
    """|f(x)| is at most its supremum, where that is known to be finite."""
    moving = term.free & varying
    if not isinstance(term, App) or len(moving) != 1:
        return None
    (x,) = moving
    claims = [
        *(conclusion_of(fact.prop) for fact in context.facts),
        *(pattern.conclusion for fact in context.facts for pattern in patterns(fact)),
    ]
    size = abstract(x, abs(term))
    stated = (claim.args for claim in claims if claim.op == "bounded_above" and claim.args[1].args[0].op == "abs")
    for guard in dict.fromkeys(guard for guard, _ in stated if space_of(guard) == x.sort):
        claim = definitions.bounded_above(guard, size)
        if guard.free.isdisjoint(varying) and (finite := settle(about(context, claim), claim)):
            return context.add(finite).apply("sup_upper", guard, size, x)
    return None


def by_slope(context: Context, term: Term, varying: frozenset[Term]) -> Fact | None:
    """|f(t)| is at most |f(0)| + L |t|, for a bounded t."""
    if not isinstance(term, App) or space_of(f := term.args[0]) != REAL or not f.free.isdisjoint(varying):
        return None
    if not any(map(states_lipschitz, context.facts)):
        return None
    change = abs(term - f(0))
    context = about(context, change <= 0)
    for claim in (conclusion_of(fact.prop) for fact in context.facts):
        if is_lipschitz_bound(claim) and same(claim.args[0], change):
            known, rest = settle(context, claim), magnitude(context, claim.args[1], varying)
            if known and rest:
                return follows(abs(term) <= abs(f(0)) + bound_of(rest), known, rest)
    return None
