"""Uniform bounds on unknown functions that are said to be bounded, or Lipschitz. `bounds.py` asks for them."""

from __future__ import annotations

from derive.kernel import Fact, same
from derive.terms.definitions import bounded_above, space_of
from derive.terms.sorts import REAL
from derive.terms.term import App, Term, Var, abstract

from .arithmetic import about, settle
from .context import Context
from .equality import follows
from .lipschitz import is_lipschitz_bound, states_lipschitz
from .matching import patterns
from .syntax import conclusion_of


def by_supremum(context: Context, term: Term, varying: frozenset[Term]) -> Fact | None:
    """|f(x)| is at most its supremum, where that is known to be finite."""
    moving = term.free & varying
    if not isinstance(term, App) or len(moving) != 1:
        return None
    (x,) = moving
    assert isinstance(x, Var)
    claims = [
        *(conclusion_of(fact.prop) for fact in context.facts),
        *(pattern.conclusion for fact in context.facts for pattern in patterns(fact)),
    ]
    size = abstract(x, abs(term))
    stated = (claim.args for claim in claims if claim.op == "bounded_above" and claim.args[1].args[0].op == "abs")
    for guard in dict.fromkeys(guard for guard, _ in stated if space_of(guard) == x.sort):
        claim = bounded_above(guard, size)
        if guard.free.isdisjoint(varying) and (finite := settle(about(context, claim), claim)):
            return context.add(finite).apply("sup_upper", guard, size, x)
    return None


def by_slope(context: Context, term: Term, varying: frozenset[Term]) -> Fact | None:
    """|f(t)| is at most |f(0)| + L |t|, for a bounded t."""
    from .bounds import bound_of, magnitude

    if not isinstance(term, App) or space_of(f := term.args[0]) != REAL or not f.free.isdisjoint(varying):
        return None
    if not any(map(states_lipschitz, context.facts)):
        return None
    change = abs(term - f(0))
    context = about(context, change <= 0)
    for claim in (conclusion_of(fact.prop) for fact in context.facts):
        if is_lipschitz_bound(claim) and same(claim.args[0], change):
            known, rest = settle(context, claim), magnitude(context, claim.args[1], varying)
            if known and rest:
                return follows(abs(term) <= abs(f(0)) + bound_of(rest), known, rest)
    return None
