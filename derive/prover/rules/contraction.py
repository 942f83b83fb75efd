"""The contraction lemma: a Lipschitz function comes out of a Rademacher average."""

from __future__ import annotations

from itertools import permutations

from derive.kernel import Fact, same, specialize
from derive.terms.build import ONE, ZERO, mul
from derive.terms.definitions import iid, space_of
from derive.terms.sorts import INT, REAL
from derive.terms.term import Term, Var, abstract, lam
from derive.theory.laws import rademacher

from ..engine.algebra import expand, tidy, times
from ..engine.context import Batches, Context
from ..engine.rules import move
from ..engine.syntax import factors, likely_sign, mentions, plain, replace
from ..procedures.comparison.linear import parts_of
from ..procedures.lipschitz import states_lipschitz
from ..procedures.variables import families, outcome


def _signs(context: Context, mu: Term) -> tuple[Term, str, tuple[Term, ...]] | None:
    """Each sign as a function of the outcome, and the lemma for them with its first arguments."""
    if mu.op == "product" and same(mu, iid(mu.args[0], rademacher())):
        return lam("i", INT, lambda i: lam("s", space_of(mu), lambda s: s(i))), "contraction", mu.args[:1]
    for family in families(context, mu):
        return family.members, "contraction_variables", (mu, family.count, family.members)
    return None


def _average(leaf: Term, signs: Term, x: Var, i: Var) -> tuple[Term, Term, Term] | None:
    """Read c E sup over the guard of the sum of sigma_i a(i, w), as c, the guard and a(i, w)."""
    outer = expand(leaf.args[1](x), mentions([x]))
    if len(outer) != 1 or (best := outer[0].core).op != "sup":
        return None
    w = Var(f"{i.name}''", space_of(best.args[0]))
    inner = expand(best.args[1](w), mentions([x]))
    if len(inner) != 1 or (summed := inner[0].core).op != "sum":
        return None
    others = [factor for factor in factors(summed.args[2](i)) if factor != signs(i, x)]
    value = times(inner[0].coefficient, plain(mul(*others)))
    return None if x in value.free | best.args[0].free else (outer[0].coefficient, best.args[0], abstract(w, value))


def _constants_are_positive(context: Context) -> list[Fact]:
    """A Lipschitz bound at two points shows that its constant is not negative."""
    found = [
        fact for fact in context.stating("forall") if space_of(fact.prop.args[0]) == REAL and states_lipschitz(fact)
    ]
    first = [specialize(fact, ZERO) for fact in found]
    return [specialize(fact, ONE) for fact in first if fact.prop.op == "forall" and space_of(fact.prop.args[0]) == REAL]


@move("contraction", "integral sup")
def contraction(context: Context, goal: Term) -> Batches:
    parts = [part for part in parts_of(context, goal) if part.core.op == "integral"]
    if len(parts) < 2 or not (found := _signs(context, mu := parts[0].core.args[0])):
        return
    signs, name, leading = found
    x = outcome(context, mu)
    i, z = Var(f"{x.name}'", INT), Var(f"{x.name}''''", REAL)
    read = [(part, _average(part.core, signs, x, i)) for part in parts if same(part.core.args[0], mu)]
    averages = [(times(part.coefficient, average[0]), *average[1:]) for part, average in read if average]
    for (left, guard, outer), (right, _, inner) in permutations(averages, 2):
        if not likely_sign(left) > 0 > likely_sign(right):
            continue
        w = Var(f"{i.name}''", space_of(guard))
        values = expand(inner(w), mentions([w]))
        if len(values) != 1:
            continue
        # The outer function is read off by putting a variable for the inner value.
        curve = replace(outer(w), values[0].core, z if values[0].coefficient == ONE else z / values[0].coefficient)
        if w not in curve.free:
            arguments = *leading, guard, abstract(i, inner), abstract(i, abstract(z, curve)), tidy(-right / left)
            fact = context.add(*_constants_are_positive(context)).apply(name, *arguments)
            yield [context.credit("contraction", fact)]
