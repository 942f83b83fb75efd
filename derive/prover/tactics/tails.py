"""Tail bounds: bringing the event of a goal to the form that an inequality speaks of.

`bounding` takes the complement of an event that should be likely, and `by_cases` splits a union or an absolute value.
`tail_bounds` then applies any lemma or theorem that bounds P(R >= t), at an event that is linear in such an R: a mean
for a sum, or the other tail.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from derive.kernel import Fact, same
from derive.terms.build import ONE, ZERO, disj, eq, integral, max_, sum_
from derive.terms.definitions import space_of
from derive.terms.sorts import INT
from derive.terms.term import Term, Var, abstract, fresh

from ..engine.algebra import Part, expand, tidy, times, total
from ..engine.context import Batches, Context
from ..engine.equality import follows, transport
from ..engine.matching import Guess, unknowns
from ..engine.roots import without_squared_roots
from ..engine.rules import moves_in
from ..engine.syntax import leaves, likely_sign, mentions, plain, polarities, surface
from ..procedures.factoring import opposite
from ..procedures.means.evaluation import has_mean, put, summed
from ..procedures.variables import Family, families, monomials, outcome
from .marginals import law_of_sample, on_sample, pulled_back
from .statement import Statement, routinely
from .substituting import instead

# A method takes a measure, an outcome and a comparison, and proves `probability <= bound`.
Method = Callable[[Context, Term, Var, Term], Fact | None]


def rare_events(
    context: Context, goal: Term, *, any_law: bool = False
) -> Iterator[tuple[Term, Var, Term, Fact | None]]:
    """Each probability of the goal, with an outcome, the event that should be rare, and the complement rule if used."""
    for leaf, sign in polarities(goal):
        if leaf.op == "prob" and sign and (any_law or isinstance(leaf.args[0], Var)) and context.open_leaves(leaf):
            x = outcome(context, leaf.args[0])
            event = leaf.args[1](x)
            if sign < 0:
                yield leaf, x, event, None
            elif turned := context.apply("event_complement", *leaf.args, abstract(x, opposite(event))):
                yield leaf, x, opposite(event), turned


def cases_of(event: Term, x: Var) -> tuple[Term, Term] | None:
    """Two events whose union is this one."""
    if event.op == "or":
        return event.args[0], disj(*event.args[1:])
    if event.op in ("le", "lt"):
        for part in expand(event.args[1] - event.args[0], mentions([x])):
            if part.core.op in ("abs", "max") and likely_sign(part.coefficient) > 0:
                inner = part.core.args[0]
                other = -inner if part.core.op == "abs" else max_(*part.core.args[1:])
                return put(event, part.core, inner), put(event, part.core, other)
    return None


def by_cases(method: Method) -> Method:
    def bound(context: Context, mu: Term, x: Var, event: Term) -> Fact | None:
        if not (cases := cases_of(event, x)):
            return method(context, mu, x, event) if event.op in ("le", "lt") else None
        first = bound(context, mu, x, cases[0])
        second = first and bound(context, mu, x, cases[1])
        union = second and context.apply("event_union", mu, *(abstract(x, part) for part in (event, *cases)))
        if not (first and second and union):
            return None
        one, other = first.prop.args[1], second.prop.args[1]
        return follows(union.prop.args[0] <= (2 * one if same(one, other) else one + other), first, second, union)

    return bound


def bounding(context: Context, goal: Term, rule: str, method: Method, *, any_law: bool = False) -> Batches:
    inner = context.without(*moves_in("tails"))
    for leaf, x, event, turned in rare_events(context, goal, any_law=any_law):
        if fact := context.credit(rule, method(context, leaf.args[0], x, event)):
            bound = follows(1 - fact.prop.args[1] <= leaf, fact, turned) if turned else fact
            yield [bound]
            if not leaves(simpler := put(goal, leaf, bound.prop.args[not turned])):
                yield from _logarithmic(inner, simpler)
            yield instead(inner, goal, leaf, bound)


def _logarithmic(context: Context, goal: Term) -> Batches:
    """Show K exp(e) <= delta as e <= -log(K / delta): sample sizes are given in that form."""
    parts = expand(goal.args[0] - goal.args[1], lambda term: any(part.op == "exp" for part in surface(term)))
    if (
        len(parts) == 2
        and (found := [part for part in parts if part.factors])
        and len(found) == 1
        and found[0].core.op == "exp"
    ):
        scale, exponent = found[0].coefficient, found[0].core.args[0]
        level = tidy(-total(part.term for part in parts if not part.factors))
        yield [context.apply("chernoff_level", scale, exponent, level)]


def evaluated(context: Context, bound: Fact) -> Fact:
    """With the sums of constants on its right worked out, and the exponent tidied."""
    chance, cap = bound.prop.args
    if equal := summed(context, cap)[1]:
        bound = transport(equal, lambda z: chance <= z, bound)
    cap = plain(bound.prop.args[1])
    power = next((part.args[0] for part in surface(cap) if part.op == "exp"), None)
    if power is not None and (equal := context.arithmetic_only().side(eq(power, tidy(without_squared_roots(power))))):
        return transport(equal, lambda z: chance <= put(cap, power, z), bound)
    return bound


def by_chebyshev(context: Context, mu: Term, x: Var, event: Term) -> Fact | None:
    if event.op not in ("le", "lt") or x in (level := event.args[0]).free or same(level, ZERO):
        return None
    size = event.args[1].args[0] if event.args[1].op == "abs" else event.args[1]
    if event.args[1].op != "abs" and (mean := integral(mu, abstract(x, size))) in leaves(level):
        size, level = size - mean, tidy(level - mean)
    return context.apply("chebyshev", mu, abstract(x, event), abstract(x, size), level)


def is_tail(conclusion: Term) -> bool:
    chance = conclusion.args[0] if conclusion.op == "le" else conclusion
    event = chance.args[1].args[0] if chance.op == "prob" else chance
    return chance.op == "prob" and event.op == "le" and event.args[0] in unknowns(conclusion)


def laws(pattern: Term, mu: Term, known: Sequence[Family]) -> list[tuple[Term, Family | None]]:
    """The laws that may stand for the theorem's own."""
    if pattern.op == "product" and mu.op != "product":
        return [(law_of_sample(mu, family), family) for family in known]
    return [(mu, None)]


