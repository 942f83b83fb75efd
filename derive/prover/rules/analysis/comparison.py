"""Bounds on an integral or a series that has no closed form, from simpler functions beside its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from derive.kernel import Fact, conjoin, discharge, generalize, normal, polynomial, separate
from derive.prover.engine.equality import follows
from derive.prover.engine.library import infer, instance
from derive.prover.engine.syntax import leaves
from derive.terms.build import LEBESGUE, ONE
from derive.terms.functions import exp
from derive.terms.term import Term, abstract

from .canonical import simplify
from .integration import Piece, area
from .positivity import establish
from .region import Region
from .scalars import atoms, linear_in, monomials, nodes, powers, put

_MOST_TRIED = 3


def _stand_ins(atom: Term, x: Term, low: Term) -> Iterator[Term]:
    if atom.op in ("sin", "cos"):
        yield from (ONE, -ONE)
        return
    inner = atom.args[-1]
    if atom.op == "div" and inner.op == "exp" and not linear_in(inner.args[0], x):
        yield exp(-sum((c * x * low ** (k - 1) if k else c for k, c in powers(inner.args[0], x).items()), 0 * ONE))
    elif len(polynomial(inner)) > 1:
        yield from (put(atom, inner, part) for part in monomials(inner))
    yield put(atom, x, low)


def simpler_above(region: Region, term: Term, x: Term, low: Term) -> Iterator[Term]:
    """Likely upper bounds on a term for x from `low` on: one of its factors is frozen, or loses a summand."""
    live = [atom for atom in atoms(term) if atom != x and x in nodes(atom)]
    guesses = (normal(put(term, atom, other)) for atom in live for other in _stand_ins(atom, x, low))
    return (guess for guess in dict.fromkeys(guesses) if region.signs(guess - term) in ({1}, {0, 1}))


def integral_below(region: Region, piece: Piece) -> Fact | None:
    """That the integral is at most some others, which have closed forms."""
    if piece.low is None or not (whole := area(region, piece, evaluate=False)):
        return None
    x, found = region.fresh(), []
    inside = piece.holds(x, closed=True)
    inner = region.supposing(inside)
    for guess in islice(simpler_above(inner, simplify(inner, piece.f(x)).prop.args[1], x, piece.low), _MOST_TRIED):
        other = replace(piece, f=abstract(x, guess))
        value = area(region, other, evaluate=True)
        if value and not leaves(value.prop.args[1].args[1]) and (order := establish(inner, piece.f(x) <= guess)):
            each = follows(piece.function(x) <= other.function(x), discharge(inside, order))
            surely = infer(instance("ae_all", LEBESGUE, abstract(x, each.prop)), generalize(x, each))
            lemma = instance("integral_monotone", LEBESGUE, piece.function, other.function)
            found += [infer(lemma, separate(whole)[0], separate(value)[0], surely), value]
    return conjoin(*found) if found else None
