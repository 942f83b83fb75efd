"""A low point of a function of one number: the best of a wide grid, then a ternary search around it."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from derive.enclosures import decide, enclose
from derive.terms.term import Term, Var, substitute

from .formulas import ends

_PRECISION = 256
_SCALES = [m * Fraction(10) ** k for k in range(-12, 13) for m in (1, Fraction(3, 2), 2, 3, 5, 7)]


def lowest(function: Term, unknown: Var, conditions: Sequence[Term], digits: int) -> Fraction | None:
    """None if the function has no value on the grid, or still falls where the grid or its range ends."""

    def height(x: Fraction) -> Fraction | None:
        if not all(decide(substitute(condition, {unknown: x})) for condition in conditions):
            return None
        found = enclose(function, {unknown: x}, _PRECISION + 8 * digits)
        return None if found is None else found.upper

    enclosures = (enclose(end, {}, 64) for end in ends(unknown, conditions, ("le", "lt", "ge", "gt")))
    anchors = sorted({Fraction(0), *(each.lower for each in enclosures if each is not None)})
    grid = {anchor + sign * scale for anchor in anchors for scale in _SCALES for sign in (1, -1)}
    grid |= {a + (b - a) * k / 16 for a, b in pairwise(anchors) for k in range(16)}
    points = [(x, y) for x in sorted({*grid, *anchors}) if (y := height(x)) is not None]
    if not points:
        return None
    best = min(range(len(points)), key=lambda k: points[k][1])
    if best in (0, len(points) - 1):
        return points[best][0] if points[best][0] in anchors else None
    low, high = points[best - 1][0], points[best + 1][0]
    for _ in range(8 * digits + 16):
        left, right = low + (high - low) * 3 / 8, high - (high - low) * 3 / 8
        first, second = height(left), height(right)
        if first is None or second is None:
            return None  # a pole, or a gap in the range
        low, high = (low, right) if first < second else (left, high)
    middle = (low + high) / 2
    return points[best][0] if (height(middle) or 0) >= points[best][1] else middle
