"""Where the search meets analysis: the moves of its rules, and the predicates that it can prove."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from derive.kernel import Fact, assume, exhibit, normal, polynomial, restate, same, separate
from derive.prover.engine.algebra import Part, expand, tidy, times, total
from derive.prover.engine.asymptotic import gaussian_tail
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.equality import transport
from derive.prover.engine.library import available, infer, instance
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import conclusion_of, heads, leaves, plain, polarities, replace, surface
from derive.prover.engine.uses import applications
from derive.prover.procedures.derivatives import slope_by_rules
from derive.prover.rules.discrete.rewriting import by_rewriting, rewritten
from derive.prover.tactics.arithmetic import about
from derive.terms.build import LEBESGUE, ONE, ZERO, conjuncts, eq, has_deriv, sum_
from derive.terms.definitions import unfold
from derive.terms.sorts import INT, REAL, is_number
from derive.terms.term import Num, Term, Var, abstract, lam, subterms

from .canonical import equal
from .comparison import integral_below
from .differentiation import derivative, radius, value_of
from .integration import area, piece_of, root_bound
from .positivity import establish
from .region import Region, linear, within
from .riemann import step_bounds
from .scalars import calls, is_scalar, letters
from .sequences import exponential_series, limit_of, series

_MOST_LETTERS = 8
_ESTIMATES: tuple[Callable[..., Fact | None], ...] = (
    partial(step_bounds, count=1),
    root_bound,
    integral_below,
    partial(step_bounds, count=4),
    partial(step_bounds, count=32),
)
# How many terms of a series to add up before bounding the rest, and whether to bound it well from below.
_PLANS = ((0, False), (1, False), (1, True), (16, True), (400, True))


def parameters(term: Term) -> list[Term]:
    """The letters in a term, those under its binders included."""
    closed = (part for part in subterms(term) if not part.loose and is_number(part.sort))
    return list(dict.fromkeys(letter for part in closed for letter in letters(part)))


@move("calculus")
def elementary(context: Context, goal: Term) -> Batches:
    """A comparison of elementary functions."""
    mentioned = letters(goal)
    defined = any(not set(mentioned).isdisjoint(letters(fact.prop)) for fact in context.stating("eq"))
    if len(mentioned) <= _MOST_LETTERS and (
        calls(goal) or calls(goal, "sqrt", "div") or defined or context.search.unsure
    ):
        yield [context.credit("calculus", within(context, mentioned, lambda region: establish(region, goal)))]


def _then_elementary(context: Context, goal: Term, rule: str, facts: list[Fact | None]) -> Batches:
    if any(facts):
        facts = [context.credit(rule, fact) for fact in facts]
        yield facts
        yield from elementary(context.add(*facts), goal)


def _present(context: Context, goal: Term, op: str) -> list[Term]:
    """The goal's terms of one kind, and those of the equations for its letters."""
    defining = [fact.prop for fact in context.stating("eq") if fact.prop.args[0] in letters(goal)]
    return list(dict.fromkeys(part for prop in (goal, *defining) for part in surface(prop) if part.op == op))


@move("differentiation")
def derivatives(context: Context, goal: Term) -> Batches:
    found = [within(context, parameters(t), partial(value_of, term=t)) for t in _present(context, goal, "deriv")]
    return _then_elementary(context, goal, "differentiation", found)


@move("differentiation", "deriv")
def partial_derivatives(context: Context, goal: Term) -> Batches:
    """Of what is smooth only by the givens, which a region does not know: unknown functions, and sums of entries."""
    equation = rewritten(context, goal, slope_by_rules, lambda part: "deriv" in heads(part))
    yield [by_rewriting(context.without(partial_derivatives), goal, context.credit("differentiation", equation))]


@move("integration")
def integrals(context: Context, goal: Term) -> Batches:
    found, pieces = [], []
    for leaf in _present(context, goal, "integral"):
        if leaf.args[0] == LEBESGUE and normal(leaf) not in context.frozen and (piece := piece_of(leaf.args[1])):
            found.append(within(context, parameters(leaf), partial(area, piece=piece, evaluate=True)))
            pieces += [piece] if found[-1] and leaves(found[-1].prop.args[1].args[1]) else []
    yield from _then_elementary(context, goal, "integration", [*found, *_normal_tails(context, found)])
    yield [_with_values(context, goal, found)]
    for method in _ESTIMATES if goal.op != "eq" else ():
        bounds = [within(context, parameters(piece.function), partial(method, piece=piece)) for piece in pieces]
        yield from _then_elementary(context.add(*found), goal, "integration", bounds)


