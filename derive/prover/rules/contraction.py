"""The contraction lemma: a Lipschitz function comes out of a Rademacher average."""

from __future__ import annotations

from itertools import permutations

from derive.kernel import same
from derive.terms.build import ONE, mul
from derive.terms.definitions import iid, rademacher, space_of
from derive.terms.sorts import INT, REAL
from derive.terms.term import Term, Var, abstract

from ..algebra import expand, tidy, times
from ..context import Context
from ..linear import Batches, parts_of
from ..syntax import factors, likely_sign, mentions, plain, replace


def _average(context: Context, leaf: Term, names: tuple[Var, ...]) -> tuple[Term, Term, Term, Term] | None:
    """Read c E sup over the guard of the sum of sigma_i a(i, w), as c, m, the guard and a(i, w)."""
    mu = leaf.args[0]
    if leaf.op != "integral" or mu.op != "product" or not same(mu, iid(mu.args[0], rademacher())):
        return None
    signs, i = names
    outer = expand(leaf.args[1](signs), mentions([signs]))
    if len(outer) != 1 or (best := outer[0].core).op != "sup":
        return None
    w = Var(f"{i.name}''", space_of(best.args[0]))
    inner = expand(best.args[1](w), mentions([signs]))
    if len(inner) != 1 or (summed := inner[0].core).op != "sum":
        return None
    others = [factor for factor in factors(summed.args[2](i)) if factor != signs(i)]
    value = times(inner[0].coefficient, plain(mul(*others)))
    scale = outer[0].coefficient
    return None if signs in value.free | best.args[0].free else (scale, mu.args[0], best.args[0], abstract(w, value))


def contraction(context: Context, goal: Term) -> Batches:
    signs = context.fresh(space_of(iid(1, rademacher())))
    i, z = Var(f"{signs.name}'", INT), Var(f"{signs.name}'''", REAL)
    found = [
        (part, _average(context, part.core, (signs, i)))
        for part in parts_of(context, goal)
        if part.core.op == "integral"
    ]
    averages = [(times(part.coefficient, average[0]), *average[1:]) for part, average in found if average]
    for (left, m, guard, outer), (right, _, _, inner) in permutations(averages, 2):
        if not likely_sign(left) > 0 > likely_sign(right):
            continue
        w = Var(f"{i.name}''", space_of(guard))
        parts = expand(inner(w), mentions([w]))
        if len(parts) != 1:
            continue
        # The outer function is read off by putting a variable for the inner value.
        curve = replace(outer(w), parts[0].core, z if parts[0].coefficient == ONE else z / parts[0].coefficient)
        if w not in curve.free:
            arguments = m, guard, abstract(i, inner), abstract(i, abstract(z, curve)), tidy(-right / left)
            yield [context.credit("contraction", context.apply("contraction", *arguments))]
