"""Independent variables on one space, as a sample from the product of their laws.

Theorems speak of samples, and claims of X_1, ..., X_n. A claim is matched in the theorem's words, and the instance is
then rewritten in the claim's: a mean under the law of X_i is a mean of a function of X_i.
"""

from __future__ import annotations

from collections.abc import Callable

from derive.kernel import Fact, restate, same, separate
from derive.terms.build import eq, image, product
from derive.terms.sorts import INT, VECTOR
from derive.terms.term import App, Op, Term, Var, abstract, lam, rebuild, shift, subterms

from ..engine.context import Context
from ..engine.equality import transport
from ..engine.library import instance
from ..engine.syntax import integrand, plain, replace
from ..procedures.variables import Family, equation_of
from .congruence import rewritten


def law_of_sample(mu: Term, family: Family) -> Term:
    return product(family.count, lam("i", INT, lambda i: image(mu, family.members(i))))


def on_sample(family: Family, term: Term, x: Var) -> Term | None:
    """The term as a function of the sample, if it depends on the outcome x in no other way."""
    sample = Var(f"{x.name}^", VECTOR)

    def walk(node: Term) -> Term:
        if isinstance(node, App) and x in node.free:
            for index in (part.args[1] for part in subterms(node) if isinstance(part, App)):
                if index.sort == INT and not index.loose & ~node.loose and family.members(index, x) == node:
                    return sample(index)
        return rebuild(node, map(walk, node.args)) if x in node.free else node

    function = abstract(sample, walk(term), "S")
    return None if x in function.free else function


def pulled_back(context: Context, mu: Term, family: Family, fact: Fact) -> Fact | None:
    """The same fact with no mean under the laws of the variables."""
    law = law_of_sample(mu, family)
    while means := [
        t for t in subterms(fact.prop) if t.op in ("integral", "prob") and not t.loose and t.args[0] == law
    ]:
        if not (equal := _of_sample(context, mu, family, means[-1])):
            return None
        fact = transport(equal, lambda z, old=means[-1], prop=fact.prop: replace(prop, old, z), fact)  # type: ignore[misc]
    if not (equations := context.apply("marginal_laws", mu, family.members)):
        return None
    for op, equation in zip(("integral", "integrable", "ae"), separate(equations), strict=True):
        fact = transport(equation, _abstracted(fact.prop, op, mu, family), fact)
    return restate(fact, plain(fact.prop))


def _abstracted(prop: Term, op: str, mu: Term, family: Family) -> Callable[[Term], Term]:
    """The proposition, with a function of the index and the integrand in the place of each `op` under a marginal."""

    def walk(node: Term, z: Term) -> Term:
        node = rebuild(node, [walk(arg, z) for arg in node.args])
        if node.op == op and (law := node.args[0]).op == "image" and law.args[0] == mu:
            indices = (part.args[1] for part in subterms(law.args[1]) if isinstance(part, App))
            for index in (index for index in indices if index.sort == INT):
                index = shift(index, -1)
                if image(mu, family.members(index)) == law:
                    return z(index, node.args[1])
        return node

    return lambda z: walk(prop, z)


def _of_sample(context: Context, mu: Term, family: Family, mean: Term) -> Fact | None:
    function = integrand(mean)
    unmasked = instance("independent_sample", mu, family.count, family.members, function).prop.args[1].args[1].args[0]
    scope = context.fixing(VECTOR)
    masked, whole = (claim := plain(unmasked.args[0](scope.x))).args
    each = rewritten(scope.context, masked, whole) or scope.context.side(claim)
    fact = each and context.add(scope.close(each)).apply(
        "independent_sample", mu, family.count, family.members, function
    )
    if not (equal := equation_of(fact)):
        return None
    value = equal.prop.args[0]
    if mean.op == "prob":
        value = Op("prob", (mu, rebuild(value.args[1], [value.args[1].args[0].args[0]])))
    return restate(equal, eq(mean, plain(value))) if same(value, equal.prop.args[0]) else None