def _with_values(context: Context, goal: Term, found: list[Fact | None]) -> Fact | None:
    """Hand the goal back to the search with its integrals evaluated, if other binders are left in it."""
    simpler = goal
    for fact in filter(None, found):
        leaf, value = fact.prop.args[1].args
        simpler = simpler if leaves(value) else replace(simpler, leaf, plain(value))
    return context.without(integrals).prove(simpler) if simpler != goal and leaves(simpler) else None


def _normal_tails(context: Context, found: list[Fact | None]) -> Iterator[Fact | None]:
    """What is known of each normal tail that the values mention."""
    for fact in filter(None, found):
        for leaf in surface(fact.prop.args[1].args[1]):
            piece = piece_of(leaf.args[1]) if leaf.op == "integral" else None
            if piece and piece.low is not None and same(leaf, gaussian_tail(piece.low)):
                lemmas = applications("forward", "normal_tail", gaussian_tail(piece.low))
                yield from (context.apply(*lemma) for lemma in lemmas)


def integrable(context: Context, goal: Term) -> Fact | None:
    if goal.args[0] != LEBESGUE or not available("gaussian_half_line") or not (piece := piece_of(goal.args[1])):
        return None
    found = within(context, parameters(goal), partial(area, piece=piece, evaluate=False))
    return found and context.credit("integration", restate(separate(found)[0], goal))


def _limits(context: Context, sequence: Term) -> Iterator[Fact]:
    """Ever better facts that begin with `converges(sequence)`."""
    n, known = context.fresh(INT), parameters(sequence)
    body = sequence(n)
    if body.op != "sum" or body.args[1] != n or n in body.args[0].free | body.args[2].free:
        if found := within(context, known, partial(limit_of, sequence=sequence, start=ONE)):
            yield infer(instance("limit_exists", *found.prop.args), found)
        return
    low, _, terms = body.args

    def premises(k: Var, guard: Term) -> list[Fact]:
        known = about(context.add(assume(guard)), terms(k) <= 0)
        facts = [fact for fact in known.facts if k in fact.prop.free and is_scalar(fact.prop)]
        found = (linear(part, fact, assume(guard)) for fact in facts for part in conjuncts(conclusion_of(fact.prop)))
        return list(filter(None, found))

    def prove(premise: Term, claim: Term) -> Fact | None:
        return context.add(assume(premise)).without(elementary).prove(claim)

    if found := within(context, known, partial(exponential_series, low=low, terms=terms, prove=prove)):
        yield found
        return
    numerical = not any(part.free for part in letters(sum_(low, low + 1, terms)) if part.op == "sum")
    for skip, sharp in _PLANS if numerical else _PLANS[:3]:
        method = partial(series, low=low, terms=terms, skip=skip, sharp=sharp, premises=premises)
        if found := within(context, known, method):
            yield found
        elif skip:
            return


def converges(context: Context, goal: Term) -> Fact | None:
    found = next(_limits(context, goal.args[0]), None) if available("series_between") else None
    return found and context.credit("limits", restate(separate(found)[0], goal))


@move("limits", priority=1)
def limits(context: Context, goal: Term) -> Batches:
    sources = [_limits(context, term.args[0]) for term in _present(context, goal, "limit")]
    while any(found := [next(source, None) for source in sources]):
        context = context.add(*found)
        yield from _then_elementary(context, goal, "limits", found)


@move("limits", "sum factorial")
def partial_sums(context: Context, goal: Term) -> Batches:
    """A sum of non-negative terms with a factorial is at most its series."""
    for leaf, sign in polarities(goal) if available("series_above_partial") else ():
        if leaf.op != "sum" or sign >= 0 or not isinstance(n := leaf.args[1], Var) or n in leaf.args[2].free:
            continue
        if any(part.op == "factorial" for part in subterms(leaf)) and leaf.args[2].args[0].op == "div":
            fact = context.credit("limits", context.apply("series_above_partial", leaf.args[0], leaf.args[2], n))
            if fact:
                yield [fact, context.without(partial_sums).prove(replace(goal, leaf, plain(fact.prop.args[1])))]


