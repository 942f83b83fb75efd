"""Suprema over a class: each is at least its value at a known member."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

from derive.kernel import Fact, normal, specialize
from derive.prover.engine.context import Batches, Context, made_plain
from derive.prover.engine.equality import transport
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import plain, polarities, replace, unique
from derive.terms.definitions import space_of
from derive.terms.sorts import INT, Space
from derive.terms.term import App, Term, subterms

_MOST_MEMBERS = 3


@move("terms", "sup")
def known_members(context: Context, goal: Term) -> Batches:
    """Unlike the routine move, this takes several members at once, and a supremum at any depth."""
    for leaf, sign in polarities(goal):
        if leaf.op == "sup" and sign >= 0 and isinstance(sort := space_of(leaf.args[0]), Space):
            members = context.newest(sort)[:_MOST_MEMBERS]
            yield [context.credit("monotonicity", context.apply("sup_upper", *leaf.args, x)) for x in members]


@move("terms")
def bounded_members(context: Context, goal: Term) -> Batches:
    """A supremum or maximum that a given bounds, at the members that the goal speaks of."""
    given = (pair for fact in (*context.stating("le"), *context.stating("lt")) for pair in polarities(fact.prop))
    bounded = unique(leaf for leaf, sign in given if leaf.op in ("sup", "maxof") and sign <= 0)
    arguments = (part.args[1] for part in subterms(goal) if isinstance(part, App))
    points = unique(x for x in arguments if not x.loose) if bounded else []
    for leaf in bounded:
        found = _in_class(context, leaf, points) if leaf.op == "sup" else _in_list(context, leaf, points)
        yield [context.credit("monotonicity", fact) for fact in islice(filter(None, found), _MOST_MEMBERS)]


def _in_class(context: Context, leaf: Term, points: list[Term]) -> Iterator[Fact | None]:
    for x in (x for x in points if x.sort == space_of(leaf.args[0])):
        if isinstance(x.sort, Space) or normal(plain(leaf.args[0](x))) in context.known:
            yield context.apply("sup_upper", *leaf.args, x)


def _in_list(context: Context, leaf: Term, points: list[Term]) -> Iterator[Fact | None]:
    """A finite class is a list H, and a member h of it is known as H_k = h."""
    for fact in context.stating("eq"):
        entry, x = fact.prop.args
        is_entry = x in points and isinstance(entry, App) and entry.args[1].sort == INT
        if is_entry and (each := context.apply("max_upper", *leaf.args)):
            below = made_plain(specialize(each, entry.args[1]))
            yield transport(fact, partial(replace, below.prop, entry), below)