def _split(term: Term, x: Var) -> tuple[list[Part], Term]:
    """The parts that vary with x, and the rest. Constants are taken out of sums, and sums over one range are joined."""
    random, constants, sums = [], [], dict[tuple[Term, ...], list[Part]]()
    i = fresh(f"{x.name}'", INT, term.free)
    for part in monomials(term, x):
        if not part.factors:
            constants.append(part.term)
        elif part.core.op == "sum":
            inner, rest = _split(part.core.args[2](i), x)
            constants += [times(part.coefficient, sum_(*part.core.args[:2], abstract(i, rest)))] * (rest != ZERO)
            sums.setdefault(part.core.args[:2], []).append(Part(part.coefficient, (total(p.term for p in inner),)))
        else:
            random.append(part)
    for limits, parts in sums.items():
        scale = parts[0].coefficient
        body = total(times(tidy(part.coefficient / scale), part.core) for part in parts)
        random.append(Part(scale, (sum_(*limits, abstract(i, body, "i")),)))
    return random, total(constants)


@dataclass(frozen=True, slots=True)
class Linear:
    """A term as scale (core + shift), where the scale is likely to be positive."""

    scale: Term
    core: Term
    shift: Term

    @staticmethod
    def of(term: Term, x: Var) -> Linear:
        random, rest = _split(term, x)
        if len(random) != 1:
            return Linear(ONE, total(part.term for part in random), rest)
        sign, core = likely_sign(random[0].coefficient), random[0].core
        scale = tidy(sign * random[0].coefficient)
        if sign < 0:
            i = fresh("i", INT, core.free)
            core = sum_(*core.args[:2], abstract(i, -core.args[2](i))) if core.op == "sum" else -core
        return Linear(scale, core, rest / scale)


