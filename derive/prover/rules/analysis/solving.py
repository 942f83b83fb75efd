"""Guessing where a function vanishes, and where a letter's range ends."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import normal
from derive.terms.build import ONE, PI, ZERO
from derive.terms.functions import exp, log, sqrt
from derive.terms.term import Term

from .canonical import simplify
from .rational import cleared, factor
from .region import Region
from .scalars import atoms, letters, nodes, powers


def roots(region: Region, term: Term, x: Term, depth: int = 3) -> Iterator[Term]:
    """Values of x at which the term may be 0."""
    if x not in letters(term) or not depth:
        return
    for part in factor(cleared(region, term).numerator)[1]:
        live = [atom for atom in atoms(part) if x in nodes(atom)]
        found = powers(part, live[0]) if live else {}
        if len(found) > 2 or not live:
            continue
        degree = max(found)
        value = normal(-found.get(0, ZERO) / found[degree])
        if live[0].op == "exp" and 0 in found:
            if region.signs(value) == {1}:
                yield from roots(
                    region, simplify(region, degree * live[0].args[0] - log(value)).prop.args[1], x, depth - 1
                )
        elif len(live) == 1 and (degree == 1 or (degree == 2 and 1 not in found)):
            for level in [value] if degree == 1 else [sqrt(value), -sqrt(value)]:
                yield from _preimages(region, live[0], level, x, depth)


def _preimages(region: Region, atom: Term, value: Term, x: Term, depth: int) -> Iterator[Term]:
    if atom == x:
        yield normal(value)
    elif atom.op in ("log", "sqrt"):
        yield from roots(region, atom.args[0] - (exp(value) if atom.op == "log" else value**2), x, depth - 1)
    elif atom.op == "cos" and normal(value) == ZERO:
        yield from roots(region, atom.args[0] - PI / 2, x, depth - 1)


def ends(region: Region, x: Term) -> list[Term]:
    """The values of x at which one of the region's comparisons turns."""
    found: list[Term] = []
    for fact in region.facts:
        prop = normal(fact.prop)
        prop = prop.args[0] if prop.op == "not" else prop
        if prop.op == "le" and x in letters(prop):
            sides = prop.args[0]
            peak = next((atom for atom in atoms(sides) if atom.op == "max" and x in nodes(atom)), None)
            coefficient = ONE if peak is None else powers(sides, peak).get(1, ZERO)
            for side in [sides] if peak is None else [sides + coefficient * (arg - peak) for arg in peak.args]:
                found += roots(region, side, x)
    return list(dict.fromkeys(found))
