"""Proving a claim by the lemma that concludes it: the tactics for `closure`, `congruence` and `rewrite` tags."""

from __future__ import annotations

from collections.abc import Iterable

from derive.kernel import Fact, same, separate
from derive.terms.term import Term

from ..engine.context import Context
from ..engine.uses import Application, applications


def _first(context: Context, found: Iterable[Application]) -> Fact | None:
    return next(filter(None, (context.apply(*each) for each in found)), None)


def by_closure(context: Context, goal: Term) -> Fact | None:
    """That a measure is a law, a function integrable or a sum positive, from the same of its parts."""
    fact = _first(context, applications("closure", "", goal))
    return fact and (fact if same(fact.prop, goal) else separate(fact)[0])


def by_congruence(context: Context, left: Term, right: Term) -> Fact | None:
    """left = right, for two sums, products, norms or the like whose parts are equal."""
    return _first(context, applications("congruence", "", left, right))


def by_rewrite(context: Context, group: str, term: Term) -> Fact | None:
    """`term = value`, by the first equation of the group whose conditions hold."""
    return _first(context, applications("rewrite", group, term))
