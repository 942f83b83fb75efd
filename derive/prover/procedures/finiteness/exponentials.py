"""Proving that an exponential moment is finite where the variable is not bounded."""

from __future__ import annotations

from derive.kernel import Fact, generalize, instantiate, same, separate
from derive.prover.engine.algebra import times
from derive.prover.engine.context import Context
from derive.prover.engine.equality import follows
from derive.prover.engine.instantiation import patterns
from derive.prover.engine.library import infer, instance
from derive.prover.engine.syntax import leaves, plain, replace
from derive.terms.build import ONE, integrable
from derive.terms.definitions import space_of
from derive.terms.sorts import INT, REAL
from derive.terms.term import App, Num, Term, Var, abstract, lam

from ..variables import monomials, outcome, subscripts


def over_coordinates(context: Context, mu: Term, f: Term) -> Fact | None:
    """A product with one factor for each coordinate of a sample, or the exponential of such a sum."""
    if mu.op != "product":
        return None
    body = plain(f(sample := outcome(context, mu)))
    parts = monomials(body.args[0], sample) if body.op == "exp" else []
    if len(parts) == 1 and (summed := parts[0].core).op == "sum":
        terms = lam("i", INT, lambda i: times(parts[0].coefficient, summed.args[2](i)))
        equal = instance("exp_sum", *summed.args[:2], terms)
        factors = abstract(sample, equal.prop.args[1])
        if not (fact := over_coordinates(context, mu, factors)):
            return None
        surely = infer(instance("ae_all", mu, abstract(sample, equal.prop)), generalize(sample, equal))
        return follows(integrable(mu, f), fact, infer(instance("integral_congruence", mu, f, factors), surely))
    if body.op != "prod" or not same(body.args[0], ONE) or not same(body.args[1], mu.args[0]):
        return None
    i, z = Var(f"{sample.name}'", INT), Var(f"{sample.name}''", sample(ONE).sort)
    each = abstract(i, abstract(z, replace(body.args[2](i), sample(i), z)))
    fact = context.apply("product_factors", *mu.args, each) if sample not in each.free else None
    return fact and separate(fact)[0]


def at_maximum(context: Context, mu: Term, f: Term) -> Fact | None:
    """The exponential of a maximum is one of the exponentials."""
    body = plain(f(x := outcome(context, mu)))
    found = [leaf for leaf in leaves(body) if x in leaf.free] if body.op == "exp" else []
    if len(found) != 1 or found[0].op != "maxof":
        return None
    low, high, terms = found[0].args
    curve = lam("y", REAL, lambda y: replace(body, found[0], y))
    if x in curve.free | low.free | high.free:
        return None
    return context.apply("integrable_at_maximum", mu, low, high, lam("i", INT, lambda i: abstract(x, terms(i))), curve)


def by_exponential_moments(context: Context, mu: Term, f: Term) -> Fact | None:
    """A variable whose exponential moments are all finite has a mean."""
    if not isinstance(f(context.fresh(space_of(mu))), App):
        return None
    for pattern in (pattern for fact in context.facts for pattern in patterns(fact)):
        claim, rates = pattern.conclusion, [variable for variable in pattern.variables if variable.sort == REAL]
        if rates and claim.op == "integrable" and claim.args[1].args[0].op == "exp" and same(claim.args[0], mu):
            indices = {v: i for v in pattern.variables if v.sort == INT for i in subscripts(f)}
            known = (instantiate(pattern.fact, {**indices, rates[0]: Num(sign)}) for sign in (1, -1))
            return context.add(*known).apply("integrable_by_exponentials", mu, f)
    return None
