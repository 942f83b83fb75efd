"""Where the points and ticks of a bound's curve lie in a drawing. Decimals, since a bound may be beyond any float."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from math import ceil, floor

from derive.report import Curve

_WIDE = Context(20, Emin=-(10**17), Emax=10**17)
_TICKS = 5


@dataclass(frozen=True, slots=True)
class Plot:
    """Positions run from 0 to 1, rightwards and upwards. A tick is a position and its label."""

    points: list[tuple[float, float]]
    across: list[tuple[float, str]]
    up: list[tuple[float, str]]
    example: float | None  # where the worked number lies


class _Axis:
    def __init__(self, numbers: Sequence[Decimal], logarithmic: bool) -> None:
        self._logarithmic = logarithmic and min(numbers) > 0
        self._low, self._high = self._scaled(min(numbers)), self._scaled(max(numbers))
        if self._low == self._high:
            margin = abs(self._low) / 2 or Decimal(1)
            self._low, self._high = self._low - margin, self._high + margin

    def _scaled(self, number: Decimal) -> Decimal:
        return number.log10() if self._logarithmic else number

    def __call__(self, number: Decimal) -> float:
        return float((self._scaled(number) - self._low) / (self._high - self._low))

    def ticks(self) -> list[tuple[float, str]]:
        """At multiples of 1, 2 or 5 times a power of ten."""
        span = self._high - self._low
        if self._logarithmic and span < 2:
            powers = range(floor(self._low), ceil(self._high) + 1)
            values = [Decimal(digit).scaleb(power) for power in powers for digit in (1, 2, 5)]
        else:
            unit = Decimal(1).scaleb((span / _TICKS).adjusted())
            step = next(unit * digit for digit in (1, 2, 5, 10) if span <= unit * digit * _TICKS)
            step = max(step, Decimal(1)) if self._logarithmic else step
            values = [k * step for k in range(ceil(self._low / step), floor(self._high / step) + 1)]
            values = [Decimal(1).scaleb(int(value)) for value in values] if self._logarithmic else values
        return [(self(value), _label(value.normalize())) for value in values if 0 <= self(value) <= 1]


def _label(number: Decimal) -> str:
    return format(number, "f" if -4 <= number.adjusted() < 6 else "e").replace("e+", "e").replace("-", "−")


def plot(curve: Curve) -> Plot:
    with localcontext(_WIDE):
        xs, ys = [Decimal(at) for at, _ in curve.points], [Decimal(value.upper) for _, value in curve.points]
        is_steep, nears_zero = max(ys) > 50 * min(ys), 0 < 2 * min(ys) < max(ys)
        across = _Axis(xs, curve.logarithmic)
        up = _Axis([Decimal(0), *ys] if nears_zero and not is_steep else ys, is_steep)
        example = across(Decimal(curve.at)) if min(xs) <= Decimal(curve.at) <= max(xs) else None
        points = [(across(x), up(y)) for x, y in zip(xs, ys, strict=True)]
        return Plot(points, across.ticks(), up.ticks(), example)
