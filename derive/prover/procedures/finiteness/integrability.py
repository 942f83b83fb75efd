"""Proving that a function is integrable: it is bounded, made of integrable parts, or below an integrable one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, pairwise

from derive.kernel import Fact, normal, same, separate, specialize
from derive.prover.engine.algebra import Part, expand, total
from derive.prover.engine.context import Context, made_plain
from derive.prover.engine.equality import follows
from derive.prover.engine.instantiation import guesses
from derive.prover.engine.library import UnavailableError, infer, instance
from derive.prover.engine.syntax import conclusion_of, factors, mentions, plain
from derive.prover.engine.uses import applications
from derive.prover.tactics.arithmetic import about, settle
from derive.prover.tactics.backward import by_closure
from derive.terms.build import ONE, integrable, mul, sum_
from derive.terms.definitions import is_finite, is_probability, space_of
from derive.terms.sorts import INT
from derive.terms.term import Term, Var, abstract, lam

from ..almost import almost
from ..variables import monomials, stated
from .bounds import bound_of, magnitude
from .exponentials import at_maximum, by_exponential_moments, over_coordinates
from .moments import (
    beyond_moments,
    from_lengths,
    from_moments,
    is_unrestrained,
    through_factors,
    through_law,
    under_masses,
    under_normal,
)
from .restating import as_simpler, in_least_words, in_other_order, through_derivative
from .tail_integrals import tail_facts

Way = Callable[[Context, Term, Term], Fact | None]


def integrable_fact(context: Context, goal: Term) -> Fact | None:
    mu, f = goal.args
    for way in WAYS if not beyond_moments(context, mu, f) else ():
        with suppress(UnavailableError):
            if fact := way(context, mu, f):
                return fact
    return None


def finite(context: Context, mu: Term) -> Fact | None:
    if fact := context.known.get(normal(is_finite(mu))):
        return fact
    fact = context.side(is_probability(mu))
    return fact and follows(is_finite(mu), fact)


def _constant(context: Context, mu: Term, f: Term) -> Fact | None:
    value = f(x := context.fresh(space_of(mu)))
    if same(value, 0 * ONE):
        return instance("integrable_zero", mu)
    if x in value.free or not (mass := finite(context, mu)):
        return None
    return infer(instance("integrable_scale", mu, lambda _: 1, value), mass)


def _multiple(context: Context, mu: Term, f: Term) -> Fact | None:
    """A constant times a function that a fact calls integrable. The other ways would first take that apart."""
    x = context.fresh(space_of(mu))
    parts = monomials(plain(f(x)), x)
    if len(parts) != 1 or parts[0].coefficient == ONE or not parts[0].factors:
        return None
    claim = integrable(mu, core := abstract(x, parts[0].core))
    known = next(stated(context, lambda prop: prop.op == "integrable" and prop.args[1].free >= _unknown(core), f), None)
    fact = known and (known if same(known.prop, claim) else settle(about(context, claim), claim))
    return fact and infer(instance("integrable_scale", mu, core, parts[0].coefficient), fact)


def _unknown(term: Term) -> frozenset[Var]:
    return frozenset(x for x in term.free if x.sort != INT)


def finitely_supported(context: Context, mu: Term) -> Fact | None:
    """That every function is integrable."""
    for lemma in applications("forward", "finite_support", mu):
        return context.apply(*lemma)
    if mu.op == "product":
        index = context.index(1, mu.args[0])
        each = finitely_supported(index.context, mu.args[1](index.x))
        return each and context.add(index.close(each)).apply("product_integrable", *mu.args)
    return None


def _anything(context: Context, mu: Term, f: Term) -> Fact | None:
    fact = finitely_supported(context, mu)
    return fact and specialize(fact, f)


def _bound(context: Context, mu: Term, f: Term) -> tuple[Term, Fact] | None:
    scope = almost(context, mu, f)
    if isinstance(mu, Var) and is_unrestrained(scope.context, f(scope.x), scope.x):
        return None
    fact = magnitude(scope.context, plain(f(scope.x)), frozenset([scope.x]))
    return fact and (bound_of(fact), scope.close(fact))


def _bounded(context: Context, mu: Term, f: Term) -> Fact | None:
    if not (mass := finite(context, mu)) or not (found := _bound(context, mu, f)):
        return None
    return infer(instance("integrable_bounded", mu, f, found[0]), mass, found[1])


def _by_parts(context: Context, mu: Term, f: Term) -> Fact | None:
    x = context.fresh(space_of(mu))
    body, live = plain(f(x)), mentions([x])
    op, args = body.op, body.args

    if (fact := by_closure(context, integrable(mu, abstract(x, body)))) or op in ("add", "sub", "sum"):
        return fact
    if op == "div" and live(args[1]) and (fact := _share(context, mu, x, body)):
        return fact
    parts = monomials(body, x, deep=True)
    if len(parts) > 1:
        return _each_part(context, mu, [abstract(x, part.term) for part in parts])
    return _product(context, mu, x, parts[0]) if parts else None


def _share(context: Context, mu: Term, x: Var, quotient: Term) -> Fact | None:
    """A quotient in which a factor or two, over the divisor, make a bounded share."""
    top = list(enumerate(factors(quotient.args[0])))[:6]
    for chosen in [*combinations(top, 1), *pairwise(top)] if len(top) > 1 else []:
        share = plain(mul(*(factor for _, factor in chosen))) / quotient.args[1]
        rest = plain(mul(*(f for k, f in enumerate(factors(quotient.args[0])) if (k, f) not in chosen)))
        if fact := _times_bounded(context, mu, abstract(x, rest), abstract(x, share)):
            return fact
    return None


def _times_bounded(context: Context, mu: Term, f: Term, g: Term) -> Fact | None:
    found = _bound(context, mu, g)
    other = found and context.side(integrable(mu, f))
    return found and other and infer(instance("integrable_times_bounded", mu, f, g, found[0]), other, found[1])


def _each_part(context: Context, mu: Term, functions: list[Term]) -> Fact | None:
    whole = None
    for f in functions:
        if not (fact := context.side(integrable(mu, f))):
            return None
        whole = infer(instance("integrable_add", mu, whole.prop.args[1], f), whole, fact) if whole else fact
    return whole


def _product(context: Context, mu: Term, x: Var, part: Part) -> Fact | None:
    if part.coefficient != ONE:
        return context.apply("integrable_scale", mu, abstract(x, part.core), part.coefficient)
    for k, factor in enumerate(part.factors):
        rest = Part(ONE, part.factors[:k] + part.factors[k + 1 :])
        if factor.op == "sum" and not any(x in limit.free for limit in factor.args[:2]):
            return _by_parts(context, mu, abstract(x, inside_sum(factor, rest.core)))
        if rest.factors and (fact := _times_bounded(context, mu, abstract(x, rest.core), abstract(x, factor))):
            return fact
    return None


def inside_sum(summed: Term, factor: Term) -> Term:
    low, high, body = summed.args
    return sum_(low, high, lam("i", INT, lambda i: body(i) if factor == ONE else body(i) * factor))


def known_integrable(context: Context, mu: Term, hint: Term) -> Iterator[Fact]:
    context = context.add(*guesses(context, hint, about=mu))
    for fact in context.facts:
        claim = conclusion_of(fact.prop)
        if claim.op != "integrable":
            continue
        law, g = claim.args
        if same(law, mu) or (law.op == "weight" and same(law.args[0], mu)):
            found = fact if claim is fact.prop else settle(about(context, claim), claim)
            if found and not same(law, mu):
                both = instance("weight_integral", *law.args, g)
                found = follows(separate(both)[0].prop.args[1], both, found)
            if found:
                yield made_plain(found)


def _dominated(context: Context, mu: Term, f: Term) -> Fact | None:
    known = list(known_integrable(context, mu, f))
    x = context.fresh(space_of(mu))
    # A majorant must speak of the same unknowns.
    known = [fact for fact in known if fact.prop.args[1].free & f.free or x not in fact.prop.args[1](x).free][-6:]
    if all(x not in fact.prop.args[1](x).free for fact in known):  # a constant bound was sought before
        return None
    majorant = abstract(x, total(abs(fact.prop.args[1](x)) for fact in known))
    scope = almost(context, mu, f)
    below = scope.context.side(abs(f(scope.x)) <= 4 * majorant(scope.x))
    return below and context.add(*known, scope.close(below)).apply("integrable_dominated", mu, f, majorant, 4)


def _through_density(context: Context, mu: Term, f: Term) -> Fact | None:
    if mu.op != "weight":
        return None
    both = instance("weight_integral", *mu.args, f)
    below = context.side(separate(both)[0].prop.args[1])
    return below and follows(integrable(mu, f), both, below)


def _by_divergence(context: Context, mu: Term, f: Term) -> Fact | None:
    """A non-negative function is integrable under Q if a multiple has an exponential moment under a law close to Q."""
    for p in (fact.prop.args[1] for fact in context.stating("abs_continuous") if same(fact.prop.args[0], mu)):
        x = context.fresh(space_of(mu))
        for law, g in (fact.prop.args for fact in context.stating("integrable")):
            parts = expand(g(x).args[0], mentions([x])) if g(x).op == "exp" and same(law, p) else []
            if len(parts) == 1 and (same(parts[0].core, f(x)) or same(parts[0].term, f(x))):
                fact = context.apply("change_of_measure_finite", mu, p, abstract(x, parts[0].term))
                scale = parts[0].coefficient if same(parts[0].core, f(x)) else ONE
                return fact and context.add(fact).apply("integrable_solved", mu, f, lambda _: 0, scale)
    return None


def _of_tail(context: Context, mu: Term, f: Term) -> Fact | None:
    facts = context.add(*tail_facts(context, mu, f))
    return facts.known.get(normal(integrable(mu, f)))


WAYS: list[Way] = [
    _constant,
    _anything,
    _multiple,
    through_law,
    under_normal,
    under_masses,
    from_lengths,
    _bounded,
    _of_tail,
    over_coordinates,
    at_maximum,
    by_exponential_moments,
    as_simpler,
    in_least_words,
    _by_parts,
    through_factors,
    from_moments,
    _by_divergence,
    _dominated,
    _through_density,
    through_derivative,
    in_other_order,
]