def _quantity(pattern: Term, event: Term, x: Var) -> tuple[Term, Term] | None:
    """The random part of what the event says is large, and the level that it reaches."""
    gap = Linear.of(event.args[1] - event.args[0], x)
    if pattern.op != "abs":
        return gap.core, -gap.shift
    if gap.core.op != "abs":
        return None
    inner = Linear.of(gap.core.args[0], x)
    return inner.core, -gap.shift / inner.scale


def tail_bounds(statement: Statement, context: Context, goal: Term, rule: str = "theorem") -> Batches:
    exponentials = [[part for part in surface(term) if part.op == "exp"] for term in (statement.conclusion, goal)]

    def method(context: Context, mu: Term, x: Var, event: Term) -> Fact | None:
        claimed = exponentials[1][0] if list(map(len, exponentials)) == [1, 1] else None
        found = _bounds(statement, context, mu, x, event, claimed) if event.op in ("le", "lt") else iter(())
        return next(found, None)

    def whole_or_cases(context: Context, mu: Term, x: Var, event: Term) -> Fact | None:
        # |R| >= t is two tails, unless the theorem has both, or it is |R| that is compared with its own mean.
        bodies = [leaf.args[1](x) for leaf in leaves(event) if leaf.op == "integral" and leaf.args[0] == mu]
        centred = any(body.op in ("abs", "max") and body in surface(event) for body in bodies)
        return (method if two_sided or centred else by_cases(method))(context, mu, x, event)

    two_sided = statement.conclusion.args[0].args[1].args[0].args[1].op == "abs"
    return bounding(context, goal, rule, whole_or_cases, any_law=True)


def _bounds(
    statement: Statement, context: Context, mu: Term, x: Var, event: Term, claimed: Term | None
) -> Iterator[Fact]:
    measure, theirs = statement.conclusion.args[0].args
    y = Var(f"{x.name}*", space_of(measure))
    t, large = theirs(y).args
    assert isinstance(t, Var)
    if (found := _quantity(large, event, x)) is None:
        return
    core, level = found
    pattern = abstract(y, Linear.of(large.args[0] if large.op == "abs" else large, y).core)
    for law, family in laws(measure, mu, families(context, mu)):
        ours = on_sample(family, core, x) if family else abstract(x, core)
        if ours is None or (guess := statement.blank().matched(measure, law).matched(pattern, ours)).misses:
            continue
        fact: Fact | None = statement.at(guess).fact
        if not (fact := fact and (pulled_back(context, mu, family, fact) if family else fact)):
            continue
        partial = Statement(fact, statement.conditions)
        large = partial.conclusion.args[0].args[1](x).args[1]
        shift = _split(large.args[0] if large.op == "abs" else large, x)[1]
        value, equal = summed(context, level if large.op == "abs" else level + shift)
        inner = context.add(equal, summed(context, shift)[1] if large.op == "abs" else None)
        guess = Guess({t: tidy(value)}, guess.spaces)
        if claimed is not None:
            guess.hints += [(part, claimed) for part in surface(partial.conclusion) if part.op == "exp"]
        for whole in partial.completions(context, guess):
            smaller = inner.apply("event_inclusion", mu, abstract(x, event), whole.conclusion.args[0].args[1])
            if smaller and (bound := _even_if_constant(context, whole, x)):
                bound = evaluated(context, bound)
                yield follows(smaller.prop.args[0] <= bound.prop.args[1], smaller, bound)


def _even_if_constant(context: Context, whole: Statement, x: Var) -> Fact | None:
    """The conclusion. A theorem may ask for a positive variance where a claim does not: with none there is no tail."""
    spreads = [p for p in whole.premises if p.op == "lt" and p.args[0] == ZERO and has_mean(p) and not context.side(p)]
    if not spreads:
        return whole.detached(context)
    chance = whole.conclusion.args[0]
    usual, other = context.supposing(spreads[0]), context.supposing(spreads[0].args[1] <= 0)
    fact = whole.detached(usual.context)
    rare = fact and by_chebyshev(other.context, chance.args[0], x, chance.args[1](x))
    none = rare and routinely(other.context, rare.prop.args[1] <= 0)
    rest = none and other.context.add(rare, none).side(whole.conclusion)
    return fact and rest and follows(whole.conclusion, usual.close(fact), other.close(rest))
