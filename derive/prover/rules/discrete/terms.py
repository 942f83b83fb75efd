"""Working on the terms of a finite sum: simplifying them, singling one out, and using the totals that are given."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from derive.kernel import Fact, polynomial, same, specialize
from derive.prover.engine.algebra import expand, tidy, total
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.instantiation import patterns
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import domain, leaves, mentions, plain, remembered, surface, unique
from derive.prover.procedures.comparison.linear import parts_of, pointwise
from derive.prover.tactics.arithmetic import unknowns
from derive.prover.tactics.backward import by_rewrite
from derive.terms.build import ONE, ZERO, mul, sum_
from derive.terms.functions import exp
from derive.terms.sorts import INT
from derive.terms.term import App, Op, Term, Var, abstract, rebuild, subterms

from .means import known_totals
from .rewriting import by_rewriting, committed, is_discrete, rewritten, strategy, termwise


def _size(term: Term) -> int:
    return sum(len(atoms) for _, atoms in polynomial(term))


def _factored_out(term: Term, i: Var) -> Term:
    """exp(a_i + c) as exp(c) exp(a_i)."""
    if term.op == "exp":
        parts = expand(term.args[0], mentions([i]))
        if len(parts) > 1 and (constants := [part.term for part in parts if not part.factors]):
            return exp(total(constants)) * exp(total(part.term for part in parts if part.factors))
    return rebuild(term, [_factored_out(arg, i) for arg in term.args]) if term.op in ("mul", "add", "sub") else term


@remembered
def _simplified(function: Term) -> Term | None:
    """The body of a sum with its quotients reduced and its constant factors set free, if it has any."""
    i = Var("i'", INT)
    body = plain(function(i))
    divides = any(part.op == "div" and i in part.args[1].free for part in surface(body))
    simpler = _factored_out(tidy(body) if divides and _size(tidy(body)) < _size(body) else body, i)
    return None if simpler == body or i in function.free else abstract(i, simpler, "i")


@move("terms", "sum", priority=8)
def cancellation(context: Context, goal: Term) -> Batches:
    """Simplify inside sums, so that the normal form can split them."""
    sums = [leaf for leaf in context.open_leaves(goal) if leaf.op == "sum" and is_discrete(leaf)]
    bodies = {leaf: body for leaf in sums if (body := _simplified(leaf.args[2])) is not None}
    if not bodies:
        return
    equations = {leaf: termwise(context.for_signs(), leaf, body) for leaf, body in bodies.items()}
    yield [context.credit("terms", fact) for fact in equations.values()]
    if any(part.op == "log" and leaves(part) for part in surface(goal)):
        equation = rewritten(context, goal, lambda _, part, __: equations.get(part), lambda _: False)
        yield [context.credit("terms", by_rewriting(committed(context).without(cancellation), goal, equation))]


def _log_law(context: Context, term: Term, _: Sequence[Term]) -> Fact | None:
    return by_rewrite(context.for_signs(), "logarithms", term)


@remembered
def _has_compound_log(term: Term) -> bool:
    return any(part.op == "log" and part.args[0].op in ("mul", "div", "exp") and part.loose for part in subterms(term))


@move("terms", "sum log", priority=7)
def split_logarithms(context: Context, goal: Term) -> Batches:
    """In an identity, expand the logs of products under the sums."""
    for leaf in context.open_leaves(goal) if goal.op == "eq" and is_discrete(goal) else ():
        if leaf.op == "sum" and _has_compound_log(leaf):
            yield [context.credit("terms", rewritten(context, leaf, _log_law, _has_compound_log))]


@move("terms", "div", priority=6)
def denominators(context: Context, goal: Term) -> Batches:
    """Multiply through by a positive sum that the goal divides by."""
    if not any(part.op == "div" and context.open_leaves(part.args[1]) for part in surface(goal)):
        return
    parts = parts_of(context, goal)
    inverses = unique(factor for part in parts for factor in part.factors if factor.op == "div")
    if len(inverses) != 1 or not is_discrete(goal) or not (positive := context.side(inverses[0].args[1] > 0)):
        return
    cleared = []
    for part in parts:
        kept = [factor for factor in part.factors if not same(factor, inverses[0])]
        cleared.append(mul(part.coefficient, *kept, *([inverses[0].args[1]] if len(kept) == len(part.factors) else [])))
    if all(sum(same(factor, inverses[0]) for factor in part.factors) <= 1 for part in parts):
        yield [positive, context.add(positive).prove(Op(goal.op, (total(cleared), ZERO)))]


@move("terms", priority=11)
def shares(context: Context, goal: Term) -> Batches:
    """A total that a given states is above each non-negative term, and below the count times the largest."""
    for leaf in (leaf for leaf in leaves(goal) if leaf.op == "maxof"):
        sums = {atom for atom in unknowns(sum_(*leaf.args) <= 0) if atom.op == "sum"}
        if any(sums & unknowns(fact.prop) for fact in context.facts):
            yield [context.credit("terms", context.apply("sum_below_maximum", *leaf.args))]
    read = {part.args[0] for part in subterms(goal) if isinstance(part, App)}
    for fact in context.facts if read else ():
        for leaf in (leaf for leaf in leaves(fact.prop) if leaf.op == "maxof" and leaf not in leaves(goal)):
            if fact.hyps == {fact.prop} and leaf.free & read and (above := context.apply("max_upper", *leaf.args)):
                yield [above, specialize(above, leaf.args[0])]
        whole, *value = fact.prop.args if fact.prop.op in ("eq", "le") else (ONE, ONE)
        if whole.op == "sum" and whole.free & read and not leaves(*value):
            yield [context.for_signs().apply("sum_above_terms", *whole.args)]


@move("terms", "sum", priority=2)
@strategy
def multipliers(context: Context, goal: Term) -> Batches:
    """With two given totals or caps, add a multiple of each to the terms, as Lagrange would, and compare them."""
    sums = [leaf for leaf in context.open_leaves(goal) if leaf.op == "sum"]
    if (
        not sums
        or not is_discrete(goal)
        or any(len(part.factors) > 1 or part.core.op != "sum" for part in parts_of(context, goal) if part.factors)
    ):
        return
    known = [(whole, value) for whole, value in known_totals(context, sums[0]) if whole.free <= goal.free]
    caps = (fact.prop.args for fact in context.stating("le") if fact.prop.args[1] == ONE)
    known += [(whole, cap) for whole, cap in caps if domain(whole) == domain(sums[0]) and whole.free <= goal.free]
    parts = parts_of(context, goal)
    varying, rest = (total(part.term for part in parts if bool(part.factors) == kind) for kind in (True, False))
    for (first, a), (second, b) in combinations(known[:3], 2):
        for share in (ONE, -ONE, ONE / 2, -ONE / 2) if same(rest, ZERO) else (rest / 2,):
            spread = varying + tidy(share / a) * first + tidy((rest - share) / b) * second
            yield from pointwise(committed(context), Op(goal.op, (spread, ZERO)))


@move("terms", "sum", priority=4)
def diagonal(context: Context, goal: Term) -> Batches:
    """A sum whose terms vanish at every index but one."""
    i = context.fresh(INT)
    for leaf in context.open_leaves(goal):
        if leaf.op != "sum":
            continue
        body = plain(leaf.args[2](i))
        tests = [part for part in surface(body) if part.op == "eq" and i in part.args]
        places = [side for part in tests for side in part.args if i not in side.free and side.sort == INT]
        if states_off_diagonal(context):
            rows = (part.args[1] for part in subterms(body) if isinstance(part, App) and not part.loose)
            places += [place for place in rows if place.sort == INT and i not in place.free]
        for place in places[:1]:
            fact = context.for_signs().apply("sum_except_one", *leaf.args, lambda _: 0, place)
            yield [context.credit("terms", fact)]


def states_off_diagonal(context: Context) -> bool:
    """Whether a given speaks of pairs of indices, as "orthogonal for i ≠ j" does."""
    found = (pattern for fact in context.facts for pattern in patterns(fact) if pattern.conclusion.op == "eq")
    return any(
        sum(v.sort == INT for v in pattern.variables) == 2 and same(pattern.conclusion.args[1], ZERO)
        for pattern in found
    )
