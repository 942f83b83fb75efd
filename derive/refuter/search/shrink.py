"""From a witness to a plain one: move each cell to the simplest number at which it is still a witness."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice, product

from derive.enclosures.reals import Unsure, fraction

from ..evaluate.exact import Evaluation
from ..evaluate.floats import TOLERANCE, to_float
from ..evaluate.guesses import Noise
from ..graphs import nodes as n
from ..graphs.nodes import Node
from ..work import meter
from .local import Assignment, Scorer, Search

_BUDGET = 600_000
_PLAIN = [Fraction(text) for text in ("0", "1", "1/2", "-1", "2", "1/4", "3/4", "1/3", "2/3", "3", "-1/2", "-2", "4")]
_PLAIN += [Fraction(text) for text in ("3/2", "5", "1/5", "-3", "10", "1/10", "9/10", "8", "100", "1/100")]
_PLACES = {value: place for place, value in enumerate(_PLAIN)}


def _complexity(value: Node, cell: Node) -> float:
    if value.op != "num":
        return float("inf")
    if cell.integer:
        return float(2 * min(abs(value.data), 10**300) + (value.data < 0))
    if (place := _PLACES.get(value.data)) is not None:
        return place
    digits = (part // 10 ** _zeros(part) for part in (abs(value.data.numerator), value.data.denominator))
    size = value.data.numerator.bit_length() + value.data.denominator.bit_length()
    return float(len(_PLAIN) + sum(part.bit_length() for part in digits) + size / 8)


def _zeros(whole: int) -> int:
    count = 0
    while whole and whole % 10 == 0:
        whole, count = whole // 10, count + 1
    return count


def _approximation(value: Node) -> Fraction:
    try:
        x = fraction(Evaluation().number(value).lo)
    except Unsure:
        return Fraction(1)
    return x if x.numerator.bit_length() + x.denominator.bit_length() < 12_000 else Fraction(1)


def _simpler(value: Node, cell: Node) -> Iterator[Node]:
    now = _complexity(value, cell)
    if now < len(_PLAIN) and not cell.integer:  # all other numbers count as less plain than these
        return map(n.num, _PLAIN[: int(now)])
    x = _approximation(value)
    near = [*_PLAIN, *map(Fraction, range(6, 13))]
    exponent = (abs(x.numerator).bit_length() - x.denominator.bit_length()) * 30103 // 100000
    near += [Fraction(10) ** (exponent * k // 8) * (1 if x > 0 else -1) for k in range(1, 10)]
    near += [x.limit_denominator(limit) for limit in (1, 4, 10, 30, 1000)] + [Fraction(x // 2), x - 1]
    for digits in (0, 1, 2, 3, 5, 8, 12, 17, 24):
        unit = Fraction(10) ** (exponent - digits)
        near += [x // unit * unit, (x // unit + 1) * unit]
    options = [n.num(y) for y in dict.fromkeys(near) if y.denominator == 1 or not cell.integer]
    ranked = sorted(options, key=lambda option: _complexity(option, cell))
    return (option for option in ranked if _complexity(option, cell) < now)


def _pairs(best: Assignment) -> Iterator[Assignment]:
    """Moves of two cells at once, for when neither can move alone."""
    plain = list(map(n.num, _PLAIN[:8]))
    for a, b in islice(combinations(best, 2), 45):
        now = _complexity(best[a], a) + _complexity(best[b], b)
        options = ([(x, _complexity(x, c)) for x in plain if type(x.data) is int or not c.integer] for c in (a, b))
        yield from ({a: x, b: y} for (x, first), (y, second) in product(*options) if first + second < now)


def shrink(search: Search, found: Assignment) -> Assignment:
    score, best = Scorer(search.cells, search.hypotheses, search.target), dict(found)
    floats = {cell: to_float(_approximation(value)) for cell, value in best.items()}
    deadline = meter.spent + _BUDGET

    def seems_good(changes: Assignment) -> bool:
        point = [to_float(changes[cell].data) if cell in changes else floats[cell] for cell in search.cells]
        return score(point) >= -max(3 * TOLERANCE, Noise.level)

    def attempt(changes: Assignment) -> bool:
        if meter.spent > deadline or (floats_agree and not seems_good(changes)):
            return False
        if not search.confirms({**best, **changes}):
            return False
        best.update(changes)
        floats.update({cell: to_float(value.data) for cell, value in changes.items()})
        return True

    floats_agree = seems_good({})
    families: dict[object, list[Node]] = {}
    for cell in search.cells:
        families.setdefault((cell.data.owner, cell.data.part), []).append(cell)
    for family in (family for family in families.values() if len(family) > 1):
        worst = max(_complexity(best[cell], cell) for cell in family)
        uniform = [Fraction(1, len(family) + k) for k in (1, 0)]
        options = [n.num(value) for value in (*_PLAIN[:5], *uniform) if value.denominator == 1 or not family[0].integer]
        any(attempt(dict.fromkeys(family, option)) for option in options if _complexity(option, family[0]) < worst)
    for _ in range(6):
        changed = [any(attempt({cell: option}) for option in _simpler(best[cell], cell)) for cell in search.cells]
        if not any(changed) and not (floats_agree and any(map(attempt, _pairs(best)))):
            break
    return best
