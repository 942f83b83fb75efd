"""Correctly rounded decimals. The precision is doubled until both ends of an enclosure round alike.

>>> from derive.terms.functions import sqrt
>>> certified_value(sqrt(2), 5)
Value(value='1.4142', lower='1.4142', upper='1.4143', certified=True)
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from functools import partial

from flint import fmpz

from derive.enclosures.reals import Real, Unsure, fraction
from derive.errors import DeriveError
from derive.report import Value
from derive.terms.term import Lam, Term, subterms

from .approximate import approximate, is_closed_form
from .estimates import estimate
from .evaluation import enclosure

MAX_DIGITS = 1_000_000
_CROSS_CHECKED = 1000  # digits; beyond them mpmath would take far longer than the enclosure
_Ends = tuple[Fraction, Fraction]


def check_digits(digits: int, most: int = MAX_DIGITS) -> None:
    if isinstance(digits, bool) or not isinstance(digits, int) or not 1 <= digits <= most:
        raise DeriveError(f"the number of digits must be an integer from 1 to {most}, not {digits}")


def certified_value(term: Term, digits: int) -> Value:
    """A closed term to `digits` significant digits; `certified` says that every one of them is right."""
    check_digits(digits)
    closed_form = is_closed_form(term)
    precisions = list(_precisions(digits, costly=any(isinstance(node, Lam) for node in subterms(term))))
    ends = rounded = None
    for precision, ends, rounded in _attempts(partial(enclosure, term), precisions, digits, patient=closed_form):
        if rounded and not (closed_form and digits <= _CROSS_CHECKED and _differs(term, ends, precision)):
            return rounded
    if ends is not None:
        # Digits that are settled here are those that mpmath contradicts.
        return replace(rounded, value="nan", certified=False) if rounded else _unsettled(ends, digits)
    guess = None if closed_form else estimate(term, precisions[0])
    return Value("nan" if guess is None else _unsettled(guess, digits).value, "-inf", "inf", certified=False)


def enclosed_value(enclose: Callable[[int], Real | None], digits: int) -> Value | None:
    """The number that `enclose` encloses at each precision, or None if it does at none."""
    ends = None
    for _, ends, rounded in _attempts(enclose, list(_precisions(digits, costly=True))[:3], digits, patient=False):  # noqa: B007
        if rounded:
            return rounded
    return None if ends is None else _unsettled(ends, digits)


def decimal_text(number: Fraction, digits: int) -> str:
    """Without trailing zeros."""
    return _text(round_to(number, digits), digits, pad=False)


def _attempts(
    enclose: Callable[[int], Real | None], precisions: list[int], digits: int, *, patient: bool
) -> Iterator[tuple[int, _Ends, Value | None]]:
    """Each enclosure, with the value if it settles the digits. Unless `patient`, it stops when precision is no help."""
    width = None
    for precision in precisions:
        try:
            if (found := enclose(precision)) is None:
                raise Unsure
            ends = fraction(found.lo), fraction(found.hi)
        except Unsure:
            if patient or precision == precisions[0]:
                continue
            return
        low, high = (_cut(end, digits) for end in ends)
        nearest = _context(digits).plus(low)
        settled = nearest == _context(digits).plus(high)
        yield precision, ends, _printed(nearest, (low, high), digits, certified=True) if settled else None
        if not patient and width is not None and (ends[1] - ends[0]) * 256 > width:
            return
        width = ends[1] - ends[0]


def _precisions(digits: int, *, costly: bool) -> Iterator[int]:
    # Each try at a sum or an integral is costly, so less cancellation is allowed for there.
    cancelled_bits = 1 << (10 if costly else 16)
    precision = first = digits * 10 // 3 + 32
    while precision <= 2 * first + cancelled_bits:
        yield precision
        precision *= 2


def _differs(term: Term, ends: _Ends, precision: int) -> bool:
    """Whether mpmath, which shares no code with the enclosures, finds another value, and not by its own rounding."""
    first = approximate(term, precision + 32)
    slack = (abs(ends[0]) or Fraction(1)) / 2 ** (precision - 32)
    if first is None or ends[0] - slack <= first <= ends[1] + slack:
        return False
    second = approximate(term, 2 * precision + 32)
    return second is not None and abs(first - second) <= slack


def _context(digits: int, rounding: str = ROUND_HALF_EVEN) -> Context:
    return Context(digits, rounding, MIN_EMIN, MAX_EMAX)


def round_to(number: Fraction, digits: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    return _context(digits, rounding).plus(_cut(number, digits))


def _cut(number: Fraction, digits: int) -> Decimal:
    """A decimal that rounds as the number does. In FLINT's integers: Python's divide and print in quadratic time."""
    top, bottom = fmpz(abs(number.numerator)), fmpz(number.denominator)
    shift = digits + 3 - math.floor((top.bit_length() - bottom.bit_length()) * math.log10(2))
    quotient, rest = divmod(top * fmpz(10) ** max(shift, 0), bottom * fmpz(10) ** max(-shift, 0))
    # One more digit records whether anything was cut off, which is all that rounding needs to know.
    return Decimal(f"{'-' if number < 0 else ''}{quotient}{int(rest != 0)}e{-shift - 1}")


def _unsettled(ends: _Ends, digits: int) -> Value:
    """With the most digits to which both ends round alike. Around 0, `0e-20` is 0 to 20 places. Else it is `nan`."""
    low, high = (_cut(end, digits) for end in ends)
    printed = _printed(Decimal(0), (low, high), digits, certified=False)
    if low <= 0 <= high:
        place = round_to(2 * max(-ends[0], ends[1]), 1, ROUND_CEILING).adjusted() + 1
        return replace(printed, value=f"0e{place}" if place < 0 else "nan")
    width = ends[1] - ends[0]
    most = min(round_to(ends[0] / width, 1).adjusted() + 2, digits) if width else digits
    shared = next((k for k in range(most, 0, -1) if _context(k).plus(low) == _context(k).plus(high)), None)
    return replace(printed, value=_text(_context(shared).plus(low), shared, pad=True) if shared else "nan")


def _printed(value: Decimal, ends: tuple[Decimal, Decimal], digits: int, *, certified: bool) -> Value:
    lower, upper = _context(digits, ROUND_FLOOR).plus(ends[0]), _context(digits, ROUND_CEILING).plus(ends[1])
    value_text, lower_text, upper_text = (_text(x, digits, pad=lower != upper) for x in (value, lower, upper))
    return Value(value_text, lower_text, upper_text, certified)


def _text(number: Decimal, digits: int, *, pad: bool) -> str:
    """An exact value has no trailing zeros, and any other has all its digits."""
    if not number:
        return "0"
    context = Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
    last_place = Decimal((0, (1,), number.adjusted() - digits + 1))
    number = context.quantize(number, last_place) if pad else context.normalize(number)
    return format(number, "f" if -7 <= number.adjusted() < digits else "e")
