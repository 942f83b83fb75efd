"""What the records of `derive.theory` say at the arguments that are present, such as Γ(a + 1) = a Γ(a).

Each use is the name of an axiom and its arguments. exp, log, sqrt, sin and cos have lemmas that say more.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations, product
from typing import Any

from derive.kernel import Fact, normal, polynomial
from derive.terms.functions import ELEMENTARY
from derive.terms.term import Term, as_term, subterms
from derive.theory.functions import PRIMITIVES, Function

from ..engine.context import Context
from ..engine.equality import follows
from ..engine.library import instance
from ..engine.syntax import surface, unique

_MOST_STEPS, _MOST_PAIRED = 20, 5


def from_records(groups: Mapping[str, Sequence[Term]]) -> Iterator[tuple[Any, ...]]:
    """`groups` has the terms by their operator."""
    for name, function in PRIMITIVES.items():
        if name in ELEMENTARY or not groups.get(name):
            continue
        points = _arguments(function, groups[name])
        for suffix in ("range", *["odd"] * function.is_odd, *function.identities):
            yield from ((f"{name}_{suffix}", x) for x in points)
        if function.values:
            yield (f"{name}_values",)
        if function.increasing:
            known = unique([*points[:_MOST_PAIRED], *map(as_term, function.values)])
            yield from ((f"{name}_increasing", x, y) for x, y in permutations(known, 2))


def integrable_by_record(context: Context, goal: Term) -> Fact | None:
    """That an integral converges, if it represents a function at one more than an exponent in it, as Euler's does."""
    exponents = [part.args[1] for part in subterms(goal) if part.op == "pow" and not part.args[1].loose]
    for name, x in product(PRIMITIVES, exponents):
        identity = PRIMITIVES[name].identities.get("integral")
        if identity and (said := identity(x + 1)).op == "implies" and normal(goal) in map(normal, surface(said)):
            holds = context.side(said.args[0])
            return holds and follows(goal, holds, instance(f"{name}_integral", x + 1))
    return None


def _arguments(function: Function, terms: Sequence[Term]) -> list[Term]:
    """Those of the terms, and those that a recurrence passes on its way down from a + 2 to a."""
    points = unique(term.args[0] for term in terms)
    for _ in range(_MOST_STEPS):
        ahead = [x for x in points if sum(number for number, atoms in polynomial(x) if not atoms) >= 1]
        parts = (part for x in ahead for identity in function.identities.values() for part in surface(identity(x)))
        more = unique([*points, *(part.args[0] for part in parts if part.op == function.name)])
        if len(more) == len(points):
            break
        points = more
    return points
