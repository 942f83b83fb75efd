"""Using a given that defines a vector or a sequence, such as y = x - ηg or w_{t+1} = w_t - ηg_t, under binders."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from derive.kernel import Fact, instantiate, modus_ponens, polynomial, restate, same
from derive.prover.engine.algebra import expand, tidy, total
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.instantiation import Pattern, match, patterns
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import domain, mentions, plain, remembered, surface, unique
from derive.prover.tactics.arithmetic import connected
from derive.terms.build import conjuncts, eq, implies
from derive.terms.definitions import unfold
from derive.terms.sorts import INT, is_number
from derive.terms.term import App, Num, Term, rebuild, spine, subterms

from .induction import induction, recurrent, subscripts
from .lowering import folded
from .rewriting import FINITE, by_rewriting, rewritten, stated


@remembered
def _solved(pattern: Pattern) -> Pattern:
    """An equation such as x_k - y_k = η g_k, solved for its latest entry that has a number for a coefficient."""
    claim = pattern.conclusion
    if claim.op != "eq" or isinstance(claim.args[0], App) or not is_number(claim.args[0].sort):
        return pattern
    parts = expand(claim.args[0] - claim.args[1], mentions(pattern.variables))
    plain_entries = [part for part in parts if isinstance(part.core, App) and polynomial(part.coefficient).constant]
    if not plain_entries or any(spine(part.core)[1][-1].sort != INT for part in plain_entries):
        return pattern
    chosen = max(plain_entries, key=lambda part: _lead(spine(part.core)[1][0]))
    value = tidy(-total(part.term for part in parts if part is not chosen) / chosen.coefficient)
    if not same(solved := eq(chosen.core, value), claim):
        return pattern
    return replace(pattern, fact=restate(pattern.fact, implies(*_guards(pattern.fact.prop), solved)), conclusion=solved)


def _guards(prop: Term) -> list[Term]:
    return [prop.args[0], *_guards(prop.args[1])] if prop.op == "implies" else []


def _definitions(context: Context) -> Iterator[Pattern]:
    for pattern in (_solved(pattern) for fact in context.facts for pattern in patterns(fact)):
        claim = pattern.conclusion
        defines = claim.op == "eq" and isinstance(claim.args[0], App)
        if (
            defines
            and not _is_symmetry(*claim.args)
            and claim.args[0].free >= set(pattern.variables)
            and spine(claim.args[0])[0] not in pattern.variables
        ):
            yield pattern


def _is_symmetry(left: Term, right: Term) -> bool:
    """A_ij = A_ji would only swap the indices back and forth."""
    (head, places), (other, others) = spine(left), spine(right)
    return head == other and set(places) == set(others)


def _lead(place: Term) -> Fraction:
    """The 1 of t + 1."""
    return Fraction(sum(number for number, atoms in polynomial(place) if not atoms))


def _latest(sequence: Term, terms: Iterable[Term]) -> Fraction:
    places = (
        part.args[1] for term in terms for part in subterms(term) if isinstance(part, App) and part.args[0] == sequence
    )
    return max((_lead(place) for place in places if polynomial(place).constant is None), default=Fraction(0))


def _unfolded(
    context: Context, term: Term, definitions: Sequence[Pattern], latest: Mapping[Term, Fraction]
) -> Fact | None:
    for pattern in definitions if isinstance(term, App) else ():
        left, right = pattern.conclusion.args
        if (values := match(left, term, frozenset(pattern.variables), {})) is None:
            continue
        # A recurrence takes the latest entry one step back, and stops there.
        head, (place, *_) = spine(term)
        if head in right.free and place.free and _lead(place) < max(latest[head], _lead(spine(left)[1][0])):
            continue
        fact: Fact | None = instantiate(pattern.fact, values)
        while fact and fact.prop.op == "implies":
            guard = context.arithmetic_only().prove(fact.prop.args[0])
            fact = guard and modus_ponens(fact, guard)
        if fact:
            return stated(fact, term, folded(plain(fact.prop.args[1])))
    return None


@move("substitution")
def substitution(context: Context, goal: Term) -> Batches:
    if not (definitions := list(_definitions(context))):
        return
    limits = frozenset().union(*(leaf.args[1].free for leaf in context.open_leaves(goal) if leaf.op in FINITE))
    ends = {head for head, place in subscripts(goal) if place.free & limits}
    if induction not in context.banned and ends & recurrent(context):
        return  # the last entry of a recurrence is a matter for induction
    defined = {spine(pattern.conclusion.args[0])[0] for pattern in definitions}

    def applied(term: Term) -> Fact | None:
        return rewritten(
            context, term, lambda c, part, _: _unfolded(c, part, definitions, latest), lambda part: part.free & defined
        )

    def binders(term: Term) -> list[Term]:
        return [part for part in surface(term) if part.op in (*FINITE, "dot", "norm") and part.free & defined]

    known = [fact.prop for fact in connected(context.facts, goal, far=False)]
    latest = {head: _latest(head, [goal] if head in goal.free else known) for head in defined}
    equations = [applied(part) for part in unique(part for prop in (goal, *known) for part in binders(prop))[:8]]
    if any(equations):
        equations = [context.credit("substitution", fact) for fact in equations]
        inner = context.add(*equations).without(substitution, induction)
        simpler = applied(goal) if binders(goal) else None
        yield [context.credit("substitution", by_rewriting(inner, goal, simpler))] if simpler else equations


def _opened(term: Term) -> Term:
    """Norms and inner products as sums over coordinates."""
    if term.op == "pow" and term.args[0].op == "norm" and term.args[1] == Num(2):
        return _opened(unfold(term.args[0]).args[0])
    if term.op == "dot":
        u, v = term.args[1:]
        whole = plain(unfold(term))
        return rebuild(whole, [*whole.args[:2], _squares(whole.args[2])]) if same(u, v) else whole
    if term.op == "norm":
        return rebuild(root := unfold(term), [_opened(root.args[0])])
    return rebuild(term, map(_opened, term.args)) if term.op not in FINITE else term


def _squares(function: Term) -> Term:
    return rebuild(function, [function.args[0].args[0] ** 2])


@move("terms", "dot", "norm", priority=5)
def coordinates(context: Context, goal: Term) -> Batches:
    """Where a goal has a sum or maximum over coordinates, or one coordinate, write its norms as sums too."""
    vectors = [part for part in surface(goal) if part.op in ("dot", "norm")]
    if not vectors:
        return
    over_coordinates = {(op, Num(1), part.args[0]) for part in vectors for op in FINITE}
    rows = {arg for part in vectors for arg in part.args[1:]}
    known = (part for fact in context.facts if fact.prop.op != "forall" for part in conjuncts(fact.prop))
    nearby = [part for prop in (goal, *known) for part in surface(prop)]
    entries = [p.conclusion for fact in context.facts for p in patterns(fact) if p.conclusion.op != "eq"]
    nearby += [part for prop in entries for part in surface(prop)]
    if any(
        domain(p) in over_coordinates if p.op in FINITE else isinstance(p, App) and p.args[0] in rows for p in nearby
    ):
        yield [context.without(coordinates).prove(_opened(goal))]
