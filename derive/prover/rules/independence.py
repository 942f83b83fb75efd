"""Expectations under a product law, factored over the coordinates."""

from __future__ import annotations

from derive.kernel import Fact, normal, same
from derive.terms.build import ONE, eq, integral
from derive.terms.definitions import space_of
from derive.terms.sorts import INT
from derive.terms.term import App, Term, Var, abstract, subterms

from ..engine.algebra import Part
from ..engine.context import Batches, Context
from ..engine.equality import follows
from ..engine.rules import move
from ..engine.syntax import leaves, plain, replace, unique
from ..procedures.comparison.linear import expanded, expansion
from ..procedures.means.laws import two_points


@move("independence", "integral")
def independence(context: Context, goal: Term) -> Batches:
    if any(leaf.op == "integral" and leaf.args[0].op in _LAWS for leaf in leaves(goal)):
        yield from expanded(context.without(independence), goal, "independence", evaluate)


def evaluate(context: Context, mu: Term, x: Var, factors: tuple[Term, ...]) -> Fact | None:
    return _LAWS[mu.op](context, mu, x, factors) if mu.op in _LAWS else None


def _coordinates(term: Term, sample: Var) -> list[Term]:
    found = (part for part in subterms(term) if isinstance(part, App) and part.args[0] == sample and not part.loose)
    return unique(part.args[1] for part in found)


def _of_sample(context: Context, mu: Term, sample: Var, factors: tuple[Term, ...]) -> Fact | None:
    n, laws = mu.args
    groups: dict[Term, tuple[Term, list[Term]]] = {}
    z = context.fresh(space_of(laws(ONE)))
    if len(factors) == 1 and factors[0].op == "prod":
        i = context.fresh(INT) if z.sort != INT else Var(f"{z.name}'", INT)
        f = abstract(i, abstract(z, replace(factors[0].args[2](i), sample(i), z)))
        whole = same(factors[0].args[0], ONE) and same(factors[0].args[1], n) and sample not in f.free
        fact = context.apply("product_factors", n, laws, f) if whole else None
        return fact and follows(fact.prop.args[1], fact)
    for factor in factors:
        indices = _coordinates(factor, sample)
        if len(indices) != 1 or sample in (value := replace(factor, sample(indices[0]), z)).free:
            return None
        groups.setdefault(normal(indices[0]), (indices[0], []))[1].append(value)
    arguments = [part for i, values in groups.values() for part in (i, abstract(z, Part(ONE, tuple(values)).core))]
    if len(groups) > 2 or not (
        fact := context.apply(("product_mean", "product_pair")[len(groups) - 1], n, laws, *arguments)
    ):
        return None
    value, facts = plain(fact.prop.args[1]), [fact]
    for leaf in leaves(value):
        if leaf.op == "integral" and (inner := expansion(context, leaf.args[0], leaf.args[1], evaluate)):
            value = replace(value, leaf, inner.prop.args[1])
            facts.append(inner)
    return follows(eq(integral(mu, abstract(sample, Part(ONE, factors).core)), value), *facts)


_LAWS = {"product": _of_sample, "rademacher": two_points, "bernoulli": two_points}