def series_in(goal: Term) -> list[tuple[Term, Term, Term]]:
    """The first index, the terms and the factor of each series in the right side less the left."""
    parts = expand(goal.args[1] - goal.args[0], lambda term: any(part.op == "limit" for part in surface(term)))
    sums = [(part.core.args[0].args[0], part.coefficient) for part in parts if part.core.op == "limit"]
    return [(s.args[0], s.args[2], c) for s, c in sums if s.op == "sum" and not (s.args[0].loose or s.args[2].loose)]


def _alignments(lows: Sequence[Term]) -> Iterator[Sequence[tuple[Term, Term]]]:
    """For each series, the index from which it is compared and by how much that is shifted."""
    gaps = [polynomial(low - lows[0]).constant for low in lows]
    if None not in gaps:
        latest = tidy(lows[0] + Num(max(gap or 0 for gap in gaps)))
        yield [(latest, ZERO)] * len(lows)
    if any(gap != 0 for gap in gaps):
        yield [(low, tidy(low - lows[0])) for low in lows]
    elif len(lows) == 2:
        yield from ([(tidy(lows[0] + 1), ONE), (lows[0], ZERO)][::order] for order in (1, -1))


@move("limits", "limit sum")
def termwise(context: Context, goal: Term) -> Batches:
    """Compare series term by term, after their first terms are set aside or their indices shifted."""
    found = series_in(goal)
    if not available("series_tail") or len(found) < 2:
        return
    for places in _alignments([low for low, _, _ in found]):
        facts, pieces = [], []
        for (low, terms, factor), (start, shift) in zip(found, places, strict=True):
            facts.append(context.apply("series_tail", low, terms, start, shift))
            pieces.append(Part(factor, (lam("k", INT, lambda k: plain(terms(tidy(k + shift)))),)))  # noqa: B023
        if all(facts):
            low = tidy(places[0][0] - places[0][1])
            yield [
                context.credit("limits", fact) for fact in _compared(context.add(*facts), goal.op, low, pieces, facts)
            ]


def _compared(
    context: Context, relation: str, low: Term, pieces: list[Part], facts: list[Fact | None]
) -> list[Fact | None]:
    """That the sum of the multiples of the series is not negative, or is 0."""
    scope = context.fixing(INT, lambda k: k >= low)
    values = [times(piece.coefficient, piece.factors[0](scope.x)) for piece in pieces]
    if not (each := scope.prove_pointwise(eq(total(values), 0) if relation == "eq" else total(values) >= 0)):
        return []
    context, whole, scale = context.add(each), pieces[0].factors[0], pieces[0].coefficient
    for count, piece in enumerate(pieces[1:], 2):
        facts.append(context.apply("series_linear", low, whole, piece.factors[0], scale, piece.coefficient))
        context, whole, scale = context.add(facts[-1]), abstract(scope.x, total(values[:count])), ONE
    facts.append(context.apply("series_nonnegative", low, whole))
    if relation == "eq":
        facts.append(opposite := context.apply("series_linear", low, whole, whole, -1, 0))
        facts.append(context.add(opposite).apply("series_nonnegative", low, abstract(scope.x, -total(values))))
    return facts


def differentiable(context: Context, goal: Term) -> Fact | None:
    found = within(context, parameters(goal), lambda region: derivative(region, *goal.args))
    return found and exhibit(unfold(goal), found.prop.args[2], found)


def has_derivative(context: Context, goal: Term) -> Fact | None:
    f, point, slope = goal.args

    def prove(region: Region) -> Fact | None:
        found = derivative(region, f, point)
        agree = found and equal(region, found.prop.args[2], slope)
        return found and agree and transport(agree, lambda s: has_deriv(f, point, s), found)

    return within(context, parameters(goal), prove)


def nearby(context: Context, goal: Term) -> Fact | None:
    """That something holds near a point: `exists r > 0. forall y. |y - point| < r implies ...`."""
    r, y = context.fresh(REAL), Var(f"{context.fresh(REAL).name}'", REAL)
    if getattr(goal.args[0], "domain", None) != REAL or (body := goal.args[0](r)).op != "and":
        return None
    if body.args[1].op != "forall" or getattr(body.args[1].args[0], "domain", None) != REAL:
        return None
    claim = body.args[1].args[0](y)
    if claim.op != "implies" or claim.args[0].op != "lt" or (distance := claim.args[0].args[0]).op != "abs":
        return None
    point = normal(y - distance.args[0])

    def prove(region: Region) -> Fact | None:
        reach = radius(region, claim.args[1], y, point)
        found = context.prove(goal.args[0](reach))
        return found and exhibit(goal, reach, found)

    return None if y in point.free else within(context, parameters(goal), prove)
