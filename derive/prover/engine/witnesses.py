"""Candidates for "some x has p(x)"."""

from __future__ import annotations

from derive.terms.build import ONE, ZERO
from derive.terms.definitions import space_of
from derive.terms.sorts import VECTOR, Measure, fits, is_number
from derive.terms.term import Term, lam

from .algebra import tidy
from .context import Context
from .syntax import RELATIONS, surface, unique


def witnesses(context: Context, predicate: Term) -> list[Term]:
    sort = space_of(predicate)
    x = context.fresh(sort)
    found = context.newest(sort)[:3]
    if is_number(sort):
        relations = [part for part in surface(predicate(x)) if part.op in RELATIONS and is_number(part.args[0].sort)]
        ends = [side for part in relations for side in part.args if x in part.free and x not in side.free]
        found = [*ends, *found, ZERO, ONE, *([tidy((ends[0] + ends[1]) / 2)] if len(ends) > 1 else [])]
        found += [end + step for end in ends for step in (1, -1)]
    elif sort == VECTOR:
        found.append(lam("k", VECTOR.domain, lambda _: 0))
    elif isinstance(sort, Measure):
        found = [*(part for part in surface(predicate(x)) if part.sort == sort and x not in part.free), *found]
    # Every sort has members, so a new variable is a witness too.
    return [value for value in unique(found) if fits(value.sort, sort)] or [x]
