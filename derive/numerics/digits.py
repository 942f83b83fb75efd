"""Correctly rounded decimals. The precision is doubled until both ends of an enclosure round alike.

>>> from derive.terms.functions import sqrt
>>> certified_value(sqrt(2), 5)
Value(value='1.4142', lower='1.4142', upper='1.4143', certified=True)
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

from flint import fmpz

from ..enclosures import enclose
from ..errors import DeriveError
from ..report import Value
from ..terms.term import Lam, Term, subterms
from .approximate import approximate, is_closed_form

MAX_DIGITS = 1_000_000
_Ends = tuple[Fraction, Fraction]


def certified_value(term: Term, digits: int) -> Value:
    """A closed term to `digits` significant digits; `certified` says that every one of them is right."""
    if isinstance(digits, bool) or not isinstance(digits, int) or not 1 <= digits <= MAX_DIGITS:
        raise DeriveError(f"the number of digits must be an integer from 1 to {MAX_DIGITS}, not {digits}")
    closed_form = is_closed_form(term)
    precisions = list(_precisions(term, digits))
    ends: _Ends | None = None
    for precision in precisions:
        if (interval := enclose(term, {}, precision)) is None:
            continue
        ends = interval.lower, interval.upper
        if _round(ends[0], digits) == _round(ends[1], digits) and not (closed_form and _differs(term, ends, precision)):
            return _value(ends[0], ends, digits, certified=True)
    if closed_form:
        estimate = approximate(term, precisions[-1])
    else:
        estimate, digits = _steady_estimate(term, precisions[0], digits)
    if ends is not None and (estimate is None or not ends[0] <= estimate <= ends[1]):
        estimate = sum(ends, Fraction(0)) / 2
    if estimate is None:
        return Value("nan", "-inf", "inf", certified=False)
    return _value(estimate, ends, digits, certified=False)


def _precisions(term: Term, digits: int) -> Iterator[int]:
    # Each try at a sum or an integral is costly, so less cancellation is allowed for there.
    cancelled_bits = 1 << (10 if any(isinstance(node, Lam) for node in subterms(term)) else 16)
    precision = first = digits * 10 // 3 + 32
    while precision <= 2 * first + cancelled_bits:
        yield precision
        precision *= 2


def _steady_estimate(term: Term, precision: int, digits: int) -> tuple[Fraction | None, int]:
    """With as many digits as two precisions agree on, since mpmath gives a divergent integral a value too."""
    rough, fine = approximate(term, precision - 24), approximate(term, precision)
    if rough is None or fine is None:
        return None, digits
    steady = next((k for k in range(digits, 0, -1) if abs(rough - fine) * 10**k <= abs(fine)), 0)
    return (fine, steady) if steady >= min(digits, 3) else (None, digits)


def _differs(term: Term, ends: _Ends, precision: int) -> bool:
    """Whether mpmath, which shares no code with the enclosures, finds another value."""
    estimate = approximate(term, precision + 32)
    slack = (abs(ends[0]) or Fraction(1)) / 2 ** (precision - 32)
    return estimate is not None and not ends[0] - slack <= estimate <= ends[1] + slack


def _round(number: Fraction, digits: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    """In FLINT's integers, since Python's take quadratic time to divide and to print."""
    top, bottom = fmpz(abs(number.numerator)), fmpz(number.denominator)
    shift = digits + 3 - math.floor((top.bit_length() - bottom.bit_length()) * math.log10(2))
    quotient, rest = divmod(top * fmpz(10) ** max(shift, 0), bottom * fmpz(10) ** max(-shift, 0))
    # One more digit records whether anything was cut off, which is all that rounding needs to know.
    cut = Decimal(f"{'-' if number < 0 else ''}{quotient}{int(rest != 0)}e{-shift - 1}")
    return Context(digits, rounding, MIN_EMIN, MAX_EMAX).plus(cut)


def _value(estimate: Fraction, ends: _Ends | None, digits: int, *, certified: bool) -> Value:
    value = _round(estimate, digits)
    if ends is None:
        return Value(_text(value, digits, pad=True), "-inf", "inf", certified)
    lower, upper = _round(ends[0], digits, ROUND_FLOOR), _round(ends[1], digits, ROUND_CEILING)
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
