"""Positivity on a bounded box, by interval arithmetic on ever smaller parts of it."""

from __future__ import annotations

from fractions import Fraction
from math import ceil, floor

from derive.kernel import Fact, enclosure, instantiate, normal
from derive.terms.build import between, conj, implies
from derive.terms.sorts import REAL
from derive.terms.term import Num, Term, Var

from .region import Region, linear
from .sampling import Point
from .scalars import letters, put
from .solving import ends

Box = dict[Var, tuple[Fraction, Fraction]]
_MOST_BOXES = 600
_GRAIN = 2**20


def extent(region: Region, x: Term) -> tuple[Fraction | None, Fraction | None]:
    """Rational bounds on a letter, where the region has them."""
    lows, highs = [], []
    for end in ends(region, x):
        if not letters(end) and (value := Point(0).value(end)).is_finite() and abs(float(value)) < _GRAIN:
            scaled = float(value) * _GRAIN
            lows.append(end.value if isinstance(end, Num) else Fraction(floor(scaled) - 1, _GRAIN))
            highs.append(end.value if isinstance(end, Num) else Fraction(ceil(scaled) + 1, _GRAIN))
    low = next((value for value in sorted(lows, reverse=True) if region.holds(x >= value)), None)
    return low, next((value for value in sorted(highs) if region.holds(x <= value)), None)


def _inside(box: Box) -> Term:
    return conj(*(between(Num(low), x, Num(high)) for x, (low, high) in box.items()))


def bisect(region: Region, term: Term) -> Fact | None:
    """That the term is positive."""
    names = {Var(f"{region.fresh().name}^{k}", REAL): letter for k, letter in enumerate(letters(term))}
    whole: Box = {}
    for name, letter in names.items():
        low, high = extent(region, letter)
        if low is None or high is None or len(names) > 2:
            return None
        whole[name], term = (low, high), normal(put(term, letter, name))
    parts = _covering(term, whole)
    if not parts:
        return None
    region.work.spend(len(parts) // 16)
    covered = _joined(term, whole, parts)
    bounds = [region.holds(between(Num(whole[name][0]), x, Num(whole[name][1]))) for name, x in names.items()]
    fact = covered and instantiate(covered, names)
    return fact and linear(fact.prop.args[1], fact, *bounds)


def _halves(box: Box) -> list[Box]:
    x = max(box, key=lambda x: box[x][1] - box[x][0])
    low, high = box[x]
    return [box | {x: (low, (low + high) / 2)}, box | {x: ((low + high) / 2, high)}]


def _covering(term: Term, whole: Box) -> dict[Term, Fact]:
    """Enclosures above 0 on parts that make up the box, or nothing."""
    found, waiting = {}, [(whole, 0)]
    while waiting:
        box, depth = waiting.pop()
        fact = enclosure(term, box)
        lower = fact.prop.args[1].args[0].args[0] if fact else None
        if fact and isinstance(lower, Num) and lower.value > 0:
            found[_inside(box)] = fact
        elif depth > 14 * len(box) or len(found) > _MOST_BOXES:
            return {}
        else:
            waiting += [(half, depth + 1) for half in _halves(box)]
    return found


def _joined(term: Term, whole: Box, parts: dict[Term, Fact]) -> Fact | None:
    """Join the parts some levels at a time: z3 is slow on all of them at once."""

    def beneath(box: Box, levels: int) -> list[Fact | None]:
        if _inside(box) in parts:
            return [parts[_inside(box)]]
        if not levels:
            return [_joined(term, box, parts)]
        return [fact for half in _halves(box) for fact in beneath(half, levels - 1)]

    return linear(implies(_inside(whole), term > 0), *beneath(whole, 4))
