"""The least value of one input at which a quantity is at most a target.

Doubling and bisection find a candidate. Enclosures over boxes then rule out everything below it, so no
monotonicity is assumed: if they meet a smaller solution, the search goes on from there.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import ROUND_CEILING, Context
from fractions import Fraction

from flint import ctx

from derive.enclosures import reals
from derive.enclosures.reals import Real, Unsure
from derive.results import Solution
from derive.terms.build import conjuncts
from derive.terms.domain import obligations
from derive.terms.printing import text
from derive.terms.sorts import INT, REAL
from derive.terms.term import Lam, Term, Var, abstract, strip_names, substitute, subterms

from .asymptotics import NEAREST, Tail
from .digits import check_digits, decimal_text, round_to
from .evaluation import Evaluation, enclosure, truth
from .quantity import Quantity

_DOUBLINGS, _HALVINGS = 512, 64
_MOST_BOXES, _MOST_TERMS = 5000, 50_000
_MOST_DIGITS = 1000


class _Search:
    def __init__(self, x: Var, excess: Term, conditions: list[Term], integer: bool, digits: int) -> None:
        self.x, self.excess, self.conditions, self.integer, self.digits = x, excess, conditions, integer, digits
        sums = [node for node in subterms(excess) if node.op in ("sum", "prod", "maxof", "minof")]
        self.is_length = any(x in node.args[1].free for node in sums)  # so that a large x is costly
        self.boxes = _MOST_BOXES + 40 * digits

    def _precision(self, at: Fraction) -> int:
        return 64 + (at.numerator.bit_length() if self.integer else 4 * self.digits)

    def meets(self, at: Fraction, end: Fraction | None = None) -> bool | None:
        """Whether every point from `at` to `end` meets the target and the hypotheses, or none does."""
        box = {self.x: Real(Real.of(at).lo, Real.of(at if end is None else end).hi)}
        for factor in (1, 4) if end is None else (1,):
            precision = factor * self._precision(at if end is None else end)
            allowed = [truth(condition, precision, box) for condition in self.conditions]
            if False in allowed or (small := truth(self.excess <= 0, precision, box, _MOST_TERMS)) is False:
                return False
            if small and all(allowed):
                return True
        return None

    def first_hit(self, low: Fraction, marks: list[Fraction]) -> tuple[Fraction, Fraction] | None:
        """A point that meets the target, after the last point tried before it."""
        powers = range(0 if self.integer else -_HALVINGS, _DOUBLINGS)
        points = {low, *(low + Fraction(2) ** k for k in powers), *(mark for mark in marks if mark > low)}
        before, unsure = low, 0
        for point in sorted(points):
            if verdict := self.meets(point):
                return before, point
            before, unsure = point, unsure + (verdict is None and point > low + 1)
            if unsure > 3:
                break
        return None

    def narrowed(self, fails: Fraction, meets: Fraction) -> tuple[Fraction, Fraction]:
        """Neighbours among the integers, or among the decimals of so many digits. The second meets the target."""
        for _ in range(_DOUBLINGS * 8 + 4 * self.digits):
            if meets - fails <= (1 if self.integer else abs(meets) / 10 ** (self.digits + 1)):
                break
            middle = Fraction((fails + meets) // 2) if self.integer else (fails + meets) / 2
            if fails < 0 < meets:
                middle = Fraction(0)  # which halving would never reach
            fails, meets = (fails, middle) if self.meets(middle) else (middle, meets)
        if self.integer or not meets:
            return fails, meets
        for end in (fails, meets):
            if self.meets(Fraction(value := round_to(end, self.digits, ROUND_CEILING))):
                return Fraction(Context(self.digits).next_minus(value)), Fraction(value)
        return fails, meets

    def below(self, low: Fraction, high: Fraction) -> Fraction | bool:
        """A point from `low` to `high` that meets the target; else whether it is sure that there is none."""
        stack, sure = [(low, high)], True
        while stack:
            a, b = stack.pop()
            if a > b:
                continue
            self.boxes -= 1 + (min(int(abs(b)), _MOST_TERMS) // 250 if self.is_length and a == b else 0)
            if self.boxes < 0:
                return False
            if (verdict := self.meets(a, None if a == b else b)) is not None:
                if verdict:
                    return a
            elif a == b or (not self.integer and b - a < (high - low) / 2 ** (4 * self.digits + _HALVINGS)):
                sure = False
            else:
                middle = Fraction((a + b) // 2) if self.integer else (a + b) / 2
                stack += [(middle + self.integer, b), (a, middle)]
        return sure

    def sign_near(self, low: Fraction) -> tuple[int, Fraction] | None:
        """The sign of the excess just above `low`, where it may be unbounded, and how far that sign is kept."""
        t = Var("\0t", REAL)
        for start in (NEAREST**k for k in (1, 4, 16, 64, 256)):
            with ctx.workprec(self._precision(low)), suppress(Unsure):
                curve = Evaluation({}).curve(abstract(t, substitute(self.excess, {self.x: low + 1 / t})), ())
                if sign := Tail(curve, start).sign(curve.body):
                    return sign, low + Fraction(1, start)
        return None


def _limits(x: Var, conditions: list[Term]) -> Iterator[tuple[Fraction, bool]]:
    """The numbers that the hypotheses compare x with, and whether each is a lower limit."""
    for condition in conditions:
        if condition.op in ("le", "lt", "ge", "gt") and x in condition.args:
            position = condition.args.index(x)
            if (limit := enclosure(condition.args[1 - position], 64)) is not None and limit.is_bounded:
                is_lower = (position == 0) == (condition.op in ("ge", "gt"))
                yield reals.fraction(limit.lo), is_lower


def least(
    quantity: Quantity,
    name: str,
    target: Term,
    values: Mapping[str, Term],
    *,
    integer: bool,
    start: Fraction | None,
    digits: int,
) -> Solution:
    check_digits(digits, _MOST_DIGITS)
    x = quantity.names[name]
    if x not in quantity.term.free or x.sort not in (INT, REAL):
        raise quantity.error(f"{text(quantity.term)} does not depend on a number {name}")
    if x.sort == INT and not integer:
        raise quantity.error(f"{name} is an integer here, so it cannot be solved for as a real number")
    term, givens, settled = quantity.with_open(name, values)
    hypotheses = [strip_names(part) for given in givens for part in conjuncts(given)]
    # An enclosure vouches for definedness, so these are only needed to rule points out.
    owed = [strip_names(item.condition) for item in obligations(term) if item.core == item.condition]
    owed = [condition for condition in owed if not any(isinstance(node, Lam) for node in subterms(condition))]
    limits = list(_limits(x, hypotheses))
    lows = [limit for limit, is_lower in limits if is_lower] + ([] if start is None else [start])
    low = max(lows, default=Fraction(integer))
    low = Fraction(math.ceil(low)) if integer else low
    search = _Search(x, strip_names(term) - target, hypotheses + owed, integer, digits)

    def shown(number: Fraction) -> str:
        return str(number) if integer else decimal_text(number, digits)

    clear = low  # nothing below this meets the target
    if not integer and search.meets(low) is False and (near := search.sign_near(low)):
        if near[0] > 0:
            clear = near[1]
        elif search.meets(near[1]):
            raise quantity.error(f"every {name} just above {shown(low)} meets the target, so none is the least")
    marks = [Fraction(math.floor(limit)) if integer else limit for limit, _ in limits]
    bracket = search.first_hit(low, marks)
    if (
        bracket is None
        and not search.is_length
        and not isinstance(hit := search.below(clear, low + 2**_HALVINGS), bool)
    ):
        bracket = clear, hit
    if bracket is None:
        raise quantity.error(f"found no {name} from {shown(low)} on with {text(quantity.term)} ≤ {text(target)}")
    while True:
        fails, value = search.narrowed(*bracket)
        rest = value == low or search.below(clear, fails)
        if isinstance(rest, bool):
            break
        bracket = clear, rest
    if not search.meets(Fraction(shown(value))):
        raise quantity.error(f"{name} = {shown(value)} is too coarse to meet the target: ask for more digits")
    said = f"{name} = {shown(value)} meets the target"
    if not settled:
        return Solution(shown(value), False, f"{said}, but a hypothesis could not be settled")
    if rest:
        is_first = fails < low or value == low
        others = "is the first in range" if is_first else f"no {name} from {shown(low)} to {shown(fails)} does"
        return Solution(shown(value), True, f"{said}, and {others}")
    known = f"{shown(fails)} does not, but nothing is known of the smaller ones"
    return Solution(shown(value), False, f"{said}; {known if search.meets(fails) is False else 'a smaller one may'}")
